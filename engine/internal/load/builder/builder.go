// Package builder writes pprof bytes from stacks and values, without an object
// for each sample. Equal strings, functions, locations, stacks and samples become one.
package builder

import (
	"fmt"
	"slices"
	"sync/atomic"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/stacktable"
	"proflens/engine/internal/support/intern"
	"proflens/engine/internal/support/memory"
)

// A ValueType is what a column of values measures.
type ValueType struct{ Type, Unit string }

// A Header is what a profile says about itself.
type Header struct {
	SampleTypes              []ValueType
	DefaultType              string
	PeriodType               ValueType
	Period                   int64
	TimeNanos, DurationNanos int64
	DropFrames, KeepFrames   string
	Comments                 []string
	DocURL                   string
}

// A Builder collects one profile. Its methods do not fail: the first limit or
// overflow is kept for Err, which a loop over input must check. One goroutine
// may add locations and labels, a second stacks, and a third samples and values.
type Builder struct {
	Header

	strings, mappings, functions, locations, labelSets intern.Bytes
	namesakes                                          namesakes
	tableBytes                                         int64
	tableGauge                                         memory.Gauge
	record, part                                       []byte
	_                                                  [64]byte // keeps the goroutines off each other's cache lines

	stacks     *stacktable.Table
	framesRead int64
	stackGauge memory.Gauge
	marks      marks
	_          [64]byte

	samples []sample
	rows    intern.Index // of samples
	values  [][]int64    // by sample type, then row; a column ends at its last value
	// frames and stackBytes are the size of all samples' stacks, once written out.
	frames, stackBytes      int64
	timing                  timing
	sampleGauge, eventGauge memory.Gauge

	err atomic.Pointer[error]
}

// A key is what must be equal for values to add up.
type key struct {
	stack  stacktable.ID
	labels Labels
	// timed is set where all the values come from events.
	timed bool
}

func (k key) hash() uint64 {
	return intern.Mix(intern.Mix(uint64(k.stack)<<32 | uint64(k.labels)))
}

type sample struct {
	key
	depth, stackBytes uint32
}

// A Row is a sample.
type Row uint32

// New returns an empty profile with the given sample types. More can be appended later.
func New(types ...ValueType) *Builder {
	b := &Builder{Header: Header{SampleTypes: types}, stacks: stacktable.New()}
	b.strings.Add(nil)
	b.Labels()
	return b
}

// Sample finds or adds the sample with these locations, leaf first, and labels.
func (b *Builder) Sample(stack []uint32, labels Labels) Row {
	return b.SampleOf(b.Stack(stack), labels)
}

// A Stack is a list of locations that the builder has stored.
type Stack struct {
	id           stacktable.ID
	depth, bytes uint32
}

// Stacks is the first half of Sample, for many at once, and SampleOf the second, so that two cores can share it.
func (b *Builder) Stacks(all [][]uint32) []Stack {
	const atOnce = 32 // few enough to stay in the nearest cache
	stacks := make([]Stack, 0, len(all))
	for some := range slices.Chunk(all, atOnce) {
		b.stacks.Warm(some)
		for _, locations := range some {
			stacks = append(stacks, b.Stack(locations))
		}
	}
	return stacks
}

// Stack stores a list of locations, leaf first.
func (b *Builder) Stack(locations []uint32) Stack {
	b.framesRead += int64(len(locations))
	id := b.stacks.Intern(locations)
	b.check(limits.StoredFrames, b.stacks.Len())
	b.checkMemory(&b.stackGauge, ofFrame*b.stacks.Len())
	return Stack{id, uint32(len(locations)), uint32(packedSize(locations))}
}

// SampleOf finds or adds the sample with a stored stack.
func (b *Builder) SampleOf(stack Stack, labels Labels) Row { return b.row(stack, labels, false) }

func (b *Builder) row(stack Stack, labels Labels, timed bool) Row {
	k := key{stack.id, labels, timed}
	if row, ok := b.find(k); ok {
		return row
	}
	return b.addRow(sample{k, stack.depth, stack.bytes})
}

func (b *Builder) find(k key) (Row, bool) {
	row, ok := b.rows.Find(k.hash(), func(row uint32) bool { return b.samples[row].key == k })
	return Row(row), ok
}

