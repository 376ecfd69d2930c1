package describe

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// A Fact is one thing to know about a file.
type Fact struct {
	// Section groups facts in the window.
	Section string
	// Field names the fact in CSV, and Label everywhere else.
	Field, Label string
	Value        string
	Tone         Tone
}

// Sections lists the values of Fact.Section, the most pressing first.
var Sections = []string{Warnings, Profile, Contents, Comments, Mappings}

// The sections.
const (
	Warnings = "Warnings"
	Profile  = "Profile"
	Contents = "Contents"
	Comments = "Comments"
	Mappings = "Mappings"
)

// Facts describes a file. It leaves out what the file does not record.
func Facts(i model.Info) []Fact {
	var facts []Fact
	add := func(section, field, label string, values ...string) {
		for _, value := range values {
			fact := Fact{Section: section, Field: field, Label: label, Value: value}
			if section == Warnings {
				fact.Tone = Warning
			}
			if value != "" {
				facts = append(facts, fact)
			}
		}
	}
	add(Profile, "format", "Format", i.Format)
	add(Profile, "sample types", "Sample types", sampleTypes(i))
	if i.Period != 0 {
		add(Profile, "period", "Period", strings.TrimSpace(units.Format(i.Period, i.PeriodType.Unit)+" "+i.PeriodType.Name))
	}
	if !i.Time.IsZero() {
		add(Profile, "time", "Recorded", i.Time.Format(time.RFC3339))
	}
	if i.Duration != 0 {
		add(Profile, "duration", "Duration", units.Format(int64(i.Duration), "ns"))
	}
	add(Contents, "samples", "Sample records", units.Count(int64(i.Samples)))
	add(Contents, "locations", "Locations", units.Count(int64(i.Locations)))
	add(Contents, "functions", "Functions", units.Count(int64(i.Functions)))
	add(Contents, "frames", "Frames", units.Count(i.FramesRead)+" read, "+units.Count(i.FramesStored)+" stored")
	add(Contents, "memory", "Memory", units.Format(i.Memory, "bytes")+", of which the profile itself is "+units.Format(i.Size, "bytes"))
	add(Profile, "tags", "Tags", strings.Join(i.AllTagKeys(), ", "))
	add(Profile, "drop_frames", "Drop frames", i.DropFrames)
	add(Profile, "keep_frames", "Keep frames", i.KeepFrames)
	add(Comments, "comment", "Comment", i.Comments...)
	for _, m := range i.Mappings {
		text := fmt.Sprintf("%x-%x +%x %s %s", m.Start, m.Limit, m.Offset, m.File, m.BuildID)
		add(Mappings, "mapping", "Mapping", strings.TrimSpace(text))
	}
	add(Warnings, "warning", "Warning", i.Warnings...)
	add(Contents, "load", "Load time", phases(i))
	return facts
}

func sampleTypes(i model.Info) string {
	var types []string
	for position, t := range i.SampleTypes {
		text := t.Name + "/" + t.Unit
		if position == i.DefaultType {
			text += " (default)"
		}
		types = append(types, text)
	}
	return strings.Join(types, ", ")
}

func phases(i model.Info) string {
	var texts []string
	for _, p := range i.Phases {
		texts = append(texts, p.Name+" "+units.Format(int64(p.Took), "ns"))
	}
	return strings.Join(texts, ", ")
}

// SymbolFacts says where the symbols of each binary came from.
func SymbolFacts(binaries []model.Binary) []Fact {
	var facts []Fact
	for _, b := range binaries {
		fact := Fact{Label: BaseName(b.File), Value: "from " + b.Source}
		if b.Source == "" {
			fact.Value, fact.Tone = cmp.Or(b.Problem, "not found"), Warning
		} else if b.Doubt != "" {
			fact.Value, fact.Tone = fact.Value+", but "+b.Doubt, Warning
		}
		facts = append(facts, fact)
	}
	return facts
}

// Info returns the columns for facts.
func Info() []Column[Fact] {
	label := Column[Fact]{
		Heading: Heading{Title: "Property", Field: "field"},
		Cell:    func(f Fact) Cell { return Cell{Text: f.Label, Tone: Muted} },
		Value:   func(f Fact) tabular.Cell { return tabular.Text(f.Field) },
	}
	value := Column[Fact]{
		Heading: Heading{Title: "Value", Field: "value"},
		Cell:    func(f Fact) Cell { return Cell{Text: f.Value, Tone: f.Tone} },
	}
	return []Column[Fact]{label, value}
}
