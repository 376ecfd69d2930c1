package macos

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

// ExportCommand writes what ReadExport reads.
const ExportCommand = "`xctrace export --input NAME.trace --xpath '//table[@schema=\"time-profile\"]' --output profile.xml`"

const rootTag = "<trace-query-result"

var runInPath = lazy.Regexp(`/run\[(\d+)\]`)

// The sample types of an export.
const (
	samplesColumn = iota
	cyclesColumn
	cpuColumn
	wallColumn
)

// RecognizesExport reports whether a text is the XML that xctrace export writes for a query.
func RecognizesExport(head []byte) bool {
	const within = 4 << 10
	return bytes.Contains(head[:min(len(head), within)], []byte(rootTag))
}

// ReadExport converts the tables of the Time Profiler and the CPU Profiler.
func ReadExport(_ context.Context, input format.Input) (format.Output, error) {
	in := input.Lines
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"}, cyclesType,
		builder.ValueType{Type: "cpu", Unit: "nanoseconds"}, builder.ValueType{Type: "wall", Unit: "nanoseconds"})
	r := export{in: in, b: b, labels: map[rowTags]builder.Labels{}, runs: map[string]bool{}, leftOut: format.Tally{}}
	for in.Next() {
		if start := bytes.Index(in.Line(), []byte(rootTag)); start >= 0 {
			r.readDocument(start)
		} else if !bytes.HasPrefix(bytes.TrimSpace(in.Line()), []byte("<?xml")) {
			in.Skip("is not part of the export")
		}
	}
	if in.Err() != nil {
		return format.Output{}, in.Err()
	}
	warnings := r.leftOut.Note("rows of other tables were left out")
	switch {
	case r.cut && !b.HasValues():
		return format.Output{}, errors.New("this export of xctrace is cut off before its first sample")
	case r.cut:
		warnings = append(warnings, "the export is cut off; the samples before that were read")
	case !b.HasValues():
		return format.Output{}, fmt.Errorf("this export of xctrace has no samples of the table time-profile or cpu-profile (%s); record with the Time Profiler, and run %s",
			append(r.leftOut.Note("its rows"), "it has no rows")[0], ExportCommand)
	}
	if r.ran && !r.waited {
		b.DefaultType = "cpu"
	}
	b.DropUnusedTypes()
	return format.Output{Builder: b, Warnings: warnings}, nil
}

type export struct {
	in     *lines.Reader
	b      *builder.Builder
	cells  *cells
	labels map[rowTags]builder.Labels
	// schema names the current table. xctrace does not repeat it for further runs.
	schema string
	// runs has those of which a table was read. A second one would count the same time again.
	runs    map[string]bool
	leftOut format.Tally
	// ran and waited say in which states threads were timed.
	ran, waited bool
	cut         bool
}

type rowTags struct {
	task
	state, core, run string
}

// An exportRow is one sample.
type exportRow struct {
	rowTags
	stack               builder.Stack
	time, nanos, cycles int64
	timed               bool
}

func (r *export) readDocument(start int) {
	text := &xmlText{in: r.in}
	r.cells = newCells(text.decoder(start), r.b)
	clear(r.runs)
	_, err := r.cells.d.Token()
	if err == nil {
		err = r.cells.children(r.readTable)
	}
	var syntax *xml.SyntaxError
	switch {
	case err != nil && text.ended:
		r.cut = true
	case errors.As(err, &syntax):
		r.in.Fail(fmt.Errorf("the XML is damaged: %.200s", syntax.Msg))
	default:
		r.in.Fail(err)
	}
}

func (r *export) readTable(node xml.StartElement) error {
	var run string
	if m := runInPath().FindStringSubmatch(attribute(node, "xpath")); m != nil {
		run = m[1]
	}
	repeated := r.runs[run]
	return r.cells.children(func(e xml.StartElement) error {
		if e.Name.Local == "schema" {
			r.schema = attribute(e, "name")
		}
		if e.Name.Local != "row" {
			return r.cells.skip()
		}
		wanted := !repeated && (r.schema == "time-profile" || r.schema == "cpu-profile")
		sample := exportRow{rowTags: rowTags{run: run}}
		// Any table may hold the values that a later one refers to.
		if err := r.cells.children(func(cell xml.StartElement) error { return r.readCell(cell, &sample, 1) }); err != nil {
			return err
		}
		if wanted {
			r.runs[run] = true
			r.add(sample)
		} else {
			r.leftOut.Add(cmp.Or(r.schema, "without a schema"), 1)
		}
		r.in.Sampled()
		return r.b.Err()
	})
}

func (r *export) readCell(e xml.StartElement, sample *exportRow, depth int64) (err error) {
	c := r.cells
	switch e.Name.Local {
	case "sample-time":
		sample.time, err = c.number(e)
		sample.timed = true
	case "weight":
		sample.nanos, err = c.number(e)
	case "cycle-weight":
		sample.cycles, err = c.number(e)
	case "thread":
		sample.task, err = c.thread(e)
	case "process":
		var owner task
		owner, err = c.process(e)
		sample.process, sample.pid = cmp.Or(owner.process, sample.process), cmp.Or(owner.pid, sample.pid)
	case "thread-state":
		sample.state, err = c.text(e)
	case "core":
		sample.core, err = c.text(e)
	case "backtrace", "tagged-backtrace":
		sample.stack, err = c.backtrace(e)
	default:
		if err := limits.XMLNesting.Check(depth); err != nil {
			return err
		}
		// A cell of no use may hold the first mention of a thread or a stack.
		err = c.children(func(child xml.StartElement) error { return r.readCell(child, new(exportRow), depth+1) })
	}
	return err
}

func (r *export) add(sample exportRow) {
	b := r.b
	labels, ok := r.labels[sample.rowTags]
	if !ok {
		labels = b.Labels(sample.tags(builder.Label{Key: "state", Text: sample.state},
			builder.Label{Key: "core", Text: sample.core}, builder.Label{Key: "run", Text: sample.run})...)
		r.labels[sample.rowTags] = labels
	}
	var added builder.Row
	if sample.timed {
		added = b.EventOf(sample.stack, labels, sample.time, 0)
	} else {
		added = b.SampleOf(sample.stack, labels)
	}
	b.Add(added, samplesColumn, 1)
	b.Add(added, cyclesColumn, sample.cycles)
	if sample.nanos == 0 {
		return
	}
	if sample.state == "Running" || sample.state == "" {
		b.Add(added, cpuColumn, sample.nanos)
		r.ran = true
	} else {
		r.waited = true
	}
	b.Add(added, wallColumn, sample.nanos)
	if b.Period == 0 {
		b.PeriodType, b.Period = b.SampleTypes[cpuColumn], sample.nanos
	}
}
