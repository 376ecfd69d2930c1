package verdict

import (
	"context"
	"math"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
)

// fitNoise is the third stage. Real changes would inflate the noise that they are tested against, so it sets
// the clearest change aside before fitting the noise, and all likely changes before refining the scale.
func (e *evidence) fitNoise(ctx context.Context, s scale) noise.Model {
	if e.exact || e.countProblem != "" {
		return noise.Exact(s.ratio)
	}
	if e.OnlyCounting {
		return e.newSearch(noise.QuasiPoisson(nil, s.ratio)).refineRatio(s)
	}
	// Find the clearest change under Poisson noise alone. A fit to a few cells, some of them
	// changed, would overstate the noise and hide it.
	trial := e.newSearch(noise.QuasiPoisson(nil, s.ratio))
	trial.takeNext(ctx)
	trial.Model = trial.fit()
	if between, ok := e.noiseBetweenRuns(); ok && between.Drift() < trial.Drift() {
		// When much has changed, the scatter between the sides overstates the noise. The scatter
		// between runs of one side holds no changes.
		between.Ratio = trial.Ratio
		trial.Model = between
	}
	trial.setNoise(trial.refineRatio(s))
	trial.takeAll(ctx)

	m := trial.refineRatio(s)
	// If the estimate is consistent with the nominal scale, use the nominal one, which adds no
	// estimation error to the figures.
	sameTotal := isAboutOne(e.whole.all.New / e.whole.all.Base / e.nominalRatio())
	if s.estimated && (e.expectsNominal() || sameTotal) && m.IsPlausibleRatio(e.nominalRatio()) {
		m.Ratio = e.nominalRatio()
	}
	return m
}

// fit estimates the noise from the remaining cells. In a snapshot most cells may have really grown, so
// there it also fits their scatter about their own ratio, and returns the model with the smaller drift.
func (s *search) fit() noise.Model {
	cells := make([]noise.Cell, len(s.remaining.cells))
	for i, t := range s.remaining.cells {
		cells[i] = noise.Cell{Tally: t, EffectiveFunctions: s.cellFunctions[i]}
	}
	m := noise.Fit(cells, s.Ratio)
	if own := s.remaining.all; s.snapshot && own.Base > 0 && own.New > 0 {
		if scatter := noise.Fit(cells, own.New/own.Base); scatter.Drift() < m.Drift() {
			scatter.Ratio = s.Ratio
			return scatter
		}
	}
	return m
}

// refineRatio returns the model with its ratio and that ratio's error estimated from the
// remaining cells. An assumed ratio is kept, and gets the error that is usual between runs.
// A snapshot's ratio is kept without any error, because scaling would cancel a leak.
func (s *search) refineRatio(start scale) noise.Model {
	switch {
	case start.estimated:
		m := s.Centred(s.remaining.cells)
		if math.Abs(math.Log(m.Ratio/start.ratio)) > math.Log(tuning.MaxScaleRefinement) {
			// The cells that agreed on the scale have been set aside, and what is left cannot refine it.
			m.Ratio = start.ratio
			return m.WithAssumedRatio(s.runDrift())
		}
		return m
	case s.snapshot:
		return s.Model
	}
	return s.WithAssumedRatio(s.runDrift())
}
