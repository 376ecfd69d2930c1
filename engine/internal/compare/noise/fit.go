package noise

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/tuning"
)

// driftGrid lists the drifts that Fit considers, as standard deviations of a log ratio.
var driftGrid = []float64{0.004, 0.01, 0.017, 0.025, 0.035, 0.047, 0.06, 0.075, 0.093, 0.115, 0.14, 0.175, 0.22, 0.28, 0.36, 0.48, 0.65, 0.9}

const (
	overdispersionSteps = 16
	// maxLogPosteriorGap is how far a grid point's log posterior may lie below the best before the point is dropped.
	maxLogPosteriorGap = 14
)

// QuasiPoisson returns a model with overdispersion but no drift. The overdispersion is a rough estimate
// from the lower quartile of the deviances, so unlike Fit it is robust even when many cells have changed.
func QuasiPoisson(cells []Tally, ratio float64) Model {
	const minCells, lowerQuartile = 12, 0.1015 // the quartile is that of chi-square with one degree of freedom
	var deviances []float64
	for _, c := range cells {
		if c.Size() > 0 {
			deviances = append(deviances, c.Deviance(ratio))
		}
	}
	overdispersion := 1.0
	slices.Sort(deviances)
	if len(deviances) >= minCells {
		overdispersion = max(1, deviances[len(deviances)/4]/lowerQuartile)
	}
	g := gridPoint{overdispersion: overdispersion, posterior: 1}
	return Model{Ratio: ratio, mean: g, grid: []gridPoint{g}}
}

// A Cell is the samples of one part of the program. The cells of a fit must not overlap.
type Cell struct {
	Tally
	// EffectiveFunctions is the number of equally large functions that the cell is equivalent to.
	// Their drifts are independent, so a cell of many functions drifts less than a single function.
	EffectiveFunctions float64
}

// Fit estimates the overdispersion and the drift from cells, most of which must be unchanged. It keeps the whole
// posterior over a grid and not just the best point, so that having few cells makes the tests cautious and not wrong.
func Fit(cells []Cell, ratio float64) Model {
	tallies := make([]Tally, len(cells))
	for i, c := range cells {
		tallies[i] = c.Tally
	}
	rough := QuasiPoisson(tallies, ratio).mean.overdispersion
	var residuals []residual
	for _, c := range cells {
		if c.Size() > 0 {
			r := residual{deviance: c.Deviance(ratio), precision: c.precision(ratio) / c.EffectiveFunctions}
			r.changedDensity = tuning.PriorChangedShare * normalDensity(r.deviance, 16*rough+c.precision(ratio))
			residuals = append(residuals, r)
		}
	}
	lowest, highest := max(1, rough/100), 6*rough
	var grid []gridPoint
	best := math.Inf(-1)
	// Both loops stop once they are well past their peak.
	for step := range overdispersionSteps {
		overdispersion, peak := lowest*math.Pow(highest/lowest, float64(step)/(overdispersionSteps-1)), math.Inf(-1)
		for i, drift := range driftGrid {
			g := gridPoint{overdispersion: overdispersion, driftVariance: drift * drift}
			width := driftGrid[min(i+1, len(driftGrid)-1)] - driftGrid[max(i-1, 0)]
			g.posterior = math.Log(width) - drift/tuning.PriorDrift - math.Log(overdispersion) + g.logLikelihood(residuals)
			grid, peak = append(grid, g), max(peak, g.posterior)
			if g.posterior < peak-maxLogPosteriorGap {
				break
			}
		}
		best = max(best, peak)
		if peak < best-maxLogPosteriorGap {
			break
		}
	}
	return posteriorModel(grid, best, ratio)
}

// A residual is a cell's deviation from the ratio. Its changedDensity is the likelihood of
// that deviation if the cell has really changed, times the prior probability of such a change.
type residual struct{ deviance, precision, changedDensity float64 }

func (g gridPoint) logLikelihood(residuals []residual) float64 {
	sum, product, widest := 0.0, 1.0, 1.0
	for _, r := range residuals {
		variance := g.overdispersion + g.driftVariance*r.precision
		product *= (1-tuning.PriorChangedShare)*normalDensity(r.deviance, variance) + r.changedDensity
		widest = max(widest, variance)
		if product < 1e-100 {
			sum, product = sum+math.Log(product), 1
		}
	}
	// The ratio was fitted to these same cells, so the last term gives back one degree of freedom.
	return sum + math.Log(product) + math.Log(widest)/2
}

// normalDensity is proportional to the normal density at the square root of a deviance. It
// has a floor, so that a huge change cannot make it underflow.
func normalDensity(deviance, variance float64) float64 {
	return math.Exp(-min(deviance/variance/2, 40)) / math.Sqrt(variance)
}

// posteriorModel builds a model from a grid of log posteriors. It drops the negligible
// points and normalizes the others to probabilities.
func posteriorModel(grid []gridPoint, best, ratio float64) Model {
	m := Model{Ratio: ratio, grid: slices.DeleteFunc(grid, func(g gridPoint) bool { return g.posterior < best-maxLogPosteriorGap })}
	total := 0.0
	for i := range m.grid {
		m.grid[i].posterior = math.Exp(m.grid[i].posterior - best)
		total += m.grid[i].posterior
	}
	for i := range m.grid {
		g := &m.grid[i]
		g.posterior /= total
		m.mean.overdispersion += g.posterior * g.overdispersion
		m.mean.driftVariance += g.posterior * g.driftVariance
	}
	return m
}

// Widened fits the noise of other cells, and returns that model if it is noisier than m. It
// returns m for a handful of cells, which cannot tell noise from change. The most deviant
// cell is left out of the fit, since it may be a real change.
func (m Model) Widened(cells []Cell) Model {
	const minCells = 5
	if len(cells) < minCells {
		return m
	}
	cells = slices.Clone(cells)
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Compare(b.Size(), a.Size()) })
	cells = cells[:min(len(cells), tuning.MaxCells)]
	slices.SortFunc(cells, func(a, b Cell) int { return cmp.Compare(m.Score(b.Tally), m.Score(a.Tally)) })
	wider, typical := Fit(cells[1:], m.Ratio), cells[len(cells)/2].Tally
	// If all cells changed by the same factor, that is not noise. Only their scatter about their own ratio is.
	var all Tally
	for _, c := range cells[1:] {
		all = all.Plus(c.Tally)
	}
	if all.Base > 0 && all.New > 0 {
		scatter := Fit(cells[1:], all.New/all.Base)
		scatter.Ratio = m.Ratio
		if scatter.expectedDeviance(typical) < wider.expectedDeviance(typical) {
			wider = scatter
		}
	}
	wider.ratioVariance = m.ratioVariance
	if wider.expectedDeviance(typical) > m.expectedDeviance(typical) {
		return wider
	}
	return m
}
