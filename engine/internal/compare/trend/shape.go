package trend

import (
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/model"
)

// A reading is one frame's cost at one point.
type reading struct {
	point int
	// time is in seconds, or in points where there are no times.
	time float64
	// rate is the number of samples, had the point been of the usual size. Size is how many times that it was.
	rate, size float64
}

// A fit is a shape laid over some readings. Those from first up to end are changed.
type fit struct {
	readings   []reading
	shape      model.Shape
	first, end int
	// choices is how many ways there were to lay a shape of this kind.
	choices float64
	// slope is the change of the rate per unit of at.
	slope float64
}

// at is the height of the shape at a reading.
func (f fit) at(i int) float64 {
	switch {
	case i < f.first || i >= f.end:
		return 0
	case f.shape == model.Growth:
		return f.readings[i].time - f.readings[f.first-1].time
	}
	return 1
}

// moments are the weighted sums from which a line of y over x is fitted.
type moments struct{ w, x, y, xx, xy float64 }

func (m moments) plus(x, y, w float64) moments {
	return moments{m.w + w, m.x + w*x, m.y + w*y, m.xx + w*x*x, m.xy + w*x*y}
}

func (m moments) slope() float64 {
	spread := m.xx - m.x*m.x/m.w
	if spread <= 0 {
		return 0
	}
	return (m.xy - m.x*m.y/m.w) / spread
}

func (m moments) intercept() float64 { return (m.y - m.slope()*m.x) / m.w }

// explained is how much the line takes off the sum of squares.
func (m moments) explained() float64 { return m.slope() * (m.xy - m.x*m.y/m.w) }

// line fits the shape to a figure of each reading.
func (f fit) line(figure func(reading) float64) (m moments) {
	for i, r := range f.readings {
		m = m.plus(f.at(i), figure(r), r.size)
	}
	return m
}

// bestFit returns the shape that explains most of two or more readings, less what
// its choices could by chance. With preferGrowth, two readings are a line and not a step.
func bestFit(readings []reading, preferGrowth bool) (best fit) {
	n := len(readings)
	// sums[i] are of the readings before i, over time.
	sums := make([]moments, n+1)
	for i, r := range readings {
		sums[i+1] = sums[i].plus(r.time-readings[0].time, r.rate, r.size)
	}
	all := sums[n]
	most, variance := math.Inf(-1), max(all.y/all.w, 1e-9)
	try := func(shape model.Shape, first, end int, choices float64) {
		from, to := sums[first], sums[end]
		w, y := to.w-from.w, to.y-from.y
		m := moments{w: all.w, y: all.y, x: w, xx: w, xy: y}
		if shape == model.Growth {
			start, x := readings[first-1].time-readings[0].time, to.x-from.x
			m.x, m.xx, m.xy = x-start*w, to.xx-from.xx-2*start*x+start*start*w, to.xy-from.xy-start*y
		}
		if worth := m.explained()/variance - 2*math.Log(choices); worth > most {
			most, best = worth, fit{readings, shape, first, end, choices, m.slope()}
		}
	}
	if n > 2 || preferGrowth && readings[1].rate > readings[0].rate {
		try(model.Growth, 1, n, 1)
	}
	// A growth that starts late needs a few points to be steady, or it is a step.
	const steady = 4
	for first := 2; first <= n-steady; first++ {
		try(model.Growth, first, n, float64(2*n))
	}
	for first := 1; first < n && (n > 2 || best.shape == ""); first++ {
		try(model.Step, first, n, float64(n-1))
	}
	spikes := float64(2 * n)
	for length := 1; 2*length < n; length += 1 + length/4 {
		for first := 1; first+length < n; first++ {
			try(model.Spike, first, first+length, spikes)
		}
	}
	// Not every length was tried, so the ends may be a little off.
	for last := math.Inf(-1); best.shape == model.Spike && most > last; {
		last = most
		for _, ends := range [][2]int{{best.first - 1, best.end}, {best.first + 1, best.end}, {best.first, best.end - 1}, {best.first, best.end + 1}} {
			if ends[0] > 0 && ends[0] < ends[1] && ends[1] < n {
				try(model.Spike, ends[0], ends[1], spikes)
			}
		}
	}
	return best
}

// root is a figure that counting gives a variance of 1 in a point of the usual size, whatever the rate.
func root(r reading) float64 { return 2 * math.Sqrt(r.rate+0.375/r.size) }

// chance is how often noise would fit a shape of this kind as well, in any of its choices.
// The noise is what the shape leaves unexplained, and unless the values are exact at least that of counting.
func (f fit) chance(exact bool) float64 {
	m, raw := f.line(root), f.line(func(r reading) float64 { return r.rate })
	residuals := make([]float64, len(f.readings))
	for i, r := range f.readings {
		expected := r
		expected.rate = max(0, raw.intercept()+raw.slope()*f.at(i))
		residuals[i] = (root(r) - root(expected)) * math.Sqrt(r.size)
	}
	tame(residuals)
	spread := noise.Spread{Freedom: float64(len(residuals) - 2)}
	for _, x := range residuals {
		spread.ChiSquare += x * x
	}
	score := m.explained() / persistence(residuals)
	if exact {
		return f.choices * spread.ExactChance(score)
	}
	return f.choices * spread.Chance(score)
}

// tame cuts the few residuals that are far larger than the others, since those may be further changes.
func tame(residuals []float64) {
	const enough, far = 8, 6
	if len(residuals) < enough {
		return
	}
	sizes := make([]float64, len(residuals))
	for i, x := range residuals {
		sizes[i] = math.Abs(x)
	}
	slices.Sort(sizes)
	limit := far * max(1, sizes[len(sizes)*2/3])
	for i, x := range residuals {
		residuals[i] = max(-limit, min(limit, x))
	}
}

// persistence is how many neighbouring points count as one, where the noise wanders slowly.
func persistence(residuals []float64) float64 {
	const mostAlike = 0.9
	var together, squares float64
	for i, x := range residuals {
		squares += x * x
		if i > 0 {
			together += x * residuals[i-1]
		}
	}
	// What is far under the noise of counting is not worth doubting.
	alike := max(0, min(mostAlike, together/max(squares, float64(len(residuals)))))
	return (1 + alike) / (1 - alike)
}

// sides returns the readings to compare for naming the change: for a growth, its first and last third.
func (f fit) sides() (before, after []reading) {
	if f.shape == model.Growth {
		third := max(1, (f.end-f.first+1)/3)
		return f.readings[:f.first-1+third], f.readings[f.end-third:]
	}
	return slices.Concat(f.readings[:f.first], f.readings[f.end:]), f.readings[f.first:f.end]
}

// remainders returns the stretches in which a further change may hide.
func (f fit) remainders() [][]reading {
	before, after := f.sides()
	switch f.shape {
	case model.Growth:
		return nil
	case model.Spike:
		return [][]reading{before}
	}
	return [][]reading{before, after}
}
