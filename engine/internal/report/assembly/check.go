package assembly

import (
	"fmt"
	"slices"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/symbols/disasm"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// Without a build id, a binary has to agree with all else that the profile says.

// checkNames fails if the binary has another line at an address, or other functions at many.
func (r *reader) checkNames(points []point, addrs []uint64) error {
	if r.Verified {
		return nil
	}
	var compared, differing int
	for i, p := range points {
		if p.anchored || p.names == nil || isUnplaced(r.mapping(p.mapping)) {
			continue
		}
		frames := r.Frames(addrs[i])
		if frames == nil && addrs[i] != 0 && !r.Code.HasSymbols && !r.Code.Go {
			continue // a stripped binary knows less than the profile
		}
		compared++
		same := slices.DeleteFunc(frames, func(f symtab.Frame) bool { return !slices.ContainsFunc(p.names, isName(f.Function)) })
		switch {
		case len(same) == 0:
			differing++
		case p.line > 0 && !slices.ContainsFunc(same, func(f symtab.Frame) bool { return f.Line == p.line || f.Line == 0 }):
			return fmt.Errorf("%s is another build: it has line %d of %s where the profile has line %d", r.Path, same[0].Line, r.Name(same[0].Function), p.line)
		}
	}
	// Symbolizers pick differently among the names of one function.
	const allowed = 20
	if differing*allowed > compared {
		return fmt.Errorf("%s is another build: it has other functions at %d of %d addresses", r.Path, differing, compared)
	}
	return nil
}

// isName returns the test of whether a profile's name, mangled or not, stands for a symbol.
func isName(symbol string) func(string) bool {
	plain := func(name string) string { return names.Short(names.Demangled(name, model.DemangleDefault)) }
	return func(name string) bool { return name == symbol || plain(name) == plain(symbol) }
}

// checkBoundary fails if a site is in the middle of its instruction. A return address is moved back by
// one byte; and by one more in perf's text, where perf's unwinder has done that already.
func (r *reader) checkBoundary(s site, in disasm.Instruction) error {
	fromEnd := in.Address + uint64(in.Size) - s.address
	if r.Verified || s.address <= in.Address || fromEnd == 1 || fromEnd == 2 && s.anchor.Returns {
		return nil
	}
	return fmt.Errorf("%s is another build: it has no instruction at %#x", r.Path, s.address)
}
