package symbols

import (
	"context"
	"errors"
	"os"
	"slices"
)

// A Finder finds the binaries of one profile, for all that needs their files:
// naming, unwinding and showing code. It is safe for concurrent use.
type Finder struct {
	*places
	// meant are the files that the user gave for each binary.
	meant    map[binary][]*candidate
	cacheDir string
}

// NewFinder takes the mappings and places of a request, and ignores its locations.
func NewFinder(r Request) *Finder {
	f := &Finder{places: openPlaces(r), meant: map[binary][]*candidate{}, cacheDir: r.CacheDir}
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

// Open returns the binary of a mapping, or an error that says why there is none.
// Unless the result is Verified, it may be another build.
func (f *Finder) Open(ctx context.Context, m Mapping) (*Binary, error) {
	b := binaryOf(m)
	meant := f.meant[b]
	b.tried, b.unplaced = false, false // both speak only against naming addresses
	s := f.find(ctx, b, meant)
	if s.code.File != nil {
		given := slices.ContainsFunc(meant, func(c *candidate) bool { return c.path == s.code.path })
		return &Binary{
			Code: s.code.File, Debug: s.debug.File, Path: s.code.path, Verified: b.id != "" && s.code.UniqueID() != "",
			search: s, inPlace: !given && sameFile(s.code.path, b), shelf: shelf{f.cacheDir, s.first.UniqueID()},
		}, nil
	}
	s.close()
	problems := slices.Concat(s.faults, s.passed)
	if s.first.File != nil {
		problems = append(problems, problemf("%s is a debug file, without the code", s.first.path))
	}
	if len(problems) == 0 {
		return nil, errors.New(b.whyNoFile())
	}
	return nil, errors.New(joinProblems(problems))
}

// sameFile reports whether a path leads to the file at a binary's recorded path.
func sameFile(path string, b binary) bool {
	if !b.isFile() || !isLocal(b.path()) {
		return false
	}
	one, err := os.Stat(path)
	other, otherErr := os.Stat(b.path())
	return err == nil && otherErr == nil && os.SameFile(one, other)
}

// FileID returns the build id of the binary at a path, which is empty if it has none.
func FileID(path string) (string, error) {
	c, err := openCandidate(path)
	if err != nil {
		return "", err
	}
	defer c.file.Close()
	return c.parts[0].UniqueID(), nil
}
