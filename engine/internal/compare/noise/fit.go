package noise

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/tuning"
)

// drifts are the standard deviations of a log ratio that Fit considers.
var driftGrid = []float64{0.004, 0.01, 0.017, 0.025, 0.035, 0.047, 0.06, 0.075, 0.093, 0.115, 0.14, 0.175, 0.22, 0.28, 0.36, 0.48, 0.65, 0.9}

const (
	overdispersionSteps = 16
	// negligible is how far below the best a level's log posterior may be and still count.
	maxLogPosteriorGap = 14
)

// Counting returns a model without drift, whose overdispersion is a rough guess from
// the quieter cells. Many changed cells do not mislead it, as they can Fit.
func QuasiPoisson(cells []Tally, ratio float64) Model {
	const minCells, lowerQuartile = 12, 0.1015 // of a squared standard normal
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

// A Cell is a part of the program.
type Cell struct {
	Tally
	// Functions is how many functions of equal size it is worth. Their drifts average out.
	EffectiveFunctions float64
}

// Fit estimates the noise from cells, most of which are unchanged. It keeps every
// level of noise that they allow, so that few cells make for a cautious test
// rather than a wrong one.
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

// A residual is how far a cell lies from the ratio, and how likely that is of a changed cell.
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
	// The ratio was fitted to these cells, so one of them is no evidence.
	return sum + math.Log(product) + math.Log(widest)/2
}

// density is that of a normal at the root of a deviance, but for a constant.
// Its tail is cut off at a floor, so that a vast change cannot underflow.
func normalDensity(deviance, variance float64) float64 {
	return math.Exp(-min(deviance/variance/2, 40)) / math.Sqrt(variance)
}

// normalized turns log posteriors into shares, and drops the levels without any.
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

// Widened returns the model with the noise of other cells, if that is more. A few
// cells cannot tell noise from change, and the one that strays most is not counted.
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
	// Cells that all changed alike are not noisy: only their scatter about their own ratio is.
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
