package symbols

import (
	"context"
	"fmt"
	"os"
	"slices"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/disasm"
	"proflens/engine/internal/symbols/objfile"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// identify returns the files of a binary. Names, lines, unwinding and disassembly all get them here.
//
// A build id settles which build a file is. Without one, the file has to agree with all else that the profile
// says, or the search goes on. So each side of a comparison finds its own build among the files that the user
// gave. Only if no file agrees is the first of those returned, with its doubt.
func (f *Finder) identify(ctx context.Context, b binary, meant []*candidate) *Binary {
	var refused []refusal
	var lastResort *Binary
	for {
		result := f.binaryIn(f.find(ctx, b, meant, refused), b)
		used := result.search.main()
		if used.File == nil && lastResort != nil {
			result.Close()
			return lastResort
		}
		if used.File == nil || result.Verified {
			return result
		}
		given := slices.ContainsFunc(meant, func(c *candidate) bool { return c.path == used.path })
		if !given {
			result.doubt = f.checkReplaced(b, used.path)
		}
		if result.doubt == nil {
			result.doubt = f.checkWitnesses(ctx, b, result)
		}
		switch {
		case result.doubt == nil && lastResort != nil:
			lastResort.Close()
			return result
		case result.doubt == nil:
			return result
		case given && lastResort == nil:
			lastResort = result
		default:
			result.Close()
		}
		refused = append(refused, refusal{used.path, used.UniqueID(), result.doubt})
	}
}

// binaryIn returns what a search has found, before any check but that of the build id.
func (f *Finder) binaryIn(s *search, b binary) *Binary {
	result := &Binary{Code: s.code.File, Debug: s.debug.File, Path: s.main().path, search: s}
	if s.first.File != nil {
		result.Verified, result.shelf = b.id != "" && s.main().UniqueID() != "", shelf{f.cacheDir, s.first.UniqueID()}
	}
	return result
}

// A refusal is a file that cannot be the recorded build.
type refusal struct {
	path, id string
	reason   error
}

// covers reports whether a file is the refused one, a copy of it, or its debug file.
func (r refusal) covers(c *candidate) bool {
	return r.id != "" && c.part(r.id) != nil || sameFile(r.path, c.path) ||
		c.path == r.path+".debug" || slices.Contains(unbundle(r.path+".dSYM"), c.path)
}

func sameFile(a, b string) bool {
	one, err := os.Stat(a)
	other, otherErr := os.Stat(b)
	return a == b || err == nil && otherErr == nil && os.SameFile(one, other)
}

// checkReplaced fails for the file at the recorded path, if that has been written since the program started.
// The age of a file elsewhere says nothing, since a copy is new too.
func (f *Finder) checkReplaced(b binary, path string) error {
	if !b.isFile() || !isLocal(b.path()) || !sameFile(path, b.path()) {
		return nil
	}
	const advice = "give the file itself if it is the same build"
	if b.path() != b.file {
		return fmt.Errorf("%s was replaced while the program ran, and the profile has no build id for it; %s", path, advice)
	}
	if info, err := os.Stat(path); err == nil && !f.recorded.IsZero() && info.ModTime().After(f.recorded) {
		return fmt.Errorf("%s is newer than the profile, which has no build id for it; %s", path, advice)
	}
	return nil
}

// checkWitnesses fails if a file contradicts the profile's addresses, names or lines.
// One that cannot be read contradicts nothing, and whoever uses it reports the damage.
func (f *Finder) checkWitnesses(ctx context.Context, of binary, b *Binary) (contradiction error) {
	witnesses := Spread(f.witnesses[of.key()])
	if len(witnesses) == 0 {
		return nil
	}
	_ = parallel.Guard(func() error {
		if err := b.readSymbols(); err != nil {
			return err
		}
		var placed []witness
		placed, contradiction = b.place(witnesses)
		if contradiction != nil {
			return nil
		}
		var wanted []uint64
		for _, w := range placed {
			if w.states() || b.search.main().Go { // a stripped Go binary has no other table of functions
				wanted = append(wanted, w.own)
			}
		}
		if err := b.Read(ctx, wanted); err != nil {
			return err
		}
		contradiction = b.checkNames(placed)
		if contradiction == nil && b.Code != nil {
			contradiction = b.checkInstructions(placed)
		}
		return nil
	})
	return contradiction
}

// Spread returns as many of the items as are needed to tell another build, picked evenly.
func Spread[T any](all []T) []T {
	const enough = 500
	picked := make([]T, min(len(all), enough))
	for i := range picked {
		picked[i] = all[i*len(all)/len(picked)]
	}
	return picked
}

// A witness is one of Request.Witnesses, with its mapping. Own is its address in a binary, or 0 if that has none for it.
type witness struct {
	Location
	mapping Mapping
	own     uint64
}

// states reports whether the profile says which function lies at the address. That of an anchored one is how it is placed.
func (w witness) states() bool { return w.Function == "" && w.Names != nil }

// place returns the witnesses that can say something of the binary, with their addresses in it.
func (b *Binary) place(witnesses []witness) (placed []witness, err error) {
	var anchored []witness
	var anchors []Anchored
	for _, w := range witnesses {
		switch {
		case w.Function != "":
			anchored, anchors = append(anchored, w), append(anchors, Anchored{w.Address, w.Function, w.Anchor})
		case !binaryOf(w.mapping).unplaced:
			w.own, _ = b.Address(w.mapping.Mapping, w.Address)
			placed = append(placed, w)
		}
	}
	if len(anchors) == 0 {
		return placed, nil
	}
	addrs, err := b.Place(anchors)
	for i, addr := range addrs {
		if addr != 0 {
			anchored[i].own = addr
			placed = append(placed, anchored[i])
		}
	}
	return placed, err
}

// checkNames fails if the binary has another line at an address, or other functions at many.
func (b *Binary) checkNames(witnesses []witness) error {
	var compared, differing int
	for _, w := range witnesses {
		if !w.states() {
			continue
		}
		frames := b.Frames(w.own)
		if file := b.search.main(); frames == nil && w.own != 0 && !file.HasSymbols && !file.Go {
			continue // a stripped binary knows less than the profile
		}
		compared++
		same := slices.DeleteFunc(frames, func(f symtab.Frame) bool { return !slices.ContainsFunc(w.Names, isName(f.Function)) })
		switch {
		case len(same) == 0:
			differing++
		case w.Line > 0 && !slices.ContainsFunc(same, func(f symtab.Frame) bool { return f.Line == w.Line || f.Line == 0 }):
			function := names.Demangled(same[0].Function, model.DemangleDefault)
			return fmt.Errorf("%s is another build: it has line %d of %s where the profile has line %d", b.Path, same[0].Line, function, w.Line)
		}
	}
	// Symbolizers pick differently among the names of one function.
	if differing*20 > compared {
		return fmt.Errorf("%s is another build: it has other functions at %d of %d addresses", b.Path, differing, compared)
	}
	return nil
}

// isName returns the test of whether a profile's name, mangled or not, stands for a symbol.
func isName(symbol string) func(string) bool {
	plain := func(name string) string { return names.Short(names.Demangled(name, model.DemangleDefault)) }
	return func(name string) bool { return name == symbol || plain(name) == plain(symbol) }
}

// checkInstructions fails if the addresses do not lie where a processor can have been. A sample is
// at the start of an instruction, and a caller there or, moved back by one byte, at the end of a call.
func (b *Binary) checkInstructions(witnesses []witness) error {
	var compared, misplaced, callers, notCalls int
	for _, w := range witnesses {
		if section := b.Code.SectionAt(w.own); w.own == 0 || !section.Present() || !section.Code {
			if w.mapping.Start != 0 { // a mapping from 0 stands for all memory, with the other binaries in it
				compared, misplaced = compared+1, misplaced+1
			}
			continue
		}
		in, ok := b.instructionAt(w.own)
		if !ok {
			continue
		}
		compared++
		switch {
		case !Fits(in, w.own, w.Anchor):
			misplaced++
		case w.own != in.Address && in.Flow != disasm.Call:
			callers, notCalls = callers+1, notCalls+1
		case w.own != in.Address:
			callers++
		}
	}
	// The right build has a few of each too: an unwinder goes astray, data lies
	// among the instructions, and a signal makes a caller of any instruction.
	switch {
	case misplaced+notCalls < 2:
		return nil
	case misplaced*10 > compared || notCalls*2 > callers && notCalls*10 > compared:
		return fmt.Errorf("%s is another build: its instructions do not fit %d of %d addresses in the profile", b.Path, misplaced+notCalls, compared)
	}
	return nil
}

// Fits reports whether a profile can have an address within an instruction. A return address is moved back
// by one byte; and by one more in perf's text, where perf's unwinder has done that already.
func Fits(in disasm.Instruction, addr uint64, anchor symtab.Anchor) bool {
	fromEnd := in.Address + uint64(in.Size) - addr
	return addr <= in.Address || fromEnd == 1 || fromEnd == 2 && anchor.Returns
}

// instructionAt returns the instruction that holds an address, if it is known where its function starts.
func (b *Binary) instructionAt(addr uint64) (disasm.Instruction, bool) {
	const longestSweep, longestInstruction = 64 << 10, 15
	name, extent := b.Function(addr)
	if extent.Start >= extent.End || addr < extent.Start || addr-extent.Start > longestSweep || objfile.StartsEarly(name) {
		return disasm.Instruction{}, false
	}
	code, err := b.Bytes(region.Range{Start: extent.Start, End: addr + longestInstruction})
	if err != nil {
		return disasm.Instruction{}, false
	}
	return disasm.Holding(b.Code.Machine, code, extent.Start, addr)
}
