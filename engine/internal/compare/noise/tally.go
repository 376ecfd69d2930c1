// Package noise tells a change in sample counts from chance.
//
// Unchanged code has a fixed ratio of new samples to base samples. A part of the
// program strays from it by the chance of counting, times an overdispersion for samples
// that come in clumps, and by a drift in proportion to its size, as when a cache
// is warmer in one run. Fit estimates the two from the profiles themselves.
package noise

import "math"

// A Tally is a set of samples on both sides.
type Tally struct {
	// Base and New add up the samples' weights, whose mean on each side is 1.
	Base, New float64
	// Square adds up the squares of the weights of both sides.
	SumSquares float64
}

// Counted returns the tally of samples that all weigh the same.
func Counted(base, changed float64) Tally { return Tally{base, changed, base + changed} }

// Plus returns the sum of two tallies.
func (t Tally) Plus(u Tally) Tally {
	return Tally{t.Base + u.Base, t.New + u.New, t.SumSquares + u.SumSquares}
}

// Minus returns what is left of t without its subset u.
func (t Tally) Minus(u Tally) Tally {
	left := func(whole, part float64) float64 {
		if whole-part < 1e-6 { // rounding must not leave a ghost of a sample
			return 0
		}
		return whole - part
	}
	return Tally{left(t.Base, u.Base), left(t.New, u.New), left(t.SumSquares, u.SumSquares)}
}

// Size is the weight of both sides.
func (t Tally) Size() float64 { return t.Base + t.New }

// Growth is how much the new side exceeds the base after scaling, in base samples.
func (t Tally) Growth(ratio float64) float64 { return t.New/ratio - t.Base }

// Weight is that of the set's typical sample.
func (t Tally) Weight() float64 {
	if t.SumSquares == 0 || t.Size() == 0 {
		return 1
	}
	return t.SumSquares / t.Size()
}

// even returns the counts of equal samples that would be as precise as t.
func (t Tally) effective() Tally { return Counted(t.Base/t.Weight(), t.New/t.Weight()) }

// Deviance is the likelihood-ratio statistic of the two counts against a ratio.
// It is the square of a standard normal if counting is the only noise.
func (t Tally) Deviance(ratio float64) float64 {
	term := func(observed, expected float64) float64 {
		if observed <= 0 {
			return 0
		}
		return observed * math.Log(observed/expected)
	}
	base := t.Size() / (1 + ratio)
	return max(0, 2*(term(t.Base, base)+term(t.New, base*ratio))/t.Weight())
}

// precision is one over the variance that counting gives the log of the ratio.
func (t Tally) precision(ratio float64) float64 {
	return t.Size() / t.Weight() * ratio / ((1 + ratio) * (1 + ratio))
}

// leverage is the deviance per square of the log ratio's distance from a ratio,
// which is what drift is a variance of. Near the ratio it is the precision. It
// falls towards a side without samples, which no drift can bring about.
func (t Tally) leverage(ratio float64) float64 {
	e := t.effective()
	seen := (e.Base + 0.5) * (e.New + 0.5) / (e.Size() + 1)
	return math.Sqrt(seen * t.precision(ratio))
}
