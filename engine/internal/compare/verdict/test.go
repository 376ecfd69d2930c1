package verdict

import (
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/model"
)

const (
	// falseAlarms is the share of unchanged pairs that may get a finding if the
	// noise is as modelled. Real noise has longer tails, which the margin to 5% is for.
	falseAlarms = 0.02
	// largeAlarms is a further budget, of which a tally gets its share of the samples.
	largeAlarms = 0.01
	// A change matters from leastShare of what is in view, and leastGrowth of its own size.
	leastShare, leastGrowth = 0.005, 0.05
	// enoughSamples is the fewest with which a tally could ever stand out.
	enoughSamples = 10
)

// A test decides which differences stand out.
type test struct {
	noise.Model
	// chance is what one of the many tallies must reach, and score is the same as a score.
	chance, score float64
	// least is the smallest change that matters, in base samples.
	least float64
	// exact is set for values without the noise of sampling.
	exact bool
	// size is that of all that is in view.
	size float64
}

// newTest shares the false alarms out among the tallies that are to be tested,
// as Bonferroni does. A tally whose noise hardly ever reaches a size that
// matters needs less than its share, and leaves the rest to the others.
func (p premise) newTest(m noise.Model, tallies []noise.Tally, kept noise.Tally) test {
	const fewestShares = 8
	t := test{Model: m, exact: p.exact, size: kept.Size(), least: leastShare * max(kept.Base, kept.New/m.Ratio)}
	needs := make([]float64, len(tallies))
	for i, x := range tallies {
		needs[i] = m.ChanceOf(x, max(t.least, leastGrowth*x.Base))
	}
	slices.Sort(needs)
	left := falseAlarms
	for len(needs) > fewestShares && needs[0] < left/float64(len(needs)) {
		left, needs = left-needs[0], needs[1:]
	}
	t.chance = left / float64(max(fewestShares, len(needs)))
	t.score = noise.ScoreOf(t.chance)
	return t
}

// tests returns the field's tallies that have enough samples to ever stand out.
func (f *field) tests() []noise.Tally {
	return f.distinct(func(s suspect) bool { return samplesIn(s.left) >= enoughSamples })
}

func (t test) matters(x noise.Tally) bool {
	growth := math.Abs(x.Growth(t.Ratio))
	return growth > 0 && growth >= t.least && (t.exact || growth >= leastGrowth*x.Base)
}

func (t test) standsOut(x noise.Tally, s noise.Spread) bool {
	if t.exact && s.ChiSquare == 0 {
		return t.matters(x)
	}
	// The score is a cheap bound: most tallies are nowhere near.
	const twoDeviations = 4
	if !t.matters(x) || t.Score(x) < twoDeviations {
		return false
	}
	// Small functions have noise that no model covers, such as a busy scheduler's,
	// so the whole interval must be of a size that matters.
	return math.Abs(x.Growth(t.Ratio))-t.Margin(x, s) >= t.least && t.Chance(x, s) < t.chanceFor(x, s)
}

// chanceFor is what a tally must reach. A profile has room for only a few large
// parts, however many frames hold them, so a large one need not share with all the small.
// But drift rules a large part, and a wide one is too roughly known unless runs bear it out.
func (t test) chanceFor(x noise.Tally, s noise.Spread) float64 {
	const wideDrift = 0.07
	if s.Freedom == 0 && t.Drift() > wideDrift {
		return t.chance
	}
	return max(t.chance, largeAlarms*min(x.Size(), t.size-x.Size())/t.size)
}

func (t test) change(x noise.Tally, s noise.Spread) model.Change {
	if !t.standsOut(x, s) {
		return model.WithinNoise
	}
	return t.direction(x)
}

func (t test) direction(x noise.Tally) model.Change {
	if x.Growth(t.Ratio) > 0 {
		return model.Regressed
	}
	return model.Improved
}

// detectable returns the growth, in base samples, at which a function with a
// twentieth of the samples would stand out.
func (t test) detectable(kept noise.Tally) float64 {
	const typical, step = 0.05, 1.02
	if t.exact {
		return t.least
	}
	total := max(kept.Base, kept.New/t.Ratio)
	base, growth := typical*total, t.least
	for ; growth < total; growth *= step {
		x := noise.Counted(base, (base+growth)*t.Ratio)
		x.Square *= kept.Weight()
		if t.standsOut(x, noise.Spread{}) {
			break
		}
	}
	return min(growth, total)
}

// coarsest is the largest share of what is in view that may go unseen under "no change".
const coarsest = 0.05

func (t test) isFine(kept noise.Tally) bool {
	return t.detectable(kept) <= coarsest*max(kept.Base, kept.New/t.Ratio)
}

// recordLonger returns how many times as long the recordings must be for the
// test to be fine, or 0 where it is not the number of samples that prevents it.
func (t test) recordLonger(kept noise.Tally) float64 {
	for _, times := range []float64{2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000} {
		longer := t
		longer.Model, longer.least = t.Longer(times), t.least*times
		if longer.isFine(noise.Tally{Base: kept.Base * times, New: kept.New * times, Square: kept.Square * times}) {
			return times
		}
	}
	return 0
}
