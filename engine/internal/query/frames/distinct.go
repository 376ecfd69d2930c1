package frames

import (
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/pages"
	"proflens/model"
)

// Distinct lists the lines of an index that a grain could tell apart, before anything is known of their names.
type Distinct struct {
	Lines []Line
	// OfLine holds a position in Lines for each of the index's lines.
	OfLine []uint32
}

// A Line stands for all those with its function and binary, and at a fine grain with its place in the source.
type Line struct {
	// Function may be index.None, and Binary is a position in Binaries.
	Function, Binary uint32
	// location and line are the positions of one of them in the index. Only a fine grain needs those.
	location, line uint32
}

// IsCoarse reports whether a line's function and binary settle its frame. All coarse grains have the same Distinct lines.
func (g Grain) IsCoarse() bool {
	return g.Granularity == model.Functions || g.Granularity == model.Files
}

// A lineKey holds what can make two lines different frames.
type lineKey struct {
	function, binary uint32
	address          uint64
	line             int64
	column           int32
}

func (g Grain) keyOf(x *index.Index, l Line) lineKey {
	key := lineKey{function: l.Function, binary: l.Binary}
	if !g.IsCoarse() {
		key.line, key.column = x.Lines[l.line].Line, x.Lines[l.line].Column
	}
	if g.Granularity == model.Addresses {
		key.address = x.Locations[l.location].Address
	}
	return key
}

// NewDistinct lists the lines. At a coarse grain it lists them in the order of the index's functions, so that their names
// are then read in the order in which they lie in memory. Nearly every function is in one binary, and so needs no map.
func NewDistinct(x *index.Index, g Grain) Distinct {
	d := Distinct{Lines: make([]Line, 0, len(x.Functions)), OfLine: make([]uint32, len(x.Lines))}
	type usual struct{ binaryPlusOne, position uint32 }
	ofFunction := pages.Zeros[usual](len(x.Functions))
	if g.IsCoarse() {
		for location := range uint32(len(x.Locations)) {
			for _, l := range x.LinesOf(location) {
				if l.Function != index.None {
					ofFunction[l.Function].binaryPlusOne = BinaryOf(x, location) + 1
				}
			}
		}
		for function := range ofFunction {
			if u := &ofFunction[function]; u.binaryPlusOne != 0 {
				u.position, d.Lines = uint32(len(d.Lines)), append(d.Lines, Line{Function: uint32(function), Binary: u.binaryPlusOne - 1})
			}
		}
	}
	others := map[lineKey]uint32{}
	for location := range uint32(len(x.Locations)) {
		for at := x.LineStarts[location]; at < x.LineStarts[location+1]; at++ {
			l := Line{x.Lines[at].Function, BinaryOf(x, location), location, at}
			if l.Function != index.None && ofFunction[l.Function].binaryPlusOne == l.Binary+1 {
				d.OfLine[at] = ofFunction[l.Function].position
				continue
			}
			key := g.keyOf(x, l)
			position, ok := others[key]
			if !ok {
				position, d.Lines = uint32(len(d.Lines)), append(d.Lines, l)
				others[key] = position
			}
			d.OfLine[at] = position
		}
	}
	return d
}
