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
	// estimated is set if the ratio was estimated from the profiles. Otherwise it is assumed,
	// and later stages do not refine it.
	estimated bool
}

// findScale is the second stage. It uses the self costs of the aligned functions, because
// rerouted calls do not change those.
func (e *evidence) findScale() scale {
	s, assumed := e.whole, scale{ratio: e.nominalRatio()}
	if e.snapshot || s.all.Base == 0 || s.all.New == 0 {
		return assumed
	}
	if e.sinceStart && e.workRatio == 0 {
		assumed.ratio = s.all.New / s.all.Base // the totals depend on uptime, so only shares compare
	}
	ratio, voters := e.unchangedRatio(s, everyRecord, e.nominalRatio())
	agreeing, dominant := sumAgreeing(voters, ratio), s.dominantCell()
	if min(e.commonShare(), minShareOfSides(agreeing, s.all)) < tuning.MinAgreeingShare || shareOfVotes(voters, ratio) < tuning.MinVoteShare {
		return assumed
	}
	// A dominant function is no evidence of a scale, since it may be what changed. Enough of the other functions
	// must agree, and to overrule an expected ratio they must also be a large enough share of the profile.
	others := s.all.Minus(dominant)
	if agreesWithRatio(dominant, ratio) && slices.Contains(voters, dominant) {
		agreeing = agreeing.Minus(dominant)
	}
	if maxShareOfSides(agreeing, others) < tuning.MinOthersAgreeing || (e.expectsNominal() || e.sinceStart) && maxShareOfSides(others, s.all) < tuning.MinAgreeingShare {
		return assumed
	}
	return scale{ratio, true}
}

// unchangedRatio returns the median ratio of the cells in s, which sums up the records that
// within accepts, and the cells that voted. One large change would bias the median, so if a
// subtree clearly has a different ratio from the rest, the cells that it contributes to get no
// vote. The argument expected is the ratio that equal runs would have, or 0 if that is not known.
func (e *evidence) unchangedRatio(s sums, within func(*record) bool, expected float64) (ratio float64, voters []noise.Tally) {
	overall := s.all.New / s.all.Base
	median := cmp.Or(noise.MedianRatio(s.cells), overall)
	best, changed := tuning.MinClearDeviance*s.overdispersion(median), none
	for c, part := range s.byCandidate {
		rest := s.all.Minus(part)
		if e.candidates[c].kind == oneSidedKind || rest.Base == 0 || rest.New == 0 {
			continue
		}
		if contrast := part.Deviance(overall) + rest.Deviance(overall); contrast > best && e.isTheChange(s, part, expected) {
			best, changed = contrast, id(c)
		}
	}
	if changed == none {
		return median, s.cells
	}
	// When one caller runs shared code more often, such as an interpreter, every cell rises and the median
	// looks like a longer run. In that case each cell votes with only the samples that come from other callers.
	rest := s.all.Minus(s.byCandidate[changed])
	raisedAll := expected != 0 && ratiosAgree(rest.New/rest.Base, expected) && !ratiosAgree(median, expected)
	if !raisedAll && maxShareOfSides(s.byCandidate[changed], s.all) < tuning.MinBiasingShare {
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
		vote := min(tuning.MaxVoteSamples, max(cell.Base, cell.New/ratio)/cell.Weight())
		if all += vote; agreesWithRatio(cell, ratio) {
			agreeing += vote
		}
	}
	return agreeing / all
}

// isTheChange decides, for a part whose ratio differs from the rest's, whether it is the part that changed.
// If just one of the two has the expected ratio, the other changed. Otherwise it picks the one with the
// smaller share on some side, since a change in a small part is likelier than a change in everything else.
func (e *evidence) isTheChange(s sums, part noise.Tally, expected float64) bool {
	rest := s.all.Minus(part)
	keptItsCost := func(t noise.Tally) bool {
		if expected == 0 {
			return false
		}
		enough := e.expectsNominal() || maxShareOfSides(t, s.all) >= tuning.MinUnchangedShare || s.dominantCell().Size() >= tuning.NearlyAll*s.all.Minus(t).Size()
		return enough && ratiosAgree(t.New/t.Base, expected)
	}
	if partKept, restKept := keptItsCost(part), keptItsCost(rest); partKept != restKept {
		return restKept
	}
	return minShareOfSides(part, s.all) < minShareOfSides(rest, s.all)
}

func (s sums) overdispersion(ratio float64) float64 {
	return noise.QuasiPoisson(s.cells, ratio).Overdispersion()
}

// sumAgreeing adds up the cells that have about a given ratio.
func sumAgreeing(cells []noise.Tally, ratio float64) (t noise.Tally) {
	for _, c := range cells {
		if agreesWithRatio(c, ratio) {
			t = t.Plus(c)
		}
	}
	return t
}

func agreesWithRatio(cell noise.Tally, ratio float64) bool {
	return math.Abs(cell.Growth(ratio)) <= tuning.RatioTolerance*cell.Base || cell.Deviance(ratio) <= singleTestScore
}

// dominantCell returns the cell that holds more than half of the samples, or an empty tally if there is none.
func (s sums) dominantCell() noise.Tally {
	if at := slices.IndexFunc(s.cells, func(c noise.Tally) bool { return c.Size() > s.all.Size()/2 }); at >= 0 {
		return s.cells[at]
	}
	return noise.Tally{}
}

// restRejectsNominal reports whether the samples outside the dominant cell clearly differ from the nominal ratio.
func (e *evidence) restRejectsNominal() bool {
	return e.whole.all.Minus(e.whole.dominantCell()).Deviance(e.nominalRatio()) > tuning.MinClearDeviance
}

// scaling decides how tables and flame graphs show the sides, given the scale and its error.
func (e *evidence) scaling(s scale, m noise.Model) (out model.Scaling) {
	out = model.Scaling{Factor: e.nominalScale(), Unchanged: e.scaleOf(m.Ratio), Snapshot: e.snapshot}
	byClock := e.durationRatio != 0 && !ratiosAgree(e.durationRatio, 1) && ratiosAgree(m.Ratio, e.nominalRatio()*e.durationRatio) && e.whole.dominantCell().Size() == 0
	differs := s.estimated && !ratiosAgree(m.Ratio, e.nominalRatio()) && (byClock || e.restRejectsNominal() && !m.IsPlausibleRatio(e.nominalRatio()))
	switch {
	case e.snapshot:
		out.Reason = "these are snapshots"
	case e.workRatio == 1:
		out.Reason = "the sides did the same work"
	case e.workRatio != 0:
		out.Reason = "the sides did different amounts of work"
	case e.sinceStart && !ratiosAgree(m.Ratio, e.nominalRatio()):
		out.Factor, out.Reason = out.Unchanged, "the counters of each process run from its start"
	case e.perSecond && e.durationRatio != 1:
		out.Reason = "the ranges differ in length"
	case isAboutOne(e.durationRatio):
		out.Reason = "the runs are equally long"
	case differs:
		out.Factor, out.Reason = out.Unchanged, "the runs differ in length"
	case !s.estimated && !e.sinceStart:
		out.Reason = "the sides share too little to show a scale"
	default:
		out.Reason = "the runs do not clearly differ in length"
	}
	out.Scaled = out.Factor != 1
	switch {
	case out.Scaled && out.Factor == e.runRatio():
		out.Reason = "the sides have different numbers of runs"
	case out.Scaled && out.Factor == e.runRatio()*e.rateRatio:
		out.Reason = "the sides were sampled at different rates"
	}
	return out
}
