package session

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"proflens/app/internal/document"
	"proflens/internal/shell"
	"proflens/model"
	"proflens/views"
)

func (s *session) copyCommand() {
	if inputs := s.commandInputs(); len(inputs) == 0 || len(inputs) > 1 && !slices.ContainsFunc(inputs, s.canBeHadAgain) {
		s.workspace.Advise(views.Notice{Text: "No command can read these captures until they are in files.", Action: "Save…", Do: s.saveCaptures})
		return
	}
	args, left := s.commandArgs()
	command := shell.Command("proflens-cli", args)
	s.program.app.Clipboard().SetContent(command)
	s.workspace.Status("Copied: " + command)
	var remarks []string
	if len(left) > 0 {
		remarks = append(remarks, "The copied command leaves out what may be secret: "+strings.Join(left, ", ")+".")
	}
	if slices.ContainsFunc(s.commandInputs(), s.isInNoFile) {
		remarks = append(remarks, "The command takes a new capture. For one that gives these very figures, save the capture first.")
	}
	if len(remarks) > 0 {
		s.workspace.Advise(views.Notice{Text: strings.Join(remarks, " ")})
	}
}

// commandInputs returns what the panel in sight is made from.
func (s *session) commandInputs() []document.Input {
	if s.showsTrend() {
		return s.seriesInputs()
	}
	return s.doc.All()
}

func (s *session) showsTrend() bool { return s.workspace.PanelID() == "trend" && s.doc.Series != nil }

func (s *session) canBeHadAgain(in document.Input) bool { return !s.isInNoFile(in) }

// isInNoFile reports whether an input is a capture that is in no file.
func (s *session) isInNoFile(in document.Input) bool {
	return in.Taken() != nil && s.captures.FileOf(in.Taken()) == ""
}

// canCopyCommand is false for the sample, which is in no file.
func (s *session) canCopyCommand() bool {
	return s.doc != nil && !slices.ContainsFunc(s.doc.All(), func(in document.Input) bool {
		name, _ := in.Operand()
		return name == ""
	})
}

// commandArgs returns the command that prints the figures of the panel in sight, and names the secrets that it lacks.
func (s *session) commandArgs() (args, left []string) {
	base, leftOfBase := s.operands(s.doc.Base)
	next, leftOfNext := s.operands(s.doc.New)
	left = slices.Concat(leftOfBase, leftOfNext)
	if s.showsTrend() {
		next, left = s.operands(s.seriesInputs())
	}
	slices.Sort(left)

	build, known := panelCommands[s.workspace.PanelID()]
	if !known {
		build = verb("top")
	}
	return build(command{s, base, next}), slices.Compact(left)
}

// A command is one that is being put together, with the operands of both sides.
type command struct {
	*session
	base, next []string
}

// panelCommands has the command of each panel, by its id.
var panelCommands = map[string]func(command) []string{
	"top":         verb("top"),
	"flame":       command.picture,
	"tree":        command.picture,
	"tags":        verb("tags"),
	"threadpools": verb("tags"),
	"diff":        command.diff,
	"info":        command.info,
	"timeline":    command.timeline,
	"sandwich":    func(c command) []string { return c.about("peek") },
	"graph":       command.graph,
	"source":      command.list,
	"disassembly": command.disasm,
	"trend":       command.trend,
}

// verb is for a command that takes the query and the sides, and no more.
func verb(name string) func(command) []string {
	return func(c command) []string { return c.with(name) }
}

// with returns the words, followed by the flags and the sides.
func (c command) with(words ...string) []string { return slices.Concat(words, c.flags(), c.sides()) }

func (c command) flags() []string {
	flags := c.workspace.Query().Args()
	if c.doc.ComparesTimes() {
		flags = c.doc.RangeArgs(c.workspace.Query())
	}
	if scaling := cmp.Or(c.workspace.Scaling(), "auto"); scaling != "auto" && c.doc.Compared() {
		flags = append(flags, "--scaling="+scaling)
	}
	return append(flags, c.loadFlags()...)
}

func (c command) sides() []string {
	if c.doc.TwoColumns() && c.doc.New[0].Kind != document.Disk {
		return []string{"--two_columns", document.WithoutColumn(c.next[0])} // it cannot be read once for each side
	}
	return slices.Concat(repeated("--base", c.base), c.next)
}

