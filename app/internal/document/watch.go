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

	collection *engine.Collection
}

// NewWatchSeries returns a series that has no points yet.
func NewWatchSeries(input Input) WatchSeries {
	input = input.Again()
	return WatchSeries{Series: &Series{watched: &input}}.Emptied()
}

// Emptied returns the series without its points. Captures that are added again share their stacks
// anew, so the stacks that only the others had are freed.
func (w WatchSeries) Emptied() WatchSeries {
	none, _ := engine.NewSeries(nil) // only unlike profiles are refused
	return WatchSeries{Series: &Series{profiles: none, watched: w.watched}, collection: new(engine.Collection)}
}

// IsOf reports whether a series is a watch's, now or earlier.
func (s *Series) IsOf(w WatchSeries) bool { return s.watched == w.watched }

// Capture takes a capture for a watch, with its symbols. The loader must have a Keep.
func (l *Loader) Capture(ctx context.Context, w WatchSeries) (Input, error) {
	plan, err := l.Read(ctx, Plan{New: []Input{*w.watched}, KeepColumns: true})
	if err != nil {
		return Input{}, err
	}
	plan, err = plan.symbolize(ctx, l.symbolOptions(), false)
	if err != nil {
		return Input{}, err
	}
	plan.New[0].taken.Watched = true
	return plan.New[0], nil
}

// With adds a capture at the end. It also returns the capture as the series holds it, which takes far less memory.
func (w WatchSeries) With(ctx context.Context, capture Input) (WatchSeries, Input, error) {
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
	w.Series = w.grown(w.profiles.WithGap(at, cause), Input{})
	return w
}

func (s *Series) grown(profiles *engine.Series, point Input) *Series {
	return &Series{profiles: profiles, points: append(slices.Clip(s.points), point), watched: s.watched}
}
