package trend

import (
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
)

// moments are the weighted sums for a least-squares regression of y on x.
type moments struct{ w, x, y, xx, xy float64 }

func (m moments) plus(x, y, w float64) moments {
	return moments{m.w + w, m.x + w*x, m.y + w*y, m.xx + w*x*x, m.xy + w*x*y}
}

// centredXX is the sum of squares of x about its mean.
func (m moments) centredXX() float64 { return m.xx - m.x*m.x/m.w }

func (m moments) slope() float64 {
	if m.w == 0 || m.centredXX() <= 0 {
		return 0
	}
	return (m.xy - m.x*m.y/m.w) / m.centredXX()
}

func (m moments) intercept() float64 { return (m.y - m.slope()*m.x) / m.w }

// explainedSquares is the sum of squares that the regression explains.
func (m moments) explainedSquares() float64 { return m.slope() * (m.xy - m.x*m.y/m.w) }

// prefixSums returns at position i the moments of rate against time for readings[:i].
func prefixSums(readings []reading) []moments {
	sums := make([]moments, len(readings)+1)
	for i, r := range readings {
		sums[i+1] = sums[i].plus(r.time-readings[0].time, r.rate, r.exposure)
	}
	return sums
}

// rampMoments returns in constant time the moments of a line that rises from one reading to another, and is level outside.
func rampMoments(readings []reading, sums []moments, from, to int) moments {
	a, b, all := sums[from+1], sums[to+1], sums[len(readings)]
	start, length := readings[from].time-readings[0].time, readings[to].time-readings[from].time
	w, x, y := b.w-a.w, b.x-a.x, b.y-a.y
	return moments{
		w: all.w, y: all.y,
		x:  x - start*w + length*(all.w-b.w),
		xx: b.xx - a.xx - 2*start*x + start*start*w + length*length*(all.w-b.w),
		xy: b.xy - a.xy - start*y + length*(all.y-b.y),
	}
}

func rateOf(r reading) float64 { return r.rate }

// anscombe is the Anscombe transform, which gives a Poisson count a variance of 1 at an exposure of 1.
func anscombe(r reading) float64 { return 2 * math.Sqrt(r.rate+0.375/r.exposure) }

// A noiseFloor selects the least variance that readings are assumed to have, however small their residuals are.
type noiseFloor uint8

const (
	// sampled readings are Poisson counts.
	sampled noiseFloor = iota
	// exact readings count everything, or count the same sampled objects again at each point.
	exact
)

// minVariance is the least variance of readings with the given mean.
func (d noiseFloor) minVariance(mean float64) float64 {
	if d == exact {
		mean *= minExactDispersion
	}
	return max(1, mean)
}

// pValue is the probability that noise would explain as much as a fit did. It estimates the noise
// from the residuals, which it winsorizes in place. Both arguments must be on the Anscombe scale.
func pValue(explained float64, residuals []float64, df float64, d noiseFloor) float64 {
	winsorize(residuals)
	spread, score := noise.Spread{ChiSquare: sumOfSquares(residuals), DF: df}, explained/varianceInflation(residuals)
	if d == exact {
		return spread.ExactPValue(score)
	}
	return spread.PValue(score)
}

func sumOfSquares(values []float64) (sum float64) {
	for _, x := range values {
		sum += x * x
	}
	return sum
}

// winsorize clamps the few residuals that are far larger than the others.
func winsorize(residuals []float64) {
	if len(residuals) < minPointsForOutliers {
		return
	}
	sizes := make([]float64, len(residuals))
	for i, x := range residuals {
		sizes[i] = math.Abs(x)
	}
	slices.Sort(sizes)
	// Two thirds of normal residuals lie within one standard deviation.
	limit := outlierFactor * max(1, sizes[len(sizes)*2/3])
	for i, x := range residuals {
		residuals[i] = max(-limit, min(limit, x))
	}
}

// varianceInflation is how many neighbouring points count as one, by the lag-1 autocorrelation of their residuals.
func varianceInflation(residuals []float64) float64 {
	var lagged float64
	for i, x := range residuals[1:] {
		lagged += x * residuals[i]
	}
	// The floor on the denominator keeps residuals that are far below Poisson noise from counting as correlated.
	correlation := max(0, min(maxAutocorrelation, lagged/max(sumOfSquares(residuals), float64(len(residuals)))))
	return (1 + correlation) / (1 - correlation)
}
