package engine

import (
	"context"
	"slices"
	"time"
	"weak"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/timeline"
	"proflens/internal/memo"
	"proflens/model"
)

// TagsWithoutTime is Tags without the tag that holds the samples' times, which has a row for each.
func (a *Analysis) TagsWithoutTime(ctx context.Context, q model.Query) (model.Tags, error) {
	return withSplits(ctx, a, q, report.TagsWithoutTime, tagSplits)
}

// Activity returns the cost over the whole recording in a number of buckets, and
// the part of it that a search finds. All of the query applies but its Time.
func (a *Analysis) Activity(ctx context.Context, q model.Query, buckets int, s model.Search) (model.Activity, error) {
	q.Time = model.TimeRange{}
	return withEvents(ctx, a, q, func(sides report.Sides) (model.Activity, error) {
		return timeline.Activity(ctx, sides, buckets, s)
	})
}

// Timeline splits the cost in a query's range by lane and by time. Each bucket has what a range of its own would have.
func (a *Analysis) Timeline(ctx context.Context, q model.Query, options model.TimelineOptions) (model.Timeline, error) {
	return withEvents(ctx, a, q, func(sides report.Sides) (model.Timeline, error) { return timeline.Table(ctx, sides, options) })
}

// withEvents runs work on a view of the new side alone.
func withEvents[T any](ctx context.Context, a *Analysis, q model.Query, work func(report.Sides) (T, error)) (T, error) {
	return withCatalogs(ctx, a.sides[:1], func(catalogs []*view.Catalog) (none T, err error) {
		sides, err := a.views(ctx, catalogs, a.withoutTimeFrames(q))
		if err != nil {
			return none, err
		}
		return work(sides)
	})
}

// withoutTimeFrames takes the time out of the tag roots and leaves, since a view with such frames has no events.
func (a *Analysis) withoutTimeFrames(q model.Query) model.Query {
	isTime := func(key string) bool { return key == a.sides[report.New].info.Times.Key }
	q.TagRoots, q.TagLeaves = slices.DeleteFunc(slices.Clone(q.TagRoots), isTime), slices.DeleteFunc(slices.Clone(q.TagLeaves), isTime)
	return q
}

// Lanes are a whole recording under one query, prepared for drawing at any zoom.
type Lanes struct {
	a     *Analysis
	query model.Query
	by    string

	header model.Header
	span   time.Duration
	list   []model.Lane
	// prepared reads a catalog's columns, so it is made anew if a cache file fails.
	prepared memo.Cache[*view.Catalog, *timeline.Lanes]
}

// Lanes prepares a lane for each value of a tag. With an empty tag or
// model.PoolKey, pools open into their threads. All of the query applies but its Time.
func (a *Analysis) Lanes(ctx context.Context, q model.Query, by string) (*Lanes, error) {
	q.Time = model.TimeRange{}
	l := &Lanes{a: a, query: a.withoutTimeFrames(q), by: by}
	p, alone := a.sides[0], len(a.sides) == 1
	if held := p.heldLanes(); alone && held != nil && held.by == by && held.query.Equal(l.query) {
		return held, nil
	}
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (*Lanes, error) {
		l.header, l.span, l.list = prepared.Header(), prepared.Span(), prepared.List()
		if alone {
			p.lanes.Store(new(weak.Make(l)))
		}
		return l, nil
	})
}

// heldLanes returns the last lanes of the profile alone, if somebody still holds them. Each
// comparison of two ranges is a new analysis of one recording, whose lanes are as large as it is.
func (p *Profile) heldLanes() *Lanes {
	if last := p.lanes.Load(); last != nil {
		return last.Value()
	}
	return nil
}

func withLanes[T any](ctx context.Context, l *Lanes, work func(*timeline.Lanes) (T, error)) (T, error) {
	return withCatalogs(ctx, l.a.sides[:1], func(catalogs []*view.Catalog) (none T, err error) {
		prepared, err := l.prepared.Get(ctx, catalogs[0], func() (*timeline.Lanes, error) {
			sides, err := l.a.views(ctx, catalogs, l.query)
			if err != nil {
				return nil, err
			}
			return timeline.NewLanes(ctx, sides, l.by)
		})
		if err != nil {
			return none, err
		}
		return work(prepared)
	})
}

// Header returns the totals.
func (l *Lanes) Header() model.Header { return l.header }

// Span returns the time from the first sample to just after the last.
func (l *Lanes) Span() time.Duration { return l.span }

// List returns all lanes by ID: busiest first, and each before those that it opens into. It is not to be changed.
func (l *Lanes) List() []model.Lane { return l.list }

// Draw returns a row for each lane in a window. An event that lasts is spread evenly over its time.
func (l *Lanes) Draw(ctx context.Context, w model.LaneWindow) ([]model.LaneRow, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) ([]model.LaneRow, error) { return prepared.Draw(ctx, w) })
}

// At returns the sample of a lane that is under way at a time, or else the nearest within reach of it.
func (l *Lanes) At(ctx context.Context, lane model.LaneID, at, reach time.Duration) (model.Moment, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (model.Moment, error) { return prepared.At(lane, at, reach) })
}

// Chart returns a flame chart: the stacks of a lane, best one thread, in order of time. The root
// is the lane, and spans the recording. A Layout has one true stack for each pixel, however brief;
// Children are the heaviest thousand at most; and the places of a Search are in order of time.
func (l *Lanes) Chart(ctx context.Context, lane model.LaneID) (*Tree, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (*Tree, error) {
		chart, err := prepared.Chart(ctx, lane)
		if err != nil {
			return nil, err
		}
		return &Tree{chart}, nil
	})
}
