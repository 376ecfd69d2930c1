package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/model"
)

// A cause is a set of samples that changed together, and the suspect that names it.
type cause struct {
	noise.Tally
	suspect id
	members []member
	// chain names the frames that hold the same change, and slid is set if it only moved.
	chain model.Chain
	slid  *move
}

const (
	mostCauses = 20
	mostMoves  = 6
	// tie is the difference in score within which the data cannot choose between two frames.
	tie = 3
)

// nextCause finds the change that explains the most of what is left, and takes its samples.
func (f *field) nextCause(ctx context.Context, t test) (c cause, found bool, err error) {
	var likely []id
	deviance := make([]float64, len(f.suspects))
	for i, s := range f.suspects {
		if t.standsOut(s.left, s.spread) {
			likely, deviance[i] = append(likely, id(i)), s.left.Deviance(t.Ratio)
		}
	}
	if len(likely) == 0 {
		return c, false, nil
	}
	slices.SortStableFunc(likely, func(a, b id) int { return cmp.Compare(deviance[b], deviance[a]) })
	c, err = f.locate(ctx, t, likely)
	if err != nil {
		return c, false, err
	}
	c = f.blame(t, c)
	c.Tally = tallyOf(c.members)
	others := f.overlaps(c.suspect, c.members)
	c.chain = f.chain(t, c, others)
	c, err = f.withSlide(ctx, t, c, others)
	f.take(c.members)
	return c, err == nil, err
}

// causes takes causes until nothing stands out.
func (f *field) causes(ctx context.Context, t test) (all []cause, err error) {
	for len(all) < mostCauses {
		c, found, err := f.nextCause(ctx, t)
		if !found {
			return all, err
		}
		all = append(all, c)
	}
	return all, nil
}

// locate starts at the likeliest suspect, which may be a wrapper above the change
// or a shared leaf below it, and moves to overlapping suspects that fit better.
func (f *field) locate(ctx context.Context, t test, likely []id) (cause, error) {
	var visited []id
	for at := likely[0]; ; {
		members, err := f.membersOf(ctx, at, likely)
		visited = append(visited, at)
		if err != nil || len(visited) > mostMoves {
			return cause{suspect: at, members: members}, err
		}
		s := scene{f, t, at, members, f.overlaps(at, members), visited}
		next, ok := s.betterFit()
		if !ok {
			next, ok = s.firstOfSeveral()
		}
		switch {
		case !ok:
			return cause{suspect: at, members: members}, nil
		case next.depth < 0 && s.onlyBoth(next):
			members, _ = split(members, next.suspect)
			return cause{suspect: next.suspect, members: members}, nil
		}
		at = next.suspect
	}
}

// An overlap is what another suspect shares with the one in hand.
type overlap struct {
	noise.Tally
	suspect id
	// depth is how far below the one in hand it lies on average; a caller's is negative.
	depth float64
}

func (f *field) overlaps(at id, members []member) []overlap {
	all := make([]overlap, len(f.suspects))
	for _, m := range members {
		own, size := slices.Index(m.suspects, at), m.Size()
		for depth, s := range m.suspects {
			o := &all[s]
			o.Tally, o.depth = o.Plus(m.Tally), o.depth+size*float64(depth-own)
		}
	}
	found := all[:0]
	for s, o := range all {
		if id(s) != at && o.Size() > 0 {
			found = append(found, overlap{o.Tally, id(s), o.depth / o.Size()})
		}
	}
	return found
}

// A scene is the suspect in hand, among those that overlap it.
type scene struct {
	f       *field
	t       test
	at      id
	members []member
	others  []overlap
	visited []id
}

// lean is positive when a part looks changed as the core is, and negative when it looks unchanged.
func (s scene) lean(part, core noise.Tally) float64 {
	return s.t.Score(part) - s.t.Contrast(part, core)
}

// leans returns the lean of what only the suspect in hand holds, and of what only the other holds.
func (s scene) leans(o overlap) (own, other float64) {
	return s.lean(s.f.suspects[s.at].left.Minus(o.Tally), o.Tally), s.lean(s.f.suspects[o.suspect].left.Minus(o.Tally), o.Tally)
}

