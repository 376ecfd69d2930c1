package builder

import (
	"slices"
	"unsafe"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/intern"
)

// intern returns the position of an encoded record in a table.
func (b *Builder) intern(t *intern.Bytes, record []byte) uint32 {
	position, added := t.Add(record)
	if added {
		b.tableBytes += int64(len(record))
		b.check(limits.Entries, int64(t.Len()))
		b.check(limits.Size, b.tableBytes)
		b.checkMemory(&b.tableGauge, b.tableBytes)
	}
	return position
}

// text returns a string's position in the string table.
func (b *Builder) text(s string) uint64 {
	if s == "" {
		return 0
	}
	return uint64(b.intern(&b.strings, unsafe.Slice(unsafe.StringData(s), len(s))))
}

// A Mapping is a binary in memory.
type Mapping struct {
	Start, Limit, Offset                                        uint64
	File, BuildID                                               string
	HasFunctions, HasFilenames, HasLineNumbers, HasInlineFrames bool
}

// Mapping returns a mapping's id.
func (b *Builder) Mapping(m Mapping) uint32 {
	r := appendField(b.record[:0], 2, m.Start)
	r = appendField(r, 3, m.Limit)
	r = appendField(r, 4, m.Offset)
	r = appendField(r, 5, b.text(m.File))
	r = appendField(r, 6, b.text(m.BuildID))
	r = appendFlag(r, 7, m.HasFunctions)
	r = appendFlag(r, 8, m.HasFilenames)
	r = appendFlag(r, 9, m.HasLineNumbers)
	b.record = appendFlag(r, 10, m.HasInlineFrames)
	return b.intern(&b.mappings, b.record) + 1
}

// A Function is a name in a source file.
type Function struct {
	Name, SystemName, File string
	StartLine              int64
}

// Function returns a function's id.
func (b *Builder) Function(f Function) uint32 {
	f = b.withoutFile(f)
	name := b.text(f.Name)
	system := name
	if f.SystemName != f.Name {
		system = b.text(f.SystemName)
	}
	b.record = storedFunction{name, system, b.text(f.File), uint64(f.StartLine)}.append(b.record[:0])
	return b.intern(&b.functions, b.record) + 1
}

// A Line is a place in a function.
type Line struct {
	Function     uint32
	Line, Column int64
}

// A Location is one frame of a stack. Mapping 0 is none.
type Location struct {
	Mapping uint32
	Address uint64
	// Lines run from the innermost inlined function outwards.
	Lines  []Line
	Folded bool
}

// Location returns a location's id.
func (b *Builder) Location(l Location) uint32 {
	r := appendField(b.record[:0], 2, uint64(l.Mapping))
	r = appendField(r, 3, l.Address)
	for _, line := range l.Lines {
		p := appendField(b.part[:0], 1, uint64(line.Function))
		p = appendField(p, 2, uint64(line.Line))
		b.part = appendField(p, 3, uint64(line.Column))
		r = appendRecord(r, 4, b.part)
	}
	b.record = appendFlag(r, 5, l.Folded)
	return b.intern(&b.locations, b.record) + 1
}

// Frame returns the id of a location that is just a line of a function.
func (b *Builder) Frame(f Function, line int64) uint32 {
	return b.Location(Location{Lines: []Line{{Function: b.Function(f), Line: line}}})
}

// A Label is a tag on a sample: numeric when Text is empty.
type Label struct {
	Key, Text string
	Number    int64
	Unit      string
}

// WithText drops the labels whose text a producer left empty. It reuses the list.
func WithText(labels []Label) []Label {
	return slices.DeleteFunc(labels, func(l Label) bool { return l.Text == "" })
}

// Labels names a list of labels. Zero is the empty list.
type Labels uint32

// Labels returns the name of a list. The same labels in another order are another list.
func (b *Builder) Labels(labels ...Label) Labels {
	b.record = b.record[:0]
	for _, l := range labels {
		b.record = b.appendLabel(b.record, b.text(l.Key), b.text(l.Text), l.Number, b.text(l.Unit))
	}
	return Labels(b.intern(&b.labelSets, b.record))
}

func (b *Builder) appendLabel(dst []byte, key, text uint64, number int64, unit uint64) []byte {
	p := appendField(b.part[:0], 1, key)
	p = appendField(p, 2, text)
	p = appendField(p, 3, uint64(number))
	b.part = appendField(p, 4, unit)
	return appendRecord(dst, 3, b.part)
}
