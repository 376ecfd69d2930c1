package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
)

// blame hands a cause that lies in the runtime to the caller that has most of it.
// Where there is none it stays, except in a snapshot: each thing that exists has an owner.
func (f *field) blame(t test, c cause) cause {
	const most = 0.6
	if f.suspects[c.suspect].role < runtimes.Runtime {
		return c
	}
	whole := tallyOf(c.members).Growth(t.Ratio)
	shares, owners := make([]float64, len(f.suspects)), make([]id, len(c.members))
	for i, m := range c.members {
		owners[i] = f.ownerOf(m.suspects[:slices.Index(m.suspects, c.suspect)])
		if owners[i] != none {
			shares[owners[i]] += m.Growth(t.Ratio) / whole
		}
	}
	owner := id(slices.Index(shares, slices.Max(shares)))
	var members []member
	for i, m := range c.members {
		if owners[i] == owner {
			members = append(members, m)
		}
	}
	if shares[owner] < most && !(f.snapshot && shares[owner] > 0 && t.standsOut(tallyOf(members), f.suspects[owner].spread)) {
		return c
	}
	return cause{suspect: owner, members: members}
}

// ownerOf returns the frame that answers for the runtime's work below some
// suspects: for a cost the one that asked for it, and for a leak the program's own.
func (f *field) ownerOf(above []id) id {
	var frames []id
	var roles []runtimes.Role
	for _, s := range above {
		if suspect := f.suspects[s]; suspect.part == through && suspect.role.Changeable() {
			frames, roles = append(frames, s), append(roles, suspect.role)
		}
	}
	switch {
	case len(frames) == 0:
		return none
	case f.snapshot:
		return frames[runtimes.Blame(roles)]
	}
	return frames[len(frames)-1]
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
func (f *field) chain(t test, c cause, others []overlap) (names []string) {
	const each = 2
	holders := f.holders(t, c, others)
	at := firstCallee(holders)
	holders = slices.Insert(holders, at, overlap{suspect: c.suspect})
	for _, o := range holders[max(0, at-each):min(len(holders), at+1+each)] {
		names = append(names, f.frameOf(o.suspect).Name)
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
