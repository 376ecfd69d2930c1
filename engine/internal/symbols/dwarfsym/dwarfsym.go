// Package dwarfsym reads functions, inlined calls and lines from DWARF, for just
// those compilation units that hold the addresses asked about.
// Functions may panic on a damaged file: call them under parallel.Guard.
package dwarfsym

import (
	"cmp"
	"context"
	"debug/dwarf"
	"encoding/binary"
	"fmt"
	"slices"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
)

// A File is the debug information of one binary.
type File struct {
	*dwarf.Data
	order           binary.ByteOrder
	info, line, str []byte
	// code has a value where the binary has instructions.
	code region.Table
	// shared is the supplementary file that dwz moves common entries to, or nil.
	shared *File
}

// Open loads the sections that name code. Shared may be nil.
func Open(ctx context.Context, from, shared *objfile.File) (*File, error) {
	// The largest come first. Variables' locations are larger still, and not needed.
	names := []string{"info", "line", "str", "ranges", "abbrev", "rnglists", "addr", "line_str", "str_offsets"}
	data := make([][]byte, len(names))
	err := parallel.Queue(ctx, len(names), func(i int) (err error) {
		data[i], err = from.Section("debug_" + names[i]).Data()
		return err
	})
	if err != nil {
		return nil, err
	}
	f := &File{order: from.Order, info: data[0], line: data[1], str: data[2]}
	if len(f.info) == 0 {
		return f, nil // a supplement that holds only strings
	}
	f.Data, err = dwarf.New(data[4], nil, nil, f.info, f.line, nil, data[3], f.str)
	if err != nil {
		return nil, err
	}
	for i := 5; i < len(names); i++ {
		if err := f.AddSection(".debug_"+names[i], data[i]); err != nil {
			return nil, err
		}
	}
	var code []region.Range
	for _, s := range from.Sections {
		if s.Code {
			code = append(code, region.Range{Start: s.Addr, End: s.Addr + s.Size})
		}
	}
	f.code = region.Layered(code)

	if shared != nil {
		f.shared, err = Open(ctx, shared, nil)
		if err != nil {
			return nil, err
		}
		_, err = f.shared.roots()
	}
	return f, err
}

// roots returns the first entry of each unit. debug/dwarf sets a unit up when
// it is first visited, so this must come before any reading in parallel.
func (f *File) roots() ([]*dwarf.Entry, error) {
	var roots []*dwarf.Entry
	for c := (cursor{data: f.info, order: f.order}); len(c.data) > 0; {
		unit := c.unit()
		if len(unit.data) == 0 {
			continue
		}
		unit.skipUnitHeader()
		if len(unit.data) == 0 {
			continue
		}
		r := f.Reader()
		r.Seek(dwarf.Offset(len(f.info) - len(c.data) - len(unit.data)))
		root, err := r.Next()
		if err != nil {
			return nil, err
		}
		if root != nil {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

// live returns the ranges of an entry. The linker leaves the entries of code
// that it discarded, with addresses near zero, which may overlap real code.
func (f *File) live(e *dwarf.Entry) ([][2]uint64, error) {
	ranges, err := f.Ranges(e)
	return slices.DeleteFunc(ranges, func(r [2]uint64) bool { return f.code.Find(r[0]) == region.None }), err
}

// Read returns units that answer for the addresses, and never for any in taken.
// With an error, it still returns the units that could be read.
func (f *File) Read(ctx context.Context, addrs []uint64, taken region.Range) ([]*symtab.Unit, error) {
	roots, err := f.roots()
	if err != nil {
		return nil, err
	}
	var ranges []region.Range
	// Of several units that hold the same inline function, the linker kept the first.
	for i, root := range slices.Backward(roots) {
		live, rangeErr := f.live(root)
		err = cmp.Or(err, rangeErr)
		for _, r := range live {
			ranges = append(ranges, region.Range{Start: r[0], End: r[1], Value: uint32(i)})
		}
	}
	taken.Value = uint32(len(roots))
	owners := region.Layered(append(ranges, taken))
	owned := make([][]region.Range, len(roots)+1)
	for _, r := range owners.Ranges() {
		owned[r.Value] = append(owned[r.Value], r)
	}

	var units []*symtab.Unit
	var wanted []uint32
	gaps := map[region.Range]bool{}
	for _, addr := range addrs {
		switch r := owners.Around(addr); {
		case r.Value < taken.Value:
			wanted = append(wanted, r.Value)
		case r.Value == region.None && !gaps[r] && err == nil:
			gaps[r] = true
			units = append(units, symtab.Blank(r.Start, r.End))
		}
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)

	read, errs := make([]*symtab.Unit, len(wanted)), make([]error, len(wanted))
	stopped := parallel.Queue(ctx, len(wanted), func(i int) error {
		errs[i] = parallel.Guard(func() (err error) {
			read[i], err = f.readUnit(roots[wanted[i]], owned[wanted[i]])
			return err
		})
		return nil
	})
	units = append(units, slices.DeleteFunc(read, func(u *symtab.Unit) bool { return u == nil })...)
	return units, cmp.Or(stopped, err, cmp.Or(errs...))
}

// A unitReader turns one compilation unit into a symtab.Unit.
type unitReader struct {
	*File
	*symtab.Builder
	files   []string
	origins map[origin]function
}

func (f *File) readUnit(root *dwarf.Entry, owns []region.Range) (*symtab.Unit, error) {
	u := &unitReader{File: f, Builder: symtab.NewBuilder(), origins: map[origin]function{}}
	err := u.readLines(root)
	if err == nil {
		err = u.readScopes(root)
	}
	if err != nil {
		return nil, fmt.Errorf("the unit at %#x: %w", root.Offset, err)
	}
	return u.Unit(owns...), nil
}
