package verdict

import (
	"context"
	"math"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
)

// fitNoise is the third stage. Changes would inflate the noise that they are tested against,
// so it sets the clearest aside to fit the noise, and all likely ones to refine the scale.
func (e *evidence) fitNoise(ctx context.Context, s scale) noise.Model {
	if e.exact || e.countProblem != "" {
		return noise.Exact(s.ratio)
	}
	if e.OnlyCounting {
		return e.newSearch(noise.QuasiPoisson(nil, s.ratio)).refineRatio(s)
	}
	// The first is held to counting alone: few cells, some of them changed, would overstate the noise.
	trial := e.newSearch(noise.QuasiPoisson(nil, s.ratio))
	trial.takeNext(ctx)
	trial.Model = trial.fit()
	if between, ok := e.noiseBetweenRuns(); ok && between.Drift() < trial.Drift() {
		// Where much has changed, the sides scatter by more than noise. Runs of one side cannot.
		between.Ratio = trial.Ratio
		trial.Model = between
	}
	trial.setNoise(trial.refineRatio(s))
	trial.takeAll(ctx)

	m := trial.refineRatio(s)
	// A scale that cannot be told from the one to expect would only blur the figures.
	sameTotal := isAboutOne(e.whole.all.New / e.whole.all.Base / e.nominalRatio())
	if s.estimated && (e.expectsNominal() || sameTotal) && m.IsPlausibleRatio(e.nominalRatio()) {
		m.Ratio = e.nominalRatio()
	}
	return m
}

// fit estimates the noise of the cells that are left. In a snapshot most of them may have grown,
// which is no noise, so there it is their scatter about their own ratio if that is less.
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

// centred returns the model with the ratio of the cells that are left, and that ratio's error. An
// assumed ratio stays, and has the error of a machine's speed. A snapshot has none: a scale would divide a leak away.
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
