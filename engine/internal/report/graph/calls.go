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
		sites := newSites(v, t.Of[side], in.kept)
		return v.Scan(ctx, func(part int, c *view.Cursor) { parts[side][part] = readCalls(c, side, sites, in) })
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

// none stands for a frame that is not kept.
const none = ^uint32(0)

// sites lists the frames of the locations that hold a kept one. Those are few, so
// they stay in the processor's cache, where the frames of all locations would not.
type sites struct {
	holds []bool
	// Location l has frames[starts[l]:starts[l+1]], outermost first.
	starts, frames []uint32
}

// newSites reads a view, whose own frames have the given places in the table.
func newSites(v *view.View, places []uint32, kept []bool) *sites {
	s := &sites{holds: make([]bool, v.Locations()), starts: make([]uint32, 1, v.Locations()+1)}
	isKept := func(l view.Line) bool { return kept[places[l.Frame]] }
	var lines []view.Line
	for location := range s.holds {
		lines = v.AppendLines(lines[:0], uint32(location))
		s.holds[location] = slices.ContainsFunc(lines, isKept)
		for i := len(lines) - 1; i >= 0 && s.holds[location]; i-- {
			frame := none
			if isKept(lines[i]) {
				frame = places[lines[i].Frame]
			}
			s.frames = append(s.frames, frame)
		}
		s.starts = append(s.starts, uint32(len(s.frames)))
	}
	return s
}

// readCalls counts a pair where a sample first has it, from the root, as pprof does.
func readCalls(cursor *view.Cursor, side int, s *sites, in scope) (set callSet) {
	for cursor.Next() {
		caller, skipped := none, false
		stack := cursor.Locations()
		for depth := len(stack) - 1; depth >= 0; depth-- {
			location := stack[depth]
			if !s.holds[location] {
				skipped = true
				continue
			}
			for i, callee := range s.frames[s.starts[location]:s.starts[location+1]] {
				if callee == none {
					skipped = true
					continue
				}
				if p := (pair{caller, callee}); in.counts(p, skipped) {
					set.of(p).count(cursor, side, i == 0, skipped)
				}
				caller, skipped = callee, false
			}
		}
	}
	return set
}

func (in *scope) counts(p pair, skipped bool) bool {
	if p.from == none || p.from == p.to || skipped && !in.skipping {
		return false
	}
	return in.touching == nil || in.touching[p.from] || in.touching[p.to]
}

func (c *call) count(cursor *view.Cursor, side int, physical, skipped bool) {
	if c.last == cursor.Sample+1 {
		return
	}
	c.last = cursor.Sample + 1
	c.totals[side] += cursor.Value
	c.physical = c.physical || physical
	c.skips = c.skips || skipped
}
