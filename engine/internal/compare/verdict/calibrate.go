package verdict

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/report"
)

// A reading is one account of a comparison: a scale, the noise, and the changes.
type reading struct {
	test
	causes []cause
}

// interpret finds the scale and the noise of a whole comparison, and its causes.
func (f *field) interpret(ctx context.Context) (reading, error) {
	tests := f.tests()
	first, err := f.readFrom(ctx, tests, f.medianRatio(f.kept.New/f.kept.Base))
	if err != nil {
		return first, err
	}
	// When most of a program changes, the rest seems to move the other way. If
	// that rest has kept its absolute cost, it may be the unchanged part.
	steady, ok := f.steadyPart(first.Ratio)
	if !ok {
		return first, nil
	}
	second, err := f.readFrom(ctx, tests, steady.New/steady.Base)
	simpler := len(second.causes) <= max(1, len(first.causes)) || second.Drift() < first.Drift()/2
	// The steady cells were picked for their counts, and may be steady by chance.
	// What the causes leave was picked by its place in the call tree.
	var changed noise.Tally
	for _, c := range second.causes {
		changed = changed.Plus(c.Tally)
	}
	if simpler && f.nearEqual(second.Ratio) && second.Contrast(changed, f.kept.Minus(changed)) > second.score {
		return second, err
	}
	return first, err
}

// sameCost is how far a cost may move and still count as the same.
const sameCost = 0.15

// equal returns the ratio of samples at which a run costs the same on both sides.
func (f *field) equal() float64 {
	return float64(max(1, len(f.Runs[report.New]))) / float64(max(1, len(f.Runs[report.Base]))) / f.scale(1)
}

func (f *field) nearEqual(ratio float64) bool { return math.Abs(ratio/f.equal()-1) < sameCost }

// steadyPart returns the cells that cost the same on both sides although the
// ratio says that they should not. They count if they are a good part of the
// program, or all that there is beside one function; a small part beside many
// functions is more likely the start-up of a run of another length.
func (f *field) steadyPart(ratio float64) (steady noise.Tally, ok bool) {
	const goodPart, apart = 0.25, 9
	equal := f.equal()
	clumping := min(noise.Counting(f.cells.whole, ratio).Clumping(), noise.Counting(f.cells.whole, equal).Clumping())
	largest := 0.0
	for _, c := range f.cells.whole {
		if c.Deviance(equal) < c.Deviance(ratio) && math.Abs(c.Growth(equal)) < sameCost*c.Base+2*math.Sqrt(clumping*c.Square) {
			steady = steady.Plus(c)
		} else {
			largest = max(largest, c.Size())
		}
	}
	enough := max(steady.Base/f.kept.Base, steady.New/f.kept.New) >= goodPart || largest >= dominant*(f.kept.Size()-steady.Size())
	return steady, enough && steady.Base > 0 && steady.New > 0 &&
		steady.Deviance(ratio) > apart*clumping && !f.nearEqual(ratio)
}

// dominant is the share from which one function is as good as the whole.
const dominant = 0.9

// anchor adds a cell that has not changed. Memory in use does not grow with the
// length of a run, so it takes more than one function to move its scale from 1.
func (f *field) anchor() {
	const samples = 60
	equal := f.equal()
	cell := noise.Counted(samples*max(1, 1/equal), samples*max(1, equal))
	f.cells.whole, f.cells.squares = append(f.cells.whole, cell), append(f.cells.squares, cell.Size()*cell.Size())
	f.restore()
}

func (f *field) medianRatio(otherwise float64) float64 {
	return cmp.Or(noise.MedianRatio(f.cells.left), otherwise)
}

