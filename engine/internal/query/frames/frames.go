// Package frames decides which lines of a profile count as the same row.
package frames

import (
	"fmt"
	"path"
	"strings"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/store/index"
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
	if g.IsCoarse() {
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

// New builds the table from the distinct lines of a grain, and each function's name
// and cleaned file. After the index's lines comes one for each extra name.
func New(x *index.Index, d Distinct, functions, files names.Table, g Grain, extra []string) (Table, error) {
	binaries := Binaries(x)
	placeOf := func(l Line) Place {
		return Place{Function: functions.Text(l.Function), File: files.Text(l.Function), Binary: binaries[l.Binary]}
	}
	// A candidate is the name of a frame, which may yet turn out to be that of another too.
	candidates := make([]string, 0, len(d.Lines)+len(extra))
	for _, l := range d.Lines {
		place, key := placeOf(l), g.keyOf(x, l)
		place.Address, place.Line, place.Column = key.address, key.line, key.column
		candidates = append(candidates, g.Frame(place).Name)
	}
	candidates = append(candidates, extra...)
	sorted, moved, err := sortedByName(candidates, func(i int) model.Frame {
		f := model.Frame{Function: candidates[i]}
		if i < len(d.Lines) {
			f = g.whole(placeOf(d.Lines[i]))
		}
		f.Name = candidates[i]
		return f
	})
	if err != nil {
		return Table{}, err
	}
	ofLine := make([]uint32, len(d.OfLine), len(d.OfLine)+len(extra))
	for i, candidate := range d.OfLine {
		ofLine[i] = moved[candidate]
	}
	return Table{sorted, append(ofLine, moved[len(d.Lines):]...)}, nil
}
