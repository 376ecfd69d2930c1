package timeline

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/plot"
)

// A gauge says how large cost is drawn, alike for all lanes of a recording.
type gauge struct {
	// rate is the cost in a nanosecond that fills a lane's height, unless the lane reaches more.
	rate float64
	// sample is the cost of an average event.
	sample float64
	// timed is set where cost is time. The rate is then that of one busy thread, and otherwise the mean of the busiest.
	timed bool
}

func newGauge(lanes model.Lanes, events int) gauge {
	h := lanes.Header()
	g := gauge{sample: float64(h.Total) / float64(max(events, 1))}
	if unit := units.Parse(h.Type.Unit); unit.Dimension == units.Time {
		g.rate, g.timed = 1/unit.Factor, true
		return g
	}
	most := 1.0
	for _, lane := range lanes.List() {
		if !lane.HasChildren {
			most = max(most, math.Abs(float64(lane.Total)))
		}
	}
	g.rate = most / float64(lanes.Span())
	return g
}

// length returns the time that an event is drawn over. An instant stands for its cost, if that is a time.
func (g gauge) length(e model.Event) time.Duration {
	if e.Duration == 0 && g.timed {
		return time.Duration(math.Abs(float64(e.Value)) / g.rate)
	}
	return e.Duration
}

// apart reports whether events are wide enough to be drawn singly, at so many nanoseconds a unit.
// A burst of thinner ones would cover each other.
func (g gauge) apart(events []model.Event, unit float64) bool {
	isWide := func(e model.Event) bool { return float64(g.length(e)) >= stick*unit }
	return slices.ContainsFunc(events, isWide) || events != nil && !g.timed && g.sample/g.rate >= stick*unit
}

// A request is what the lanes in sight need.
type request struct {
	model.LaneWindow
	// summed is the range whose totals stand beside the names.
	summed model.TimeRange
	// ofThreads is set where a lane that does not open is one thread.
	ofThreads bool
}

func (r request) equal(other request) bool {
	return slices.Equal(r.Lanes, other.Lanes) && r.From == other.From && r.To == other.To &&
		r.Pixels == other.Pixels && r.Search == other.Search && r.summed == other.summed
}

// A picture answers a request. It can be drawn on any axis until a better one arrives.
type picture struct {
	request
	rows map[model.LaneID]*row
	// runtime has a figure for each pixel, and figures are of the summed range.
	runtime model.RuntimeRows
	figures model.RuntimeFigures
}

// pixel returns the nanoseconds in one pixel.
func (p *picture) pixel() float64 { return float64(p.To-p.From) / float64(p.Pixels) }

// A row is one lane, as layers of statuses, as bars or, where they can be told apart, as single events.
type row struct {
	// total leaves out idle time.
	total int64
	bands model.Bands
	// layers are from the bottom up, and threads is how many of them fill the height.
	layers  []layer
	threads float64
	// all and lit are the heights of bars from 0 to 1. The first starts at from, and each lasts for step.
	all, lit   []float32
	from, step float64
	singles    []single
	// levels is how many events are under way at once, at most, and largest the greatest cost of one.
	levels  int
	largest float64
}

// A single is an event with its place in the row.
type single struct {
	model.Event
	end   time.Duration
	level int
}

