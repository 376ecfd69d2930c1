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

// lanes implements model.Lanes.
type lanes struct {
	a     *Analysis
	query model.Query
	by    string

	header  model.Header
	span    time.Duration
	list    []model.Lane
	runtime model.RuntimeFigures
	// prepared reads a catalog's columns, so it is made anew if a cache file fails.
	prepared memo.Cache[*view.Catalog, *timeline.Lanes]
}

// Lanes prepares a lane for each value of a tag. With an empty tag or
// model.PoolKey, pools open into their threads. All of the query applies but its Time.
// In place of the default sample type they show wall time by status, where the recording has that.
func (a *Analysis) Lanes(ctx context.Context, q model.Query, by string) (model.Lanes, error) {
	q.Time = model.TimeRange{}
	l := &lanes{a: a, query: a.withAllStatuses(a.withoutTimeFrames(q)), by: by}
	p, alone := a.sides[0], len(a.sides) == 1
	if held := p.heldLanes(); alone && held != nil && held.by == by && held.query.Equal(l.query) {
		return held, nil
	}
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (model.Lanes, error) {
		l.header, l.span, l.list = prepared.Header(), prepared.Span(), prepared.List()
		l.runtime = prepared.Runtime(model.TimeRange{})
		if alone {
			p.lanes.Store(new(weak.Make(l)))
		}
		return l, nil
	})
}

// withAllStatuses turns a query for the default sample type, or for wall time, into one for all of wall time.
// Under the CPU time that is mostly the default, a blocked thread would look idle.
func (a *Analysis) withAllStatuses(q model.Query) model.Query {
	wall, err := a.pickType(model.WallType)
	if err != nil || len(a.sides[report.New].info.Statuses) == 0 {
		return q
	}
	if asked, err := a.pickType(q.SampleType); err == nil && (asked == a.standard || asked == wall) {
		q.SampleType, q.Idle = model.WallType, true
	}
	return q
}

// heldLanes returns the last lanes of the profile alone, if somebody still holds them. Each
// comparison of two ranges is a new analysis of one recording, whose lanes are as large as it is.
func (p *Profile) heldLanes() *lanes {
	if last := p.lanes.Load(); last != nil {
		return last.Value()
	}
	return nil
}

func withLanes[T any](ctx context.Context, l *lanes, work func(*timeline.Lanes) (T, error)) (T, error) {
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

func (l *lanes) Header() model.Header { return l.header }

func (l *lanes) Span() time.Duration { return l.span }

func (l *lanes) List() []model.Lane { return l.list }

func (l *lanes) Draw(ctx context.Context, w model.LaneWindow) ([]model.LaneRow, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) ([]model.LaneRow, error) { return prepared.Draw(ctx, w) })
}

func (l *lanes) DrawRuntime(ctx context.Context, w model.LaneWindow) (model.RuntimeRows, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (model.RuntimeRows, error) { return prepared.DrawRuntime(w) })
}

func (l *lanes) Runtime(ctx context.Context, r model.TimeRange) (model.RuntimeFigures, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (model.RuntimeFigures, error) { return prepared.Runtime(r), nil })
}

func (l *lanes) WholeRuntime() model.RuntimeFigures { return l.runtime }

func (l *lanes) At(ctx context.Context, p model.Probe) (model.Moment, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (model.Moment, error) { return prepared.At(ctx, p) })
}

func (l *lanes) Chart(ctx context.Context, lane model.LaneID) (model.Tree, error) {
	return withLanes(ctx, l, func(prepared *timeline.Lanes) (model.Tree, error) {
		chart, err := prepared.Chart(ctx, lane)
		if err != nil {
			return nil, err
		}
		return chart, nil
	})
}
