package verdict

import (
	"math"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/model"
)

// A test decides which differences stand out.
type significance struct {
	noise.Model
	// level is the p-value that one of the many tallies must reach, and threshold the same as a score.
	alpha, criticalScore float64
	// least is the smallest change that matters, in base samples.
	minChange float64
	// certain is set for values without the noise of sampling.
	noiseless bool
	// size is that of all that is in view.
	size float64
}

// newTest shares the false alarms out among so many tests, as Bonferroni does.
func newSignificance(m noise.Model, exact bool, tests int, inView noise.Tally) significance {
	alpha := tuning.FamilyAlpha / float64(max(tuning.MinTests, tests))
	return significance{
		Model: m, alpha: alpha, criticalScore: noise.CriticalScore(alpha), noiseless: exact,
		size: inView.Size(), minChange: tuning.MinShare * max(inView.Base, inView.New/m.Ratio),
	}
}

// countTests counts the candidates that have enough samples to ever stand out. A chain of wrappers has one tally, and is one test.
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
	// The score is a cheap bound: most tallies are nowhere near.
	return t.isLargeEnough(x) && t.Score(x) >= singleTestScore && t.PValue(x, s) < t.alphaFor(x, s)
}

// levelFor is the p-value that a tally must reach. A profile has room for only a few large
// parts, however many frames hold them, so a large one need not share with all the small.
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

// detectable returns the growth, in base samples, at which a function with a twentieth of the samples would stand out.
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

// isSensitive reports whether a noticeable change of a function would have stood out.
func (t significance) isSensitive(inView noise.Tally) bool {
	return t.detectable(inView) <= tuning.NoticeableChange*max(inView.Base, inView.New/t.Ratio)
}

// recordLonger returns how many times as long the recordings must be for the
// test to be sensitive, or 0 where it is not the number of samples that prevents it.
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
