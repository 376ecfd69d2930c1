package info

import (
	"fmt"
	"strings"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/present"
)

type section struct {
	title string
	facts []describe.Fact
}

// A row is a fact, or the heading of a section.
type row struct {
	describe.Fact
	heading bool
}

func sectionsOf(c model.Contents) []section {
	sections := []section{{"Symbols", describe.SymbolFacts(c.Binaries)}}
	side := func(name string, runs []model.Info) {
		for i, run := range runs {
			prefix := ""
			if len(runs) > 1 {
				prefix = fmt.Sprintf("%s %d: ", name, i+1)
			} else if len(c.Base) > 0 {
				prefix = name + ": "
			}
			facts := append([]describe.Fact{origin(run)}, describe.Facts(run)...)
			for _, title := range describe.Sections {
				sections = append(sections, section{prefix + title, linesOf(facts, title)})
			}
		}
	}
	side("Base", c.Base)
	side("New", c.New)
	return sections
}

func origin(run model.Info) describe.Fact {
	if run.Path == "" || strings.Contains(run.Path, "://") {
		return describe.Fact{Section: describe.Profile, Label: "Name", Value: run.Name} // the whole address may hold a token
	}
	return describe.Fact{Section: describe.Profile, Label: "File", Value: run.Path}
}

// linesOf returns the facts of one section, with one for each line of a comment.
func linesOf(facts []describe.Fact, title string) []describe.Fact {
	var lines []describe.Fact
	for _, fact := range facts {
		if fact.Section != title {
			continue
		}
		for line := range strings.Lines(fact.Value) {
			fact.Value = strings.TrimSpace(line)
			lines = append(lines, fact)
		}
	}
	return lines
}

func labelCell(r row) grid.Cell {
	if r.heading {
		return grid.Cell{Text: r.Label}
	}
	return grid.Cell{Text: r.Label, Tone: look.Muted}
}

func valueCell(r row) grid.Cell { return grid.Cell{Text: r.Value, Tone: present.Tone(r.Tone)} }
