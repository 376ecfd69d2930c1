package document

import (
	"context"
	"slices"
	"time"

	"proflens/engine"
)

// A WatchSeries is a series that grows by capturing one address again and again. It never changes: each method returns another.
type WatchSeries struct {
	*Series
	// Size is what the captures take: their shared stacks and their costs in memory, and their files.
	Size int64

	service    Input
	collection *engine.Collection
}

// NewWatchSeries returns a series that has no points yet.
func NewWatchSeries(input Input) WatchSeries {
	return WatchSeries{Series: &Series{id: newID()}, service: input.Again()}.Emptied()
}

// Emptied returns the series without its points. Captures that are added again share their stacks
// anew, so the stacks that only the others had are freed.
func (w WatchSeries) Emptied() WatchSeries {
	none, _ := engine.NewSeries(nil) // only unlike profiles are refused
	return WatchSeries{Series: &Series{profiles: none, id: w.id, version: newID()}, service: w.service, collection: new(engine.Collection)}
}

// IsOf reports whether a series is a watch's, now or earlier.
func (s *Series) IsOf(w WatchSeries) bool { return s.id == w.id }

// Capture takes a capture for a watch, with its symbols. The loader must have a Keep.
func (l *Loader) Capture(ctx context.Context, w WatchSeries) (Reading, error) {
	loaded, err := l.read(ctx, Plan{New: []Input{w.service}, KeepColumns: true}, true)
	if err != nil {
		return Reading{}, err
	}
	loaded.next[0].taken.Watched = true
	return loaded.next[0], nil
}

// With adds a capture at the end. It also returns the capture as the series holds it, which takes far less memory.
func (w WatchSeries) With(ctx context.Context, capture Reading) (WatchSeries, Reading, error) {
	before := w.collection.Memory()
	member, err := capture.runs[0].join(ctx, w.collection)
	if err != nil {
		return w, capture, err
	}
	profiles, err := w.profiles.With(member.profile)
	if err != nil {
		return w, capture, err
	}
	capture.runs = []run{member}
	w.Series = w.grown(profiles, capture)
	w.Size += w.collection.Memory() - before + capture.taken.Size
	return w, capture, nil
}

// WithGap adds a point that has no profile.
func (w WatchSeries) WithGap(at time.Time, cause string) WatchSeries {
	w.Series = w.grown(w.profiles.WithGap(at, cause), Reading{})
	return w
}

func (s *Series) grown(profiles *engine.Series, point Reading) *Series {
	return &Series{profiles: profiles, points: append(slices.Clip(s.points), point), id: s.id, version: newID()}
}
