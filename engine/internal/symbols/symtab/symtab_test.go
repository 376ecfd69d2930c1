package symtab

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"proflens/engine/internal/symbols/region"
	"proflens/model"
)

func TestOneSymbolStandsForEachAddress(t *testing.T) {
	const limit = 0x700
	table := New(Layout{}, AllSymbols, []Symbol{
		{Name: "__libc_malloc", Addr: 0x100, Size: 0x40},
		{Name: "malloc", Addr: 0x100, Size: 0x40, Binding: Weak},
		{Name: "alloc", Addr: 0x100, Size: 0x40, Binding: Local},
		{Name: "a", Addr: 0x100, Limit: limit},
		{Name: "outer", Addr: 0x200, Size: 0x100},
		{Name: "nested", Addr: 0x220, Size: 0x10},
		{Name: "label", Addr: 0x240, Limit: limit},
		{Name: "overlapping", Addr: 0x2f0, Size: 0x20},
		{Name: "assembly", Addr: 0x400, Limit: limit},
		{Addr: 0x500},
		{Name: "last", Addr: 0x600, Limit: limit},
	})
	for addr, want := range map[uint64]string{
		0x0ff: "", 0x100: "malloc", 0x13f: "malloc", 0x140: "",
		0x21f: "outer", 0x220: "nested", 0x230: "outer", 0x240: "outer", 0x2f0: "overlapping", 0x310: "",
		0x4ff: "assembly", 0x500: "", 0x6ff: "last", 0x700: "",
	} {
		got := ""
		for _, frame := range table.Frames(addr) {
			got += frame.Function
		}
		if got != want {
			t.Errorf("at %#x: got %q, want %q", addr, got, want)
		}
	}
}

func TestAddressesOfAProcess(t *testing.T) {
	elf := Layout{Segments: []Segment{{Offset: 0x5e0, Addr: 0x15e0, Size: 0x3000}}, Text: 0x8000, Stext: 0x8198}
	image := Layout{Base: 0x140000000}
	for name, c := range map[string]struct {
		layout     Layout
		mapping    model.Mapping
		addr, want uint64
	}{
		"moved":              {elf, model.Mapping{Start: 0x7000, Limit: 0xb000}, 0x7600, 0x1600},
		"mapped from within": {elf, model.Mapping{Start: 0x9000, Limit: 0xb000, Offset: 0x2000}, 0x9010, 0x3010},
		"not in the code":    {elf, model.Mapping{Start: 0x7000, Limit: 0xb000}, 0x7100, 0},
		"not in the mapping": {elf, model.Mapping{Start: 0x7000, Limit: 0x8000}, 0x8000, 0},
		"no real mapping":    {elf, model.Mapping{Limit: math.MaxUint64}, 0x1600, 0x1600},
		"image":              {image, model.Mapping{Start: 0x7ff60000, Limit: 0x7ff70000}, 0x7ff61234, 0x140001234},
		"kernel":             {elf, model.Mapping{File: "[kernel.kallsyms]_stext", Start: 0xf198}, 0xf200, 0x8200},
		"kernel from _text":  {elf, model.Mapping{File: "[kernel.kallsyms]_text", Start: 0xf000}, 0xf200, 0x8200},
		"kernel, no start":   {elf, model.Mapping{File: "[kernel.kallsyms]"}, 0xf200, 0},
	} {
		if got, ok := c.layout.Address(c.mapping, c.addr); ok != (c.want != 0) || ok && got != c.want {
			t.Errorf("%s: got %#x, %v; want %#x", name, got, ok, c.want)
		}
	}
}

// inlined is a function with a call inlined at 0x110, and another within that at 0x118.
func inlined() *Table {
	b := NewBuilder()
	walk := b.Function("walk", 20)
	step := b.Inline(walk, "step", 10, "a.c", 22)
	b.Cover(0x100, 0x140, walk)
	b.Cover(0x110, 0x130, step)
	b.Cover(0x118, 0x120, b.Inline(step, "mix", 3, "a.c", 12))
	b.Line(0x100, 0x118, "a.c", 21)
	b.Line(0x118, 0x120, "mix.h", 4)
	symbols := []Symbol{{Name: "_ZL4walkv", Addr: 0x100, Size: 0x40}}
	layout := Layout{Segments: []Segment{{1, 2, 3}}, Base: 4}
	return New(layout, DWARF, symbols).With([]*Unit{b.Unit(region.Range{Start: 0x100, End: 0x140}), Blank(0, 0x100)})
}

func TestATableIsTheSameAfterEncoding(t *testing.T) {
	decoded, err := Decode(inlined().Encode())
	if err != nil {
		t.Fatal(err)
	}
	want := []Frame{{"mix", "mix.h", 4, 3}, {"step", "a.c", 12, 10}, {"_ZL4walkv", "a.c", 22, 20}}
	for _, table := range []*Table{inlined(), decoded} {
		if got := table.Frames(0x118); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if got, err := table.Unread([]uint64{0x10, 0x118, 0x140}); err != nil || !slices.Equal(got, []uint64{0x140}) {
			t.Errorf("unread: %#x", got)
		}
	}
	if !reflect.DeepEqual(decoded.Layout, inlined().Layout) || decoded.Detail != DWARF {
		t.Errorf("got %+v, %v", decoded.Layout, decoded.Detail)
	}
}

func TestATruncatedTableIsRefused(t *testing.T) {
	data := inlined().Encode()
	for n := range data {
		if _, err := Decode(data[:n]); err == nil {
			t.Fatalf("%d of %d bytes were taken for a table", n, len(data))
		}
	}
}

// FuzzDecode looks for a table that passes the checks and still panics or loops.
func FuzzDecode(f *testing.F) {
	f.Add(inlined().Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := Decode(slices.Clone(data))
		if err != nil {
			return
		}
		for _, u := range append(table.With(nil).units, table.symbols) {
			for _, addr := range slices.Concat(u.scopeAt.Starts, u.placeAt.Starts) {
				table.Frames(addr)
			}
		}
		if _, err := Decode(table.Encode()); err != nil {
			t.Errorf("what was decoded does not encode: %v", err)
		}
	})
}
