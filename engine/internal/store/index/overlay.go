package index

import (
	"slices"

	"proflens/engine/internal/symbols/symtab"
)

// Nameless returns the locations that have an address and no function with a
// name. Go's runtime gives frames that it does not know a function without one.
func (x *Index) Nameless() []uint32 {
	// Most profiles name every function. Checking for that is quicker than looking up each location's functions.
	if !slices.ContainsFunc(x.Functions, x.unnamed) && !slices.ContainsFunc(x.Lines, func(l Line) bool { return l.Function == None }) {
		return nil
	}
	var nameless []uint32
	for l, location := range x.Locations {
		if !slices.ContainsFunc(x.LinesOf(uint32(l)), x.named) && location.Address != 0 {
			nameless = append(nameless, uint32(l))
		}
	}
	return nameless
}

// AnchorOf returns the place of a location within its outermost function, where the profile has that.
func (x *Index) AnchorOf(location uint32) (symtab.Anchor, bool) {
	outermost := x.Lines[x.LineStarts[location+1]-1]
	anchor, ok := symtab.AnchorIn(outermost.Column)
	return anchor, ok && x.named(outermost)
}

// Wanting returns the locations to which a binary can add: the Nameless, and those with an anchor and no line.
func (x *Index) Wanting() []uint32 {
	wanting := x.Nameless()
	for l := range uint32(len(x.Locations)) {
		if x.Lines[x.LineStarts[l+1]-1].Line != 0 {
			continue
		}
		if _, ok := x.AnchorOf(l); ok {
			wanting = append(wanting, l)
		}
	}
	slices.Sort(wanting)
	return wanting
}

// NamesOf returns the distinct names that a function is recorded with, or nil if it has none.
func (x *Index) NamesOf(function uint32) (names []string) {
	if function == None {
		return nil
	}
	for _, id := range []StringID{x.Functions[function].SystemName, x.Functions[function].Name} {
		if name := x.String(id); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (x *Index) named(line Line) bool {
	return line.Function != None && !x.unnamed(x.Functions[line.Function])
}

func (x *Index) unnamed(f Function) bool { return x.empty(f.Name) && x.empty(f.SystemName) }

func (x *Index) empty(id StringID) bool {
	return int(id) < len(x.Strings) && x.Strings[id].Length == 0
}

// Overlay returns an index in which the given locations, in ascending order,
// have the given frames, where those are not nil. It shares the bytes and the
// samples with x, and keeps every position of x valid.
func (x *Index) Overlay(locations []uint32, frames [][]symtab.Frame) *Index {
	o := overlay{Index: *x, strings: map[string]StringID{"": 0}, functions: map[Function]uint32{}}
	o.Extra, o.Functions, o.Mappings = slices.Clone(x.Extra), slices.Clone(x.Functions), slices.Clone(x.Mappings)
	o.LineStarts, o.Lines = make([]uint32, 1, len(x.LineStarts)), make([]Line, 0, len(x.Lines))
	for l, location := range x.Locations {
		var found []symtab.Frame
		if len(locations) > 0 && locations[0] == uint32(l) {
			found, locations, frames = frames[0], locations[1:], frames[1:]
		}
		if found == nil {
			o.Lines = append(o.Lines, x.LinesOf(uint32(l))...)
		}
		anchor, anchored := x.AnchorOf(uint32(l))
		if anchored && found != nil {
			found = x.withOwnNames(uint32(l), found)
		}
		for _, frame := range found {
			o.Lines = append(o.Lines, Line{Function: o.function(frame), Line: frame.Line})
			if location.Mapping != None {
				o.Mappings[location.Mapping].Has |= has(frame)
			}
		}
		if anchored {
			o.Lines[len(o.Lines)-1].Column = anchor.Column()
		}
		o.LineStarts = append(o.LineStarts, uint32(len(o.Lines)))
	}
	result := o.Index // a copy, so that the tables can be freed
	return &result
}

// withOwnNames gives the functions of a location the files and lines of frames, so that no function's cost changes.
// Where the two disagree on what is inlined, only the outermost is sure.
func (x *Index) withOwnNames(location uint32, frames []symtab.Frame) []symtab.Frame {
	lines := x.LinesOf(location)
	own := make([]symtab.Frame, len(lines))
	if len(frames) == len(lines) {
		copy(own, frames)
	}
	own[len(own)-1] = frames[len(frames)-1]
	for i, line := range lines {
		own[i].Function = ""
		if line.Function != None {
			own[i].Function = x.String(x.Functions[line.Function].Name)
		}
	}
	return own
}

func has(frame symtab.Frame) Has {
	if frame.Line == 0 {
		return HasFunctions
	}
	return HasFunctions | HasFilenames | HasLineNumbers | HasInlineFrames
}

type overlay struct {
	Index
	strings   map[string]StringID
	functions map[Function]uint32
}

func (o *overlay) function(frame symtab.Frame) uint32 {
	// A name that equals its system name is one that is still to be demangled.
	name := o.intern(frame.Function)
	f := Function{Name: name, SystemName: name, File: o.intern(frame.File), StartLine: int32(frame.StartLine)}
	position, ok := o.functions[f]
	if !ok {
		position = uint32(len(o.Functions))
		o.Functions, o.functions[f] = append(o.Functions, f), position
	}
	return position
}

func (o *overlay) intern(s string) StringID {
	id, ok := o.strings[s]
	if !ok {
		id = StringID(len(o.Strings) + len(o.Extra))
		o.Extra, o.strings[s] = append(o.Extra, s), id
	}
	return id
}
