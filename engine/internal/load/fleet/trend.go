package fleet

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"proflens/model"
)

// steps are the round widths that a point can have. Each divides a day.
var steps = []time.Duration{
	10 * time.Second, 15 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute, 5 * time.Minute, 10 * time.Minute,
	15 * time.Minute, 30 * time.Minute, time.Hour, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour, 24 * time.Hour,
}

func stepFor(q model.FleetQuery, points int) time.Duration {
	at, _ := slices.BinarySearch(steps, q.To.Sub(q.From)/time.Duration(max(points, 1)))
	return steps[min(at, len(steps)-1)]
}

// Trend returns how the total went, in about so many points or fewer: one line, or one for each value of a label.
func (s *Store) Trend(ctx context.Context, q model.FleetQuery, by string, points int) ([]model.FleetLine, error) {
	if err := s.check(ctx, q); err != nil {
		return nil, err
	}
	step := stepFor(q, points)
	if s.dialect.isSnapshot(q.Type) {
		readings, err := s.dialect.snapshots(ctx, q, step)
		return gather(readings, q, by, step, true), err
	}
	// Parca's steps start on round times, so whole ones are asked for.
	q.From, q.To = q.From.Truncate(step), q.To.Add(step-1).Truncate(step)
	readings, err := s.dialect.costs(ctx, q, by, step)
	return gather(readings, q, by, step, false), err
}

// gather adds up or averages the readings of each step and value.
func gather(readings []reading, q model.FleetQuery, by string, step time.Duration, mean bool) []model.FleetLine {
	type cell struct{ sum, count float64 }
	cells := map[string]map[time.Time]cell{}
	for _, r := range readings {
		value, start := r.valueOf(by), r.at.UTC().Truncate(step)
		if !start.Before(q.To) || !start.Add(step).After(q.From) {
			continue // the ends of a query are included
		}
		if cells[value] == nil {
			cells[value] = map[time.Time]cell{}
		}
		c := cells[value][start]
		if mean {
			cells[value][start] = cell{c.sum + r.total*float64(r.count), c.count + float64(r.count)}
		} else {
			cells[value][start] = cell{c.sum + r.total, 1}
		}
	}
	var lines []model.FleetLine
	for _, value := range slices.Sorted(maps.Keys(cells)) {
		line := model.FleetLine{Value: value}
		for _, start := range slices.SortedFunc(maps.Keys(cells[value]), time.Time.Compare) {
			c := cells[value][start]
			line.Points = append(line.Points, model.FleetPoint{
				From:  slices.MaxFunc([]time.Time{start, q.From}, time.Time.Compare),
				To:    slices.MinFunc([]time.Time{start.Add(step), q.To}, time.Time.Compare),
				Total: int64(math.Round(c.sum / c.count)),
			})
		}
		lines = append(lines, line)
	}
	return lines
}

func (r reading) valueOf(name string) string {
	if at := slices.IndexFunc(r.labels, func(l label) bool { return l.Name == name }); at >= 0 {
		return r.labels[at].Value
	}
	return ""
}
