package noise

import (
	"math"
	"slices"
)

// drifts are the standard deviations of a log ratio that Fit considers.
var drifts = []float64{0.004, 0.01, 0.017, 0.025, 0.035, 0.047, 0.06, 0.075, 0.093, 0.115, 0.14, 0.175, 0.22, 0.28, 0.36, 0.48, 0.65, 0.9}

const (
	// usualDrift is the mean of the drift's prior, which rules while cells are few.
	usualDrift = 0.04
	// changedCells is the share of cells that are expected to hold real changes.
	changedCells = 0.03
	clumpSteps   = 20
)

// Counting returns a model without drift, whose clumping is a rough guess from
// the quieter cells. Many changed cells do not mislead it, as they can Fit.
func Counting(cells []Tally, ratio float64) Model {
	const enough, lowerQuartile = 12, 0.1015 // of a squared standard normal
	var deviances []float64
	for _, c := range cells {
		if c.Size() > 0 {
			deviances = append(deviances, c.Deviance(ratio))
		}
	}
	clumping := 1.0
	if slices.Sort(deviances); len(deviances) >= enough {
		clumping = max(1, deviances[len(deviances)/4]/lowerQuartile)
	}
	l := level{clumping: clumping, belief: 1}
	return Model{Ratio: ratio, mean: l, levels: []level{l}}
}

// Fit estimates the noise from cells, which are disjoint parts of the program,
// most of them unchanged. It keeps every level of noise that the cells allow,
// so that few cells make for a cautious test rather than a wrong one.
func Fit(cells []Tally, ratio float64) Model {
	type residual struct{ deviance, precision float64 }
	var residuals []residual
	for _, c := range cells {
		if c.Size() > 0 {
			residuals = append(residuals, residual{c.Deviance(ratio), c.precision(ratio)})
		}
	}
	rough := Counting(cells, ratio).mean.clumping
	least, most := max(1, rough/100), 6*rough
	var levels []level
	best := math.Inf(-1)
	for step := range clumpSteps {
		clumping := least * math.Pow(most/least, float64(step)/(clumpSteps-1))
		for i, drift := range drifts {
			l := level{clumping: clumping, drift: drift * drift}
			width := drifts[min(i+1, len(drifts)-1)] - drifts[max(i-1, 0)]
			l.belief = math.Log(width) - drift/usualDrift - 2*math.Log(clumping)
			product, widest := 1.0, 0.0
			for _, r := range residuals {
				variance := l.clumping + l.drift*r.precision
				changed := 16*variance + r.precision
				product *= (1-changedCells)*density(r.deviance, variance) + changedCells*density(r.deviance, changed)
				if widest = max(widest, variance); product < 1e-100 {
					l.belief, product = l.belief+math.Log(product), 1
				}
			}
			// The ratio was fitted to these cells, so one of them is no evidence.
			l.belief += math.Log(product) + math.Log(max(1, widest))/2
			levels, best = append(levels, l), max(best, l.belief)
		}
	}
	return believing(levels, best, ratio)
}

// density is that of a normal at the root of a deviance, but for a constant.
// Its tail is cut off at a floor, so that a vast change cannot underflow.
func density(deviance, variance float64) float64 {
	return math.Exp(-min(deviance/variance/2, 40)) / math.Sqrt(variance)
}

// believing turns log beliefs into shares, and drops the levels without any.
func believing(levels []level, best, ratio float64) Model {
	const negligible = 16
	m := Model{Ratio: ratio, levels: slices.DeleteFunc(levels, func(l level) bool { return l.belief < best-negligible })}
	total := 0.0
	for i := range m.levels {
		m.levels[i].belief = math.Exp(m.levels[i].belief - best)
		total += m.levels[i].belief
	}
	for i := range m.levels {
		l := &m.levels[i]
		l.belief /= total
		m.mean.clumping += l.belief * l.clumping
		m.mean.drift += l.belief * l.drift
	}
	return m
}

// DriftsMoreThan reports whether m's cells clearly drift more than the other model allows.
func (m Model) DriftsMoreThan(other Model) bool {
	const clearly = 0.8
	belief := 0.0
	for _, l := range m.levels {
		if l.drift > other.mean.drift {
			belief += l.belief
		}
	}
	return belief > clearly && m.mean.drift > 2*other.mean.drift
}
