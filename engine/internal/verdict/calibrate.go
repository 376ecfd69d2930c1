package verdict

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/engine/internal/noise"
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
	// When most of a program changes, the rest seems to move the other way. If a
	// good part has kept its absolute cost, that part may be the unchanged one.
	const goodPart, same = 0.1, 0.1
	equal := 1 / f.scale(1)
	var steady noise.Tally
	for _, c := range first.causes {
		if math.Abs(c.Growth(equal)) < same*c.Base+first.Margin(c.Tally, noise.Spread{})*first.Ratio/equal {
			steady = steady.Plus(c.Tally)
		}
	}
	if steady.Base < goodPart*f.kept.Base || steady.New == 0 {
		return first, nil
	}
	second, err := f.readFrom(ctx, tests, steady.New/steady.Base)
	if n := len(second.causes); n > 0 && n <= len(first.causes) && math.Abs(second.Ratio/equal-1) < same {
		return second, err
	}
	return first, err
}

func (f *field) medianRatio(otherwise float64) float64 {
	return cmp.Or(noise.MedianRatio(f.cells.left), otherwise)
}

// readFrom starts from a guess at the ratio. Changes would inflate the noise
// that they are tested against, so it sets the likely ones aside, estimates the
// noise from the rest, and only then searches in earnest.
func (f *field) readFrom(ctx context.Context, tests int, ratio float64) (reading, error) {
	f.restore()
	var aside []cause
	c, found, err := f.nextCause(ctx, newTest(noise.Counting(f.cells.left, ratio), tests, f.kept))
	if err != nil {
		return reading{}, err
	}
	if found {
		aside, ratio = append(aside, c), f.medianRatio(ratio)
	}
	m := noise.Fit(f.cells.left, ratio).Centred(f.cells.left)
	more, err := f.causes(ctx, newTest(m, tests, f.kept))
	if err != nil {
		return reading{}, err
	}
	aside = append(aside, more...)
	t := newTest(f.refit(m, aside), tests, f.kept)

	// What turns out to be noise belongs in the scale after all.
	f.restore()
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

// refit estimates the noise without the causes' samples. Each cause but the
// first still counts as one cell, or noise could pass for many small causes.
func (f *field) refit(m noise.Model, causes []cause) noise.Model {
	var extra []noise.Tally
	for _, c := range causes[min(1, len(causes)):] {
		extra = append(extra, c.Tally)
	}
	if m = m.Centred(f.cells.left); len(extra) > 0 {
		m = noise.Fit(slices.Concat(f.cells.left, extra), m.Ratio)
	}
	// Whole subtrees can drift together, as when one kind of request is more
	// frequent, and shared leaves then hide it.
	if subtrees := f.subtrees(); len(subtrees) > 0 {
		if wider := noise.Fit(append(subtrees, extra...), m.Ratio); wider.DriftsMoreThan(m) {
			m = wider
		}
	}
	return m.Centred(f.cells.left)
}

// subtrees returns a selection of the frames' cums, without those that make up
// most of the profile, and so cannot stray from its scale.
func (f *field) subtrees() []noise.Tally {
	const most = 100
	total := 0.0
	for _, c := range f.cells.left {
		total += c.Size()
	}
	all := f.distinct(func(s suspect) bool { return !s.self && s.left.Size() >= leastCell && s.left.Size() < total/2 })
	slices.SortFunc(all, func(a, b noise.Tally) int { return cmp.Compare(b.Size(), a.Size()) })
	return all[:min(most, len(all))]
}
