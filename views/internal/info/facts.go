package info

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/functions"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

type section struct {
	title string
	facts []fact
}

type fact struct {
	name, value string
	tone        look.Tone
	heading     bool
}

func (f fact) nameCell() grid.Cell {
	if f.heading {
		return grid.Cell{Text: f.name}
	}
	return grid.Cell{Text: f.name, Tone: look.Muted}
}

// add leaves out what the profile does not record.
func (s *section) add(name, value string) {
	if value != "" && value != "0" {
		s.facts = append(s.facts, fact{name: name, value: value})
	}
}

func describe(b panel.Backend) []section {
	var sections []section
	side := func(name string, runs []model.Info) {
		for i, run := range runs {
			prefix := ""
			if len(runs) > 1 {
				prefix = fmt.Sprintf("%s %d: ", name, i+1)
			} else if len(b.Base) > 0 {
				prefix = name + ": "
			}
			for _, s := range []section{warnings(run), profile(run), contents(run), loading(run), comments(run), mappings(run)} {
				sections = append(sections, section{prefix + s.title, s.facts})
			}
		}
	}
	side("Base", b.Base)
	side("New", b.New)
	return slices.Insert(sections, 0, symbols(b.Binaries))
}

func warnings(p model.Info) section {
	s := section{title: "Warnings"}
	for _, text := range p.Warnings {
		s.facts = append(s.facts, fact{name: "Warning", value: text, tone: look.Warning})
	}
	return s
}

func profile(p model.Info) section {
	s := section{title: "Profile"}
	if p.Path == "" || strings.Contains(p.Path, "://") {
		s.add("Name", p.Name) // the whole address may hold a token
	} else {
		s.add("File", p.Path)
	}
	s.add("Format", p.Format)
	if !p.Time.IsZero() {
		s.add("Recorded", p.Time.Local().Format("2006-01-02 15:04:05 MST"))
	}
	s.add("Duration", duration(p.Duration))
	if p.Period != 0 {
		s.add("Period", strings.TrimSpace(units.Format(p.Period, p.PeriodType.Unit)+" "+p.PeriodType.Name))
	}
	for i, t := range p.SampleTypes {
		text := t.Name + ", in " + cmp.Or(t.Unit, "no unit")
		if i == p.DefaultType && len(p.SampleTypes) > 1 {
			text += " (the default)"
		}
		s.add("Sample type", text)
	}
	s.add("Tags", strings.Join(p.TagKeys, ", "))
	s.add("Drop frames", p.DropFrames)
	s.add("Keep frames", p.KeepFrames)
	return s
}

func contents(p model.Info) section {
	s := section{title: "Contents"}
	s.add("Sample records", units.Count(int64(p.Samples)))
	s.add("Functions", units.Count(int64(p.Functions)))
	s.add("Locations", units.Count(int64(p.Locations)))
	s.add("Frames read", units.Count(p.FramesRead))
	s.add("Frames stored", units.Count(p.FramesStored))
	s.add("Uncompressed size", units.Format(p.Size, "bytes"))
	s.add("Memory used", units.Format(p.Memory, "bytes"))
	return s
}

func loading(p model.Info) section {
	s := section{title: "Load time"}
	if p.FromCache {
		s.add("Read from", "the cache")
	}
	for _, phase := range p.Phases {
		s.add(phase.Name, duration(phase.Took))
	}
	return s
}

func comments(p model.Info) section {
	s := section{title: "Comments"}
	for _, comment := range p.Comments {
		for line := range strings.Lines(comment) {
			s.add("", strings.TrimSpace(line))
		}
	}
	return s
}

func mappings(p model.Info) section {
	s := section{title: "Mappings"}
	for _, m := range p.Mappings {
		text := fmt.Sprintf("%s   %#x–%#x, offset %#x", m.File, m.Start, m.Limit, m.Offset)
		if m.BuildID != "" {
			text += ", build id " + m.BuildID
		}
		s.add(cmp.Or(functions.BaseName(m.File), "(no name)"), strings.TrimSpace(text))
	}
	return s
}

func symbols(binaries []model.Binary) section {
	s := section{title: "Symbols"}
	for _, b := range binaries {
		if b.Source != "" {
			s.add(functions.BaseName(b.File), "from "+b.Source)
		} else {
			s.facts = append(s.facts, fact{name: functions.BaseName(b.File), value: cmp.Or(b.Problem, "not found"), tone: look.Warning})
		}
	}
	return s
}

func duration(d time.Duration) string { return units.Format(d.Nanoseconds(), "nanoseconds") }