// take makes a picture, in the background.
func take(ctx context.Context, lanes model.Lanes, g gauge, r request) (*picture, error) {
	window, unit := r.LaneWindow, float64(r.To-r.From)/float64(r.Pixels)
	if length := g.sample / g.rate; length >= stick*unit && lanes.List()[0].ByStatus == nil {
		window.Pixels *= 2 // which also has twice as many events listed singly
		if g.timed {
			window.From -= time.Duration(1.5 * length) // samples just before the window are drawn into it
		}
	}
	drawn, err := lanes.Draw(ctx, window)
	if err != nil {
		return nil, err
	}
	p := &picture{request: r, rows: map[model.LaneID]*row{}, figures: lanes.WholeRuntime()}
	if p.runtime, err = lanes.DrawRuntime(ctx, r.LaneWindow); err != nil {
		return nil, err
	}
	for i, lane := range r.Lanes {
		row := &row{total: lanes.List()[lane].Busy(), bands: p.runtime.ByLane[i]}
		events := drawn[i].Events
		if e := drawn[i].Previous; events != nil && e.Duration == 0 && e.Time+g.length(e) > window.From && e.Value != 0 {
			events = append(events, e) // an instant that stands for a long time
			slices.SortStableFunc(events, func(a, b model.Event) int { return cmp.Compare(a.Time, b.Time) })
		}
		switch {
		case drawn[i].ByStatus != nil:
			row.setLayers(drawn[i], window, g, r.ofThreads && !lanes.List()[lane].HasChildren)
		case g.apart(events, unit):
			row.setSingles(events, g)
		default:
			row.setBars(drawn[i], window, g, unit)
		}
		p.rows[lane] = row
	}
	if r.summed == (model.TimeRange{}) {
		return p, nil
	}
	return p, p.sumRange(ctx, lanes)
}

// sumRange replaces the figures of the whole recording with those of the summed range.
func (p *picture) sumRange(ctx context.Context, lanes model.Lanes) error {
	end := max(plot.End(p.summed, lanes.Span()), p.summed.From+1)
	sums, err := lanes.Draw(ctx, model.LaneWindow{Lanes: p.Lanes, From: p.summed.From, To: end, Pixels: 1})
	if err != nil {
		return err
	}
	for i, lane := range p.Lanes {
		p.rows[lane].total = sums[i].Totals[0]
		if idle := idleOf(sums[i]); idle != nil {
			p.rows[lane].total -= idle[0]
		}
	}
	p.figures, err = lanes.Runtime(ctx, p.summed)
	return err
}

// idleOf returns a lane's idle time in each pixel, or nil if it has none.
func idleOf(drawn model.LaneRow) []int64 {
	if drawn.ByStatus == nil {
		return nil
	}
	return drawn.ByStatus[slices.Index(model.Statuses, model.Idle)]
}

// setBars joins pixels until a bar has several samples of a busy thread. Thinner bars would show only how the clock ticks.
func (r *row) setBars(drawn model.LaneRow, w model.LaneWindow, g gauge, unit float64) {
	const samples, widest = 6, 12
	pixel := float64(w.To-w.From) / float64(w.Pixels)
	joined := int(max(1, min(math.Ceil(samples*g.sample/(g.rate*pixel)), widest*unit/pixel)))
	r.from, r.step = float64(w.From), pixel*float64(joined)
	r.all, r.lit = means(drawn.Totals, joined), means(drawn.Matched, joined)
	full := max(slices.Max(r.all), float32(g.rate*pixel))
	for _, heights := range [][]float32{r.all, r.lit} {
		for i := range heights {
			heights[i] /= full
		}
	}
}

// means returns the size of the mean of each so many values.
func means(values []int64, each int) []float32 {
	out := make([]float32, 0, len(values)/each+1)
	for some := range slices.Chunk(values, each) {
		var sum int64
		for _, value := range some {
			sum += value
		}
		out = append(out, float32(max(sum, -sum))/float32(len(some)))
	}
	return out
}

// setSingles puts events that overlap above each other, as those of a pool's threads do.
func (r *row) setSingles(events []model.Event, g gauge) {
	r.singles = make([]single, len(events))
	var last []*single // of each level
	for i, e := range events {
		s := &r.singles[i]
		s.Event, s.end = e, e.Time+g.length(e)
		s.level = slices.IndexFunc(last, func(before *single) bool {
			// Samples come a little unevenly.
			return e.Time >= before.Time+cmp.Or(before.Duration, (before.end-before.Time)/2)
		})
		if s.level < 0 {
			s.level, last = len(last), append(last, s)
		} else {
			last[s.level].end = min(last[s.level].end, e.Time)
			last[s.level] = s
		}
		r.largest = max(r.largest, math.Abs(float64(e.Value)))
	}
	r.levels = len(last)
}
