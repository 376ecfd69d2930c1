package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
)

// offsets reports whether a counterpart has clearly changed in the opposite direction, by
// enough to cancel the change in own.
func (t significance) offsets(counterpart, own noise.Tally) bool {
	return counterpart.Growth(t.Ratio)/own.Growth(t.Ratio) <= -tuning.MinOffsetShare && t.Score(counterpart) > tuning.MinOffsetScore
}

// isRerouted reports whether a cause's change is cancelled in its leaf functions by an
// opposite change through other callers.
func (s *search) isRerouted(c cause) bool {
	// Renames are guesses, so if there are any, the change must show in the leaves both with and without them.
	inside, outside := s.byLeaf(c, func(r *record) id { return r.leaf }, s.remaining.byLeaf)
	if len(s.renames) == 0 {
		return s.offsets(outside, inside)
	}
	shows := func(inside, outside noise.Tally) bool {
		return outside.Growth(s.Ratio)/inside.Growth(s.Ratio) > -tuning.MinOffsetShare
	}
	byUnrenamedLeaf := make([]noise.Tally, len(s.remaining.byLeaf))
	for i := range s.records {
		if r := &s.records[i]; !s.taken[r.number] {
			byUnrenamedLeaf[r.unrenamedLeaf+1] = byUnrenamedLeaf[r.unrenamedLeaf+1].Plus(r.tally())
		}
	}
	return !shows(inside, outside) || !shows(s.byLeaf(c, func(r *record) id { return r.unrenamedLeaf }, byUnrenamedLeaf))
}

// byLeaf takes the leaf functions that make up nearly all of a cause, and returns their
// untaken samples inside and outside the cause. The argument all has the untaken samples by leaf.
func (s *search) byLeaf(c cause, leafOf func(*record) id, all []noise.Tally) (inside, outside noise.Tally) {
	own := make([]noise.Tally, len(all))
	var leaves []id
	for _, r := range c.records {
		leaf := leafOf(r) + 1
		if own[leaf].Size() == 0 {
			leaves = append(leaves, leaf)
		}
		own[leaf] = own[leaf].Plus(r.tally())
	}
	// Prefer the leaves that lie mostly within the cause. One that lies mostly outside it would add little but noise.
	outsideRatio := func(leaf id) float64 { return all[leaf].Minus(own[leaf]).Size() / own[leaf].Size() }
	slices.SortStableFunc(leaves, func(a, b id) int { return cmp.Compare(outsideRatio(a), outsideRatio(b)) })
	for _, leaf := range leaves {
		if inside.Size() < tuning.NearlyAll*c.Size() {
			inside, outside = inside.Plus(own[leaf]), outside.Plus(all[leaf].Minus(own[leaf]))
		}
	}
	return inside, outside
}

// slidWith returns the records that a cause's cost slid from or to, as it does when a function is inlined. They
// are either the self cost of its callers, or its callees. It returns nil if none of those cancels the change.
func (s *search) slidWith(c cause) []*record {
	var counterparts [][]*record
	addOwnCostOf := func(functions ...id) {
		wanted, ownCost := make([]bool, len(s.functions)+1), noise.Tally{}
		for _, f := range functions {
			wanted[f+1], ownCost = true, ownCost.Plus(s.remaining.byLeaf[f+1])
		}
		inCause := slices.DeleteFunc(slices.Clone(c.records), func(r *record) bool { return !wanted[r.leaf+1] })
		// These may be most of the records, so they are listed only if they cancel the change.
		if s.offsets(ownCost.Minus(tallyOf(inCause)), c.Tally) {
			untaken := s.recordsWhere(func(r *record) bool { return wanted[r.leaf+1] && !s.taken[r.number] })
			counterparts = append(counterparts, s.without(untaken, inCause))
		}
	}
	addOwnCostOf(s.mainCallers(c)...)
	if candidate := s.candidates[c.candidate]; candidate.kind == selfKind {
		// Several levels may be inlined at once, so self cost can also slide between any two functions of one call chain.
		cum := newCause(candidate.function, s.untaken(candidate.function))
		_, callees := s.split(cum.records, c.candidate)
		counterparts = append(counterparts, callees)
		for _, o := range s.overlaps(cum.candidate, cum.records) {
			f := o.candidate
			inChain := s.isFrame(f) && o.Size() >= tuning.NearlyAll*min(cum.Size(), s.remaining.byCandidate[f].Size())
			if inChain && s.selfOf[f] != none && s.offsets(s.remaining.byCandidate[s.selfOf[f]], c.Tally) {
				addOwnCostOf(f)
			}
		}
	}
	// Pick the counterpart that leaves the smallest net change.
	net := func(counterpart []*record) float64 { return math.Abs(c.Plus(tallyOf(counterpart)).Growth(s.Ratio)) }
	var best []*record
	for _, counterpart := range counterparts {
		if s.offsets(tallyOf(counterpart), c.Tally) && (best == nil || net(counterpart) < net(best)) {
			best = counterpart
		}
	}
	return best
}

// mainCallers returns the shared functions that together make nearly all of a cause's calls, the largest first.
func (s *search) mainCallers(c cause) (callers []id) {
	from := c.candidate
	if candidate := s.candidates[from]; candidate.kind == selfKind {
		from = candidate.function
	}
	sizes := make([]float64, len(s.functions))
	for _, r := range c.records {
		for _, above := range slices.Backward(s.above(r, from)) {
			if s.candidates[above].kind == cumKind {
				sizes[above] += r.weight
				break
			}
		}
	}
	for f, size := range sizes {
		if size > 0 {
			callers = append(callers, id(f))
		}
	}
	slices.SortStableFunc(callers, func(a, b id) int { return cmp.Compare(sizes[b], sizes[a]) })
	needed := 0
	for covered := 0.0; covered < tuning.NearlyAll*c.Size() && needed < len(callers); needed++ {
		covered += sizes[callers[needed]]
	}
	return callers[:needed]
}

// slide joins a cause and the records that its cost slid from or to.
func (s *search) slide(c cause, counterpart []*record) cause {
	leaf := func(r *record) id { return r.leaf }
	gained, _ := s.largestOwner(c.records, leaf)
	lost, _ := s.largestOwner(counterpart, leaf)
	if candidate := s.candidates[c.candidate]; candidate.kind == cumKind || candidate.kind == detourKind {
		gained = candidate.function
	}
	m := &move{from: lost, to: gained, Tally: c.Plus(tallyOf(counterpart)), size: math.Abs(c.Growth(s.Ratio))}
	if c.Growth(s.Ratio) < 0 {
		m.from, m.to = m.to, m.from
	}
	c.records, c.slid = slices.Concat(c.records, counterpart), m
	return c
}

// calleeIn returns the function below another one in a record, or none.
func (s *search) calleeIn(r *record, caller id) id {
	below := s.path(r)[len(s.above(r, caller))+1:]
	if at := slices.IndexFunc(below, s.isFrame); at >= 0 {
		return below[at]
	}
	return none
}
