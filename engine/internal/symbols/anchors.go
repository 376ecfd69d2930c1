package symbols

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// An Anchored is an address of perf's text, which says where in its function it is, but not where the binary was loaded.
type Anchored struct {
	Address uint64
	// Function is as perf has demangled it.
	Function string
	symtab.Anchor
}

// Loading moves a binary by whole pages, so a function keeps its place within one.
const pageSize = 4096

// Place returns the binary's own address of each, or 0 where it has no such function. The text has no
// build id, so Place fails as soon as a function lies elsewhere in its page, or is too short for its offset.
func (b *Binary) Place(all []Anchored) ([]uint64, error) {
	from := cmp.Or(b.search.symbols, b.search.main())
	var list []symtab.Symbol
	err := reading(from, func() (err error) {
		list, err = from.Symbols()
		return err
	})
	if err != nil {
		return nil, err
	}
	p := placer{all: list, inPage: map[uint64][]symtab.Symbol{}, known: map[printed]*symtab.Symbol{}}
	for _, s := range list {
		p.inPage[s.Addr%pageSize] = append(p.inPage[s.Addr%pageSize], s)
	}
	addrs := make([]uint64, len(all))
	for i, a := range all {
		s, elsewhere := p.find(a)
		if elsewhere || s != nil && s.Size > 0 && a.Offset > s.Size+paddingSize {
			return nil, fmt.Errorf("%s is another build: it has %s in another place", b.Path, a.Function)
		}
		if s != nil {
			addrs[i] = s.Addr + a.Offset
		}
		if s != nil && a.Returns && a.Offset > 0 {
			addrs[i]--
		}
	}
	return addrs, nil
}

// paddingSize is what may follow a function, and count as part of it in the kernel's list of symbols.
const paddingSize = 64

// A printed is a function as the text has it: its name, and its start within a page.
type printed struct {
	name  string
	start uint64
}

type placer struct {
	all    []symtab.Symbol
	inPage map[uint64][]symtab.Symbol
	// known has nil for a function that is not there, and searches counts those that were looked for everywhere.
	known    map[printed]*symtab.Symbol
	searches int
}

func (p *placer) find(a Anchored) (found *symtab.Symbol, elsewhere bool) {
	if strings.HasSuffix(a.Function, "@plt") { // which has no lines
		return nil, false
	}
	name, _, _ := strings.Cut(a.Function, "@") // memcpy@@GLIBC_2.14
	key := printed{name, (a.Address - a.Offset) % pageSize}
	if s, ok := p.known[key]; ok {
		return s, false
	}
	is := isCalled(name)
	matches := slices.DeleteFunc(slices.Clone(p.inPage[key.start]), func(s symtab.Symbol) bool { return !is(s) })
	// Of two local functions with one name and one place in their pages, either may be meant.
	if len(matches) > 0 && !slices.ContainsFunc(matches, func(s symtab.Symbol) bool { return s.Addr != matches[0].Addr }) {
		found = &matches[0]
	}
	p.known[key] = found
	const mostSearches = 100
	if len(matches) > 0 || p.searches == mostSearches {
		return found, false
	}
	p.searches++
	return nil, slices.ContainsFunc(p.all, is)
}

// isCalled returns the test of whether perf would print a symbol under a name.
func isCalled(name string) func(symtab.Symbol) bool {
	// Demanglers differ in arguments, spaces and the hashes of Rust, and a mangled name holds its last word as it is.
	plain := func(name string) string { return strings.ReplaceAll(names.Short(names.Cut(name)), " ", "") }
	wanted := plain(name)
	word := strings.TrimPrefix(wanted[strings.LastIndexByte(wanted, ':')+1:], "~")
	if strings.HasPrefix(word, "operator") {
		word = ""
	}
	return func(s symtab.Symbol) bool {
		return s.Name == name || strings.HasPrefix(s.Name, "_") && strings.Contains(s.Name, word) && plain(names.Demangled(s.Name, model.DemangleDefault)) == wanted
	}
}

// runAnchored finds the frames of locations that have names already. It tells
// nothing of a binary that is not there: perf has named all that it could.
func (j *job) runAnchored(ctx context.Context) (_ model.Binary, tell bool) {
	b, err := j.Open(ctx, j.Mappings[j.Locations[j.locations[0]].Mapping])
	if problems, ok := errors.AsType[problemsError](err); ok && anyOtherBuild(problems) {
		return model.Binary{File: j.binary.file, Problem: "no lines: " + err.Error()}, true
	}
	if err != nil {
		return model.Binary{}, false
	}
	defer b.Close()
	if !b.search.detail().HasLines() {
		return model.Binary{}, false
	}
	if err := parallel.Guard(func() error { return j.fillAnchored(ctx, b) }); err != nil {
		return model.Binary{File: j.binary.file, Problem: "no lines: " + err.Error()}, true
	}
	return model.Binary{File: j.binary.file, Source: b.search.richest()}, true
}

func (j *job) fillAnchored(ctx context.Context, b *Binary) error {
	all := make([]Anchored, len(j.locations))
	for i, l := range j.locations {
		all[i] = Anchored{j.Locations[l].Address, j.Locations[l].Function, j.Locations[l].Anchor}
	}
	addrs, err := b.Place(all)
	if err != nil {
		return err
	}
	if err := b.Read(ctx, addrs); err != nil {
		return err
	}
	for i, l := range j.locations {
		if addrs[i] != 0 {
			j.frames[l] = b.Frames(addrs[i])
		}
	}
	return nil
}
