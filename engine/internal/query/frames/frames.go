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

// Frame names a place as pprof's tables do.
func (g Grain) Frame(p Place) model.Frame {
	f := model.Frame{Function: p.Function, File: p.File, Binary: p.Binary}
	if g.Granularity == model.Files {
		f.Function = p.File
	}
	named := f.Function != ""
	if !named {
		f.Function = Placeholder(p.Binary)
	}
	f.Name = f.Function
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
	case where != "" && named:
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
	candidates := make([]model.Frame, 0, len(x.Functions)+len(extra))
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
				candidates = append(candidates, g.Frame(Place{
					Function: functions.Text(l.Function), File: files.Text(l.Function), Binary: binaries[binary],
					Address: key.address, Line: key.line, Column: key.column,
				}))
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
		ofLine, candidates = append(ofLine, uint32(len(candidates))), append(candidates, model.Frame{Name: name, Function: name})
	}
	sorted, moved, err := Sort(candidates)
	if err != nil {
		return Table{}, err
	}
	for i, candidate := range ofLine {
		ofLine[i] = moved[candidate]
	}
	return Table{sorted, ofLine}, nil
}
