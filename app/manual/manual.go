// Package manual writes the manual pages of both programs, and their completion for bash, zsh and fish.
// All commands and flags in them come from the tables that the programs read their arguments by.
package manual

import (
	"bytes"
	"compress/gzip"
	"embed"
	"errors"
	"slices"
	"strings"
	"text/template"

	"proflens/app/internal/command"
	"proflens/app/internal/launch"
	"proflens/model/field"
)

//go:embed templates
var templateFiles embed.FS

// A program is one executable. The window's has a single verb, without a name.
type program struct {
	Name  string
	Verbs []verb
}

// Ident names the program in a shell's functions.
func (p program) Ident() string { return strings.ReplaceAll(p.Name, "-", "_") }

// HasCommands reports whether the first argument is a command.
func (p program) HasCommands() bool { return p.Verbs[0].Name != "" }

// A verb is a command with its operands and flags.
type verb struct {
	Name string
	command.Help
	// Words are the fixed values of its operand.
	Words []string
}

// Flags returns those of all topics, and --help, which every command takes.
func (v verb) Flags() (flags []field.Flag) {
	for _, t := range v.Topics {
		flags = append(flags, t.Flags...)
	}
	return append(flags, field.Flag{Name: "help", Help: "show an example and the flags"})
}

// A page is what the template of a manual page can use.
type page struct {
	Version, Date string
	Verbs         []verb
	Verb          verb
}

// Files returns the content of each file by its path, which has slashes and starts at a folder such as /usr/share.
// The date is as in "2006-01-02".
func Files(version, date string) (map[string][]byte, error) {
	t, err := template.New("").Funcs(template.FuncMap{
		"dashed": field.Dashed, "join": strings.Join, "upper": strings.ToUpper, "takes": takes,
		"roff": roff, "quoted": quoted, "fishQuoted": fishQuoted, "zshSpec": zshSpec,
	}).ParseFS(templateFiles, "templates/*")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	var failures []error
	addPage := func(name, templateName string, p page) {
		var b bytes.Buffer
		zipped := gzip.NewWriter(&b)
		p.Version, p.Date = version, date
		failures = append(failures, t.ExecuteTemplate(zipped, templateName, p), zipped.Close())
		files["man/man1/"+name+".1.gz"] = b.Bytes()
	}
	addCompletion := func(path, templateName string, p program) {
		var b bytes.Buffer
		failures = append(failures, t.ExecuteTemplate(&b, templateName, p))
		files[path] = b.Bytes()
	}

	window := verb{Help: command.Help{TakesFiles: true, Topics: []command.TopicHelp{{Flags: launch.Flags()}}}}
	commands, help := commandVerbs()
	addPage("proflens", "proflens.man", page{Verb: window})
	addPage("proflens-cli", "proflens-cli.man", page{Verbs: commands})
	for _, v := range commands {
		addPage("proflens-cli-"+v.Name, "command.man", page{Verb: v})
	}
	for _, p := range []program{{"proflens", []verb{window}}, {"proflens-cli", append(commands, help)}} {
		addCompletion("bash-completion/completions/"+p.Name, "completion.bash", p)
		addCompletion("zsh/site-functions/_"+p.Name, "completion.zsh", p)
		addCompletion("fish/vendor_completions.d/"+p.Name+".fish", "completion.fish", p)
	}
	return files, errors.Join(failures...)
}

// commandVerbs returns the commands of proflens-cli, and "help", whose operand is one of them.
func commandVerbs() (commands []verb, help verb) {
	help = verb{Name: "help", Help: command.Help{
		Summary: "a command's example and flags",
		Topics:  []command.TopicHelp{{Flags: []field.Flag{{Name: "all", Help: "describe every flag"}}}},
	}}
	for _, c := range command.Commands {
		commands, help.Words = append(commands, verb{Name: c.Name, Help: c.Help()}), append(help.Words, c.Name)
	}
	return commands, help
}

// A valueKind says what a shell offers for a flag's value.
type valueKind string

const (
	noValue     valueKind = "nothing"
	wordValue   valueKind = "words"
	fileValue   valueKind = "files"
	folderValue valueKind = "folders"
	// textValue is one that a shell cannot know, such as a function's name.
	textValue valueKind = "text"
)

// takes goes by the placeholder that the flag has in help.
func takes(f field.Flag) valueKind {
	switch {
	case f.Value == "":
		return noValue
	case len(f.Words) > 0:
		return wordValue
	case slices.Contains([]string{"FILE", "PATH"}, f.Value):
		return fileValue
	case slices.Contains([]string{"FOLDER", "FOLDERS"}, f.Value):
		return folderValue
	}
	return textValue
}
