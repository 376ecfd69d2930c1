// Package baked lays a loaded profile out as the sections of a cache file, and
// uses them again where they lie.
package baked

import (
	"bytes"
	"cmp"
	"encoding/gob"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Format changes whenever the layout does, or anything that goes into it.
const Format = "profile 24"

// The sections. After the last come those of each sample type.
const (
	summarySection = iota
	costsSection
	rowTextSection
	rowEndsSection
	nameOfSection
	nameTextSection
	nameEndsSection
	bytesSection
	stringsSection
	stackStartsSection
	stacksSection
	labelSetsSection
	labelStartsSection
	labelsSection
	locationsSection
	lineStartsSection
	linesSection
	functionsSection
	mappingsSection
	timesSection
	eventSamplesSection
	durationsSection
	countsSection
	tracksSection
	spansSection
	partsSection
	logsSection
	wakeupsSection
	pausesSection
	heapSection
	markTextsSection
	markTextEndsSection
	typeSections
)

// The sections of one sample type.
const (
	valuesSection = iota
	bySampleSection
	byEventSection
	sectionsOfType
)

// A Summary is all that is read to open a baked profile.
type Summary struct {
	Info model.Info
	Kind string
	Bare int
	Meta index.Meta
	// Events is nil in a profile without times.
	Events *events.Summary
	// Lasting has that of each sample type's events.Weights.
	Lasting []bool
	// Header is that of the default table.
	Header model.Header
}

type cost struct{ flat, cum int64 }

// Sections returns what to store of an index that has no symbols added, with
// its names and table under the default query.
func Sections(s Summary, x *index.Index, functions names.Table, rows []model.TopRow) ([][]byte, error) {
	table := &events.Table{Weights: make([]events.Weights, len(x.Values))}
	if x.Events != nil {
		table, s.Events = x.Events, &x.Events.Summary
	}
	for _, w := range table.Weights {
		s.Lasting = append(s.Lasting, w.Lasting)
	}
	var summary bytes.Buffer
	if err := gob.NewEncoder(&summary).Encode(s); err != nil {
		return nil, err
	}
	costs := make([]cost, len(rows))
	var rowTexts, nameTexts texts
	for i, row := range rows {
		costs[i] = cost{row.Flat, row.Cum}
		rowTexts.add(row.Name, row.File, row.Binary)
	}
	nameTexts.add(functions.Texts...)
	marks := &table.Marks
	sections := [][]byte{
		summarySection: summary.Bytes(),
		costsSection:   cache.Bytes(costs), rowTextSection: rowTexts.text, rowEndsSection: cache.Bytes(rowTexts.ends),
		nameOfSection: cache.Bytes(functions.Of), nameTextSection: nameTexts.text, nameEndsSection: cache.Bytes(nameTexts.ends),
		bytesSection: x.Bytes, stringsSection: cache.Bytes(x.Strings),
		stackStartsSection: cache.Bytes(x.StackStarts), stacksSection: cache.Bytes(x.Stacks),
		labelSetsSection: cache.Bytes(x.LabelSets), labelStartsSection: cache.Bytes(x.LabelStarts), labelsSection: cache.Bytes(x.Labels),
		locationsSection: cache.Bytes(x.Locations), lineStartsSection: cache.Bytes(x.LineStarts), linesSection: cache.Bytes(x.Lines),
		functionsSection: cache.Bytes(x.Functions), mappingsSection: cache.Bytes(x.Mappings),
		timesSection: cache.Bytes(table.Times), eventSamplesSection: cache.Bytes(table.Samples),
		durationsSection: cache.Bytes(table.Durations), countsSection: cache.Bytes(table.Counts), tracksSection: cache.Bytes(table.Tracks),
		spansSection: cache.Bytes(marks.Spans), partsSection: cache.Bytes(marks.Parts), logsSection: cache.Bytes(marks.Logs),
		wakeupsSection: cache.Bytes(marks.Wakeups), pausesSection: cache.Bytes(marks.Pauses), heapSection: cache.Bytes(marks.Heap),
		markTextsSection: marks.Texts, markTextEndsSection: cache.Bytes(marks.TextEnds),
	}
	for t, w := range table.Weights {
		if w.Lasting {
			w.ByEvent = nil // the durations are stored once
		}
		sections = append(sections, cache.Bytes(x.Values[t]), cache.Bytes(w.BySample), cache.Bytes(w.ByEvent))
	}
	return sections, nil
}

// A Profile is a baked profile in its mapped file.
type Profile struct {
	Summary
	file *cache.File
}

// Open reads the summary.
func Open(file *cache.File) (*Profile, error) {
	p := &Profile{file: file}
	return p, p.guard(func() error {
		summary, err := file.Section(summarySection)
		if err != nil {
			return err
		}
		return gob.NewDecoder(bytes.NewReader(summary)).Decode(&p.Summary)
	})
}

func (p *Profile) guard(read func() error) error {
	return cmp.Or(parallel.Guard(read), p.file.Whole())
}

// Top returns the default table, and touches no column of the index.
func (p *Profile) Top() (top model.Top, err error) {
	err = p.guard(func() error {
		costs, costsErr := cache.Column[cost](p.file, costsSection)
		text, textErr := p.texts(rowTextSection, rowEndsSection)
		if err := cmp.Or(costsErr, textErr); err != nil {
			return err
		}
		top = model.Top{Header: p.Header, Rows: make([]model.TopRow, len(costs))}
		for i, c := range costs {
			frame := model.Frame{Name: text[3*i], Function: text[3*i], File: text[3*i+1], Binary: text[3*i+2]}
			top.Rows[i] = model.TopRow{Frame: frame, Flat: c.flat, Cum: c.cum}
		}
		return nil
	})
	return top, err
}

// Index returns the index and the default names, checking their sections on all cores.
func (p *Profile) Index() (*index.Index, names.Table, error) {
	x := &index.Index{Meta: p.Meta, Values: make([][]int64, len(p.Meta.SampleTypes)), Keeper: p.file}
	var functions names.Table
	reads := []func() error{
		column(p, bytesSection, &x.Bytes), column(p, stringsSection, &x.Strings),
		column(p, stackStartsSection, &x.StackStarts), column(p, stacksSection, &x.Stacks),
		column(p, labelSetsSection, &x.LabelSets), column(p, labelStartsSection, &x.LabelStarts), column(p, labelsSection, &x.Labels),
		column(p, locationsSection, &x.Locations), column(p, lineStartsSection, &x.LineStarts), column(p, linesSection, &x.Lines),
		column(p, functionsSection, &x.Functions), column(p, mappingsSection, &x.Mappings),
		column(p, nameOfSection, &functions.Of),
		func() (err error) {
			functions.Texts, err = p.texts(nameTextSection, nameEndsSection)
			return err
		},
	}
	for t := range x.Values {
		reads = append(reads, column(p, typeSections+t*sectionsOfType+valuesSection, &x.Values[t]))
	}
	if p.Events != nil {
		x.Events = &events.Table{Summary: *p.Events, Weights: make([]events.Weights, len(x.Values))}
		reads = append(reads, p.eventColumns(x.Events)...)
	}
	err := parallel.Do(len(reads), func(i int) error { return reads[i]() })
	for t, lasting := range p.Lasting {
		if lasting {
			x.Events.Weights[t].Lasting, x.Events.Weights[t].ByEvent = true, x.Events.Durations
		}
	}
	return x, functions, err
}

func (p *Profile) eventColumns(table *events.Table) []func() error {
	marks := &table.Marks
	reads := []func() error{
		column(p, timesSection, &table.Times), column(p, eventSamplesSection, &table.Samples),
		column(p, durationsSection, &table.Durations), column(p, countsSection, &table.Counts), column(p, tracksSection, &table.Tracks),
		column(p, spansSection, &marks.Spans), column(p, partsSection, &marks.Parts), column(p, logsSection, &marks.Logs),
		column(p, wakeupsSection, &marks.Wakeups), column(p, pausesSection, &marks.Pauses), column(p, heapSection, &marks.Heap),
		column(p, markTextsSection, &marks.Texts), column(p, markTextEndsSection, &marks.TextEnds),
	}
	for t := range table.Weights {
		first, w := typeSections+t*sectionsOfType, &table.Weights[t]
		reads = append(reads, column(p, first+bySampleSection, &w.BySample), column(p, first+byEventSection, &w.ByEvent))
	}
	return reads
}

func column[T any](p *Profile, section int, into *[]T) func() error {
	return func() (err error) {
		*into, err = cache.Column[T](p.file, section)
		return err
	}
}

// texts are strings stored end to end.
type texts struct {
	text []byte
	ends []uint64
}

func (t *texts) add(all ...string) {
	for _, s := range all {
		t.text = append(t.text, s...)
		t.ends = append(t.ends, uint64(len(t.text)))
	}
}

// texts returns stored strings from one copy, since they outlive the mapping.
func (p *Profile) texts(textSection, endsSection int) ([]string, error) {
	stored, textErr := p.file.Section(textSection)
	ends, endsErr := cache.Column[uint64](p.file, endsSection)
	if err := cmp.Or(textErr, endsErr); err != nil {
		return nil, err
	}
	text, all := string(stored), make([]string, len(ends))
	var start uint64
	for i, end := range ends {
		all[i], start = text[start:end], end
	}
	return all, nil
}
