package verdict

import (
	"math"

	"proflens/engine/internal/noise"
	"proflens/model"
)

const (
	// falseAlarms is the share of unchanged pairs that may get a finding if the
	// noise is as modelled. Real noise has longer tails, which the margin to 5% is for.
	falseAlarms = 0.015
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

// newTest spreads the false alarms over a number of tallies, of all that is kept.
func newTest(m noise.Model, tallies int, kept noise.Tally) test {
	chance := falseAlarms / float64(max(4, tallies))
	return test{m, chance, noise.ScoreOf(chance), leastShare * max(kept.Base, kept.New/m.Ratio)}
}

// tests counts the field's tallies that have enough samples to ever stand out.
func (f *field) tests() int {
	const enough = 10
	return len(f.distinct(func(s suspect) bool { return s.left.Size()/s.left.Weight() >= enough }))
}

func (t test) matters(x noise.Tally) bool {
	return math.Abs(x.Growth(t.Ratio)) >= max(t.least, leastGrowth*x.Base)
}

func (t test) standsOut(x noise.Tally, s noise.Spread) bool {
	// The score is a cheap bound: most tallies are nowhere near.
	return t.matters(x) && t.Score(x) > t.score/2 && t.Chance(x, s) < t.chance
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
		if x.Square *= kept.Weight(); t.standsOut(x, noise.Spread{}) {
			break
		}
	}
	return min(growth, total)
}
