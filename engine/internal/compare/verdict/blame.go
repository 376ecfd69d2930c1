package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/model"
)

// blame hands a cause to the frame that a person would change, if one has most of it.
func (f *field) blame(t test, c cause) cause {
	const most = 0.6
	if f.snapshot {
		return f.blameHolder(t, c)
	}
	size := tallyOf(c.members).Size()
	owned, share := f.largestOwner(t, c, func(m member) id { return f.askerOf(m, c.suspect, size) })
	if share < most {
		return c
	}
	return owned
}

// askerOf returns the frame that asked for a suspect's work in one record, or none.
// The runtime works for its caller. So does a library, unless the change lies deep within
// it: beneath a frame that is much larger than the cause, whose size is given.
func (f *field) askerOf(m member, s id, size float64) id {
	const muchLarger = 1.2
	role := f.suspects[s].role
	if role == runtimes.Program || role == runtimes.Harness {
		return none
	}
	for _, above := range slices.Backward(m.suspects[:slices.Index(m.suspects, s)]) {
		switch caller := f.suspects[above]; {
		case caller.part != through:
		case caller.role == runtimes.Program, caller.role == runtimes.Library && role != runtimes.Library:
			return above
		case role == runtimes.Library && caller.left.Size() > muchLarger*size:
			return none
		}
	}
	return none
}

// blameHolder is blame for a snapshot, in which each thing has an owner: the innermost of
// the program's frames. A leak is often found together with garbage that is yet to be
// collected, in a caller of both, so a good part of the change is enough.
func (f *field) blameHolder(t test, c cause) cause {
	const goodPart, within = 1.0 / 3, 0.8
	owned, share := f.largestOwner(t, c, f.ownerOf)
	if share <= 0 {
		return c
	}
	part, owner := tallyOf(owned.members), f.suspects[owned.suspect]
	if f.suspects[c.suspect].role != runtimes.Program {
		if share >= 1-goodPart || t.standsOut(part, owner.spread) {
			return owned
		}
		return c
	}
	// An owner that other callers share has not changed itself.
	if share >= goodPart && t.Score(part) > t.score/2 && part.Size() >= within*owner.left.Size() && !f.oneSided(c.suspect) {
		return owned
	}
	return c
}

// ownerOf returns the frame that answers for what a record of a snapshot holds, or none.
func (f *field) ownerOf(m member) id {
	var frames []id
	var roles []runtimes.Role
	for _, s := range m.suspects {
		if f.suspects[s].part == through {
			frames, roles = append(frames, s), append(roles, f.suspects[s].role)
		}
	}
	if at := runtimes.Blame(roles); at >= 0 {
		return frames[at]
	}
	return none
}

// largestOwner splits a cause by owner, and returns the part with the largest share of the change.
func (f *field) largestOwner(t test, c cause, ownerOf func(member) id) (owned cause, share float64) {
	whole := tallyOf(c.members).Growth(t.Ratio)
	shares, owners := make([]float64, len(f.suspects)), make([]id, len(c.members))
	for i, m := range c.members {
		owners[i] = ownerOf(m)
		if owners[i] != none {
			shares[owners[i]] += m.Growth(t.Ratio) / whole
		}
	}
	share = slices.Max(shares)
	if whole == 0 || share <= 0 {
		return c, 0
	}
	owned.suspect = id(slices.Index(shares, share))
	for i, m := range c.members {
		if owners[i] == owned.suspect {
			owned.members = append(owned.members, m)
		}
	}
	return owned, share
}

// holders returns the other frames that hold most of a cause's change, callers first.
func (f *field) holders(t test, c cause, others []overlap) (all []overlap) {
	const most = 0.8
	for _, o := range others {
		s := f.suspects[o.suspect]
		if s.part == through && s.frame != f.suspects[c.suspect].frame && o.Growth(t.Ratio)/c.Growth(t.Ratio) >= most {
			all = append(all, o)
		}
	}
	slices.SortStableFunc(all, func(a, b overlap) int { return cmp.Compare(a.depth, b.depth) })
	return all
}

// firstCallee returns the position of the first holder below the cause.
func firstCallee(holders []overlap) int {
	at, _ := slices.BinarySearchFunc(holders, 0, func(o overlap, depth float64) int { return cmp.Compare(o.depth, depth) })
	return at
}

// chain names a cause between its nearest holders.
func (f *field) chain(t test, c cause, others []overlap) (names model.Chain) {
	const each = len(names) / 2
	holders := f.holders(t, c, others)
	at := firstCallee(holders)
	holders = slices.Insert(holders, at, overlap{suspect: c.suspect})
	for i, o := range holders[max(0, at-each):min(len(holders), at+1+each)] {
		names[i] = f.frameOf(o.suspect).Name
	}
	return names
}

// withSlide notices a cause whose cost only slid between a function and its
// callees, as it does when one is inlined, and adds the other half to it.
func (f *field) withSlide(ctx context.Context, t test, c cause, others []overlap) (cause, error) {
	s := f.suspects[c.suspect]
	host := f.slots[s.frame].cum
	if s.part == through {
		holders := f.holders(t, c, others)
		at := firstCallee(holders)
		if at == 0 {
			return c, nil
		}
		host = holders[at-1].suspect
	}
	flat := f.slots[f.suspects[host].frame].self
	if flat == none {
		return c, nil
	}
	counterpart := f.suspects[flat].left
	if s.part == self {
		counterpart = f.suspects[host].left.Minus(counterpart)
	}
	if _, rest := split(c.members, flat); s.part != self && len(rest) < len(c.members) || !cancels(t.Model, c.Tally, counterpart) {
		return c, nil
	}
	all, err := f.membersOf(ctx, host, nil)
	own, callees := split(all, flat)
	c.slid = &move{from: f.suspects[host].frame, to: s.frame, Tally: c.Plus(counterpart)}
	if s.part == self {
		c.members, c.slid.from = all, f.mostChanged(t, host, callees, counterpart)
	} else {
		if s.part == call {
			c.slid.to = f.mostChanged(t, host, c.members, c.Tally)
		}
		c.members = append(c.members, own...)
	}
	c.slid.size = c.Growth(t.Ratio)
	if c.slid.size < 0 {
		c.slid.from, c.slid.to, c.slid.size = c.slid.to, c.slid.from, -c.slid.size
	}
	return c, err
}

// mostChanged returns the frame of the host's callee that has most of the change of some members.
func (f *field) mostChanged(t test, host id, members []member, whole noise.Tally) int {
	shares := make([]float64, len(f.suspects))
	for _, m := range members {
		below := m.suspects[slices.Index(m.suspects, host)+1:]
		if at := slices.IndexFunc(below, func(s id) bool { return f.suspects[s].part == through }); at >= 0 {
			shares[below[at]] += m.Growth(t.Ratio) / whole.Growth(t.Ratio)
		}
	}
	if most := slices.Max(shares); most > 0 {
		return f.suspects[slices.Index(shares, most)].frame
	}
	return f.suspects[host].frame
}