// readFrom starts from a guess at the ratio. Changes would inflate the noise
// that they are tested against, so it sets the likely ones aside, estimates the
// noise from the rest, and only then searches in earnest.
func (f *field) readFrom(ctx context.Context, tests []noise.Tally, ratio float64) (reading, error) {
	f.restore()
	replaced, err := f.takeOneSided(ctx)
	if err != nil {
		return reading{}, err
	}
	var aside []cause
	c, found, err := f.nextCause(ctx, newTest(noise.Counting(f.cells.left, ratio), tests, f.kept))
	if err != nil {
		return reading{}, err
	}
	if found {
		aside, ratio = append(aside, c), f.medianRatio(ratio)
	}
	m := noise.Fit(f.cellsLeft(), ratio).Centred(f.cells.left)
	more, err := f.causes(ctx, newTest(m, tests, f.kept))
	if err != nil {
		return reading{}, err
	}
	aside = append(aside, more...)
	t := newTest(f.refit(m, aside), tests, f.kept)

	// What turns out to be noise belongs in the scale after all.
	f.restore()
	f.take(replaced)
	for _, c := range aside {
		if t.standsOut(c.Tally, f.suspects[c.suspect].spread) {
			f.take(c.members)
		}
	}
	t = newTest(t.Centred(f.cells.left), tests, f.kept)
	f.restore()
	causes, err := f.causes(ctx, t)
	return reading{t, causes}, err
}

// takeOneSided takes the large subtrees that only one side has. No noise does
// that, and where they are most of a program they would pass for it.
func (f *field) takeOneSided(ctx context.Context) (taken []member, err error) {
	const share, samples = 0.02, 200
	var large []id
	isLarge := func(t noise.Tally) bool {
		return max(t.Base/f.kept.Base, t.New/f.kept.New) >= share && t.Size()/t.Weight() >= samples
	}
	for i, s := range f.suspects {
		if (s.whole.Base == 0 || s.whole.New == 0) && isLarge(s.whole) {
			large = append(large, id(i))
		}
	}
	slices.SortStableFunc(large, func(a, b id) int { return cmp.Compare(f.suspects[b].whole.Size(), f.suspects[a].whole.Size()) })
	for len(large) > 0 {
		members, err := f.membersOf(ctx, large[0], large)
		if err != nil {
			return nil, err
		}
		f.take(members)
		taken = append(taken, members...)
		large = slices.DeleteFunc(large[1:], func(s id) bool { return !isLarge(f.suspects[s].left) })
	}
	return taken, nil
}

// refit estimates the noise without the causes' samples. Each cause but the
// first still counts as one cell, or noise could pass for many small causes.
func (f *field) refit(m noise.Model, causes []cause) noise.Model {
	var extra []noise.Cell
	for _, c := range causes[min(1, len(causes)):] {
		extra = append(extra, noise.Cell{Tally: c.Tally, Functions: 1})
	}
	m = m.Centred(f.cells.left)
	if len(extra) > 0 {
		m = noise.Fit(slices.Concat(f.cellsLeft(), extra), m.Ratio)
	}
	// Whole subtrees can drift together, as when one kind of request is more
	// frequent, and shared leaves then hide it.
	if subtrees := f.subtrees(); len(subtrees) > 0 {
		// Small cells still tell the clumping apart from the drift.
		smallest := subtrees[len(subtrees)-1].Size()
		small := slices.DeleteFunc(f.cellsLeft(), func(c noise.Cell) bool { return c.Size() >= smallest })
		if wider := noise.Fit(slices.Concat(subtrees, small, extra), m.Ratio); wider.Drift() > m.Drift() {
			m = wider
		}
	}
	return m.Centred(f.cells.left)
}

// subtrees returns a selection of the frames' cums, without those that make up
// most of the profile, and so cannot stray from its scale.
func (f *field) subtrees() (cells []noise.Cell) {
	const most = 100
	total := 0.0
	for _, c := range f.cells.left {
		total += c.Size()
	}
	all := f.distinct(func(s suspect) bool { return !s.self && s.left.Size() >= leastCell && s.left.Size() < total/2 })
	slices.SortFunc(all, func(a, b noise.Tally) int { return cmp.Compare(b.Size(), a.Size()) })
	for _, t := range all[:min(most, len(all))] {
		cells = append(cells, noise.Cell{Tally: t, Functions: 1})
	}
	return cells
}
