package symtab

import (
	"cmp"
	"slices"
	"strings"

	"proflens/engine/internal/symbols/region"
)

// A Binding says how widely a symbol is visible.
type Binding uint8

// The bindings, from the most to the least preferred.
const (
	Global Binding = iota
	Weak
	Local
)

// A Symbol names code. One without a name only marks where other code starts.
type Symbol struct {
	Name       string
	Addr, Size uint64
	// Limit is the end of the symbol's section.
	Limit   uint64
	Binding Binding
}

// compareAliases puts first the name that a programmer would know.
func compareAliases(a, b Symbol) int {
	underscores := func(s string) int { return len(s) - len(strings.TrimLeft(s, "_")) }
	return cmp.Or(
		cmp.Compare(underscores(a.Name), underscores(b.Name)),
		cmp.Compare(a.Binding, b.Binding),
		cmp.Compare(len(a.Name), len(b.Name)),
		strings.Compare(a.Name, b.Name))
}

// symbolUnit picks one symbol for each address. A symbol without a size runs to
// the next symbol or the end of its section, unless it lies in one that has a size.
func symbolUnit(symbols []Symbol) *Unit {
	slices.SortFunc(symbols, func(a, b Symbol) int {
		if a.Addr != b.Addr {
			return cmp.Compare(a.Addr, b.Addr)
		}
		return compareAliases(a, b)
	})
	b := NewBuilder()
	ranges := make([]region.Range, 0, len(symbols))
	var sizedEnd uint64 // how far the symbols with a size reach so far
	for len(symbols) > 0 {
		n := 0
		for ; n < len(symbols) && symbols[n].Addr == symbols[0].Addr; n++ {
			sizedEnd = max(sizedEnd, symbols[n].Addr+symbols[n].Size)
		}
		for _, s := range symbols[:n] {
			end := s.Addr + s.Size
			if s.Size == 0 && s.Addr >= sizedEnd {
				end = s.Limit
				if n < len(symbols) {
					end = min(end, symbols[n].Addr)
				}
			}
			if s.Name != "" && end > s.Addr {
				ranges = append(ranges, region.Range{Start: s.Addr, End: end, Value: b.store(s.Name)})
			}
		}
		symbols = symbols[n:]
	}
	return &Unit{scopeAt: region.Innermost(ranges), text: b.unit.text}
}
