package symtab

import (
	"bytes"

	"proflens/engine/internal/symbols/region"
)

// A Frame is one function at an address, with the line that it had reached.
type Frame struct {
	Function, File  string
	Line, StartLine int64
}

// A Unit describes one part of a binary, such as a compilation unit. It refers
// to nothing outside itself, so units are read in parallel and only when needed.
type Unit struct {
	// owns has a value at the addresses that this unit answers for.
	owns    region.Table
	scopeAt region.Table
	placeAt region.Table
	scopes  []scope
	places  []place
	// text holds strings that end in a zero byte. Offset 0 is the empty string.
	text []byte
}

// A scope is a function, or one inlined call of a function.
type scope struct {
	name, startLine uint32
	// caller is the scope that this one is inlined into, always an earlier one.
	caller uint32
	call   place
	// final is 1 where the name is not to be replaced by that of a symbol.
	final uint32
}

type place struct{ file, line uint32 }

func (u *Unit) string(offset uint32) string {
	text, _, _ := bytes.Cut(u.text[offset:], []byte{0})
	return string(text)
}

func (u *Unit) isNamedFunction() bool { return len(u.scopes) > 0 && u.scopes[0].final != 0 }

// A ScopeID names a function or an inlined call within one Builder.
type ScopeID uint32

// A Builder collects a Unit. Where ranges overlap, the later one counts.
type Builder struct {
	unit           Unit
	scoped, placed []region.Range
	offsets        map[string]uint32
	lastFile       string
	lastFileOffset uint32
}

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder {
	return &Builder{unit: Unit{text: []byte{0}}, offsets: map[string]uint32{"": 0}}
}

func (b *Builder) intern(s string) uint32 {
	offset, ok := b.offsets[s]
	if !ok {
		offset = b.store(s)
		b.offsets[s] = offset
	}
	return offset
}

func (b *Builder) store(s string) uint32 {
	offset := uint32(len(b.unit.text))
	b.unit.text = append(append(b.unit.text, s...), 0)
	return offset
}

func (b *Builder) place(file string, line int64) place {
	if file != b.lastFile {
		b.lastFile, b.lastFileOffset = file, b.intern(file)
	}
	return place{b.lastFileOffset, uint32(max(line, 0))}
}

func (b *Builder) add(s scope) ScopeID {
	b.unit.scopes = append(b.unit.scopes, s)
	return ScopeID(len(b.unit.scopes) - 1)
}

// Function adds a function. A symbol at the same address gives the better
// name: debug information leaves out the namespace of a local function.
func (b *Builder) Function(name string, startLine int64) ScopeID {
	return b.add(scope{name: b.intern(name), startLine: uint32(startLine), caller: region.None})
}

// NamedFunction adds a function that keeps its name, whatever the symbols say.
func (b *Builder) NamedFunction(name string, startLine int64) ScopeID {
	id := b.Function(name, startLine)
	b.unit.scopes[id].final = 1
	return id
}

// Inline adds a call of name, made by caller at file and line.
func (b *Builder) Inline(caller ScopeID, name string, startLine int64, file string, line int64) ScopeID {
	return b.add(scope{name: b.intern(name), startLine: uint32(startLine), caller: uint32(caller), call: b.place(file, line)})
}

// Cover says that the code from start to end belongs to a scope.
func (b *Builder) Cover(start, end uint64, id ScopeID) {
	b.scoped = append(b.scoped, region.Range{Start: start, End: end, Value: uint32(id)})
}

// Line says that the code from start to end was written at file and line.
func (b *Builder) Line(start, end uint64, file string, line int64) {
	if start >= end {
		return
	}
	p := b.place(file, line)
	if last := len(b.placed) - 1; last >= 0 && b.placed[last].End == start && b.unit.places[last] == p {
		b.placed[last].End = end
		return
	}
	b.placed = append(b.placed, region.Range{Start: start, End: end, Value: uint32(len(b.placed))})
	b.unit.places = append(b.unit.places, p)
}

// Unit returns what was collected, as the answer for the given ranges.
func (b *Builder) Unit(owns ...region.Range) *Unit {
	u := b.unit
	u.owns, u.scopeAt, u.placeAt = region.Layered(owns), region.Layered(b.scoped), region.Layered(b.placed)
	return &u
}

// Blank returns a unit that records that nothing is known about some addresses.
func Blank(start, end uint64) *Unit {
	return NewBuilder().Unit(region.Range{Start: start, End: end})
}
