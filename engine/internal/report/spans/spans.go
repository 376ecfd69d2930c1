// Package spans reports how long a recording's requests took, and why the slow ones were slow.
package spans

import (
	"cmp"
	"context"
	"slices"
	"time"

	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// mostListed is how many of the slowest spans a group lists.
const mostListed = 100

// Views are what the report reads.
type Views struct {
	// Whole has every sample, at the granularity of functions.
	Whole *view.View
	// Filtered has the user's filters. It is nil without any.
	Filtered *view.View
	// Time keeps the spans that start in it.
	Time model.TimeRange
}

// A group is the spans of one name that have ended, from the fastest to the slowest.
type group struct {
	name       string
	spans      []timed
	unfinished int
}

type timed struct {
	duration int64
	position uint32
}

// Report describes the spans that a pick matches. Where that picks by more
// than the name, they are the ones to explain. Otherwise the slowest are.
func Report(ctx context.Context, v Views, pick model.SpanPick) (model.Spans, error) {
	r, groups, err := prepare(ctx, v, pick.Name)
	if err != nil {
		return model.Spans{}, err
	}
	described := make([]model.SpanGroup, len(groups))
	err = parallel.Queue(ctx, len(groups), func(i int) error {
		all, out := groups[i].sorted(), &described[i]
		if !pick.IsPart() {
			*out = all.describe(r.Index)
			out.Explanation = r.explainSlowest(ctx, all.spans)
			return nil
		}
		picked := group{name: all.name, spans: slices.DeleteFunc(slices.Clone(all.spans), func(s timed) bool {
			return !tracks.Matches(pick, s.position, s.duration)
		})}
		if len(picked.spans) > 0 {
			*out = picked.describe(r.Index)
			out.Explanation = r.explain(ctx, picked.spans, all.spans)
			out.Picked = true
		}
		return nil
	})
	described = slices.DeleteFunc(described, func(g model.SpanGroup) bool { return g.Count+g.Unfinished == 0 })
	slices.SortFunc(described, func(a, b model.SpanGroup) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Name, b.Name))
	})
	return model.Spans{Names: described}, cmp.Or(err, ctx.Err())
}

// prepare groups the spans that the views keep. With a name, it leaves out all others.
func prepare(ctx context.Context, v Views, name string) (*recording, []*group, error) {
	r, err := newRecording(ctx, v.Whole)
	if err != nil {
		return nil, nil, err
	}
	var passing []bool
	if v.Filtered != nil {
		if passing, err = v.Filtered.Matching(ctx); err != nil {
			return nil, nil, err
		}
	}
	var groups []*group
	counts, byName := make([]int, len(r.Marks.TextEnds)+1), make([]*group, len(r.Marks.TextEnds)+1)
	for _, s := range r.Marks.Spans {
		counts[s.Name]++
	}
	for text, count := range counts {
		if count > 0 && (name == "" || name == r.Name(events.Text(text))) {
			byName[text] = &group{name: r.Name(events.Text(text)), spans: make([]timed, 0, count)}
		}
	}
	for position, s := range r.Marks.Spans {
		switch g := byName[s.Name]; {
		case g == nil, !v.Time.Holds(max(s.Start, 0)), passing != nil && !r.hasSample(uint32(position), passing):
		case s.Track == events.NoTrack:
			g.unfinished++
		default:
			g.spans = append(g.spans, timed{s.Duration, uint32(position)})
		}
	}
	for _, g := range byName {
		if g != nil && len(g.spans)+g.unfinished > 0 {
			groups = append(groups, g)
		}
	}
	return r, groups, ctx.Err()
}

func (r *recording) hasSample(span uint32, passing []bool) bool {
	for _, w := range r.Windows(span) {
		for event := range r.Backward(w) {
			if passing[r.Samples[event]] {
				return true
			}
		}
	}
	return false
}

func (g *group) sorted() *group {
	slices.SortFunc(g.spans, func(a, b timed) int {
		return cmp.Or(cmp.Compare(a.duration, b.duration), cmp.Compare(b.position, a.position))
	})
	return g
}

func (g *group) describe(x *tracks.Index) model.SpanGroup {
	n := len(g.spans)
	out := model.SpanGroup{Name: g.name, Count: n, Unfinished: g.unfinished}
	if n == 0 {
		return out
	}
	percentile := func(percent int) time.Duration { return time.Duration(g.spans[min(n*percent/100, n-1)].duration) }
	out.P50, out.P90, out.P99, out.Max = percentile(50), percentile(90), percentile(99), percentile(100)
	for _, s := range g.spans {
		out.Total += min(time.Duration(s.duration), events.Forever-out.Total)
	}
	out.Histogram = histogram(g.spans)
	for _, s := range slices.Backward(g.spans[max(n-mostListed, 0):]) {
		start := x.Marks.Spans[s.position].Start
		entry := model.SpanEntry{Number: int(s.position) + 1, Start: time.Duration(start), Duration: time.Duration(s.duration)}
		for _, l := range x.Logs(s.position) {
			entry.Logs = append(entry.Logs, model.SpanLog{After: time.Duration(l.Time - start), Message: x.Marks.Text(l.Message)})
		}
		out.Slowest = append(out.Slowest, entry)
	}
	return out
}
