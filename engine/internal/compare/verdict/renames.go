package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
)

// A habit says what share of a frame's samples each other frame calls it in, and is called in.
// None stands for the end of the stack.
type habit struct{ callers, callees map[id]float64 }

// joinRenamed counts as one a frame that is gone and a new one, if they have the same callers and
// callees and a like share of their caller. That needs no ratio, which a large rename would
// mislead, and the pair is then tested as any frame is. It reports whether there were any.
func (f *field) joinRenamed() (found bool) {
	const alike, mostApart = 0.6, 2.0
	var gone, added []id
	for i, s := range f.suspects {
		switch {
		case !f.couldHaveMoved(s):
		case s.whole.New == 0:
			gone = append(gone, id(i))
		default:
			added = append(added, id(i))
		}
	}
	if len(gone) == 0 || len(added) == 0 {
		return false
	}
	habits := f.habits(slices.Concat(gone, added))
	slices.SortStableFunc(gone, func(a, b id) int { return cmp.Compare(f.suspects[b].whole.Base, f.suspects[a].whole.Base) })
	for _, from := range gone {
		best, nearest := none, math.Log(mostApart)
		for i, to := range added {
			a, b := habits[from], habits[to]
			if a.callers[none] > 0.5 || inCommon(a.callers, b.callers) < alike || inCommon(a.callees, b.callees) < alike {
				continue
			}
			if apart := math.Abs(math.Log(f.shareOfCallers(from, a) / f.shareOfCallers(to, b))); apart < nearest {
				best, nearest = i, apart
			}
		}
		if best != none {
			f.join(f.suspects[from], f.suspects[added[best]])
			added, found = slices.Delete(added, best, best+1), true
		}
	}
	return found
}

func (f *field) couldHaveMoved(s suspect) bool {
	return s.isOneSided() && (f.exact || samplesIn(s.whole) >= enoughSamples)
}

func (f *field) habits(of []id) map[id]habit {
	all := map[id]habit{}
	for _, s := range of {
		all[s] = habit{map[id]float64{}, map[id]float64{}}
	}
	var stack []id
	for _, m := range f.records {
		stack = append(stack[:0], none)
		for _, s := range m.suspects {
			if f.suspects[s].part == through {
				stack = append(stack, s)
			}
		}
		stack = append(stack, none)
		for i := 1; i < len(stack)-1; i++ {
			if s := &f.suspects[stack[i]]; s.isOneSided() && all[stack[i]].callers != nil {
				share := m.Size() / s.whole.Size()
				all[stack[i]].callers[stack[i-1]] += share
				all[stack[i]].callees[stack[i+1]] += share
			}
		}
	}
	return all
}

func inCommon(a, b map[id]float64) (share float64) {
	for s := range a {
		share += min(a[s], b[s])
	}
	return share
}

// shareOfCallers is how much of its callers a one-sided frame is, on the side that has it.
func (f *field) shareOfCallers(s id, h habit) float64 {
	own, around := f.suspects[s].whole, noise.Tally{}
	for caller := range h.callers {
		if caller != none && h.callers[caller] > 0.1 {
			around = around.Plus(f.suspects[caller].whole)
		}
	}
	if own.New == 0 {
		return own.Base / around.Base
	}
	return own.New / around.New
}

func (f *field) join(from, to suspect) {
	if f.countedAs == nil {
		f.costs = slices.Clone(f.costs)
	}
	f.countAs(from.frame, int32(to.frame))
	was, is := &f.costs[from.frame], &f.costs[to.frame]
	is.BaseFlat, is.BaseCum = was.BaseFlat, was.BaseCum
	was.BaseFlat, was.BaseCum = 0, 0
	f.moved = append(f.moved, move{from.frame, to.frame, from.whole.Plus(to.whole), from.whole.Base})
}
