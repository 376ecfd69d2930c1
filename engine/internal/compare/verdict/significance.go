package verdict

import (
	"math"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/model"
)

// A significance decides which differences are beyond noise and large enough to report.
type significance struct {
	noise.Model
	// alpha is the significance level for each tally, and criticalScore is the score with that p-value.
	alpha, criticalScore float64
	// minChange is the smallest change worth reporting, in base samples.
	minChange float64
	// noiseless is set for values that have no sampling noise.
	noiseless bool
	// size is the weight of all samples in view.
	size float64
}

// newSignificance applies a Bonferroni correction for the given number of tests.
func newSignificance(m noise.Model, exact bool, tests int, inView noise.Tally) significance {
	alpha := tuning.FamilyAlpha / float64(max(tuning.MinTests, tests))
	return significance{
		Model: m, alpha: alpha, criticalScore: noise.CriticalScore(alpha), noiseless: exact,
		size: inView.Size(), minChange: tuning.MinShare * max(inView.Base, inView.New/m.Ratio),
	}
}

// countTests counts the candidates that have enough samples to be significant. Those with
// equal tallies, such as a chain of wrappers, count once.
func (e *evidence) countTests() int {
	distinct := map[[2]float32]bool{}
	for c, t := range e.whole.byCandidate {
		if e.candidates[c].kind != oneSidedKind && effectiveSamples(t) >= tuning.MinSamples {
			distinct[[2]float32{float32(t.Base), float32(t.New)}] = true
		}
	}
	return len(distinct)
}

func (t significance) isLargeEnough(x noise.Tally) bool {
	growth := math.Abs(x.Growth(t.Ratio))
	return growth > 0 && growth >= t.minChange && (t.noiseless || growth >= tuning.MinRelativeChange*min(x.Base, x.New/t.Ratio))
}

func (t significance) isSignificant(x noise.Tally, s noise.Spread) bool {
	if t.noiseless && s.ChiSquare == 0 {
		return t.isLargeEnough(x)
	}
	// The score is much cheaper than the p-value, and rules out most tallies.
	return t.isLargeEnough(x) && t.Score(x) >= singleTestScore && t.PValue(x, s) < t.alphaFor(x, s)
}

// alphaFor returns the significance level for a tally. A profile can hold only a few large disjoint parts,
// however many frames it has, so a large tally gets a laxer level than the Bonferroni correction would give it.
func (t significance) alphaFor(x noise.Tally, s noise.Spread) float64 {
	if s.DF == 0 && t.Drift() > tuning.MaxDriftForSizeWeighting {
		return t.alpha
	}
	return max(t.alpha, tuning.SizeWeightedAlpha*min(x.Size(), t.size-x.Size())/t.size)
}

var singleTestScore = noise.CriticalScore(tuning.SingleTestAlpha)

func (t significance) direction(x noise.Tally) model.Change { return directionOf(x.Growth(t.Ratio)) }

func directionOf(growth float64) model.Change {
	if growth > 0 {
		return model.Regressed
	}
	return model.Improved
}

// detectable returns the smallest growth, in base samples, that would be significant in a function with 5% of the samples.
func (t significance) detectable(inView noise.Tally) float64 {
	const referenceShare, step = 0.05, 1.02
	if t.noiseless {
		return t.minChange
	}
	total := max(inView.Base, inView.New/t.Ratio)
	base, growth := referenceShare*total, t.minChange
	for ; growth < total; growth *= step {
		x := noise.Counted(base, (base+growth)*t.Ratio)
		x.SumSquares *= inView.Weight()
		if t.isSignificant(x, noise.Spread{}) {
			break
		}
	}
	return min(growth, total)
}

// isSensitive reports whether a change of tuning.NoticeableChange in one function would have been significant.
func (t significance) isSensitive(inView noise.Tally) bool {
	return t.detectable(inView) <= tuning.NoticeableChange*max(inView.Base, inView.New/t.Ratio)
}

// recordLonger returns how many times as long the recordings must be for the test to be
// sensitive, or 0 if more samples would not help.
func (t significance) recordLonger(inView noise.Tally) float64 {
	for _, times := range []float64{2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000} {
		longer := t
		longer.Model, longer.minChange = t.ForLongerRuns(times), t.minChange*times
		if longer.isSensitive(noise.Tally{Base: inView.Base * times, New: inView.New * times, SumSquares: inView.SumSquares * times}) {
			return times
		}
	}
	return 0
}
