package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/query/view"
	"proflens/internal/snapshot"
	"proflens/model"
)

// Origins returns the origin of each named frame, from whichever side has it. A name that neither has gets the zero Origin.
func Origins(ctx context.Context, s Sides, names []string) ([]model.Origin, error) {
	found := make([]model.Origin, len(names))
	for _, v := range s.Views {
		origins, err := v.Origins(ctx)
		if err != nil {
			return nil, err
		}
		for i, name := range names {
			if at, ok := frames.Find(v.Frames, name); ok && found[i].Owner == "" {
				found[i] = origins[at]
			}
		}
	}
	return found, nil
}

// Summary adds up the new side by owner, by module and by hot spot. Its view must have a frame for each function.
func Summary(ctx context.Context, s Sides) (model.Summary, error) {
	s.Views = s.Views[New : New+1]
	v := s.Views[New]
	origins, err := v.Origins(ctx)
	if err != nil {
		return model.Summary{}, err
	}
	profilers := make([]bool, len(origins))
	for i, frame := range v.Frames {
		profilers[i] = owners.IsProfiler(frame.Function)
	}
	parts := make([]ownerSums, v.Parts())
	header, err := s.Each(func(int, *view.View) (model.Totals, error) {
		return v.Scan(ctx, func(part int, c *view.Cursor) {
			parts[part] = ownerSums{
				origins: origins, profilers: profilers, skipsRuntime: snapshot.CountsWaiting(s.Type.Name),
				byLeaf: make([]int64, len(origins)), collecting: make([]int64, len(origins)), calls: map[call]int64{},
			}
			for c.Next() {
				parts[part].add(c.Frames(), c.Value)
			}
		})
	})
	if err != nil {
		return model.Summary{}, err
	}
	sums := parts[0]
	for _, part := range parts[1:] {
		addCosts(sums.byLeaf, part.byLeaf)
		addCosts(sums.collecting, part.collecting)
		for c, cost := range part.calls {
			sums.calls[c] += cost
		}
	}
	summary := model.Summary{Header: header, Modules: sums.modules(), HotSpots: sums.hotSpots(v.Frames)}
	if at, found := frames.Find(v.Frames, "(idle)"); found {
		summary.Idle = sums.byLeaf[at]
	}
	for _, owner := range model.Owners {
		cost := model.OwnerCost{Owner: owner}
		for _, m := range summary.Modules {
			if m.Owner == owner {
				cost.Total += m.Total
			}
		}
		summary.Owners, summary.Sum = append(summary.Owners, cost), summary.Sum+cost.Total
	}
	return summary, nil
}

// ownerSums add up one part of the samples.
type ownerSums struct {
	origins []model.Origin
	// profilers marks the profiler's own frames, whose cost is that of the code they interrupted.
	profilers []bool
	// skipsRuntime charges a sample to what called the runtime. Every wait ends there, which says nothing.
	skipsRuntime bool
	// byLeaf and collecting have, by the frame that a sample ends in, the cost outside garbage collection and within it.
	byLeaf, collecting []int64
	calls              map[call]int64
}

// A call leaves the program's code. Where a sample ends in the caller itself, that is the callee too.
type call struct{ caller, callee uint32 }

func (s *ownerSums) add(stack []uint32, value int64) {
	for len(stack) > 1 && s.profilers[stack[0]&^view.Inlined] {
		stack = stack[1:]
	}
	at := func(i int) uint32 { return stack[i] &^ view.Inlined }
	owner := func(i int) model.Owner { return s.origins[at(i)].Owner }
	leaf := 0
	for s.skipsRuntime && leaf < len(stack)-1 && (owner(leaf) == model.Runtime || owner(leaf) == model.Kernel) {
		leaf++
	}
	own, collects := 0, false
	for ; own < len(stack) && owner(own) != model.Program; own++ {
		collects = collects || owner(own) == model.GarbageCollection
	}
	// The collector calls much that is not named like it, such as memmove.
	if collects && owner(leaf) != model.Kernel {
		s.collecting[at(leaf)] += value
	} else {
		s.byLeaf[at(leaf)] += value
	}
	if own < len(stack) {
		s.calls[call{at(own), at(max(own-1, 0))}] += value
	}
}

func (s *ownerSums) modules() (modules []model.ModuleCost) {
	positions := map[model.ModuleCost]int{}
	add := func(name string, owner model.Owner, cost int64) {
		if cost == 0 {
			return
		}
		key := model.ModuleCost{Name: cmp.Or(name, model.NoModule), OwnerCost: model.OwnerCost{Owner: cmp.Or(owner, model.UnknownOwner)}}
		if _, seen := positions[key]; !seen {
			positions[key], modules = len(modules), append(modules, key)
		}
		modules[positions[key]].Total += cost
	}
	for frame, o := range s.origins {
		add(o.Module, o.Owner, s.byLeaf[frame])
		add(o.Module, model.GarbageCollection, s.collecting[frame])
	}
	slices.SortFunc(modules, func(a, b model.ModuleCost) int {
		return cmp.Or(cmp.Compare(view.Abs(b.Total), view.Abs(a.Total)), strings.Compare(a.Name, b.Name), cmp.Compare(a.Owner, b.Owner))
	})
	return modules
}

func (s *ownerSums) hotSpots(all []model.Frame) (spots []model.HotSpot) {
	positions := map[uint32]int{}
	for c, cost := range s.calls {
		if _, seen := positions[c.caller]; !seen {
			positions[c.caller], spots = len(spots), append(spots, model.HotSpot{Frame: all[c.caller]})
		}
		spot, callee := &spots[positions[c.caller]], all[c.callee].Name
		spot.Total += cost
		if c.callee == c.caller {
			spot.Flat = cost
		} else if cmp.Or(cmp.Compare(view.Abs(cost), view.Abs(spot.CalleeTotal)), strings.Compare(spot.Callee, callee)) > 0 {
			spot.Callee, spot.CalleeTotal = callee, cost
		}
	}
	spots = slices.DeleteFunc(spots, func(spot model.HotSpot) bool { return spot.Total == 0 })
	slices.SortFunc(spots, func(a, b model.HotSpot) int {
		return cmp.Or(cmp.Compare(view.Abs(b.Total), view.Abs(a.Total)), strings.Compare(a.Name, b.Name))
	})
	return spots
}
