package verdict

import (
	"cmp"
	"context"
	"math"

	"proflens/engine/internal/compare/noise"
)

// interpret finds the ratio and the noise of a whole comparison, and its causes.
func (f *field) interpret(ctx context.Context) (reading, error) {
	tests := f.tests()
	if f.exact || f.OnlyCounting {
		m := noise.Exact(f.even())
		if !f.exact {
			m = f.centred(noise.Counting(nil, f.firstRatio()))
		}
		t := f.newTest(m, tests, f.kept)
		causes, err := f.causes(ctx, t)
		return reading{t, causes}, err
	}
	first, err := f.readFrom(ctx, tests, f.firstRatio())
	if err != nil {
		return first, err
	}
	// When most of a program changes, the rest seems to move the other way. If
	// that rest has kept its cost per run or per second, it may be the unchanged part.
	for _, expected := range f.expectedRatios() {
		steady, ok := f.steadyPart(first.Ratio, expected)
		if !ok {
			continue
		}
		second, err := f.readFrom(ctx, tests, steady.New/steady.Base)
		if err != nil || near(second.Ratio, expected.ratio) && f.isBetter(second, first) {
			return second, err
		}
	}
	return first, nil
}

func (f *field) isBetter(second, first reading) bool {
	own := 0
	var changed noise.Tally
	for _, c := range second.causes {
		changed = changed.Plus(c.Tally)
		if f.suspects[c.suspect].role.Activity() == "" {
			own++
		}
	}
	simpler := own <= max(1, len(first.causes)) || second.Drift() < first.Drift()/2
	// The steady cells were picked for their counts, and may be steady by chance.
	// What the causes leave was picked by its place in the call tree.
	return simpler && second.Contrast(changed, f.kept.Minus(changed)) > second.score
}

// firstRatio is the guess that a reading starts from. A large cause would drag
// any average along, so it is looked for first, in a way that needs no ratio.
func (f *field) firstRatio() float64 {
	if f.snapshot || f.kept.Base == 0 || f.kept.New == 0 {
		return f.even()
	}
	median := f.medianRatio(f.kept.New / f.kept.Base)
	parts := make([]noise.Tally, len(f.suspects))
	for i, s := range f.suspects {
		parts[i] = s.whole
	}
	const large = 0.25
	at, ok := largeCause(f.kept, parts, noise.Counting(f.cells.whole, median).Clumping())
	if !ok || max(parts[at].Base/f.kept.Base, parts[at].New/f.kept.New) < large {
		return median
	}
	rest := f.kept.Minus(parts[at])
	return rest.New / rest.Base
}

// largeCause returns the part whose ratio differs most clearly from that of the
// rest. Either could be the one that changed; it is taken to be the one that is
// small on some side, since a cost is more often added than everything else removed.
func largeCause(whole noise.Tally, parts []noise.Tally, clumping float64) (at int, ok bool) {
	best := clearContrast * clumping
	for i, t := range parts {
		if lesserShare(t, whole) >= lesserShare(whole.Minus(t), whole) {
			continue
		}
		if c := contrast(whole, t); c > best {
			at, ok, best = i, true, c
		}
	}
	return at, ok
}

// lesserShare is a part's share of the side that it has less of.
func lesserShare(part, whole noise.Tally) float64 {
	return min(part.Base/whole.Base, part.New/whole.New)
}

// contrast is the square of how many standard deviations of counting a part's ratio lies from that of the rest.
func contrast(whole, part noise.Tally) float64 {
	ratio := whole.New / whole.Base
	return part.Deviance(ratio) + whole.Minus(part).Deviance(ratio)
}

const clearContrast = 16

// sameCost is how far a cost may move and still count as the same.
const sameCost = 0.15

func near(ratio, other float64) bool { return math.Abs(ratio/other-1) < sameCost }

// An expectation is a ratio that unchanged code may have. It is firm if the premise gives a reason for it.
type expectation struct {
	ratio float64
	firm  bool
}

func (f *field) expectedRatios() []expectation {
	all := []expectation{{f.even(), f.expectsRatio()}}
	if f.length != 0 && !f.expectsRatio() {
		all = append(all, expectation{f.even() * f.length, true})
	}
	return all
}

// steadyPart returns the cells that have an expected ratio although the fitted
// one says that they should not. Without a firm reason, they must be a good part
// of the program, or all that there is beside one function; a small part beside
// many functions is more likely the start-up of a run of another length.
func (f *field) steadyPart(fitted float64, e expectation) (steady noise.Tally, ok bool) {
	const goodPart, apart = 0.25, 9
	if near(fitted, e.ratio) {
		return steady, false
	}
	clumping := min(noise.Counting(f.cells.whole, fitted).Clumping(), noise.Counting(f.cells.whole, e.ratio).Clumping())
	largest := 0.0
	for _, c := range f.cells.whole {
		if c.Deviance(e.ratio) < c.Deviance(fitted) && math.Abs(c.Growth(e.ratio)) < sameCost*c.Base+2*math.Sqrt(clumping*c.Square) {
			steady = steady.Plus(c)
		} else {
			largest = max(largest, c.Size())
		}
	}
	enough := e.firm || max(steady.Base/f.kept.Base, steady.New/f.kept.New) >= goodPart || largest >= dominant*(f.kept.Size()-steady.Size())
	return steady, enough && steady.Base > 0 && steady.New > 0 && steady.Deviance(fitted) > apart*clumping
}

// dominant is the share from which one function is as good as the whole.
const dominant = 0.9

func (f *field) medianRatio(otherwise float64) float64 {
	if f.snapshot {
		return f.even()
	}
	return cmp.Or(noise.MedianRatio(f.cells.left), otherwise)
}

// centred moves a model's ratio to that of the cells that are left. A snapshot's
// is never moved: a scale would divide a leak away.
func (f *field) centred(m noise.Model) noise.Model {
	if f.snapshot {
		return m
	}
	return m.Centred(f.cells.left)
}

// fit estimates the noise of some cells. In a snapshot most of them may have grown, which
// is no noise, so there it is their scatter about their own ratio if that is less.
func (f *field) fit(cells []noise.Cell, ratio float64) noise.Model {
	m := noise.Fit(cells, ratio)
	if own := f.left(); f.snapshot && own.Base > 0 && own.New > 0 {
		if scatter := noise.Fit(cells, own.New/own.Base); scatter.Drift() < m.Drift() {
			scatter.Ratio = ratio
			return scatter
		}
	}
	return m
}

// settled keeps the ratio that the premise expects, unless unchanged code shows another.
func (f *field) settled(m noise.Model) noise.Model {
	if f.expectsRatio() && m.Allows(f.even()) {
		m.Ratio = f.even()
	}
	return m
}

// differsInLength reports whether the sides clearly did different amounts of work.
// One hot function is no evidence of that, since it may be what has changed.
func (f *field) differsInLength(m noise.Model) bool {
	const clear = 9
	var hottest noise.Tally
	for _, c := range f.cells.whole {
		if c.Size() > max(hottest.Size(), f.kept.Size()/2) {
			hottest = c
		}
	}
	shown := hottest.Size() == 0 || f.kept.Minus(hottest).Deviance(f.even()) > clear*m.Clumping()
	byClock := f.length != 0 && !near(f.length, 1) && near(m.Ratio, f.even()*f.length) && hottest.Size() == 0
	return !near(m.Ratio, f.even()) && (byClock || shown && !m.Allows(f.even()))
}
