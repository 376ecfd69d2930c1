// Package symbols finds the binaries that a profile names, and gives its
// addresses their functions, files and lines.
package symbols

import (
	"cmp"
	"context"
	"slices"
	"time"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/region"
	"proflens/engine/internal/symbols/symtab"
	"proflens/model"
)

// A Request is the addresses of one profile, and where to look for their binaries.
type Request struct {
	Mappings  []Mapping
	Locations []Location
	// Witnesses are a Spread of each mapping's locations, with names or without. Where
	// the profile has no build id, they and Recorded show whether a file is another build.
	Witnesses []Location
	// Paths are the binaries, debug files, perf maps and folders that the user gave.
	Paths []string
	// Beside is the profile's folder, and PID its one process. Either may be empty.
	Beside, PID string
	// CacheDir is where tables are baked; empty for nowhere.
	CacheDir string
	// CodeOnly keeps debug files from being downloaded.
	CodeOnly bool
	// Recorded is when the profile was, at the latest, or zero.
	Recorded time.Time
}

// A Mapping is Symbolized when the profiler has named what it could of it.
type Mapping struct {
	model.Mapping
	Symbolized bool
	// AtPath is set where the file at the recorded path is known to be the one that ran.
	AtPath bool
}

// A Location is an address, and the position of its mapping or region.None.
type Location struct {
	Address uint64
	Mapping uint32
	// Function is set, with Anchor, for a location that has its name and lacks only lines; see Anchored.
	Function string
	Anchor   symtab.Anchor
	// Names are those that a witness's innermost function is recorded with, and Line is that function's.
	Names []string
	Line  int64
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
	jobs := r.jobs(finder, result.Frames)
	outcomes, tell := make([]model.Binary, len(jobs)), make([]bool, len(jobs))
	err := parallel.Queue(ctx, len(jobs), func(i int) error {
		if jobs[i].anchored {
			outcomes[i], tell[i] = jobs[i].runAnchored(ctx)
		} else {
			outcomes[i], tell[i] = jobs[i].run(ctx), true
		}
		return nil
	})
	for _, i := range barestFirst(jobs) {
		if tell[i] {
			result.Binaries = append(result.Binaries, outcomes[i])
		}
	}
	result.Binaries = append(result.Binaries, finder.refused...)
	return result, cmp.Or(err, ctx.Err())
}

// barestFirst returns the positions of the jobs, by how many addresses they left without a name. A warning names only the first few.
func barestFirst(jobs []*job) []int {
	order, bare := make([]int, len(jobs)), make([]int, len(jobs))
	for i, j := range jobs {
		order[i] = i
		if !j.anchored {
			bare[i] = j.bare()
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return bare[b] - bare[a] })
	return order
}

// jobs shares the locations out by binary, in the order of the mappings. The anchored ones come last.
func (r *Request) jobs(finder *Finder, frames [][]symtab.Frame) []*job {
	var jobs []*job
	for _, anchored := range []bool{false, true} {
		byBinary := map[binary]*job{}
		byMapping := make([]*job, len(r.Mappings))
		for i, m := range r.Mappings {
			b := binaryOf(m)
			if byBinary[b] == nil {
				byBinary[b] = &job{Request: r, Finder: finder, binary: b, anchored: anchored, frames: frames}
				jobs = append(jobs, byBinary[b])
			}
			byMapping[i] = byBinary[b]
		}
		for i, l := range r.Locations {
			if anchored == (l.Function != "") {
				byMapping[l.Mapping].locations = append(byMapping[l.Mapping].locations, i)
			}
		}
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return len(j.locations) == 0 })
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
