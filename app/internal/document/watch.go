package document

import (
	"context"
	"slices"
	"time"

	"proflens/engine"
)

// What a Watch keeps at most. Beyond either, its oldest quarter goes.
const (
	WatchMemory = 256 << 20
	WatchPoints = 2000
)

// A Watch is the series that capturing one address again and again has given so far. It never changes: Next makes another.
type Watch struct {
	Series *Series
	// Dropped counts the points that have gone to keep to the bounds, and Gaps the failed captures among the others.
	Dropped, Gaps int
	// Memory is what the points take: their shared stacks, their costs, and the bytes as they came.
	Memory int64
	// Failure is why the last capture gave a gap, if it did.
	Failure error

	collection *engine.Collection
	// mostMemory and mostPoints are the bounds.
	mostMemory int64
	mostPoints int
}

// NewWatch returns a watch that has captured nothing yet.
func NewWatch(input Input) Watch {
	input = input.Again()
	return Watch{Series: &Series{watched: &input}, mostMemory: WatchMemory, mostPoints: WatchPoints}.emptied()
}

func (w Watch) emptied() Watch {
	none, _ := engine.NewSeries(nil) // only unlike profiles are refused
	w.Series = &Series{profiles: none, watched: w.Series.watched}
	w.collection, w.Gaps, w.Memory = new(engine.Collection), 0, 0
	return w
}

// IsOf reports whether a series is a watch's, now or earlier.
func (s *Series) IsOf(w Watch) bool { return s.watched == w.Series.watched }

func (s *Series) grown(profiles *engine.Series, point Input) *Series {
	return &Series{profiles: profiles, points: append(slices.Clip(s.points), point), watched: s.watched}
}

// Captures lists what the points gave, the oldest first.
func (w Watch) Captures() []*Taken {
	var all []*Taken
	for _, point := range w.Series.points {
		if point.taken != nil {
			all = append(all, point.taken)
		}
	}
	return all
}

// Next takes a capture. One that fails gives a gap, and no error. Call it for one watch at a time.
func (l *Loader) Next(ctx context.Context, w Watch) (Watch, error) {
	start := time.Now()
	next, err := l.capture(ctx, w)
	if ctx.Err() != nil {
		return w, ctx.Err()
	}
	if err != nil {
		next = w.withGap(start, err.Error())
	}
	next.Failure = err
	if count := next.Series.Len(); count > 1 && (count > next.mostPoints || next.Memory > next.mostMemory) {
		return next.without(ctx, max(count/4, 1))
	}
	return next, nil
}

func (l *Loader) capture(ctx context.Context, w Watch) (Watch, error) {
	plan, err := l.Read(ctx, Plan{New: []Input{*w.Series.watched}, KeepColumns: true})
	if err != nil {
		return w, err
	}
	plan, err = plan.symbolize(ctx, l.symbolOptions(), false)
	if err != nil {
		return w, err
	}
	plan.New[0].taken.Watched = true
	return w.with(ctx, plan.New[0])
}

func (w Watch) with(ctx context.Context, point Input) (Watch, error) {
	before := w.collection.Memory()
	member, err := point.runs[0].join(ctx, w.collection)
	if err != nil {
		return w, err
	}
	profiles, err := w.Series.profiles.With(member.profile)
	if err != nil {
		return w, err
	}
	point.runs = []run{member}
	w.Series = w.Series.grown(profiles, point)
	w.Memory += w.collection.Memory() - before + int64(len(point.taken.data))
	return w, nil
}

func (w Watch) withGap(at time.Time, cause string) Watch {
	w.Series = w.Series.grown(w.Series.profiles.WithGap(at, cause), Input{})
	w.Gaps++
	return w
}

// without drops the oldest points. The others join a new collection, so that stacks which only those had go too.
func (w Watch) without(ctx context.Context, count int) (_ Watch, err error) {
	next := w.emptied()
	next.Dropped += count
	for i, point := range w.Series.profiles.Points() {
		switch {
		case i < count:
		case point.Gap != "":
			next = next.withGap(point.Time, point.Gap)
		default:
			next, err = next.with(ctx, w.Series.points[i])
		}
		if err != nil {
			return w, err
		}
	}
	return next, nil
}
