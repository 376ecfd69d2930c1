// Package noise tells a real change in sample counts from random variation.
//
// Unchanged code has a fixed ratio of new samples to base samples. A part of the program deviates
// from that ratio for two reasons. The first is Poisson noise, multiplied by an overdispersion
// because samples are not independent. The second is drift, a variation in proportion to the part's
// cost, as when a cache is warmer in one run. Fit estimates both from the profiles themselves.
//
// A score is a chi-square statistic with one degree of freedom: the square of a z-score.
package noise

import "math"

// A Tally sums up a set of samples on both sides of a comparison.
type Tally struct {
	// Base and New add up the samples' weights, whose mean on each side is 1.
	Base, New float64
	// SumSquares adds up the squared weights of both sides.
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
		if whole-part < 1e-6 { // a rounding error must not look like a remaining sample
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

// Weight is the weight of the set's typical sample: the mean of the weights, weighted by themselves.
func (t Tally) Weight() float64 {
	if t.SumSquares == 0 || t.Size() == 0 {
		return 1
	}
	return t.SumSquares / t.Size()
}

// effective returns the effective sample sizes: the counts of equally weighted samples that would be as precise as t.
func (t Tally) effective() Tally { return Counted(t.Base/t.Weight(), t.New/t.Weight()) }

// Deviance is the likelihood-ratio statistic for the hypothesis that the two counts have the given
// ratio. Under Poisson noise alone, it is chi-square distributed with one degree of freedom.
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

// precision is the inverse of the variance that Poisson noise gives the log ratio.
func (t Tally) precision(ratio float64) float64 {
	return t.Size() / t.Weight() * ratio / ((1 + ratio) * (1 + ratio))
}

// leverage converts a variance of the log ratio, such as the drift's, into expected
// deviance. Near the given ratio it equals the precision. It shrinks as one side's count
// approaches zero, because drift cannot make a function disappear.
func (t Tally) leverage(ratio float64) float64 {
	e := t.effective()
	seen := (e.Base + 0.5) * (e.New + 0.5) / (e.Size() + 1)
	return math.Sqrt(seen * t.precision(ratio))
}