func (b *Builder) addRow(s sample) Row {
	row := Row(len(b.samples))
	b.rows.Add(s.hash(), uint32(row))
	if len(b.samples) == cap(b.samples) {
		b.samples = memory.Grow(b.samples, len(b.samples)*3/2+16)
	}
	b.samples = append(b.samples, s)
	b.frames += int64(s.depth)
	b.stackBytes += int64(s.stackBytes)
	b.check(limits.Depth, int64(s.depth))
	b.check(limits.Samples, int64(len(b.samples)))
	b.check(limits.Frames, b.frames)
	b.checkMemory(&b.sampleGauge, ofSample*int64(len(b.samples)))
	return row
}

// Relabel gives a sample other labels, for a reader that learns only at the end what the sample was.
// No sample may be added afterwards.
func (b *Builder) Relabel(row Row, labels Labels) { b.samples[row].labels = labels }

// Add adds to a sample's value of the sample type at a position.
func (b *Builder) Add(row Row, sampleType int, value int64) {
	if value == 0 {
		return
	}
	if b.samples[row].timed {
		b.addToEvent(sampleType, value)
	}
	for len(b.values) <= sampleType {
		b.values = append(b.values, nil)
	}
	column := b.values[sampleType]
	if missing := int(row) + 1 - len(column); missing > 0 {
		column = append(column, make([]int64, missing)...)
		b.values[sampleType] = column
	}
	sum := column[row] + value
	if (sum < column[row]) != (value < 0) {
		b.overflow(sampleType)
	}
	column[row] = sum
}

// AddTimes adds the product of a value and a factor that is not 0.
func (b *Builder) AddTimes(row Row, sampleType int, value, factor int64) {
	if factor != 1 && value*factor/factor != value {
		b.overflow(sampleType)
	}
	b.Add(row, sampleType, value*factor)
}

func (b *Builder) overflow(sampleType int) {
	b.fail(fmt.Errorf("the values of %q add up to more than a 64-bit integer holds", b.SampleTypes[sampleType].Type))
}

func (b *Builder) check(limit limits.Limit, n int64) {
	if n > limit.Max {
		b.fail(limit.Check(n))
	}
}

func (b *Builder) checkMemory(g *memory.Gauge, stored int64) {
	if err := g.Check(stored); err != nil {
		b.fail(err)
	}
}

func (b *Builder) fail(err error) { b.err.CompareAndSwap(nil, &err) }

// Err returns the first limit that was passed, or sum that overflowed.
func (b *Builder) Err() error {
	if err := b.err.Load(); err != nil {
		return *err
	}
	return nil
}

// Frames returns how many frames were given, and how many are stored after sharing.
func (b *Builder) Frames() (read, stored int64) { return b.framesRead, b.stacks.Len() }

// HasValues reports whether anything was added to any sample.
func (b *Builder) HasValues() bool { return len(b.values) > 0 }

// DropUnusedTypes removes the sample types that got no value, unless none did. Those at the
// positions to keep stay anyway. It renumbers the rest, so it comes last.
func (b *Builder) DropUnusedTypes(keep ...int) {
	var types []ValueType
	var values [][]int64
	for i, t := range b.SampleTypes {
		var column []int64
		if i < len(b.values) {
			column = b.values[i]
		}
		if len(column) > 0 || slices.Contains(keep, i) {
			types, values = append(types, t), append(values, column)
			b.timing.types = append(b.timing.types, i)
		}
	}
	if len(types) > 0 {
		b.SampleTypes, b.values = types, values
	}
}

// SetFramesRead corrects the count for a caller that has summed equal stacks itself.
func (b *Builder) SetFramesRead(n int64) { b.framesRead = n }

// About how many bytes each thing takes, with its share of a hash table.
const ofEntry, ofFrame, ofSample, ofEvent = 32, 8, 96, 8

// Memory returns about how many bytes the tables, stacks and samples take.
func (b *Builder) Memory() int64 {
	entries := b.strings.Len() + b.functions.Len() + b.locations.Len() + b.labelSets.Len()
	return b.tableBytes + ofEntry*int64(entries) + ofFrame*b.stacks.Len() + ofSample*int64(len(b.samples))
}
