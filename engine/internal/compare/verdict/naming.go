package verdict

import (
	"cmp"
	"slices"

	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
)

// name is the fifth stage. It assigns a cause to the function that a person would change.
// Unlike the tests, it also considers one-sided functions.
func (s *search) name(c cause) cause {
	located := c
	if f := s.newOrGone(c); f != none {
		c = newCause(f, s.untaken(f))
	}
	ownerOf, minShare := func(r *record) id { return s.requesterOf(r, c) }, tuning.MinRequesterShare
	if s.snapshot {
		ownerOf, minShare = s.ownerOf, tuning.MinMemoryOwnerShare
	}
	if owner, share := s.largestOwner(c.records, ownerOf); share >= minShare && s.isBetterName(owner, c) {
		c = newCause(owner, slices.DeleteFunc(slices.Clone(c.records), func(r *record) bool { return ownerOf(r) != owner }))
	}
	if s.isFrame(c.candidate) && s.isNewWork(c.candidate) {
		return newCause(c.candidate, slices.Concat(c.records, s.replacedBy(c.candidate, located)))
	}
	return s.widenToFunction(c)
}

// widenToFunction extends a cause to its function's whole cum, if the cause is most of that and has
// about the same change. A finding is easier to read when its figures are those of the function's row.
func (s *search) widenToFunction(c cause) cause {
	f := s.candidates[c.candidate].function
	whole := s.remaining.byCandidate[f]
	sameChange := whole.Growth(s.Ratio)/c.Growth(s.Ratio) >= tuning.NearlyAll && s.confirms(whole)
	if s.functions[f].oneSided || c.Size() < tuning.MinShareToWiden*whole.Size() || !sameChange {
		return c
	}
	return newCause(f, s.untaken(f))
}

// isNewWork reports whether a function is one-sided, and its cost is nowhere on the other side.
func (s *search) isNewWork(f id) bool { return s.functions[f].oneSided && s.moved[f] == nil }

// canOwn reports whether a candidate may be named for a change: it must be a function's cum
// whose cost was neither moved nor rerouted.
func (s *search) canOwn(c id) bool { return s.isFrame(c) && s.moved[c] == nil && !s.rerouted[c] }

// newOrGone returns the function that is new or gone and holds most of a cause's change, or none.
// Of several that hold as much it is the outermost, since the others are its helpers.
func (s *search) newOrGone(c cause) id {
	// A self cost or an edge can pool several one-sided functions, so there a smaller share is
	// enough. The remainder is searched again.
	best, minShare := overlap{candidate: none}, tuning.NearlyAll
	if s.candidates[c.candidate].kind != cumKind {
		minShare = tuning.MinNewFunctionShare
	}
	for _, o := range s.overlaps(c.candidate, c.records) {
		if !s.isFrame(o.candidate) || !s.isNewWork(o.candidate) || o.Growth(s.Ratio)/c.Growth(s.Ratio) < minShare {
			continue
		}
		// Skip a function that lies mostly outside the cause, since most of its samples were not tested.
		if o.Size() < tuning.MinShareInCause*s.remaining.byCandidate[o.candidate].Size() {
			continue
		}
		if o.Size() > best.Size() || o.Size() == best.Size() && o.depth < best.depth {
			best = o
		}
	}
	return best.candidate
}

// replacedBy returns the records of a cause that the other side has in place of a new or gone function.
func (s *search) replacedBy(f id, c cause) []*record {
	return slices.DeleteFunc(slices.Clone(c.records), func(r *record) bool {
		return int(r.side) == s.side(f) || !slices.ContainsFunc(s.path(r), func(g id) bool {
			return s.isFrame(g) && s.moved[g] != nil && (s.moved[g].from == f || s.moved[g].to == f)
		})
	})
}

// requesterOf returns the function on whose behalf a record's work in the cause was done, or none. For library code
// that is the nearest caller in the program, and for the runtime it is the nearest caller in the program or a library.
func (s *search) requesterOf(r *record, c cause) id {
	role := s.candidates[c.candidate].role
	if role == owners.Program || role == owners.Harness {
		return none
	}
	for _, above := range slices.Backward(s.above(r, c.candidate)) {
		if caller := s.candidates[above].role; s.canOwn(above) && caller < role && caller.Changeable() {
			return above
		}
	}
	return none
}

// ownerOf returns the function that a record is attributed to: the innermost one of the program, or
// else the innermost one of a library, or else the leaf. It is none for a record without any function.
func (s *search) ownerOf(r *record) id {
	owner := none
	for _, f := range slices.Backward(s.path(r)) {
		if s.canOwn(f) && (owner == none || s.roles[f] < s.roles[owner] && s.roles[f].Changeable()) {
			owner = f
		}
	}
	return owner
}

// isBetterName reports whether an owner is a better name than the one that a cause has. A function of the
// program keeps the name if it is one-sided, or if the owner is a helper that other functions call too.
func (s *search) isBetterName(owner id, c cause) bool {
	f := s.candidates[c.candidate].function
	if s.roles[f] != owners.Program {
		return true
	}
	owned, _ := s.split(c.records, owner)
	return !s.functions[f].oneSided && tallyOf(owned).Size() >= tuning.NearlyAll*s.remaining.byCandidate[owner].Size()
}

// largestOwner splits some records by owner, and returns the one with the largest share of their change.
func (s *search) largestOwner(records []*record, ownerOf func(*record) id) (owner id, share float64) {
	whole, shares := tallyOf(records).Growth(s.Ratio), make([]float64, len(s.functions))
	for _, r := range records {
		if owner := ownerOf(r); owner != none && whole != 0 {
			shares[owner] += r.tally().Growth(s.Ratio) / whole
		}
	}
	owner = none
	for f, own := range shares {
		if own > share {
			owner, share = id(f), own
		}
	}
	return owner, share
}

// framesHolding returns the other functions that hold nearly all of a cause's change, from the root down.
func (s *search) framesHolding(c cause) (callers, callees []id) {
	all := slices.DeleteFunc(s.overlaps(c.candidate, c.records), func(o overlap) bool {
		return !s.isFrame(o.candidate) || o.candidate == s.candidates[c.candidate].function ||
			s.moved[o.candidate] != nil || !(o.Growth(s.Ratio)/c.Growth(s.Ratio) >= tuning.NearlyAll)
	})
	slices.SortStableFunc(all, func(a, b overlap) int { return cmp.Compare(a.depth, b.depth) })
	for _, o := range all {
		if o.depth < 0 {
			callers = append(callers, o.candidate)
		} else {
			callees = append(callees, o.candidate)
		}
	}
	return callers, callees
}
