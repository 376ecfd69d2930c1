package noise

import (
	"math"

	"proflens/engine/internal/compare/tuning"
)

// A Model says how far unchanged code strays from the ratio between two sides.
type Model struct {
	// Ratio is how many new samples unchanged code has for each base sample.
	Ratio float64

	ratioVariance float64 // the variance of the ratio's log
	grid          []gridPoint
	mean          gridPoint
}

// A level is one amount of noise, and how likely it is to be the true one.
type gridPoint struct {
	overdispersion float64 // how many times the variance of counting
	driftVariance  float64 // the variance of a log ratio, however many the samples
	posterior      float64
}

// A Spread is how much one function varied between the runs of a side. Its zero
// value stands for single runs.
type Spread struct {
	// ChiSquare is Pearson's statistic, with Freedom degrees of freedom.
	ChiSquare, DF float64
}

// Exact returns the model of values that are counted in full. It has just
// enough noise for scores to stay finite.
func Exact(ratio float64) Model {
	g := gridPoint{overdispersion: 0.01, posterior: 1}
	return Model{Ratio: ratio, mean: g, grid: []gridPoint{g}}
}

// Allows reports whether the true ratio may well be another one than the fitted.
func (m Model) IsPlausibleRatio(ratio float64) bool {
	const maxScore = 4
	off := math.Log(ratio / m.Ratio)
	return off*off <= maxScore*m.ratioVariance
}

// Assumed returns the model of a ratio that is only assumed, between runs whose totals drift by the given share.
func (m Model) WithAssumedRatio(drift float64) Model {
	m.ratioVariance = 2 * drift * drift
	return m
}

// Longer returns the model of recordings that are some times as long.
func (m Model) ForLongerRuns(times float64) Model {
	m.ratioVariance /= times
	return m
}

// Overdispersion is how many times the variance of counting alone small functions show.
func (m Model) Overdispersion() float64 { return m.mean.overdispersion }

// Drift is how much a function's cost varies between the sides, as a share of it.
func (m Model) Drift() float64 { return math.Sqrt(m.mean.driftVariance) }

// dispersion is the mean of an unchanged tally's deviance.
func (m Model) expectedDeviance(t Tally) float64 {
	return m.mean.overdispersion + (m.mean.driftVariance+m.ratioVariance)*t.leverage(m.Ratio)
}

// Score is the square of how many standard deviations t lies from the ratio.
func (m Model) Score(t Tally) float64 { return t.Deviance(m.Ratio) / m.expectedDeviance(t) }

// Contrast is Score for the difference between the ratios of two disjoint tallies.
func (m Model) Contrast(a, b Tally) float64 {
	a, b = a.effective(), b.effective()
	both := a.Plus(b)
	if a.Size() == 0 || b.Size() == 0 || both.Base == 0 || both.New == 0 {
		return 0
	}
	ratio := both.New / both.Base
	precision := 1 / (1/a.precision(ratio) + 1/b.precision(ratio))
	return (a.Deviance(ratio) + b.Deviance(ratio)) / (m.mean.overdispersion + 2*m.mean.driftVariance*precision)
}

// PValue is how often unchanged code would stray as far as t does.
func (m Model) PValue(t Tally, s Spread) float64 {
	// Counts are whole numbers, so half a step of the difference is no evidence.
	t = t.effective()
	excess := t.Size()/(1+m.Ratio) - t.Base
	correction := math.Copysign(min(math.Abs(excess), m.mean.overdispersion/2), excess)
	t.Base, t.New = t.Base+correction, t.New-correction

	deviance, leverage := t.Deviance(m.Ratio), t.leverage(m.Ratio)
	pValue := 0.0
	for _, g := range m.grid {
		pValue += g.posterior * chiSquareTail(deviance/(g.overdispersion+(g.driftVariance+m.ratioVariance)*leverage))
	}
	if factor := m.runVarianceFactor(t, s); factor > 1 {
		// Student's t, with Satterthwaite's degrees of freedom.
		df := (s.DF + tuning.PriorDF) / ((1 - 1/factor) * (1 - 1/factor))
		pValue = max(pValue, chiSquareTail(studentToNormalScore(deviance/m.expectedDeviance(t)/factor, df)))
	}
	return pValue
}

// excess is how many times the model's variance a function's runs show, and at least 1.
func (m Model) runVarianceFactor(t Tally, s Spread) float64 {
	return max(1, (s.ChiSquare/m.expectedDeviance(t)+tuning.PriorDF)/(s.DF+tuning.PriorDF))
}

// Margin is half the width of a 95% interval for t.Growth.
func (m Model) Margin(t Tally, s Spread) float64 {
	base, scaled := t.Base, t.New/m.Ratio
	counting := m.mean.overdispersion * t.Weight() * (base + scaled/m.Ratio)
	// With few samples on one side that overstates the error, which the deviance does not.
	if score := t.Deviance(m.Ratio) / m.mean.overdispersion; score > 1 {
		counting = min(counting, t.Growth(m.Ratio)*t.Growth(m.Ratio)/score)
	}
	variance := counting + m.mean.driftVariance*(base*base+scaled*scaled)/2 + m.ratioVariance*scaled*scaled
	return 1.96 * math.Sqrt(variance*m.runVarianceFactor(t, s))
}

// tail is the chance that the square of a standard normal exceeds a score.
func chiSquareTail(score float64) float64 { return math.Erfc(math.Sqrt(score / 2)) }

// ScoreOf is the score that unchanged code exceeds with the given chance.
func CriticalScore(pValue float64) float64 {
	z := math.Erfcinv(pValue)
	return 2 * z * z
}

// With adds the runs of one side: their samples, the share of the side that each
// should have, and the weight of a typical sample.
func (s Spread) WithRuns(samples, shares []float64, weight float64) Spread {
	total, runs := 0.0, 0.0
	for _, x := range samples {
		total += x
	}
	for run, x := range samples {
		if expected := shares[run] * total; expected > 0 {
			s.ChiSquare += (x - expected) * (x - expected) / expected / weight
			runs++
		}
	}
	s.DF += max(0, runs-1)
	return s
}

// PValue is how often noise like that between the runs would reach a score, which takes only
// counting for noise. Few runs are held to about that of counting, and none to less.
func (s Spread) PValue(score float64) float64 {
	df := s.DF + tuning.PriorDF
	factor := (s.ChiSquare + tuning.PriorDF) / df
	if factor <= 1 {
		return chiSquareTail(score)
	}
	return chiSquareTail(studentToNormalScore(score/factor, df/((1-1/factor)*(1-1/factor))))
}

// ExactPValue is PValue for values that are counted in full. Counting is then only a guess
// at their noise, which may be far more or far less, so it also goes by the runs alone.
func (s Spread) ExactPValue(score float64) float64 {
	const minDispersion, minDF = 0.01, 2
	df := s.DF + tuning.PriorDF
	pValue := chiSquareTail(studentToNormalScore(score*df/(s.ChiSquare+tuning.PriorDF), df))
	if s.DF >= minDF {
		pValue = min(pValue, chiSquareTail(studentToNormalScore(score/max(minDispersion, s.ChiSquare/s.DF), s.DF)))
	}
	return pValue
}
