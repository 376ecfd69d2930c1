package session

import (
	"slices"
	"strings"

	"proflens/app/internal/document"
	"proflens/internal/shell"
	"proflens/views"
)

func (s *session) copyCommand() {
	args, left := s.commandArgs()
	command := shell.Command("proflens-cli", args)
	s.program.app.Clipboard().SetContent(command)
	s.view.Status("Copied: " + command)
	if len(left) > 0 {
		s.view.Advise(views.Notice{Text: "The copied command leaves out what may be secret: " + strings.Join(left, ", ") + "."})
	}
}

// canCopyCommand is false for the sample, which is in no file.
func (s *session) canCopyCommand() bool {
	if s.doc == nil {
		return false
	}
	names, _ := s.operands(s.doc.All())
	return !slices.Contains(names, "")
}

// commandArgs returns the command that prints the figures of the panel in sight, and names the secrets that it lacks.
func (s *session) commandArgs() (args, left []string) {
	base, leftOfBase := s.operands(s.doc.Base)
	next, leftOfNext := s.operands(s.doc.New)
	left = slices.Concat(leftOfBase, leftOfNext)
	slices.Sort(left)
	left = slices.Compact(left)

	sides := slices.Concat(repeated("--base", base), next)
	if s.doc.TwoColumns() && s.doc.New[0].Kind != document.Disk {
		sides = []string{document.WithoutColumn(next[0])} // it cannot be read once for each side
	}
	load, view := s.loadFlags(), s.view.Query().Args()
	if s.doc.ComparesTimes() && s.view.PanelID() != "timeline" {
		view = s.doc.RangeArgs(s.view.Query())
	}
	switch panel := s.view.PanelID(); {
	case panel == "timeline":
		args = slices.Concat([]string{"timeline"}, view, load, next)
	case panel == "diff" && s.doc.ComparesTimes():
		args = slices.Concat([]string{"diff"}, view, load, next)
	case panel == "info":
		args = slices.Concat([]string{"info"}, load, base, next)
	case panel == "tags" || panel == "threadpools":
		args = slices.Concat([]string{"tags"}, view, load, sides)
	case panel == "flame" || panel == "tree":
		if s.view.TreeOptions().Inverted {
			view = append(view, "--inverted")
		}
		args = slices.Concat([]string{"export", "--to", "svg", "-o", "flame.svg"}, view, load, sides)
	case panel == "top" || len(base) == 0:
		args = slices.Concat([]string{"top"}, view, load, sides)
	case s.doc.TwoColumns():
		args = slices.Concat([]string{"diff"}, view, load, []string{document.WithoutColumn(next[0])})
	case len(base) == 1 && len(next) == 1:
		args = slices.Concat([]string{"diff"}, view, load, base, next)
	default:
		args = slices.Concat([]string{"diff"}, view, load, repeated("--base", base), repeated("--new", next))
	}
	return args, left
}

// loadFlags returns the flags that load the inputs as this window did.
func (s *session) loadFlags() []string {
	var flags []string
	if s.doc.SourceTag && len(s.doc.Base) == 0 {
		flags = append(flags, "--source_tag")
	}
	if len(s.doc.Binaries()) > 0 {
		flags = append(flags, repeated("--binary", s.binaryPaths())...)
	}
	return flags
}

func repeated(flag string, values []string) []string {
	var args []string
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// operands returns inputs as proflens-cli takes them. A capture that has been saved goes by its file, which gives the same figures.
func (s *session) operands(inputs []document.Input) (names, left []string) {
	for _, in := range inputs {
		if file := s.saved[in.Captured()]; file != "" {
			in.Kind, in.Path = document.Disk, file
		}
		name, secrets := in.Operand()
		names = append(names, name)
		left = append(left, secrets...)
	}
	return names, left
}
