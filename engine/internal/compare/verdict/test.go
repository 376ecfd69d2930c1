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
	// A change matters from leastShare of what is in view, and leastGrowth of its own size.
	leastShare, leastGrowth = 0.005, 0.05
)

// A test decides which differences stand out.
type test struct {
	noise.Model
	// chance is what one of the many tallies must reach, and score is the same as a score.
	chance, score float64
	// least is the smallest change that matters, in base samples.
	least float64
}

// newTest shares the false alarms out among the tallies that are to be tested,
// as Bonferroni does. A tally whose noise hardly ever reaches a size that
// matters needs less than its share, and leaves the rest to the others.
func newTest(m noise.Model, tallies []noise.Tally, kept noise.Tally) test {
	const fewestShares = 8
	t := test{Model: m, least: leastShare * max(kept.Base, kept.New/m.Ratio)}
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
	const enough = 10
	return f.distinct(func(s suspect) bool { return s.left.Size()/s.left.Weight() >= enough })
}

func (t test) matters(x noise.Tally) bool {
	return math.Abs(x.Growth(t.Ratio)) >= max(t.least, leastGrowth*x.Base)
}

func (t test) standsOut(x noise.Tally, s noise.Spread) bool {
	// The score is a cheap bound: most tallies are nowhere near.
	if !t.matters(x) || t.Score(x) < t.score/2 {
		return false
	}
	// Small functions have noise that no model covers, such as a busy scheduler's,
	// so the whole interval must be of a size that matters.
	return math.Abs(x.Growth(t.Ratio))-t.Margin(x, s) >= t.least && t.Chance(x, s) < t.chance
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
