package symbols

import (
	"context"
	"errors"
	"slices"
	"time"
)

// A Finder finds the binaries of one profile, for all that needs their files:
// naming, unwinding and showing code. It is safe for concurrent use.
type Finder struct {
	*places
	// meant are the files that the user gave for each binary.
	meant    map[binary][]*candidate
	cacheDir string
	// recorded and witnesses are what a file without a build id is held against.
	recorded  time.Time
	witnesses map[binaryKey][]witness
}

// NewFinder takes all of a request but its locations.
func NewFinder(r Request) *Finder {
	f := &Finder{places: openPlaces(r), meant: map[binary][]*candidate{}, cacheDir: r.CacheDir, recorded: r.Recorded, witnesses: map[binaryKey][]witness{}}
	r.Locations = r.Witnesses
	r.placeStrays()
	keys := make([]binaryKey, len(r.Mappings))
	for i, m := range r.Mappings {
		keys[i] = binaryOf(m).key()
	}
	for _, l := range r.Locations {
		f.witnesses[keys[l.Mapping]] = append(f.witnesses[keys[l.Mapping]], witness{Location: l, mapping: r.Mappings[l.Mapping]})
	}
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

// Open returns the code of a mapping, or an error that says why there is none. Instructions and
// unwinding rules mean nothing in another build, so here the user's file must agree with the profile too.
func (f *Finder) Open(ctx context.Context, m Mapping) (*Binary, error) {
	b := binaryOf(m)
	meant := f.meant[b]
	b.tried, b.unplaced = false, false // both speak only against naming addresses
	result := f.identify(ctx, b, meant)
	if result.Code != nil && result.doubt == nil {
		return result, nil
	}
	s := result.search
	s.close()
	problems := slices.Concat(s.faults, s.passed)
	if result.doubt != nil {
		problems = append(problems, problem{text: result.doubt.Error(), otherBuild: true})
	} else if s.first.File != nil {
		problems = append(problems, problemf("%s is a debug file, without the code", s.first.path))
	}
	if len(problems) == 0 {
		return nil, errors.New(b.whyNoFile())
	}
	return nil, problemsError(problems)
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
