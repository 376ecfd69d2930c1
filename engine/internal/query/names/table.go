// Package names works out what each function is called, once per distinct name.
package names

import (
	"strings"

	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/pages"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// A Table gives every function of an index one text. Functions that share a
// string in the profile share an entry, so work on Texts is not repeated.
type Table struct {
	// Of holds a position in Texts for each function.
	Of    []uint32
	Texts []string
}

// Text returns the text of a function, and nothing for index.None.
func (t Table) Text(function uint32) string {
	if function == index.None {
		return ""
	}
	return t.Texts[t.Of[function]]
}

// Files returns each function's source file, as recorded.
func Files(x *index.Index) Table {
	t, _ := collect(x, func(f index.Function) (index.StringID, bool) { return f.File, false })
	var texts copier
	for i, file := range t.Texts {
		t.Texts[i] = texts.copy(file)
	}
	return t
}

// Functions returns each function's name, demangled as the mode says.
func Functions(x *index.Index, mode model.Demangle) (Table, error) {
	t, mangled := collect(x, func(f index.Function) (index.StringID, bool) {
		switch {
		case f.SystemName == 0:
			return f.Name, false
		case mode != model.DemangleDefault || f.Name == f.SystemName:
			return f.SystemName, true
		}
		// Any other name was demangled by the profiler, and stays as it is unless that left stubs.
		if name, symbol := x.Borrow(f.Name), x.Borrow(f.SystemName); name != "" && name != symbol && !hasRustStubs(name, symbol) {
			return f.Name, false
		}
		return f.SystemName, true
	})
	return t, parallel.Range(len(t.Texts), grain, func(from, to int) {
		var texts copier
		for i := from; i < to; i++ {
			name := t.Texts[i]
			if mangled[i] && mode != model.DemangleNone {
				name = demangled(name, mode)
			}
			t.Texts[i] = texts.copy(name)
		}
	})
}

// A copier copies texts into shared blocks, which are cheaper to allocate and to collect than each text alone.
type copier struct{ block strings.Builder }

func (c *copier) copy(text string) string {
	const blockSize = 16 << 10
	if c.block.Cap()-c.block.Len() < len(text) {
		c.block.Reset()
		c.block.Grow(max(blockSize, len(text)))
	}
	c.block.WriteString(text)
	return c.block.String()[c.block.Len()-len(text):]
}

// grain is how many names are worth a goroutine.
const grain = 500

// collect makes an entry for each distinct pair of a string and a mark. The texts still point into the index.
func collect(x *index.Index, pick func(index.Function) (index.StringID, bool)) (t Table, marks []bool) {
	entries := pages.Zeros[uint32](2 * (len(x.Strings) + len(x.Extra))) // positions plus one
	t.Of, t.Texts = make([]uint32, len(x.Functions)), make([]string, 0, len(x.Functions))
	for i, f := range x.Functions {
		id, mark := pick(f)
		entry := &entries[2*id]
		if mark {
			entry = &entries[2*id+1]
		}
		if *entry == 0 {
			t.Texts, marks = append(t.Texts, x.Borrow(id)), append(marks, mark)
			*entry = uint32(len(t.Texts))
		}
		t.Of[i] = *entry - 1
	}
	return t, marks
}

// Map returns the table with change applied to each text.
func (t Table) Map(change func(string) string) (Table, error) {
	texts, err := Each(t, change)
	return Table{t.Of, texts}, err
}

// Each returns the result of f for each entry of Texts.
func Each[T any](t Table, f func(string) T) ([]T, error) {
	return parallel.Map(len(t.Texts), grain, func(i int) T { return f(t.Texts[i]) })
}
