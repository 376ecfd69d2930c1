package trend

import (
	"math"
	"slices"

	"proflens/model"
)

// A reading is one frame's cost at one point.
type reading struct {
	point int
	// time is in seconds, or in points where there are no times.
	time float64
	// rate is the number of samples divided by the exposure. The exposure is how much work the
	// point covers, relative to the mean point.
	rate, exposure float64
}

// A fit is a shape fitted to readings. The change covers readings[first:end].
type fit struct {
	readings   []reading
	shape      model.Shape
	first, end int
	// placements is the number of ways in which a shape of this kind could have been placed. The
	// p-value is corrected for it.
	placements float64
	// slope is the change of the rate per unit of the regressor.
	slope float64
}

func (f fit) firstPoint() int { return f.readings[f.first].point }
func (f fit) lastPoint() int  { return f.readings[f.end-1].point }

// regressor is the shape's x value at reading i: 0 outside the change, the elapsed time
// within a growth, and 1 within a step or a spike.
func (f fit) regressor(i int) float64 {
	switch {
	case i < f.first || i >= f.end:
		return 0
	case f.shape == model.Growth:
		return f.readings[i].time - f.readings[f.first-1].time
	}
	return 1
}

// regress fits a figure of each reading to the regressor, weighted by exposure.
func (f fit) regress(figure func(reading) float64) (m moments) {
	for i, r := range f.readings {
		m = m.plus(f.regressor(i), figure(r), r.exposure)
	}
	return m
}

// bestFit returns the shape that explains the most variance of two or more readings, after a
// penalty for its number of placements.
func bestFit(readings []reading) (best fit) {
	n, sums := len(readings), prefixSums(readings)
	all := sums[n]
	bestScore, variance := math.Inf(-1), max(all.y/all.w, 1e-9)
	try := func(shape model.Shape, first, end int, placements float64) {
		from, to := sums[first], sums[end]
		w, y := to.w-from.w, to.y-from.y
		m := moments{w: all.w, y: all.y, x: w, xx: w, xy: y}
		if shape == model.Growth {
			m = rampMoments(readings, sums, first-1, n-1)
		}
		if score := m.explainedSquares()/variance - 2*math.Log(placements); score > bestScore {
			bestScore, best = score, fit{readings, shape, first, end, placements, m.slope()}
		}
	}
	if n > 2 {
		try(model.Growth, 1, n, 1)
	}
	for first := 2; first <= n-minGrowthIntervals; first++ {
		try(model.Growth, first, n, float64(2*n))
	}
	for first := 1; first < n; first++ {
		try(model.Step, first, n, float64(n-1))
	}
	spikes := float64(2 * n)
	for length := 1; 2*length < n; length += 1 + length/4 {
		for first := 1; first+length < n; first++ {
			try(model.Spike, first, first+length, spikes)
		}
	}
	// Not every length of spike was tried, so move its ends by one reading for as long as that improves the fit.
	for last := math.Inf(-1); best.shape == model.Spike && bestScore > last; {
		last = bestScore
		for _, ends := range [][2]int{{best.first - 1, best.end}, {best.first + 1, best.end}, {best.first, best.end - 1}, {best.first, best.end + 1}} {
			if ends[0] > 0 && ends[0] < ends[1] && ends[1] < n {
				try(model.Spike, ends[0], ends[1], spikes)
			}
		}
	}
	return best
}

// pValue is the probability that noise would fit a shape of this kind as well, in any of its placements.
func (f fit) pValue(d noiseFloor) float64 {
	raw, residuals := f.regress(rateOf), make([]float64, len(f.readings))
	for i, r := range f.readings {
		expected := r
		expected.rate = max(0, raw.intercept()+raw.slope()*f.regressor(i))
		residuals[i] = (anscombe(r) - anscombe(expected)) * math.Sqrt(r.exposure)
	}
	return f.placements * pValue(f.regress(anscombe).explainedSquares(), residuals, float64(len(residuals)-2), d)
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
