// Package pclntab reads the table of functions and lines that Go's runtime
// keeps in every binary, stripped or not. debug/gosym knows nothing of inlined
// calls, so it serves only for binaries from before Go 1.20.
// Functions may panic on a damaged file: call them under parallel.Guard.
package pclntab

import (
	"bytes"
	"context"
	"debug/gosym"
	"encoding/binary"
	"slices"
	"sort"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
)

const (
	magic120 = 0xfffffff1
	magic118 = 0xfffffff0
)

// The words of the runtime's pcHeader, after its first eight bytes.
const (
	headerFunctions = 0
	headerText      = 2
	headerNames     = 3
	headerUnits     = 4
	headerFiles     = 5
	headerValues    = 6
	headerTable     = 7
	headerWords     = 8
)

// The words of the runtime's moduledata.
const (
	moduleNames = 1
	moduleUnits = 4
	moduleFiles = 7
	moduleText  = 22
	// The base of the function data is word 40 up to Go 1.26. The runtime adds
	// fields in front of it without a new magic number, so several are tried.
	moduleFirstData = 40
	moduleWords     = 48
)

// A Table is searched where it lies in the binary.
type Table struct {
	order         binary.ByteOrder
	word, quantum uint64
	count         int
	text          uint64

	names, units, files, values, table []byte
	// data holds the trees of inlined calls.
	data []byte
}

// Open returns the table of a binary from Go 1.20 or later, or nil.
func Open(f *objfile.File) (*Table, error) {
	if !f.Go {
		return nil, nil
	}
	magic := make([]byte, 6)
	f.Order.PutUint32(magic, magic120)
	// The table has a section of its own, except in PE and after some external linkers.
	for _, name := range []string{"gopclntab", "data.rel.ro.gopclntab", "data.rel.ro", "rdata"} {
		section := f.Section(name)
		data, err := section.Data()
		if err != nil {
			return nil, err
		}
		for at := 0; ; at++ {
			next := bytes.Index(data[at:], magic)
			if next < 0 {
				break
			}
			at += next
			if t, err := open(f, data[at:], section.Addr+uint64(at)); t != nil || err != nil {
				return t, err
			}
		}
	}
	return nil, nil
}

func (t *Table) wordAt(data []byte, i uint64) uint64 {
	if t.word == 4 {
		return uint64(t.order.Uint32(data[4*i:]))
	}
	return t.order.Uint64(data[8*i:])
}

// open returns nil when what lies at addr only looks like a table.
func open(f *objfile.File, data []byte, addr uint64) (*Table, error) {
	if len(data) < 8+8*headerWords || data[6] == 0 || data[7] != 4 && data[7] != 8 {
		return nil, nil
	}
	t := &Table{order: f.Order, quantum: uint64(data[6]), word: uint64(data[7])}
	var header [headerWords]uint64
	for i := range header {
		header[i] = t.wordAt(data[8:], uint64(i))
		if i != headerText && header[i] > uint64(len(data)) {
			return nil, nil
		}
	}
	t.count = int(header[headerFunctions])
	t.names, t.units, t.files = data[header[headerNames]:], data[header[headerUnits]:], data[header[headerFiles]:]
	t.values, t.table = data[header[headerValues]:], data[header[headerTable]:]
	if t.count == 0 || len(t.table) < 8*t.count+4 {
		return nil, nil
	}

	module, err := t.findModule(f, header)
	if module == nil {
		return nil, err
	}
	pointer := func(i uint64) uint64 { return addr + uint64(t.distance(module, i)) }
	t.text = pointer(moduleText)
	for i := uint64(moduleFirstData); i < moduleWords && (i+1)*t.word <= uint64(len(module)); i++ {
		if section := f.SectionAt(pointer(i)); section.Present() {
			content, err := section.Data()
			if err != nil {
				return nil, err
			}
			t.data = content[min(pointer(i)-section.Addr, uint64(len(content))):]
			if parallel.Guard(t.checkInlining) == nil {
				return t, nil
			}
		}
	}
	return nil, nil
}

// distance returns how far word i of the module points beyond its first word,
// which points at the table. Mach-O keeps flags in the high half of a pointer.
func (t *Table) distance(module []byte, i uint64) int64 {
	return int64(int32(t.wordAt(module, i) - t.wordAt(module, 0)))
}

// findModule finds the runtime's moduledata by its pointers into the table.
func (t *Table) findModule(f *objfile.File, header [headerWords]uint64) ([]byte, error) {
	for _, section := range f.Sections {
		if !section.Loaded || !section.Writable {
			continue
		}
		data, err := section.Data()
		if err != nil {
			return nil, err
		}
		for ; uint64(len(data)) > moduleFirstData*t.word; data = data[t.word:] {
			if t.distance(data, moduleNames) == int64(header[headerNames]) &&
				t.distance(data, moduleUnits) == int64(header[headerUnits]) &&
				t.distance(data, moduleFiles) == int64(header[headerFiles]) {
				return data, nil
			}
		}
	}
	return nil, nil
}

func (t *Table) entry(i int) uint64 { return t.text + uint64(t.order.Uint32(t.table[8*i:])) }

// Range returns the addresses of the Go code.
func (t *Table) Range() region.Range { return region.Range{Start: t.entry(0), End: t.entry(t.count)} }

// Read returns a unit for each function that holds one of the addresses.
func (t *Table) Read(ctx context.Context, addrs []uint64) ([]*symtab.Unit, error) {
	var wanted []int
	for _, addr := range addrs {
		if next := sort.Search(t.count+1, func(i int) bool { return t.entry(i) > addr }); next > 0 && next <= t.count {
			wanted = append(wanted, next-1)
		}
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	units := make([]*symtab.Unit, len(wanted))
	return units, parallel.Queue(ctx, len(wanted), func(i int) (err error) {
		units[i], err = t.function(wanted[i]).unit()
		return err
	})
}

// OldSymbols returns the functions of a binary from before Go 1.20.
func OldSymbols(f *objfile.File) ([]symtab.Symbol, error) {
	data, err := f.Section("gopclntab").Data()
	if len(data) < 8+8*headerWords || f.Order.Uint32(data) == magic120 {
		return nil, err
	}
	var text uint64 // earlier tables have whole addresses
	if f.Order.Uint32(data) == magic118 {
		header := Table{order: f.Order, word: uint64(data[7])}
		text = header.wordAt(data[8:], headerText)
		if text == 0 {
			return nil, nil
		}
	}
	table, err := gosym.NewTable(nil, gosym.NewLineTable(data, text))
	if err != nil {
		return nil, err
	}
	symbols := make([]symtab.Symbol, len(table.Funcs))
	for i, fn := range table.Funcs {
		symbols[i] = symtab.Symbol{Name: fn.Name, Addr: fn.Entry, Size: fn.End - fn.Entry}
	}
	return symbols, nil
}
