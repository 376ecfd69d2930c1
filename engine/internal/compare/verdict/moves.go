package verdict

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/model"
)

// moves is how a field counts the cost that only moved.
type moves struct {
	// countedAs gives each frame the one that it counts as, or none for a frame
	// whose cost goes to its caller. It is nil while every frame is itself.
	countedAs []int32
	// costs are the table's, with each frame's added to the one that it counts as.
	costs []model.Cost
	moved []move
	// beneath marks the suspects that a moved frame calls, directly or not.
	beneath map[id]bool
}

// A move is cost that the base side has in one frame, and the new side in another.
type move struct {
	from, to int
	noise.Tally
	// size is how much moved, in base samples.
	size float64
}

func (f *field) countAs(frame int, other int32) {
	if f.countedAs == nil {
		f.countedAs = make([]int32, len(f.Table.Frames)+1)
		for i := range f.countedAs {
			f.countedAs[i] = int32(i)
		}
	}
	f.countedAs[frame] = other
}

func (s suspect) isOneSided() bool {
	return s.part == through && (s.whole.Base == 0) != (s.whole.New == 0)
}

// A gap is a step down a stack between two frames that both sides have, whatever
// lies between them. Either end is none at the end of the stack.
type gap [2]id

// A crossing is the samples that take a gap.
type crossing struct {
	all noise.Tally
	// byWay are those that pass each frame that one side lacks, and lone those that pass any.
	byWay map[id]noise.Tally
	lone  noise.Tally
}

// crossings returns the gaps in which one side has a frame of its own.
func (f *field) crossings() map[gap]*crossing {
	all := map[gap]*crossing{}
	var way []id
	each := func(visit func(g gap, m member)) {
		for _, m := range f.records {
			above := id(none)
			way = way[:0]
			for _, s := range m.suspects {
				if suspect := &f.suspects[s]; suspect.isOneSided() {
					way = append(way, s)
				} else if suspect.part == through {
					visit(gap{above, s}, m)
					above, way = s, way[:0]
				}
			}
			visit(gap{above, none}, m)
		}
	}
	each(func(g gap, m member) {
		if len(way) == 0 || g == (gap{none, none}) {
			return
		}
		if all[g] == nil {
			all[g] = &crossing{byWay: map[id]noise.Tally{}}
		}
		c := all[g]
		c.lone = c.lone.Plus(m.Tally)
		for _, s := range way {
			c.byWay[s] = c.byWay[s].Plus(m.Tally)
		}
	})
	each(func(g gap, m member) {
		if c := all[g]; c != nil {
			c.all = c.all.Plus(m.Tally)
		}
	})
	return all
}

// cancels reports whether a difference is better explained as cost that moved
// from or to a counterpart, than as a change beside an unchanged counterpart.
func cancels(m noise.Model, own, counterpart noise.Tally) bool {
	const margin, steady, leftOver = 3, 9, 0.1
	net := own.Plus(counterpart)
	small := math.Abs(net.Growth(m.Ratio)) < leftOver*math.Abs(own.Growth(m.Ratio))
	return own.Growth(m.Ratio)*counterpart.Growth(m.Ratio) < 0 &&
		m.Score(counterpart)-m.Score(net) > margin && (small || m.Score(net) < steady)
}

// hideMoved gives to their callers the frames that one side lacks, if the other
// has that cost in the same place: under another name, inlined, or without a
// wrapper. It reports whether there were any.
func (f *field) hideMoved(m noise.Model) (found bool) {
	if !slices.ContainsFunc(f.suspects, f.couldHaveMoved) {
		return false
	}
	crossings, gapsOf := f.crossings(), make([][]gap, len(f.suspects))
	for _, g := range slices.SortedFunc(maps.Keys(crossings), func(a, b gap) int { return slices.Compare(a[:], b[:]) }) {
		for s := range crossings[g].byWay {
			gapsOf[s] = append(gapsOf[s], g)
		}
	}
	for i, s := range f.suspects {
		if !f.couldHaveMoved(s) {
			continue
		}
		var all, lone noise.Tally
		for _, g := range gapsOf[i] {
			all, lone = all.Plus(crossings[g].all), lone.Plus(crossings[g].lone)
		}
		own := noise.Tally{Base: lone.Base, Square: lone.Base * lone.Weight()}
		if s.whole.Base == 0 {
			own = noise.Tally{New: lone.New, Square: lone.New * lone.Weight()}
		}
		if cancels(m, own, all.Minus(own)) {
			found = true
			f.countAs(s.frame, none)
			f.noteMove(s, f.counterpart(s, gapsOf[i], crossings, m.Ratio), all, m.Ratio)
		}
	}
	return found
}

// markBeneath notes what the moved frames call.
func (f *field) markBeneath() {
	f.beneath = map[id]bool{}
	if f.countedAs == nil {
		return
	}
	for _, m := range f.records {
		if at := slices.IndexFunc(m.suspects, func(s id) bool { return f.hasMoved(f.suspects[s].frame) }); at >= 0 {
			for _, s := range m.suspects[at+1:] {
				f.beneath[s] = true
			}
		}
	}
}

// counterpart returns where the other side has a moved frame's cost: in a frame
// of its own that is about as large, or else in the nearest that both sides have.
func (f *field) counterpart(s suspect, gaps []gap, crossings map[gap]*crossing, ratio float64) suspect {
	widest := slices.MaxFunc(gaps, func(a, b gap) int { return cmp.Compare(crossings[a].lone.Size(), crossings[b].lone.Size()) })
	best := widest[0]
	if best == none {
		best = widest[1]
	}
	least := math.Abs(s.whole.Growth(ratio)) * 0.75
	for _, other := range slices.Sorted(maps.Keys(crossings[widest].byWay)) {
		if off := math.Abs(s.whole.Plus(f.suspects[other].whole).Growth(ratio)); off < least {
			best, least = other, off
		}
	}
	return f.suspects[best]
}

// noteMove lists the move of a frame that one side lacks. Place is the cost where it was.
func (f *field) noteMove(s, other suspect, place noise.Tally, ratio float64) {
	m := move{from: s.frame, to: other.frame, Tally: place, size: math.Abs(s.whole.Growth(ratio))}
	if s.whole.Base == 0 {
		m.from, m.to = m.to, m.from
	}
	if other.isOneSided() {
		m.Tally = s.whole.Plus(other.whole)
	}
	if !slices.ContainsFunc(f.moved, func(n move) bool { return n.from == m.from && n.to == m.to }) {
		f.moved = append(f.moved, m)
	}
}
