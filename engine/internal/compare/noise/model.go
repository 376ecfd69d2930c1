package noise

import (
	"math"

	"proflens/engine/internal/compare/tuning"
)

// A Model describes how far unchanged code deviates from the ratio between two sides.
type Model struct {
	// Ratio is how many new samples unchanged code has for each base sample.
	Ratio float64

	ratioVariance float64 // the variance of the ratio's log
	grid          []gridPoint
	mean          gridPoint
}

// A gridPoint is one combination of overdispersion and drift, with its posterior probability.
type gridPoint struct {
	overdispersion float64 // the variance as a multiple of the Poisson variance
	driftVariance  float64 // the variance of a log ratio that remains however many samples there are
	posterior      float64
}

// A Spread is how much one function varied between the runs of a side. Its zero
// value stands for single runs.
type Spread struct {
	// ChiSquare is Pearson's statistic, with DF degrees of freedom.
	ChiSquare, DF float64
}

// Exact returns the model for values that are counted in full and not sampled. It has just
// enough noise to keep scores finite.
func Exact(ratio float64) Model {
	g := gridPoint{overdispersion: 0.01, posterior: 1}
	return Model{Ratio: ratio, mean: g, grid: []gridPoint{g}}
}

// IsPlausibleRatio reports whether a ratio lies within two standard errors of the fitted one.
func (m Model) IsPlausibleRatio(ratio float64) bool {
	const maxScore = 4
	off := math.Log(ratio / m.Ratio)
	return off*off <= maxScore*m.ratioVariance
}

// WithAssumedRatio returns the model for a ratio that was assumed and not estimated. The
// ratio's error is then that of two totals, each with the given relative standard deviation.
func (m Model) WithAssumedRatio(drift float64) Model {
	m.ratioVariance = 2 * drift * drift
	return m
}

// ForLongerRuns returns the model to expect if both recordings were longer by the given factor.
func (m Model) ForLongerRuns(times float64) Model {
	m.ratioVariance /= times
	return m
}

// Overdispersion is the variance of small functions' counts, as a multiple of the Poisson variance.
func (m Model) Overdispersion() float64 { return m.mean.overdispersion }

// Drift is the relative standard deviation of a function's cost between the sides, apart from sampling noise.
func (m Model) Drift() float64 { return math.Sqrt(m.mean.driftVariance) }

// expectedDeviance is the mean deviance of a tally of this size in unchanged code.
func (m Model) expectedDeviance(t Tally) float64 {
	return m.mean.overdispersion + (m.mean.driftVariance+m.ratioVariance)*t.leverage(m.Ratio)
}

// Score is the square of how many standard deviations t lies from the ratio.
func (m Model) Score(t Tally) float64 { return t.Deviance(m.Ratio) / m.expectedDeviance(t) }

// Contrast is the score for the hypothesis that two disjoint tallies have the same ratio as each other.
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

// PValue is the probability that unchanged code deviates from the ratio at least as far as t does.
// If the function varies more between runs than the model expects, that larger variance is used.
func (m Model) PValue(t Tally, s Spread) float64 {
	// Counts are whole numbers, so apply a continuity correction.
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

// runVarianceFactor is a function's variance between runs as a multiple of the model's. It
// is shrunk towards 1, and is never less than 1.
func (m Model) runVarianceFactor(t Tally, s Spread) float64 {
	return max(1, (s.ChiSquare/m.expectedDeviance(t)+tuning.PriorDF)/(s.DF+tuning.PriorDF))
}

// Margin is half the width of a 95% interval for t.Growth.
func (m Model) Margin(t Tally, s Spread) float64 {
	base, scaled := t.Base, t.New/m.Ratio
	counting := m.mean.overdispersion * t.Weight() * (base + scaled/m.Ratio)
	// With few samples on one side, this normal approximation overstates the error. The deviance gives a tighter bound.
	if score := t.Deviance(m.Ratio) / m.mean.overdispersion; score > 1 {
		counting = min(counting, t.Growth(m.Ratio)*t.Growth(m.Ratio)/score)
	}
	variance := counting + m.mean.driftVariance*(base*base+scaled*scaled)/2 + m.ratioVariance*scaled*scaled
	return 1.96 * math.Sqrt(variance*m.runVarianceFactor(t, s))
}

// chiSquareTail returns the p-value of a score.
func chiSquareTail(score float64) float64 { return math.Erfc(math.Sqrt(score / 2)) }

// CriticalScore returns the score that has the given p-value.
func CriticalScore(pValue float64) float64 {
	z := math.Erfcinv(pValue)
	return 2 * z * z
}

// WithRuns returns the spread with the runs of one more side added. It takes each run's samples,
// the share of the side that each run is expected to have, and the weight of a typical sample.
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

// PValue returns the p-value of a score that assumes Poisson noise, corrected for the variance seen between runs.
// That variance is shrunk towards the Poisson variance when there are few runs, and is never taken to be smaller.
func (s Spread) PValue(score float64) float64 {
	df := s.DF + tuning.PriorDF
	factor := (s.ChiSquare + tuning.PriorDF) / df
	if factor <= 1 {
		return chiSquareTail(score)
	}
	return chiSquareTail(studentToNormalScore(score/factor, df/((1-1/factor)*(1-1/factor))))
}

// ExactPValue is PValue for values that are counted in full. Their noise may be far above or below the Poisson
// variance, so with enough runs it also tests against the observed variance alone, and returns the smaller p-value.
func (s Spread) ExactPValue(score float64) float64 {
	const minDispersion, minDF = 0.01, 2
	df := s.DF + tuning.PriorDF
	pValue := chiSquareTail(studentToNormalScore(score*df/(s.ChiSquare+tuning.PriorDF), df))
	if s.DF >= minDF {
		pValue = min(pValue, chiSquareTail(studentToNormalScore(score/max(minDispersion, s.ChiSquare/s.DF), s.DF)))
	}
	return pValue
}
