package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/model"
)

// A scale is how many new samples unchanged code has for each base sample.
type scale struct {
	ratio float64
	// shown is set where the profiles show the ratio. Otherwise it is assumed, and stays as it is.
	shown bool
}

// findScale is the second stage. It goes by the self costs of the aligned functions, which no rerouted call can change.
func (e *evidence) findScale() scale {
	s, assumed := e.whole, scale{ratio: e.evenRatio()}
	if e.snapshot || s.all.Base == 0 || s.all.New == 0 {
		return assumed
	}
	if e.sinceStart && e.work == 0 {
		assumed.ratio = s.all.New / s.all.Base // the totals depend on uptime, so only shares compare
	}
	ratio, voters := e.unchangedRatio(s, everyRecord, e.evenRatio())
	agreeing, hottest := sumAgreeing(voters, ratio), s.hottest()
	if min(e.commonShare(), lesserShare(agreeing, s.all)) < tuning.MinAgreement || shareOfVotes(voters, ratio) < tuning.MinVotes {
		return assumed
	}
	// One hot function is no evidence of a scale, since it may be what has changed. A good part
	// of the others must agree, and to outweigh an expected ratio they must be a good part themselves.
	others := s.all.Minus(hottest)
	if agrees(hottest, ratio) && slices.Contains(voters, hottest) {
		agreeing = agreeing.Minus(hottest)
	}
	if greaterShare(agreeing, others) < tuning.GoodPart || (e.expectsEven() || e.sinceStart) && greaterShare(others, s.all) < tuning.MinAgreement {
		return assumed
	}
	return scale{ratio, true}
}

// unchangedRatio is the median ratio of the cells of some records, whose sums are given. One large change would drag
// that along, so where a subtree clearly has another ratio than the rest, the cells that it has a hand in get no vote.
// Expected is 0 unless it is known what ratio equal runs would have.
func (e *evidence) unchangedRatio(s sums, within func(*record) bool, expected float64) (ratio float64, voters []noise.Tally) {
	overall := s.all.New / s.all.Base
	median := cmp.Or(noise.MedianRatio(s.cells), overall)
	best, changed := tuning.ClearContrast*s.overdispersion(median), none
	for c, part := range s.of {
		rest := s.all.Minus(part)
		if e.candidates[c].kind == lone || rest.Base == 0 || rest.New == 0 {
			continue
		}
		if contrast := part.Deviance(overall) + rest.Deviance(overall); contrast > best && e.isTheChange(s, part, expected) {
			best, changed = contrast, id(c)
		}
	}
	if changed == none {
		return median, s.cells
	}
	// When one caller runs shared code more often, such as an interpreter, every cell rises
	// and the median looks like a longer run. The other callers' parts of the cells then vote.
	rest := s.all.Minus(s.of[changed])
	raisedAll := expected != 0 && near(rest.New/rest.Base, expected) && !near(median, expected)
	if !raisedAll && greaterShare(s.of[changed], s.all) < tuning.GoodPart {
		return median, s.cells
	}
	inChange := make([]noise.Tally, len(s.cells))
	for _, r := range e.recordsOf(changed) {
		if within(r) {
			inChange[e.cell(r)] = inChange[e.cell(r)].Plus(r.tally())
		}
	}
	for cell, t := range s.cells {
		if raisedAll {
			voters = append(voters, t.Minus(inChange[cell]))
		} else if inChange[cell].Size() < (1-tuning.NearlyAll)*t.Size() {
			voters = append(voters, t)
		}
	}
	return cmp.Or(noise.MedianRatio(voters), median), voters
}

// shareOfVotes returns the share of the voters that agree with a ratio, each weighted by its samples up to a limit.
// It is small after a rewrite, where each function has changed by a different factor and their median means nothing.
func shareOfVotes(voters []noise.Tally, ratio float64) float64 {
	var agreeing, all float64
	for _, cell := range voters {
		if cell.Base == 0 || cell.New == 0 {
			continue
		}
		vote := min(tuning.FullVote, max(cell.Base, cell.New/ratio)/cell.Weight())
		if all += vote; agrees(cell, ratio) {
			agreeing += vote
		}
	}
	return agreeing / all
}

