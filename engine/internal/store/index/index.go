// Package index decodes pprof protobuf into immutable columns.
//
// Columns hold no pointers and refer to each other by position, so they can be
// written to disk and mapped back as they are. Every position in a finished
// Index is valid.
package index

import (
	"math"
	"slices"
	"strings"
	"unsafe"

	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/store/events"
)

// None is the position of a mapping or a function that is absent.
const None = math.MaxUint32

// A StringID is a position in the string table. String 0 is empty.
type StringID uint32

// An Index is a profile's pristine bytes and the columns decoded from them.
// Nothing may change one after it is made.
type Index struct {
	Bytes []byte
	Meta

	// Strings locate the string table in Bytes. Extra continues it with the
	// strings that symbols added.
	Strings []Span
	Extra   []string

	// Sample i has the locations Stacks[StackStarts[i]:StackStarts[i+1]], leaf
	// first; the value Values[t][i] of sample type t; and the labels of set LabelSets[i].
	StackStarts []uint32
	Stacks      []uint32
	Values      [][]int64
	LabelSets   []uint32
	// Rows is set where the stacks belong to another index, and has each sample's position in that.
	Rows []uint32

	// Events say when the samples were taken. It is nil in a profile without times.
	Events *events.Table

	// Set s has Labels[LabelStarts[s]:LabelStarts[s+1]]. Set 0 is empty.
	LabelStarts []uint32
	Labels      []Label

	// Location l has Lines[LineStarts[l]:LineStarts[l+1]], innermost first. It
	// has at least one: a bare address has one whose Function is None.
	Locations  []Location
	LineStarts []uint32
	Lines      []Line

	Functions []Function
	Mappings  []Mapping

	// Keeper holds the file mapping that the columns lie in, if they do.
	Keeper *cache.File
	// revalued is set where the samples are not those in Bytes.
	revalued bool
	// aside is set by Lean.
	aside *setAside
}

// Meta is what a profile says about itself.
type Meta struct {
	SampleTypes              []ValueType
	DefaultSampleType        StringID
	PeriodType               ValueType
	Period                   int64
	TimeNanos, DurationNanos int64
	DropFrames, KeepFrames   StringID
	Comments                 []StringID
	DocURL                   StringID
	// Totals are the sums of absolute values, by sample type.
	Totals []int64
}

// A ValueType names a quantity and its unit.
type ValueType struct{ Type, Unit StringID }

// A Span is a run of Bytes.
type Span struct{ Offset, Length uint64 }

// A Label is a number of Unit, or, where Unit is TextUnit, the string Value.
type Label struct {
	Key, Unit StringID
	Value     int64
}

// TextUnit marks a Label whose Value is a StringID.
const TextUnit StringID = math.MaxUint32

// A Location is an address in a mapping, which may be None.
type Location struct {
	Address uint64
	Mapping uint32
	// Folded is 1 where the linker merged several functions at this address.
	Folded uint32
}

// A Line is a place in a function, which is None for a bare address.
type Line struct {
	Function uint32
	Column   int32
	Line     int64
}

// A Function is named as in the profile, before any demangling.
type Function struct {
	Name, SystemName, File StringID
	StartLine              int32
}

// A Mapping is a binary as it lay in memory.
type Mapping struct {
	Start, Limit, Offset uint64
	File, BuildID        StringID
	Has                  Has
}

// Has says what a mapping's locations were symbolized with. It is as wide as
// it is so that a Mapping has no padding.
type Has uint64

// The bits of Has, in the order of their protobuf fields.
const (
	HasFunctions Has = 1 << iota
	HasFilenames
	HasLineNumbers
	HasInlineFrames
)

// String returns a copy of a string of the table, so that a report which holds
// it neither keeps the profile in memory nor points into a mapped file.
func (x *Index) String(id StringID) string { return strings.Clone(x.Borrow(id)) }

// Borrow is String without the copy, for a caller that keeps nothing of it.
func (x *Index) Borrow(id StringID) string {
	if int(id) >= len(x.Strings) {
		return x.Extra[int(id)-len(x.Strings)]
	}
	span := x.Strings[id]
	return unsafe.String(unsafe.SliceData(x.Bytes[span.Offset:span.Offset+span.Length]), span.Length)
}

// Samples returns the number of sample records.
func (x *Index) Samples() int { return len(x.LabelSets) }

// Stack returns the locations of a sample, leaf first.
func (x *Index) Stack(sample int) []uint32 {
	if x.Rows != nil {
		sample = int(x.Rows[sample])
	}
	return x.Stacks[x.StackStarts[sample]:x.StackStarts[sample+1]]
}

// FindType returns the position of the first sample type with a name, or -1.
func (x *Index) FindType(name string) int {
	return slices.IndexFunc(x.SampleTypes, func(t ValueType) bool { return x.Borrow(t.Type) == name })
}

// Sets returns the number of distinct label sets.
func (x *Index) Sets() int { return len(x.LabelStarts) - 1 }

// LabelsOf returns the labels of a set.
func (x *Index) LabelsOf(set uint32) []Label {
	return x.Labels[x.LabelStarts[set]:x.LabelStarts[set+1]]
}

// LinesOf returns the lines of a location, innermost first.
func (x *Index) LinesOf(location uint32) []Line {
	return x.Lines[x.LineStarts[location]:x.LineStarts[location+1]]
}

// Memory returns the size of the bytes and the columns.
func (x *Index) Memory() int64 {
	var timed int64
	if x.Events != nil {
		timed = x.Events.Memory()
	}
	return timed + size(x.Bytes) + size(x.Strings) + size(x.StackStarts) + size(x.Stacks) + size(x.LabelSets) +
		8*int64(len(x.Values))*int64(x.Samples()) + size(x.LabelStarts) + size(x.Labels) +
		size(x.Locations) + size(x.LineStarts) + size(x.Lines) + size(x.Functions) + size(x.Mappings)
}

func size[T any](column []T) int64 {
	var element T
	return int64(len(column)) * int64(unsafe.Sizeof(element))
}
