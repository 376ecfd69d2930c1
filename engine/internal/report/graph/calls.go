package graph

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/intern"
	"proflens/model"
)

// A pair is a caller and its callee.
type pair struct{ from, to uint32 }

// A call is what the samples say of a pair.
type call struct {
	pair
	totals [2]int64 // by side
	weight float64
	last   int // the sample that was counted last, plus one
	// physical is set when the callee was not always inlined.
	physical, skips bool
}

// A scope says which calls to count.
type scope struct {
	// kept marks the frames at both ends of a call.
	kept []bool
	// skipping also counts the calls that pass through other frames.
	skipping bool
	// touching, unless nil, marks frames of which one must be at either end.
	touching []bool
}

// A callSet finds a call by its pair.
type callSet struct {
	index intern.Index
	all   []call
}

func (s *callSet) of(p pair) *call {
	hash := intern.Mix(uint64(p.from)<<32 | uint64(p.to))
	at, ok := s.index.Find(hash, func(at uint32) bool { return s.all[at].pair == p })
	if !ok {
		at = uint32(len(s.all))
		s.all = append(s.all, call{pair: p})
		s.index.Add(hash, at)
	}
	return &s.all[at]
}

// calls reads the sides, and returns the calls that have a cost, heaviest first.
func (t *table) calls(ctx context.Context, in scope) ([]call, error) {
	var parts [2][]callSet
	_, err := t.sides.Each(func(side int, v *view.View) (model.Totals, error) {
		parts[side] = make([]callSet, v.Parts())
		ends := make([]uint32, len(t.Of[side]))
		for own, frame := range t.Of[side] {
			ends[own] = none
			if in.kept[frame] {
				ends[own] = frame
			}
		}
		return v.Scan(ctx, func(part int, c *view.Cursor) { parts[side][part] = readCalls(c, side, ends, in) })
	})
	if err != nil {
		return nil, err
	}
	sets := slices.Concat(parts[:]...)
	sum := &sets[0]
	for _, set := range sets[1:] {
		for _, c := range set.all {
			sum.of(c.pair).add(c)
		}
	}
	calls := slices.DeleteFunc(sum.all, func(c call) bool { return c.totals == [2]int64{} })
	for i := range calls {
		calls[i].weight = Weight(t.Header, calls[i].totals[0], calls[i].totals[1])
	}
	slices.SortFunc(calls, func(a, b call) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	return calls, nil
}

func (c *call) add(other call) {
	for side, total := range other.totals {
		c.totals[side] += total
	}
	c.physical = c.physical || other.physical
	c.skips = c.skips || other.skips
}

// none stands for no frame.
const none = ^uint32(0)

// readCalls counts a pair where a sample first has it, from the root, as pprof
// does. Ends gives each of the side's own frames its place in the table, or none.
func readCalls(cursor *view.Cursor, side int, ends []uint32, in scope) (set callSet) {
	for cursor.Next() {
		caller, skipped := none, false
		for _, own := range slices.Backward(cursor.Frames()) {
			callee := ends[own&^view.Inlined]
			if callee == none {
				skipped = true
				continue
			}
			wanted := caller != none && caller != callee && (in.skipping || !skipped)
			if wanted && (in.touching == nil || in.touching[caller] || in.touching[callee]) {
				if c := set.of(pair{caller, callee}); c.last != cursor.Sample+1 {
					c.last = cursor.Sample + 1
					c.totals[side] += cursor.Value
					c.physical = c.physical || own&view.Inlined == 0
					c.skips = c.skips || skipped
				}
			}
			caller, skipped = callee, false
		}
	}
	return set
}
