package verdict

import (
	"cmp"
	"maps"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/rename"
	"proflens/model"
)

// joinPlaces counts as one the frames whose names differ only in a line or an
// address, where a good part of their cost shows that these have shifted.
func (f *field) joinPlaces() {
	f.costs = f.Table.Costs
	kin := map[string][]int{}
	// Reading every name of a large profile would take longer than all the tests.
	const negligible = 10_000
	h := f.Table.Header
	for frame, c := range f.costs {
		if c.Cum <= h.Kept/negligible && c.BaseCum <= h.Base.Kept/negligible {
			continue
		}
		name := f.Table.Frames[frame].Name
		if key := rename.Placeless(name); key != name {
			kin[key] = append(kin[key], frame)
		}
	}
	maps.DeleteFunc(kin, func(_ string, frames []int) bool { return !f.shifted(frames) })
	if len(kin) == 0 {
		return
	}
	f.costs = slices.Clone(f.costs)
	for _, frames := range kin {
		from := slices.MaxFunc(frames, func(a, b int) int { return cmp.Compare(f.costs[a].BaseCum, f.costs[b].BaseCum) })
		to := slices.MaxFunc(frames, func(a, b int) int { return cmp.Compare(f.costs[a].Cum, f.costs[b].Cum) })
		var sum model.Cost
		for _, frame := range frames {
			c := f.costs[frame]
			sum = model.Cost{Flat: sum.Flat + c.Flat, Cum: sum.Cum + c.Cum, BaseFlat: sum.BaseFlat + c.BaseFlat, BaseCum: sum.BaseCum + c.BaseCum}
			f.costs[frame] = model.Cost{}
			f.countAs(frame, int32(to))
		}
		f.costs[to] = sum
		if from != to {
			t := f.counted(f.Table.Costs[from].BaseCum, f.Table.Costs[to].Cum)
			f.moved = append(f.moved, move{from, to, t, t.Base})
		}
	}
}

// shifted reports whether each side has a good part of some frames' cost in those that the other lacks.
func (f *field) shifted(frames []int) bool {
	const goodPart = 0.4
	var all, lone noise.Tally
	for _, frame := range frames {
		t := f.counted(f.costs[frame].BaseCum, f.costs[frame].Cum)
		all = all.Plus(t)
		if t.Base == 0 || t.New == 0 {
			lone = lone.Plus(t)
		}
	}
	return lone.Base > goodPart*all.Base && lone.New > goodPart*all.New
}
