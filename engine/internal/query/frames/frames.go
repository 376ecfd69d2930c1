// Package frames decides which lines of a profile count as the same row.
package frames

import (
	"fmt"
	"path"
	"strings"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/pages"
	"proflens/model"
)

// A Table gives each line of an index its frame.
type Table struct {
	// Frames are distinct and in order of name, so that comparing two
	// positions compares the names.
	Frames []model.Frame
	// OfLine holds a position in Frames for each of the index's lines.
	OfLine []uint32
}

// A Grain is a granularity, and whether columns tell frames apart.
type Grain struct {
	Granularity model.Granularity
	Columns     bool
}

// A Place is all that is known of one line.
type Place struct {
	Function, File, Binary string
	Address                uint64
	Line                   int64
	Column                 int32
}

// whole returns the frame of the function or the file that a place is in.
func (g Grain) whole(p Place) model.Frame {
	name := p.Function
	if g.Granularity == model.Files {
		name = p.File
	}
	if name == "" {
		name = Placeholder(p.Binary)
	}
	return model.Frame{Name: name, Function: name, File: p.File, Binary: p.Binary}
}

// Frame names a place as pprof's tables do.
func (g Grain) Frame(p Place) model.Frame {
	f := g.whole(p)
	if g.Granularity == model.Functions || g.Granularity == model.Files {
		return f
	}

	where := p.File
	if p.Line != 0 {
		where = fmt.Sprintf("%s:%d", p.File, p.Line)
		if g.Columns && p.Column > 0 {
			where = fmt.Sprintf("%s:%d", where, p.Column)
		}
	}
	switch {
	case where != "" && p.Function != "":
		f.Name += " " + where
	case where != "":
		f.Name = where
	}
	if g.Granularity == model.Addresses && p.Address != 0 {
		f.Name = fmt.Sprintf("%016x %s", p.Address, f.Name)
	}
	return f
}

// Placeholder names a frame of which only the binary is known, if that.
func Placeholder(binary string) string {
	if binary == "" {
		return "<unknown>"
	}
	return "[" + path.Base(binary) + "]"
}

// CleanFile tidies a recorded path as pprof does, Bazel's prefix included.
func CleanFile(file string) string {
	file = strings.TrimPrefix(file, "/proc/self/cwd/")
	if file == "" {
		return ""
	}
	return path.Clean(file)
}

// Binaries returns the file of each mapping, and a last, empty one for no mapping.
func Binaries(x *index.Index) []string {
	files := make([]string, len(x.Mappings)+1)
	for i, m := range x.Mappings {
		files[i] = x.String(m.File)
	}
	return files
}

// BinaryOf returns a location's position in Binaries.
func BinaryOf(x *index.Index, location uint32) uint32 {
	return min(x.Locations[location].Mapping, uint32(len(x.Mappings)))
}

// A lineKey holds what can make two lines different frames.
type lineKey struct {
	function, binary uint32
	address          uint64
	line             int64
	column           int32
}

// New builds the table from each function's name and cleaned file. After the
// index's lines comes one for each extra name.
func New(x *index.Index, functions, files names.Table, g Grain, extra []string) (Table, error) {
	binaries := Binaries(x)
	coarse := g.Granularity == model.Functions || g.Granularity == model.Files
	// At a coarse grain nearly every line is settled by its function, without a map.
	type seen struct{ binary, candidate uint32 }
	lastSeen := pages.Zeros[seen](len(x.Functions))
	byKey := map[lineKey]uint32{}
	// A candidate is the name of a frame, which may yet turn out to be that of another too.
	type origin struct{ function, binary uint32 }
	origins, candidates := make([]origin, 0, len(x.Functions)), make([]string, 0, len(x.Functions)+len(extra))
	placeOf := func(o origin) Place {
		return Place{Function: functions.Text(o.function), File: files.Text(o.function), Binary: binaries[o.binary]}
	}
	ofLine := make([]uint32, 0, len(x.Lines)+len(extra))
	for location := range uint32(len(x.Locations)) {
		binary := BinaryOf(x, location)
		for _, l := range x.LinesOf(location) {
			key := lineKey{function: l.Function, binary: binary}
			var last *seen
			if !coarse {
				key.line, key.column = l.Line, l.Column
			} else if l.Function != index.None {
				last = &lastSeen[l.Function]
			}
			if g.Granularity == model.Addresses {
				key.address = x.Locations[location].Address
			}
			var candidate uint32 // a position plus one
			switch {
			case last != nil && last.binary == binary || last != nil && last.candidate == 0:
				candidate = last.candidate
			default:
				candidate = byKey[key]
			}
			if candidate == 0 {
				place := placeOf(origin{l.Function, binary})
				place.Address, place.Line, place.Column = key.address, key.line, key.column
				origins, candidates = append(origins, origin{l.Function, binary}), append(candidates, g.Frame(place).Name)
				candidate = uint32(len(candidates))
				if last != nil && last.candidate == 0 {
					*last = seen{binary, candidate}
				} else {
					byKey[key] = candidate
				}
			}
			ofLine = append(ofLine, candidate-1)
		}
	}
	for _, name := range extra {
		ofLine, candidates = append(ofLine, uint32(len(candidates))), append(candidates, name)
	}
	sorted, moved, err := sortedByName(candidates, func(i int) model.Frame {
		f := model.Frame{Function: candidates[i]}
		if i < len(origins) {
			f = g.whole(placeOf(origins[i]))
		}
		f.Name = candidates[i]
		return f
	})
	if err != nil {
		return Table{}, err
	}
	for i, candidate := range ofLine {
		ofLine[i] = moved[candidate]
	}
	return Table{sorted, ofLine}, nil
}
