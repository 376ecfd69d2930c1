// Package symbols finds the binaries that a profile names, and gives its
// addresses their functions, files and lines.
package symbols

import (
	"context"
	"slices"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// A Request is the addresses of one profile, and where to look for their binaries.
type Request struct {
	Mappings  []Mapping
	Locations []Location
	// Paths are the binaries, debug files, perf maps and folders that the user gave.
	Paths []string
	// Beside is the profile's folder, and PID its one process. Either may be empty.
	Beside, PID string
	// CacheDir is where tables are baked; empty for nowhere.
	CacheDir string
}

// A Mapping is Symbolized when the profiler has named what it could of it.
type Mapping struct {
	model.Mapping
	Symbolized bool
}

// A Location is an address, and the position of its mapping or region.None.
type Location struct {
	Address uint64
	Mapping uint32
}

// A Result has the frames of each location, innermost first, or nil where none are known.
type Result struct {
	Frames   [][]symtab.Frame
	Binaries []model.Binary
}

// Resolve fails only when ctx is done. What is wrong with a file is that binary's Problem.
func Resolve(ctx context.Context, r Request) (Result, error) {
	finder := NewFinder(r)
	defer finder.Close()
	r.placeStrays()

	result := Result{Frames: make([][]symtab.Frame, len(r.Locations))}
	var jobs []*job
	byBinary := map[binary]*job{}
	byMapping := make([]*job, len(r.Mappings))
	for i, m := range r.Mappings {
		b := binaryOf(m)
		if byBinary[b] == nil {
			byBinary[b] = &job{Request: &r, Finder: finder, binary: b, frames: result.Frames}
			jobs = append(jobs, byBinary[b])
		}
		byMapping[i] = byBinary[b]
	}
	for i, l := range r.Locations {
		byMapping[l.Mapping].locations = append(byMapping[l.Mapping].locations, i)
	}

	jobs = slices.DeleteFunc(jobs, func(j *job) bool { return len(j.locations) == 0 })
	result.Binaries = make([]model.Binary, len(jobs))
	err := parallel.Queue(ctx, len(jobs), func(i int) error {
		result.Binaries[i] = jobs[i].run(ctx)
		return nil
	})
	result.Binaries = append(result.Binaries, finder.refused...)
	return result, err
}

// placeStrays gives each location without a mapping the one that holds its
// address, or else a last one, which has no name and holds everything.
func (r *Request) placeStrays() {
	ranges := make([]region.Range, len(r.Mappings))
	for i, m := range r.Mappings {
		ranges[i] = region.Range{Start: m.Start, End: m.Limit, Value: uint32(i)}
	}
	mappingAt := region.Innermost(ranges)
	r.Locations = slices.Clone(r.Locations)
	for i, l := range r.Locations {
		if l.Mapping == region.None {
			r.Locations[i].Mapping = min(mappingAt.Find(l.Address), uint32(len(r.Mappings)))
		}
	}
	r.Mappings = append(slices.Clip(r.Mappings), Mapping{})
}
