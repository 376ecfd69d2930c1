package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
)

// A reading is one account of a comparison: a scale, the noise, and the changes.
type reading struct {
	test
	causes []cause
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
	// The first is held to counting alone: few cells, some of them changed, would overstate the noise.
	c, found, err := f.nextCause(ctx, f.newTest(noise.Counting(nil, ratio), tests, f.kept))
	if err != nil {
		return reading{}, err
	}
	if found {
		aside, ratio = append(aside, c), f.medianRatio(ratio)
	}
	m := f.centred(f.fit(f.cellsLeft(), ratio))
	more, err := f.causes(ctx, f.newTest(m, tests, f.kept))
	if err != nil {
		return reading{}, err
	}
	aside = append(aside, more...)
	t := f.newTest(f.refit(m, aside), tests, f.kept)

	// What turns out to be noise belongs in the scale after all.
	f.restore()
	f.take(replaced)
	for _, c := range aside {
		if c.slid != nil || t.standsOut(c.Tally, f.suspects[c.suspect].spread) {
			f.take(c.members)
		}
	}
	t = f.newTest(f.settled(f.centred(t.Model)), tests, f.kept)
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
		return max(t.Base/f.kept.Base, t.New/f.kept.New) >= share && samplesIn(t) >= samples
	}
	for i, s := range f.suspects {
		if s.isOneSided() && isLarge(s.whole) {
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
	m = f.centred(m)
	if len(extra) > 0 {
		m = f.fit(slices.Concat(f.cellsLeft(), extra), m.Ratio)
	}
	// Whole subtrees can drift together, as when one kind of request is more
	// frequent, and shared leaves then hide it.
	if subtrees := f.subtrees(); len(subtrees) > 0 {
		// Small cells still tell the clumping apart from the drift.
		smallest := subtrees[len(subtrees)-1].Size()
		small := slices.DeleteFunc(f.cellsLeft(), func(c noise.Cell) bool { return c.Size() >= smallest })
		if wider := f.fit(slices.Concat(subtrees, small, extra), m.Ratio); wider.Drift() > m.Drift() {
			m = wider
		}
	}
	return f.centred(m)
}

// subtrees returns a selection of the frames' cums, without those that make up
// most of the profile, and so cannot stray from its scale.
func (f *field) subtrees() (cells []noise.Cell) {
	const most = 100
	total := f.left().Size()
	all := f.distinct(func(s suspect) bool {
		return s.part == through && s.left.Size() >= leastCell && s.left.Size() < total/2
	})
	slices.SortFunc(all, func(a, b noise.Tally) int { return cmp.Compare(b.Size(), a.Size()) })
	for _, t := range all[:min(most, len(all))] {
		cells = append(cells, noise.Cell{Tally: t, Functions: 1})
	}
	return cells
}
