package trend

import (
	"math"
	"slices"
	"time"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/plot"
)

// A ruler gives each of so many points an equal part of a width.
type ruler struct {
	left, width float32
	points      int
}

// x returns where a point begins.
func (r ruler) x(point int) float32 { return r.left + r.width*float32(point)/float32(max(r.points, 1)) }

// pointAt returns the point at a position, or the nearest.
func (r ruler) pointAt(x float32) int {
	return max(0, min(int((x-r.left)/r.width*float32(r.points)), r.points-1))
}

// A bar shows one point.
type bar struct {
	point       int
	left, width float32
	// gap is set if any point that it stands for is one.
	gap bool
}

// bars returns a bar for each point. Where several share a unit of width the highest stands for them, so that no spike is lost.
func (r ruler) bars(size func(point int) float64, points []model.TrendPoint) []bar {
	bars := make([]bar, max(min(r.points, int(r.width)), 0))
	for i := range bars {
		first, end := i*r.points/len(bars), (i+1)*r.points/len(bars)
		b := bar{point: first, left: r.x(first), width: r.x(end) - r.x(first)}
		for point := first; point < end; point++ {
			b.gap = b.gap || points[point].Gap != ""
			if size(point) > size(b.point) {
				b.point = point
			}
		}
		if b.width >= 4 {
			b.width -= max(1, b.width/10)
		}
		bars[i] = b
	}
	return bars
}

// pauses returns the points that come after a far longer time than is usual in their series. Equal bars would hide that.
func pauses(points []model.TrendPoint) []int {
	const far = 1.8 // one missing point doubles the time
	var intervals []time.Duration
	for i := 1; i < len(points); i++ {
		if points[i].Time.IsZero() || points[i-1].Time.IsZero() {
			return nil
		}
		intervals = append(intervals, points[i].Time.Sub(points[i-1].Time))
	}
	var after []int
	sorted := slices.Sorted(slices.Values(intervals))
	for i, interval := range intervals {
		if usual := sorted[(len(sorted)-1)/2]; usual > 0 && float64(interval) > far*float64(usual) {
			after = append(after, i+1)
		}
	}
	return after
}

// A label names a point below the chart.
type label struct {
	point int
	text  string
}

// labels offers names for points: the times of those that begin a round stretch of the clock, or without times every name.
func (r ruler) labels(points []model.TrendPoint) []label {
	const room = 90
	var labels []label
	first, last := points[0].Time, points[len(points)-1].Time
	if !last.After(first) || slices.ContainsFunc(points, func(p model.TrendPoint) bool { return p.Time.IsZero() }) {
		for i, point := range points {
			labels = append(labels, label{i, point.Name})
		}
		return labels
	}
	step := plot.RoundStep(time.Duration(float64(last.Sub(first)) * room / float64(r.width)))
	layout := clockLayout(last.Sub(first), max(step, last.Sub(first)/time.Duration(2*len(points))))
	stretch := func(t time.Time) time.Time {
		_, offset := t.Local().Zone()
		return t.Add(time.Duration(offset) * time.Second).Truncate(step)
	}
	for i, point := range points {
		if i == 0 && r.x(1)-r.x(0) > room/2 || i > 0 && !stretch(point.Time).Equal(stretch(points[i-1].Time)) {
			labels = append(labels, label{i, point.Time.Local().Format(layout)})
		}
	}
	return labels
}

func clockLayout(length, step time.Duration) string {
	switch {
	case length > 180*24*time.Hour:
		return "2006-01-02"
	case length > 12*time.Hour:
		return "Jan 2 15:04"
	case step >= time.Minute:
		return "15:04"
	case step >= time.Second:
		return "15:04:05"
	}
	return "15:04:05.000"
}

// roundCost returns the smallest round cost that is at least so large.
func roundCost(least float64, unit string) float64 {
	u := units.Parse(unit)
	switch u.Dimension {
	case units.Time:
		return max(float64(plot.RoundStep(time.Duration(min(least*u.Factor, 1e18))))/u.Factor, plot.RoundUp(least/10))
	case units.Memory:
		prefix := math.Pow(1024, math.Floor(math.Log(max(2*least, 1))/math.Log(1024)))
		return prefix * plot.RoundUp(least/prefix)
	}
	return plot.RoundUp(least)
}
