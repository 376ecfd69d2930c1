// Package symtab is the symbol table of one binary, whatever its format. It
// holds all of the symbols, and the lines and inlined calls of the parts that
// profiles have asked about. It can be stored, and searched as it lies.
package symtab

import (
	"cmp"
	"slices"

	"proflens/engine/internal/symbols/region"
)

// Detail says what a table was made from. It is a set of flags.
type Detail uint64

// What a table can be made from.
const (
	// Code is the binary itself, rather than its debug file alone.
	Code Detail = 1 << iota
	// AllSymbols is a symbol table with local functions, not only exported ones.
	AllSymbols
	GoLines
	DWARF
	// SharedDWARF is the supplementary file that some DWARF refers to.
	SharedDWARF
)

// HasLines reports whether the table gives more than names.
func (d Detail) HasLines() bool { return d&(GoLines|DWARF) != 0 }

// A Table does not change, and is safe for concurrent use.
type Table struct {
	Layout Layout
	Detail Detail
	// symbols has offsets into its text where other units have scopes.
	symbols *Unit
	units   []*Unit
	unitAt  region.Table
}

// New returns a table of symbols alone. It reorders the symbols.
func New(layout Layout, detail Detail, symbols []Symbol) *Table {
	for _, s := range symbols {
		switch s.Name {
		case "_text":
			layout.Text = s.Addr
		case "_stext":
			layout.Stext = s.Addr
		}
	}
	return &Table{Layout: layout, Detail: detail, symbols: symbolUnit(symbols)}
}

// With returns a table that also has the given units.
func (t *Table) With(units []*Unit) *Table {
	grown := *t
	grown.units = slices.Concat(t.units, units)
	var ranges []region.Range
	for i, u := range grown.units {
		for _, r := range u.owns.Ranges() {
			r.Value = uint32(i)
			ranges = append(ranges, r)
		}
	}
	grown.unitAt = region.Layered(ranges)
	return &grown
}

// Unread returns the addresses whose lines the binary has and the table may lack.
func (t *Table) Unread(addrs []uint64) ([]uint64, error) {
	if !t.Detail.HasLines() {
		return nil, nil
	}
	units, err := t.unitAt.FindAll(addrs)
	if err != nil {
		return nil, err
	}
	var unread []uint64
	for i, unit := range units {
		if unit == region.None {
			unread = append(unread, addrs[i])
		}
	}
	return unread, nil
}

// Symbol returns the name and the extent of the function at an address, or no name.
// Without a symbol, it knows only the Go functions that have been read.
func (t *Table) Symbol(addr uint64) (name string, extent region.Range) {
	if i := t.unitAt.Find(addr); i != region.None && t.units[i].isNamedFunction() {
		name, extent = t.units[i].string(t.units[i].scopes[0].name), t.units[i].owns.Around(addr)
	}
	// A symbol's size leaves out the padding.
	if r := t.symbols.scopeAt.Around(addr); r.Value != region.None {
		name, extent = cmp.Or(name, t.symbols.string(r.Value)), r
	}
	return name, extent
}

// Frames returns the functions at one of the binary's own addresses, the
// innermost inlined call first. It returns nil when none is known.
func (t *Table) Frames(addr uint64) []Frame {
	var frames []Frame
	var outer Frame
	final := false
	if i := t.unitAt.Find(addr); i != region.None {
		u := t.units[i]
		var at place
		if p := u.placeAt.Find(addr); p != region.None {
			at = u.places[p]
		}
		outer = Frame{File: u.string(at.file), Line: int64(at.line)}
		for id := u.scopeAt.Find(addr); id != region.None; id = u.scopes[id].caller {
			s := u.scopes[id]
			outer = Frame{u.string(s.name), u.string(at.file), int64(at.line), int64(s.startLine)}
			if s.caller != region.None && outer.Function != "" {
				frames = append(frames, outer)
			}
			at, final = s.call, s.final != 0
		}
	}
	if name := t.symbols.scopeAt.Find(addr); name != region.None && !final {
		outer.Function = t.symbols.string(name)
	}
	if outer.Function == "" {
		return nil
	}
	return append(frames, outer)
}
