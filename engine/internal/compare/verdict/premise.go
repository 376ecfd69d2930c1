package verdict

import (
	"math"
	"time"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/report"
)

// A premise is what may be assumed of two sides before looking at any function.
type premise struct {
	// weight is the mean value of a sample, by side; uneven is set where samples differ.
	weight [2]float64
	uneven bool
	runs   [2]int
	// durations are those of a run, or 0.
	durations [2]time.Duration
	// snapshot and exact are as in sampling.Counts.
	snapshot, exact bool
	// work and length are how many times as much work a new run did, and how
	// many times as long it took. Each is 0 where it is not known.
	work, length float64
	// perSecond is set where the sides were cut from a recording, so that their lengths are no result of their speed.
	perSecond bool
}

// sameLength is how far the durations of runs may differ and still count as equal.
const sameLength = 0.05

func newPremise(in Input, counts [2]sampling.Counts) premise {
	base, changed := counts[report.Base], counts[report.New]
	p := premise{snapshot: base.Snapshot || in.AsMeasured, exact: base.Exact && changed.Exact, uneven: base.ByRecord != nil || changed.ByRecord != nil}
	for side, runs := range in.Runs {
		p.weight[side], p.runs[side], p.durations[side] = counts[side].Weight, len(runs), meanDuration(runs)
	}
	if in.Work.Stated() {
		p.work = in.Work.New / in.Work.Base
	}
	if p.durations[report.Base] > 0 && !p.snapshot {
		p.length = p.durations[report.New].Seconds() / p.durations[report.Base].Seconds()
	}
	p.perSecond = p.length != 0 && p.work == 0 && in.Runs[report.New][0].View.Catalog.IsPart()
	return p
}

// meanDuration is 0 unless every run has a duration.
func meanDuration(runs []Run) (mean time.Duration) {
	for _, run := range runs {
		if run.Duration <= 0 {
			return 0
		}
		mean += run.Duration / time.Duration(len(runs))
	}
	return mean
}

func (p premise) hasEqualLengths() bool { return math.Abs(p.length-1) <= sameLength }

// expectsRatio reports whether there is reason to expect the even ratio.
func (p premise) expectsRatio() bool { return p.work != 0 || p.perSecond || p.hasEqualLengths() }

// runRatio is how many new runs there are for each base run.
func (p premise) runRatio() float64 {
	return float64(p.runs[report.New]) / float64(p.runs[report.Base])
}

// evenScale is the scale at which a run costs the same on both sides, or a unit
// of work or a second does. A snapshot does not grow with the work.
func (p premise) evenScale() float64 {
	switch {
	case p.work != 0 && !p.snapshot:
		return p.runRatio() * p.work
	case p.perSecond:
		return p.runRatio() * p.length
	}
	return p.runRatio()
}

// even is evenScale as a ratio of samples.
func (p premise) even() float64 { return p.evenScale() / p.scale(1) }

// scale turns a ratio of samples into one of values.
func (p premise) scale(ratio float64) float64 {
	return ratio * p.weight[report.New] / p.weight[report.Base]
}

// counted turns values into a tally, as if all samples of a side weighed the same.
func (p premise) counted(base, changed int64) noise.Tally {
	return noise.Counted(float64(base)/p.weight[report.Base], float64(changed)/p.weight[report.New])
}