// isTheChange reports whether a part is what changed, and not the rest. Without other evidence,
// that is the one that is smaller on some side: cost is more often added than all else removed.
func (e *evidence) isTheChange(s sums, part noise.Tally, expected float64) bool {
	rest := s.all.Minus(part)
	keptItsCost := func(t noise.Tally) bool {
		if expected == 0 {
			return false
		}
		enough := e.expectsEven() || greaterShare(t, s.all) >= tuning.GoodPart || s.hottest().Size() >= tuning.NearlyAll*s.all.Minus(t).Size()
		return enough && near(t.New/t.Base, expected)
	}
	if partKept, restKept := keptItsCost(part), keptItsCost(rest); partKept != restKept {
		return restKept
	}
	return lesserShare(part, s.all) < lesserShare(rest, s.all)
}

func (s sums) overdispersion(ratio float64) float64 {
	return noise.Counting(s.cells, ratio).Overdispersion()
}

// sumAgreeing adds up the cells that have about a given ratio.
func sumAgreeing(cells []noise.Tally, ratio float64) (t noise.Tally) {
	for _, c := range cells {
		if agrees(c, ratio) {
			t = t.Plus(c)
		}
	}
	return t
}

func agrees(cell noise.Tally, ratio float64) bool {
	return math.Abs(cell.Growth(ratio)) <= tuning.SameCost*cell.Base || cell.Deviance(ratio) <= singleTestScore
}

// hottest returns the cell that is more than half of all, if there is one.
func (s sums) hottest() noise.Tally {
	if at := slices.IndexFunc(s.cells, func(c noise.Tally) bool { return c.Size() > s.all.Size()/2 }); at >= 0 {
		return s.cells[at]
	}
	return noise.Tally{}
}

// restRejectsEven reports whether all but the hottest function clearly has another ratio than the even one.
func (e *evidence) restRejectsEven() bool {
	return e.whole.all.Minus(e.whole.hottest()).Deviance(e.evenRatio()) > tuning.ClearContrast
}

// scaling decides how tables and flame graphs show the sides, given the scale and its error.
func (e *evidence) scaling(s scale, m noise.Model) (out model.Scaling) {
	out = model.Scaling{Factor: e.evenScale(), Unchanged: e.scaleOf(m.Ratio), Snapshot: e.snapshot}
	byClock := e.length != 0 && !near(e.length, 1) && near(m.Ratio, e.evenRatio()*e.length) && e.whole.hottest().Size() == 0
	differs := s.shown && !near(m.Ratio, e.evenRatio()) && (byClock || e.restRejectsEven() && !m.Allows(e.evenRatio()))
	switch {
	case e.snapshot:
		out.Reason = "these are snapshots"
	case e.work == 1:
		out.Reason = "the sides did the same work"
	case e.work != 0:
		out.Reason = "the sides did different amounts of work"
	case e.sinceStart && !near(m.Ratio, e.evenRatio()):
		out.Factor, out.Reason = out.Unchanged, "the counters of each process run from its start"
	case e.perSecond && e.length != 1:
		out.Reason = "the ranges differ in length"
	case isEqualLength(e.length):
		out.Reason = "the runs are equally long"
	case differs:
		out.Factor, out.Reason = out.Unchanged, "the runs differ in length"
	case !s.shown && !e.sinceStart:
		out.Reason = "the sides share too little to show a scale"
	default:
		out.Reason = "the runs do not clearly differ in length"
	}
	out.Scaled = out.Factor != 1
	switch {
	case out.Scaled && out.Factor == e.runRatio():
		out.Reason = "the sides have different numbers of runs"
	case out.Scaled && out.Factor == e.runRatio()*e.rate:
		out.Reason = "the sides were sampled at different rates"
	}
	return out
}
