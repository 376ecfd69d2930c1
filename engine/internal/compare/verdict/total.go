package verdict

import (
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/report"
	"proflens/internal/units"
	"proflens/model"
)

// A totalChange is the change in the sum of a set of records.
type totalChange struct {
	model.TotalChange
	// margin is half the width of a 95% interval for Share, where that was tested.
	margin float64
	// detectable is the smallest rise that would have been significant. It is set only if the
	// work is stated and no change was found.
	detectable float64
}

func (t totalChange) changed() bool { return t.Change == model.Regressed || t.Change == model.Improved }

// testTotal measures the change in the sum of some records. It tests that change only if
// equal totals are expected: when the work is stated, or for snapshots.
func (e *evidence) testTotal(f figures, tally noise.Tally) (t totalChange) {
	if f[report.Base].value == 0 {
		t.Moved = f[report.New].value != 0
		return t
	}
	t.Share = float64(f[report.New].value)/float64(f[report.Base].value)/e.nominalScale() - 1
	t.Moved = math.Abs(t.Share) >= tuning.NoticeableChange || e.exact && t.Share != 0
	single := e.runs == [2]int{1, 1}
	if e.workRatio == 0 && !e.snapshot || e.countProblem != "" && single {
		return t
	}
	var byRun [2][]float64
	for side := range byRun {
		for _, value := range f[side].byRun {
			byRun[side] = append(byRun[side], float64(max(1, value)))
		}
	}
	var counting, machine float64 // variances of the logarithm of one run's total
	if e.countProblem == "" && !e.exact {
		counting, machine = float64(e.runs[report.Base])/max(1, effectiveSamples(tally)/2), e.runDrift()*e.runDrift()
	}
	difference := noise.CompareLogMeans(byRun[report.Base], byRun[report.New], counting, machine)
	difference.Log -= math.Log(e.nominalScale() / e.runRatio())
	t.Change, t.margin = model.WithinNoise, difference.Margin()*(1+t.Share)
	if e.isSignificantTotal(difference) && difference.Log*t.Share > 0 {
		t.Change, t.Moved = directionOf(t.Share), true
	} else if e.workRatio != 0 && !e.snapshot && !e.exact {
		t.detectable = e.minDetectableRise(difference)
		t.Erratic = !single && t.detectable > tuning.MaxHiddenSlowdown
	}
	return t
}

// runDrift is the assumed relative standard deviation of a total between runs.
func (e *evidence) runDrift() float64 {
	if t := e.Table.Header.Type; units.Parse(t.Unit).Dimension == units.Time || t.Name == "samples" {
		return tuning.TimeDrift
	}
	return tuning.OtherDrift
}

// isSignificantTotal is a one-sided test on the logarithms of the runs' totals.
func (a assumptions) isSignificantTotal(s noise.LogDifference) bool {
	size, pValue := math.Abs(s.Log), s.PValue()
	switch {
	case a.exact && s.StdError == 0:
		return size >= math.Log1p(tuning.MinShare)
	case a.runs == [2]int{1, 1}:
		return pValue < tuning.FamilyAlpha/2
	}
	return size >= math.Log1p(tuning.MaxMachineSlowdown) && pValue < tuning.SingleTestAlpha || size >= math.Log1p(tuning.NoticeableChange/2) && pValue < tuning.SmallTotalAlpha
}

// minDetectableRise returns the smallest relative rise of a total that would be significant with the standard error of s.
func (a assumptions) minDetectableRise(s noise.LogDifference) float64 {
	const step, maxLog = 0.01, 10
	s.Log = step
	for s.Log < maxLog && !a.isSignificantTotal(s) {
		s.Log += step
	}
	return math.Expm1(s.Log)
}

// wholeProgramFinding returns the finding for the records that no other finding holds, if the work is stated. Their
// change is a finding if it is significant by itself. It is also one if the whole total changed significantly in
// the same direction, and either no other finding explains that or their part of it is noticeable.
func (o *outcome) wholeProgramFinding(inFindings []*record) (x model.Finding, ok bool) {
	h := o.Table.Header
	if o.workRatio == 0 || h.Total == 0 {
		return x, false
	}
	rest := o.figures.without(inFindings)
	t := o.testTotal(rest, o.whole.all.Minus(tallyOf(inFindings)))
	explained := slices.ContainsFunc(o.findings, func(f finding) bool { return f.Direction == o.Total.Change })
	partOfTotal := o.total.changed() && t.Share*o.Total.Share > 0 && (!explained || math.Abs(t.Share) >= max(tuning.NoticeableChange, t.margin))
	if !t.changed() && !partOfTotal {
		return x, false
	}
	x = rest.finding()
	inRest := units.Share(x.Base, h.Base.Total)
	x.Name, x.Kind, x.Direction, x.Share, x.Exact = model.Everything, model.WholeProgram, directionOf(t.Share), t.Share*inRest, o.exact
	margin := min(t.margin*inRest, math.Abs(x.Share))
	x.Low, x.High = x.Share-margin, x.Share+margin
	return x, true
}
