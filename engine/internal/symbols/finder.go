package symbols

import (
	"errors"

	"proflens/engine/internal/symbols/objfile"
	"proflens/model"
)

// A Finder finds the binaries of one profile, for all that needs their files:
// naming, unwinding and showing code. It is safe for concurrent use.
type Finder struct {
	*places
	// meant are the files that the user gave for each binary.
	meant map[binary][]*candidate
}

// NewFinder takes the mappings and places of a request, and ignores its locations.
func NewFinder(r Request) *Finder {
	f := &Finder{places: openPlaces(r), meant: map[binary][]*candidate{}}
	if len(f.given) == 0 {
		return f
	}
	binaries := map[binary]bool{}
	for _, m := range r.Mappings {
		binaries[binaryOf(m)] = true
	}
	for _, c := range f.given {
		f.assign(c, binaries, mainBinary(r.Mappings))
	}
	return f
}

// assign hands a file that the user gave to the binaries with its name or build
// id. A program that has neither stands for the main one, as it does in pprof.
func (f *Finder) assign(c *candidate, binaries map[binary]bool, main binary) {
	claimed := false
	for b := range binaries {
		if b.claims(c) {
			f.meant[b], claimed = append(f.meant[b], c), true
		}
	}
	if !claimed && !c.parts[0].Library {
		f.meant[main] = append(f.meant[main], c)
	}
}

// Close closes the files that the user gave, so it comes after the last use of a Binary.
func (f *Finder) Close() { f.close() }

// A Binary is the open files of one mapping, checked against its build id.
type Binary struct {
	// Code has the instructions, and lies at Path. Debug has the DWARF: it may be Code itself, or nil.
	Code, Debug *objfile.File
	Path        string
	// Verified is false where the profile has no build id to check against.
	Verified bool

	search *search
}

// Open returns the binary of a mapping, or an error that says why there is none.
func (f *Finder) Open(m Mapping) (*Binary, error) {
	b := binaryOf(m)
	if b.unplaced {
		return nil, errors.New(b.whyNoFile())
	}
	s := f.find(b, f.meant[b])
	if s.code.File != nil {
		return &Binary{Code: s.code.File, Debug: s.debug.File, Path: s.code.path, Verified: b.id != "", search: s}, nil
	}
	s.close()
	problems := append(s.faults, s.passed...)
	if s.first.File != nil {
		problems = append(problems, problemf("%s is a debug file, without the code", s.first.path))
	}
	if len(problems) == 0 {
		return nil, errors.New(b.whyNoFile())
	}
	return nil, errors.New(joinProblems(problems))
}

// Address turns an address in one of the binary's mappings into the binary's own, as objdump prints it.
func (b *Binary) Address(m model.Mapping, addr uint64) (own uint64, ok bool) {
	return b.Code.Layout.Address(m, addr)
}

// Close closes the binary's files.
func (b *Binary) Close() { b.search.close() }

// FileID returns the build id of the binary at a path, which is empty if it has none.
func FileID(path string) (string, error) {
	c, err := openCandidate(path)
	if err != nil {
		return "", err
	}
	defer c.file.Close()
	return c.parts[0].UniqueID(), nil
}
