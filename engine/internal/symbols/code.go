package symbols

import (
	"context"
	"errors"
	"slices"

	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
	"proflens/engine/internal/symbols/unwind"
	"proflens/model"
)

// A Binary is the open files of one mapping. It is for one goroutine, and
// for use under parallel.Guard: its table may lie in a mapped file.
type Binary struct {
	// Code has the instructions, and lies at Path. Debug has the DWARF: it may be Code itself, or nil.
	Code, Debug *objfile.File
	Path        string
	// Verified is false where the profile has no build id to check against.
	Verified bool

	search *search
	// doubt says how a file that the user gave contradicts the profile.
	doubt error
	shelf shelf
	// table is nil before the first Read, and may lie in baked.
	table *symtab.Table
	baked *cache.File
	// The rest are made when first needed.
	slots      map[uint64]objfile.Slot
	unwindable func(addr uint64) (start, end uint64)
}

// Close closes the binary's files.
func (b *Binary) Close() { b.search.close() }

// Address turns an address in one of the binary's mappings into the binary's own, as objdump prints it.
func (b *Binary) Address(m model.Mapping, addr uint64) (own uint64, ok bool) {
	if b.table != nil {
		return b.table.Layout.Address(m, addr) // only the symbols say where a kernel starts
	}
	return b.Code.Layout.Address(m, addr)
}

// Read makes Frames and Function know some more of the binary's own addresses.
func (b *Binary) Read(ctx context.Context, addrs []uint64) error {
	if err := b.readSymbols(); err != nil {
		return err
	}
	unread, err := b.table.Unread(slices.Compact(slices.Sorted(slices.Values(addrs))))
	if err != nil || len(unread) == 0 {
		return err
	}
	units, err := b.search.readUnits(ctx, unread)
	b.table = b.table.With(units)
	if err == nil {
		b.shelf.store(b.table)
	}
	return err
}

func (b *Binary) readSymbols() (err error) {
	if b.table != nil {
		return nil
	}
	b.table, b.baked = b.shelf.load()
	if b.table != nil && b.table.Detail == b.search.detail() && b.table.Layout.CodeSize == b.search.first.Layout.CodeSize {
		return nil
	}
	if b.table != nil {
		b.shelf = shelf{} // what is baked may tell more
	}
	b.table, err = b.search.symbolTable()
	return err
}

// Frames returns the functions at an address that has been Read, innermost first, or nil.
func (b *Binary) Frames(addr uint64) []symtab.Frame { return b.table.Frames(addr) }

// Function returns the name and the extent of the function at an address. Either may be empty.
// Only in a Go binary does the address have to be Read.
func (b *Binary) Function(addr uint64) (name string, extent region.Range) {
	name, extent = b.table.Symbol(addr)
	if objfile.StartsEarly(name) {
		extent.Start++
	}
	if name != "" {
		return name, region.Range{Start: extent.Start, End: extent.End}
	}
	if b.unwindable == nil {
		b.unwindable = unwind.Extent(b.Code)
	}
	start, end := b.unwindable(addr)
	return "", region.Range{Start: start, End: end}
}

// Slot returns what the loader puts into the pointer at an address.
func (b *Binary) Slot(addr uint64) objfile.Slot {
	if b.slots == nil && b.Code.Slots != nil {
		b.slots = b.Code.Slots()
	}
	return b.slots[addr]
}

// Bytes returns the code in a range.
func (b *Binary) Bytes(r region.Range) ([]byte, error) {
	section := b.Code.SectionAt(r.Start)
	if !section.Present() || !section.Code {
		return nil, errors.New(b.Path + " has no code there")
	}
	from := r.Start - section.Addr
	return section.Part(from, min(r.End-r.Start, section.Size-from))
}
