package session

import (
	"slices"

	"proflens/app/internal/document"
	"proflens/internal/shell"
)

func (s *session) copyCommand() {
	command := shell.Command("proflens-cli", s.commandArgs())
	s.program.app.Clipboard().SetContent(command)
	s.view.Status("Copied: " + command)
}

// commandArgs returns the command that comes closest to the panel in sight.
func (s *session) commandArgs() []string {
	base, next := inputs(s.doc.Base), inputs(s.doc.New)
	flags := s.view.Query().Args()
	if s.doc.SourceTag && !s.doc.Compared() {
		flags = append(flags, "--source_tag")
	}
	if len(s.doc.Symbols().Binaries) > 0 {
		flags = append(flags, repeated("--binary", s.binaryPaths())...)
	}
	switch panel := s.view.Panel(); {
	case s.doc.TwoColumns():
		return slices.Concat([]string{"diff"}, flags, next)
	case panel == "Info":
		return slices.Concat([]string{"info"}, base, next)
	case panel == "Tags" || panel == "Threadpools":
		return slices.Concat([]string{"tags"}, flags, repeated("--base", base), next)
	case panel == "Flame graph" || panel == "Tree":
		if s.view.TreeOptions().Inverted {
			flags = append(flags, "--inverted")
		}
		return slices.Concat([]string{"export", "--to", "svg", "-o", "flame.svg"}, flags, repeated("--base", base), next)
	case panel == "Top" || len(base) == 0:
		return slices.Concat([]string{"top"}, flags, next)
	case len(base) == 1 && len(next) == 1:
		return slices.Concat([]string{"diff"}, flags, base, next)
	}
	return slices.Concat([]string{"diff"}, flags, repeated("--base", base), repeated("--new", next))
}

func repeated(flag string, values []string) []string {
	var args []string
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// inputs returns the runs as proflens-cli takes them. A URL's header stays behind, and the sample has no file.
func inputs(runs []document.Run) []string {
	var paths []string
	for _, r := range runs {
		if r.Path != "" {
			paths = append(paths, r.Path)
		}
	}
	return paths
}
