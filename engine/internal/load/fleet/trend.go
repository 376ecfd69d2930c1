package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"proflens/internal/units"
	"proflens/model"
)

// steps are the round widths that a point can have. Each divides a day.
var steps = []time.Duration{
	10 * time.Second, 15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute,
	15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, 24 * time.Hour,
}

func (s *Store) stepFor(q model.FleetQuery, points int) time.Duration {
	least := max(q.To.Sub(q.From)/time.Duration(points), s.dialect.leastStep(q))
	if at, _ := slices.BinarySearch(steps, least); at < len(steps) {
		return steps[at]
	}
	day := steps[len(steps)-1]
	return least.Truncate(day) + day
}

// startOf returns the start of the step that holds a time. Steps count from 1970, as Parca's do.
func startOf(t time.Time, step time.Duration) time.Time {
	seconds := int64(step / time.Second)
	return time.Unix(t.Unix()/seconds*seconds, 0).UTC()
}

// mostPoints is about how many steps a trend has at most.
const mostPoints = 100

// Steps returns a query for each point of a trend. Costs need whole steps to be comparable; a mean does not.
func (s *Store) Steps(q model.FleetQuery) []model.FleetQuery {
	var all []model.FleetQuery
	step := s.stepFor(q, mostPoints)
	for from := startOf(q.From, step); from.Before(q.To); from = from.Add(step) {
		one := q
		one.From, one.To = from, from.Add(step)
		all = append(all, one)
	}
	if len(all) > 0 && s.dialect.isSnapshot(q.Type) {
		all[0].From, all[len(all)-1].To = q.From, q.To
	}
	return all
}

// Trend returns how the total went over the Steps.
func (s *Store) Trend(ctx context.Context, q model.FleetQuery, options model.TrendOptions) (model.Trend, error) {
	if err := s.check(ctx, q); err != nil {
		return model.Trend{}, err
	}
	spans, step := s.Steps(q), s.stepFor(q, mostPoints)
	q.From, q.To = spans[0].From, spans[len(spans)-1].To
	t := model.Trend{Type: sampleType(q.Type), Snapshot: s.dialect.isSnapshot(q.Type)}
	var readings []reading
	var held census
	var err error
	if t.Snapshot {
		held, err = s.dialect.snapshots(ctx, q, options.By, step)
		readings = held.snapshots
	} else {
		readings, err = s.dialect.costs(ctx, q, options.By, step)
	}
	if err != nil {
		return model.Trend{}, err
	}
	if len(readings) > 0 && readings[0].measured.Name != "" {
		t.Type = readings[0].measured
	}
	for _, span := range spans {
		point := model.SeriesPoint{Name: span.From.UTC().Format(time.DateTime) + " UTC", Time: span.From, Duration: span.To.Sub(span.From)}
		point.Gap = "the server has nothing for this time"
		t.Points = append(t.Points, model.TrendPoint{SeriesPoint: point})
	}
	layers := gather(t.Points, step, readings, options.By, t.Snapshot)
	for _, layer := range layers {
		for i, value := range layer.Values {
			t.Points[i].Total += value
			t.Points[i].Kept += value
		}
	}
	t.Layers = largest(layers, cmp.Or(options.Layers, 8))
	t.Sentence, t.Context = s.describe(t, held, options.By, step)
	return t, nil
}

func (s *Store) describe(t model.Trend, held census, by string, step time.Duration) (sentence, context string) {
	width := units.Format(step.Nanoseconds(), "nanoseconds")
	sentence = fmt.Sprintf("The totals of %s, as the %s server has them.", t.Type.Name, s.address.Store)
	switch {
	case len(t.Layers) == 0:
		sentence = "The server has nothing for this time."
	case !t.Snapshot:
		context = "A point adds up all processes over " + width + ". "
	case by == "":
		context = "A point is the mean of the snapshots in " + width + ": " + held.meaning() + ". "
	default:
		context = "A layer is the mean of the snapshots with that " + by + " in " + width + ": " + held.meaning() + ". "
	}
	return sentence, context + "Open a span for its functions, or compare two."
}

// gather makes a layer for each value of a label: the sum or the mean of its readings at each point. A point that has any is no gap.
func gather(points []model.TrendPoint, step time.Duration, readings []reading, by string, mean bool) []model.Layer {
	type cell struct{ sum, count float64 }
	cells := map[string][]cell{}
	for _, r := range readings {
		since := r.at.Sub(startOf(points[0].Time, step))
		at := int(since / step)
		if since < 0 || at >= len(points) {
			continue // a server includes the ends of a query
		}
		points[at].Gap = ""
		value := r.valueOf(by)
		if cells[value] == nil {
			cells[value] = make([]cell, len(points))
		}
		c := &cells[value][at]
		if mean {
			*c = cell{c.sum + r.total*float64(r.count), c.count + float64(r.count)}
		} else {
			*c = cell{c.sum + r.total, 1}
		}
	}
	var layers []model.Layer
	for _, value := range slices.Sorted(maps.Keys(cells)) {
		layer := model.Layer{Name: value}
		for _, c := range cells[value] {
			layer.Values = append(layer.Values, int64(math.Round(c.sum/max(c.count, 1))))
		}
		switch {
		case by == "":
			layer.Name = "(total)"
		case value == "":
			layer.Name, layer.Rest = "(no "+by+")", true
		}
		layers = append(layers, layer)
	}
	return layers
}

// largest keeps so many layers, the largest first, and adds the others up in a last one.
func largest(layers []model.Layer, most int) []model.Layer {
	size := func(l model.Layer) (sum int64) {
		if l.Rest {
			return math.MinInt64
		}
		for _, value := range l.Values {
			sum += value
		}
		return sum
	}
	slices.SortStableFunc(layers, func(a, b model.Layer) int { return cmp.Compare(size(b), size(a)) })
	if len(layers) <= most+1 {
		return layers
	}
	rest := model.Layer{Name: fmt.Sprintf("(%d others)", len(layers)-most), Rest: true, Values: make([]int64, len(layers[0].Values))}
	for _, layer := range layers[most:] {
		for i, value := range layer.Values {
			rest.Values[i] += value
		}
	}
	return append(layers[:most], rest)
}

func (r reading) valueOf(name string) string {
	if at := slices.IndexFunc(r.labels, func(l label) bool { return l.Name == name }); at >= 0 {
		return r.labels[at].Value
	}
	return ""
}