// onlyBoth reports whether the change lies in the calls from one suspect to the
// other, and neither has changed elsewhere.
func (s scene) onlyBoth(o overlap) bool {
	own, other := s.leans(o)
	return max(own, other) < -s.t.score/2
}

// reachable reports whether the search may move to an overlap.
func (s scene) reachable(o overlap) bool {
	other := s.f.suspects[o.suspect]
	if !s.t.standsOut(o.Tally, other.spread) {
		return false
	}
	if both := s.onlyBoth(o); both && o.depth < 0 {
		return true
	} else if !both && !s.t.standsOut(other.left, other.spread) {
		return false
	}
	return !slices.Contains(s.visited, o.suspect)
}

// betterFit returns the overlap that holds the change with less unchanged code around it.
func (s scene) betterFit() (best overlap, ok bool) {
	var better []overlap
	most := 0.0
	for _, o := range s.others {
		if !s.t.matters(o.Tally) {
			continue
		}
		own, other := s.leans(o)
		margin := float64(tie)
		if s.prefer(o, overlap{suspect: s.at}) {
			margin = -tie
		}
		if (other-own > margin || s.onlyBoth(o)) && s.reachable(o) {
			better, most = append(better, o), max(most, o.Deviance(s.t.Ratio))
		}
	}
	for _, o := range better {
		if o.Deviance(s.t.Ratio) >= most-tie*s.t.Clumping() && (!ok || s.prefer(o, best)) {
			best, ok = o, true
		}
	}
	return best, ok
}

// prefer chooses between two frames that hold the same change. A filter can hide
// what told them apart, so a known culprit goes first, and then the program's own
// code before a library's. After that, new or vanished code is named by its
// outermost frame, and other code by its innermost, since the rest only wrap it.
func (s scene) prefer(a, b overlap) bool {
	if knownA, knownB := s.f.known(a.suspect), s.f.known(b.suspect); knownA != knownB {
		return knownA
	}
	if roleA, roleB := s.f.suspects[a.suspect].role, s.f.suspects[b.suspect].role; roleA != roleB {
		return roleA < roleB
	}
	outer := a
	if b.depth < a.depth {
		outer = b
	}
	if s.f.oneSided(outer.suspect) {
		return a.depth < b.depth
	}
	return a.depth > b.depth
}

func (f *field) known(s id) bool {
	return f.culprits[f.frameOf(s).Function] != ""
}

// oneSided reports whether a profile does not know a frame at all. A heap
// profile also lists the functions whose objects have all been freed.
func (f *field) oneSided(s id) bool {
	if t := f.suspects[s].whole; t.Base > 0 && t.New > 0 {
		return false
	}
	return slices.ContainsFunc(f.Table.Of[:], func(known []uint32) bool {
		_, found := slices.BinarySearch(known, uint32(f.suspects[s].frame))
		return !found
	})
}

// firstOfSeveral looks for a few separate changes that the suspect in hand only
// adds up, leaving the rest of it unchanged, and returns one of them.
func (s scene) firstOfSeveral() (first overlap, ok bool) {
	const mostParts = 5
	members, others, rest := s.members, s.others, s.f.suspects[s.at].left
	var parts noise.Tally
	for n := range mostParts {
		var part overlap
		sharpest := float64(tie)
		for _, o := range others {
			if !s.t.matters(o.Tally) {
				continue
			}
			around := rest.Minus(o.Tally)
			stronger := (o.New*around.Base > around.New*o.Base) == (o.Growth(s.t.Ratio) > 0)
			if contrast := s.t.Contrast(o.Tally, around); stronger && contrast > sharpest && s.reachable(o) {
				part, sharpest = o, contrast
			}
		}
		if part.Size() == 0 {
			break
		}
		if n == 0 {
			first = part
		}
		// Each further finding must earn its place.
		parts, rest = parts.Plus(part.Tally), rest.Minus(part.Tally)
		if n > 0 && s.lean(rest, parts) < -s.t.score*float64(n) {
			return first, true
		}
		_, members = split(members, part.suspect)
		others = s.f.overlaps(s.at, members)
	}
	return first, false
}