// about is for a command that takes the panel's function. Without one, it lists them all.
func (c command) about(words ...string) []string {
	function := []string{c.workspace.Subject()}
	switch {
	case function[0] == "":
		return c.with("top")
	case strings.HasPrefix(function[0], "-"): // as Objective-C's names do
		function = slices.Insert(function, 0, "--")
	}
	args := c.with(words...)
	return slices.Insert(args, len(args)-len(c.next), function...)
}

func (c command) list() []string {
	return c.about(append([]string{"list"}, repeated("--source_path", *c.sourceFolders.Load())...)...)
}

func (c command) graph() []string {
	shape := c.workspace.GraphOptions()
	return c.with(append([]string{"graph", "--nodecount", strconv.Itoa(shape.Nodes)}, repeated("--expand", shape.Expand)...)...)
}

func (c command) picture() []string {
	words := []string{"export", "--to", "svg", "-o", "flame.svg"}
	if c.workspace.TreeOptions().Inverted {
		words = append(words, "--inverted")
	}
	return c.with(words...)
}

func (c command) diff() []string {
	var sides []string
	switch {
	case !c.doc.Compared():
		return c.with("top")
	case c.doc.TwoColumns():
		sides = []string{document.WithoutColumn(c.next[0])}
	case len(c.base) == 1 && len(c.next) == 1 || c.doc.ComparesTimes():
		sides = slices.Concat(c.base, c.next)
	default:
		sides = slices.Concat(repeated("--base", c.base), repeated("--new", c.next))
	}
	return slices.Concat([]string{"diff"}, c.flags(), sides)
}

// timeline is of the whole recording, also while two of its ranges are compared.
func (c command) timeline() []string {
	if c.doc.Shown.Info().Times.Span == 0 {
		return c.with("top")
	}
	return slices.Concat([]string{"timeline"}, c.laneFlags(), c.workspace.Query().Args(), c.loadFlags(), c.next)
}

func (c command) trend() []string {
	if !c.showsTrend() {
		return c.with("top")
	}
	words := slices.Concat([]string{"trend"}, c.workspace.Query().Args())
	if by := c.trendBy.Load(); by != nil && *by != "" {
		words = append(words, "--by="+*by)
	}
	return slices.Concat(words, c.binaryFlags(), c.next)
}

func (c command) info() []string {
	words := slices.Concat([]string{"info"}, c.loadFlags())
	switch {
	case c.doc.TwoColumns():
		return append(words, "--two_columns", document.WithoutColumn(c.next[0]))
	case c.doc.ComparesTimes():
		words = append(words, c.doc.RangeArgs(model.Query{})...)
	case c.doc.Merged() && !slices.Contains(words, "--merge"):
		words = append(words, "--merge")
	}
	return slices.Concat(words, c.base, c.next)
}

// loadFlags returns the flags that load the inputs as this window did.
func (s *session) loadFlags() []string {
	var flags []string
	if s.doc.Merged() && s.doc.Series != nil && s.doc.Series.OfSnapshots() {
		flags = append(flags, "--merge")
	}
	if s.doc.SourceTag && len(s.doc.Base) == 0 {
		flags = append(flags, "--source_tag")
	}
	return append(flags, s.binaryFlags()...)
}

func (s *session) binaryFlags() []string {
	if len(s.doc.Binaries()) == 0 {
		return nil
	}
	return append(repeated("--binary", s.binaryPaths()), s.serverFlags()...)
}

func repeated(flag string, values []string) []string {
	var args []string
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// asFile has a capture go by its file, which gives the same figures.
func (s *session) asFile(in document.Input) document.Input {
	if in.Taken() == nil {
		return in
	}
	if file := s.captures.FileOf(in.Taken()); file != "" {
		in.Kind, in.Path = document.Disk, file
	}
	return in
}

// operands returns inputs as proflens-cli takes them.
func (s *session) operands(inputs []document.Input) (names, left []string) {
	for _, in := range inputs {
		name, secrets := s.asFile(in).Operand()
		names = append(names, name)
		left = append(left, secrets...)
	}
	return names, left
}
