package verdict

import (
	"math"
	"slices"
	"time"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/report"
	"proflens/model"
)

// assumptions are what is known of the values before looking at any function.
type assumptions struct {
	// weight is the mean value of a sample, by side. unequalWeights is set if the samples of a side differ in value.
	weight         [2]float64
	unequalWeights bool
	// countProblem says why the values cannot be converted to numbers of samples. It is empty if they can.
	countProblem string
	runs         [2]int
	classifier   *owners.Classifier
	// durations holds each side's mean duration of a run, or 0 if it was not recorded.
	durations [2]time.Duration

	// snapshot, exact and sinceStart are as in sampling.Counts.
	snapshot, exact, sinceStart bool
	// captureInterval is the time from the base capture to the new one if both hold the counters
	// of one process, and otherwise 0.
	captureInterval time.Duration
	// perSecond is set if the sides are ranges of one recording. Their lengths were chosen by
	// the user, and say nothing about speed.
	perSecond bool

	// workRatio and durationRatio are the work and the duration of a new run divided by those of
	// a base run. Each is 0 if it is not known.
	workRatio, durationRatio float64
	// rateRatio is the new side's sampling rate divided by the base's, if the values are numbers
	// of samples. Otherwise it is 1.
	rateRatio float64
}

// uncountedSamples is the number of samples assumed for values that have no counts. It only weights the
// functions' votes on the scale, so that a function with a hundredth of the total gets a full vote.
const uncountedSamples = 100 * tuning.MaxVoteSamples

func newAssumptions(in Input, counts [2]sampling.Counts) assumptions {
	base, changed, h := counts[report.Base], counts[report.New], in.Table.Header
	a := assumptions{
		snapshot: base.Snapshot || in.AsMeasured, exact: base.Exact && changed.Exact,
		unequalWeights: base.ByRecord != nil || changed.ByRecord != nil, countProblem: whyUncounted(h, counts), rateRatio: samplingRateRatio(in.Runs),
	}
	for side, runs := range in.Runs {
		a.weight[side], a.runs[side], a.durations[side] = counts[side].Weight, len(runs), meanDuration(runs)
		if a.countProblem != "" || base.Weight == 0 || changed.Weight == 0 {
			a.weight[side] = float64(max(1, h.Total, h.Base.Total)) / uncountedSamples
		}
	}
	a.classifier = in.Classifier
	if in.Work.Stated() {
		a.workRatio = in.Work.New / in.Work.Base
	}
	if a.durations[report.Base] > 0 && !a.snapshot {
		a.durationRatio = a.durations[report.New].Seconds() / a.durations[report.Base].Seconds()
	}
	a.perSecond = a.durationRatio != 0 && a.workRatio == 0 && in.Runs[report.New][0].View.Catalog.IsPart()
	a.sinceStart = base.SinceStart && changed.SinceStart && !a.snapshot
	if a.sinceStart && a.workRatio == 0 {
		a.captureInterval = timeBetween(in)
	}
	return a
}

func whyUncounted(h model.Header, counts [2]sampling.Counts) string {
	switch base, changed := counts[report.Base].Problem, counts[report.New].Problem; {
	case base == changed && base != "":
		return h.Type.Name + " " + base
	case changed != "":
		return h.Type.Name + " on the new side " + changed
	case base != "":
		return h.Type.Name + " on the base side " + base
	}
	return ""
}

// meanDuration is 0 unless every run has a duration.
func meanDuration(runs []Run) (mean time.Duration) {
	for _, run := range runs {
		if run.Info.Duration <= 0 {
			return 0
		}
		mean += run.Info.Duration / time.Duration(len(runs))
	}
	return mean
}

// samplingRateRatio returns the new side's sampling rate divided by the base's. It is 1 if
// they are about equal, or if a run does not state its rate.
func samplingRateRatio(sides [2][]Run) float64 {
	var rates [2]float64
	for side, runs := range sides {
		for _, run := range runs {
			if run.Counts.Interval == 0 {
				return 1
			}
			rates[side] += 1 / run.Counts.Interval / float64(len(runs))
		}
	}
	if ratio := rates[report.New] / rates[report.Base]; !isAboutOne(ratio) {
		return ratio
	}
	return 1
}

// timeBetween returns how much later the new side was captured, if the sides are two captures of one
// process: they have one build, different times, and no counter that fell with time. Otherwise it returns 0.
func timeBetween(in Input) time.Duration {
	if len(in.Runs[report.Base]) > 1 || len(in.Runs[report.New]) > 1 {
		return 0
	}
	base, changed := in.Runs[report.Base][0].Info, in.Runs[report.New][0].Info
	if base.Time.IsZero() || changed.Time.IsZero() || mainBinary(base) != mainBinary(changed) {
		return 0
	}
	between := changed.Time.Sub(base.Time)
	fell := func(c model.Cost) bool {
		if between < 0 {
			return c.Flat > c.BaseFlat || c.Cum > c.BaseCum
		}
		return c.Flat < c.BaseFlat || c.Cum < c.BaseCum
	}
	if slices.ContainsFunc(in.Table.Costs, fell) {
		return 0
	}
	return between
}

// mainBinary identifies the build of a profile's main binary.
func mainBinary(info model.Info) model.Mapping {
	if len(info.Mappings) == 0 {
		return model.Mapping{}
	}
	return model.Mapping{File: info.Mappings[0].File, BuildID: info.Mappings[0].BuildID}
}

func isAboutOne(ratio float64) bool { return math.Abs(math.Log(ratio)) <= tuning.EqualityTolerance }

func ratiosAgree(ratio, other float64) bool {
	return math.Abs(math.Log(ratio/other)) < tuning.RatioTolerance
}

// expectsNominal reports whether there is reason to expect unchanged code to have the nominal scale.
func (a assumptions) expectsNominal() bool {
	return a.workRatio != 0 || a.perSecond || isAboutOne(a.durationRatio)
}

// runRatio is how many new runs there are for each base run.
func (a assumptions) runRatio() float64 {
	return float64(a.runs[report.New]) / float64(a.runs[report.Base])
}

// nominalScale is the scale at which a run costs the same on both sides, or a unit of work if that
// is stated, or a second for ranges. The work is ignored for snapshots, which do not grow with it.
func (a assumptions) nominalScale() float64 {
	scale := a.runRatio() * a.rateRatio
	switch {
	case a.workRatio != 0 && !a.snapshot:
		return scale * a.workRatio
	case a.perSecond:
		return scale * a.durationRatio
	}
	return scale
}

// nominalRatio is nominalScale as a ratio of samples.
func (a assumptions) nominalRatio() float64 { return a.ratioOf(a.nominalScale()) }

// scaleOf turns a ratio of samples into one of values, and ratioOf does the reverse.
func (a assumptions) scaleOf(ratio float64) float64 {
	return ratio * a.weight[report.New] / a.weight[report.Base]
}

func (a assumptions) ratioOf(scale float64) float64 { return scale / a.scaleOf(1) }

// tallyOfValues turns values into a tally, as if all samples of a side weighed the same.
func (a assumptions) tallyOfValues(base, changed int64) noise.Tally {
	return noise.Counted(math.Abs(float64(base))/a.weight[report.Base], math.Abs(float64(changed))/a.weight[report.New])
}
