// Package timeline reports when the cost of a view was spent, and in which lane:
// the samples that have one value of a tag, such as a thread.
package timeline

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/search"
	"proflens/internal/units"
	"proflens/model"
)

const (
	// usualBuckets is the most that a timeline has unless a number is asked for.
	usualBuckets = 60
	// mostCells bounds buckets times lanes.
	mostCells = 50_000_000
)

// A recording is the events of a view that pass its filters.
type recording struct {
	*events.Selection
	view    *view.View
	header  model.Header
	passing []bool // by sample
	weights events.Weights
	// span ends just after the last event.
	span int64
	// layerOf has each sample's position in model.Statuses. It is nil unless lanes are split by status.
	layerOf []uint8
}

func newRecording(ctx context.Context, s report.Sides) (*recording, error) {
	v := s.Views[report.New]
	if v.Events == nil {
		return nil, view.ErrNoTimes
	}
	r := &recording{Selection: v.Events, view: v, weights: v.Events.Weights[v.Column.Position]}
	r.span = max(r.End, r.Times[r.Len()-1]+1)
	var err error
	r.header, err = s.Each(func(int, *view.View) (totals model.Totals, err error) {
		r.passing, totals, err = v.Passing(ctx)
		return totals, err
	})
	return r, err
}

// weight returns the whole value of an event.
func (r *recording) weight(event uint32) int64 {
	return r.weights.Of(int(event), r.Samples[event]) * r.view.Column.Factor
}

// matching returns, by sample, whether a search finds a frame of it. It is nil for an empty search.
func (r *recording) matching(ctx context.Context, s model.Search) ([]uint32, error) {
	if s.Text == "" {
		return nil, nil
	}
	test, byFrame := search.Matcher(s), make([]uint32, len(r.view.Frames))
	err := parallel.Range(len(byFrame), 1000, func(from, to int) {
		for frame := from; frame < to; frame++ {
			if test(r.view.Frames[frame]) {
				byFrame[frame] = 1
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return r.view.Marks(ctx, byFrame)
}

// evenly returns the edges of buckets that share a stretch of time.
func evenly(from, to int64, buckets int) []int64 {
	edges := make([]int64, buckets+1)
	for i := range edges {
		high, low := bits.Mul64(uint64(to-from), uint64(i))
		offset, _ := bits.Div64(high, low, uint64(buckets))
		edges[i] = from + int64(offset)
	}
	return edges
}

// spread adds each event to the buckets of its sample's row, exactly as ranges
// with these edges would count it. The edges must cover the selection.
func (r *recording) spread(ctx context.Context, edges []int64, rowOf []uint32, rows [][]int64) error {
	first, end := r.Near(r.From, r.To)
	bucket, factor := 0, r.view.Column.Factor
	for event := first; event < end; event++ {
		if event%(1<<16) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		sample, start := r.Samples[event], r.Times[event]
		if !r.passing[sample] || !r.Keeps(event) {
			continue
		}
		for start >= edges[bucket+1] {
			bucket++
		}
		row, weight := rows[rowOf[sample]], r.weights.Of(event, sample)
		if r.Durations == nil {
			row[bucket] += weight * factor
			continue
		}
		last := start + max(r.Durations[event], 1) - 1
		for b := bucket; b < len(row) && edges[b] <= last && edges[b] < r.To; b++ {
			row[b] += r.Part(event, weight, edges[b], min(edges[b+1], r.To)) * factor
		}
	}
	return nil
}

func checkSize(buckets, lanes int) error {
	switch {
	case buckets < 1:
		return fmt.Errorf("%w: there must be at least one bucket", view.ErrQuery)
	case buckets > mostCells/max(lanes, 1):
		return fmt.Errorf("%w: %s buckets in %s lanes are over the limit of %s in all", view.ErrQuery,
			units.Count(int64(buckets)), units.Count(int64(lanes)), units.Count(mostCells))
	}
	return nil
}

// Activity spreads a view of a whole recording over buckets.
func Activity(ctx context.Context, s report.Sides, buckets int, find model.Search) (model.Activity, error) {
	if err := checkSize(buckets, 1); err != nil {
		return model.Activity{}, err
	}
	r, err := newRecording(ctx, s)
	if err != nil {
		return model.Activity{}, err
	}
	rowOf, err := r.matching(ctx, find)
	if err != nil {
		return model.Activity{}, err
	}
	out := model.Activity{Header: r.header, Span: time.Duration(r.span), Totals: make([]int64, buckets)}
	if rowOf == nil {
		rowOf = make([]uint32, len(r.passing))
	} else {
		out.Matched = make([]int64, buckets)
	}
	err = r.spread(ctx, evenly(0, r.span, buckets), rowOf, [][]int64{out.Totals, out.Matched})
	for i, matched := range out.Matched {
		out.Totals[i] += matched
	}
	return out, err
}

// Table spreads a view's range of time over lanes and buckets.
func Table(ctx context.Context, s report.Sides, options model.TimelineOptions) (model.Timeline, error) {
	r, err := newRecording(ctx, s)
	if err != nil {
		return model.Timeline{}, err
	}
	lanes, laneOf, err := r.split(options.By, false)
	if err != nil {
		return model.Timeline{}, err
	}
	length := r.To - r.From
	if r.To == events.Forever {
		length = max(r.span-r.From, 1)
	}
	length = min(length, events.Furthest)
	step := roundStep(length)
	buckets := cmp.Or(options.Buckets, int(divideUp(length, step)))
	if err := checkSize(buckets, len(lanes)); err != nil {
		return model.Timeline{}, err
	}
	if options.Buckets != 0 {
		step = divideUp(length, int64(buckets))
	}
	rows := make([][]int64, len(lanes))
	out := model.Timeline{Header: r.header, Start: time.Duration(r.From), Step: time.Duration(step), Buckets: buckets}
	out.Runtime = RuntimeIn(&r.Marks, r.view.Query.Time)
	for i, lane := range lanes {
		rows[i] = make([]int64, buckets)
		out.Lanes = append(out.Lanes, model.LaneTotals{Name: lane.Name, Total: lane.Total, Totals: rows[i]})
	}
	if len(lanes) == 0 {
		return out, nil
	}
	return out, r.spread(ctx, evenly(r.From, r.From+step*int64(buckets), buckets), laneOf, rows)
}

func divideUp(a, b int64) int64 { return (a-1)/b + 1 }

// roundStep returns the shortest round time of which usualBuckets cover a length.
func roundStep(length int64) int64 {
	least := divideUp(length, usualBuckets)
	clock := []time.Duration{
		10 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	}
	unit := int64(1)
	if least > int64(clock[0]) {
		at, _ := slices.BinarySearch(clock, time.Duration(least))
		if at < len(clock) {
			return int64(clock[at])
		}
		unit = int64(time.Hour)
	}
	for ; ; unit *= 10 {
		for _, multiple := range []int64{1, 2, 5} {
			if multiple*unit >= least {
				return multiple * unit
			}
		}
	}
}
