package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"proflens/engine/internal/query/frames"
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
				found[i] = *origins.Of(at)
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
	// A stack is read only as far as the program's own code.
	profilers, ends := make([]bool, len(v.Frames)), make([]bool, len(v.Frames))
	for frame := range uint32(len(v.Frames)) {
		profilers[frame] = origins.IsProfiler(frame)
		ends[frame] = origins.Of(frame).Owner == model.Program && !profilers[frame]
	}
	parts := make([]ownerSums, v.Parts())
	header, err := s.Each(func(int, *view.View) (model.Totals, error) {
		return v.Scan(ctx, func(part int, c *view.Cursor) {
			parts[part] = ownerSums{
				origins: origins, profilers: profilers, inProgram: ends, skipsRuntime: snapshot.CountsWaiting(s.Type.Name),
				byLeaf: make([]int64, len(v.Frames)), collecting: make([]int64, len(v.Frames)), own: make([]int64, len(v.Frames)), calls: map[call]int64{},
			}
			for c.Next() {
				parts[part].add(c.FramesUpTo(ends), c.Value)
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
		addCosts(sums.own, part.own)
		for c, cost := range part.calls {
			sums.calls[c] += cost
		}
	}
	summary := model.Summary{Header: header, Modules: sums.modules(), HotSpots: sums.hotSpots(v.Frames)}
	if summary.Statuses, err = byStatus(ctx, v); err != nil {
		return model.Summary{}, err
	}
	if at, found := frames.Find(v.Frames, "(idle)"); found {
		summary.NoWork = sums.own[at] + sums.byLeaf[at]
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

func byStatus(ctx context.Context, v *view.View) ([]model.StatusCost, error) {
	statuses := v.WallStatuses()
	if statuses == nil {
		return nil, nil
	}
	bySet := make([]int64, v.Catalog.Index.Sets())
	_, err := v.ScanInOrder(ctx, func(c *view.Cursor) {
		for c.Next() {
			bySet[c.Set()] += c.Value
		}
	})
	return statuses.Split(bySet), err
}

// ownerSums add up one part of the samples.
type ownerSums struct {
	origins *view.FrameOrigins
	// profilers marks the profiler's own frames, whose cost is that of the code they interrupted.
	profilers []bool
	// inProgram marks the other frames that are the program's. It is far smaller than origins, and settles most samples.
	inProgram []bool
	// skipsRuntime charges a sample to what called the runtime. Every wait ends there, which says nothing.
	skipsRuntime bool
	// own has the cost of the samples that end in each of the program's frames.
	own []int64
	// The other samples are in byLeaf, or within garbage collection in collecting, by the frame
	// that they are charged to. They are also in calls, if they pass through the program's code.
	byLeaf, collecting []int64
	calls              map[call]int64
}

// A call leaves the program's code.
type call struct{ caller, callee uint32 }

func (s *ownerSums) add(stack []uint32, value int64) {
	for len(stack) > 1 && s.profilers[stack[0]&^view.Inlined] {
		stack = stack[1:]
	}
	at := func(i int) uint32 { return stack[i] &^ view.Inlined }
	owner := func(i int) model.Owner { return s.origins.Of(at(i)).Owner }
	if s.inProgram[at(0)] || owner(0) == model.Program {
		s.own[at(0)] += value
		return
	}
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
		s.calls[call{at(own), at(own - 1)}] += value
	}
}

func (s *ownerSums) modules() (modules []model.ModuleCost) {
	positions, last := map[model.ModuleCost]int{}, 0
	add := func(name string, owner model.Owner, cost int64) {
		if cost == 0 {
			return
		}
		key := model.ModuleCost{Name: cmp.Or(name, model.NoModule), OwnerCost: model.OwnerCost{Owner: cmp.Or(owner, model.UnknownOwner)}}
		// Frames are in order of name, so most are in the same module as the one before.
		if len(modules) == 0 || modules[last].Name != key.Name || modules[last].Owner != key.Owner {
			if _, seen := positions[key]; !seen {
				positions[key], modules = len(modules), append(modules, key)
			}
			last = positions[key]
		}
		modules[last].Total += cost
	}
	for frame := range s.own {
		o := s.origins.Of(uint32(frame))
		add(o.Module, o.Owner, s.own[frame]+s.byLeaf[frame])
		add(o.Module, model.GarbageCollection, s.collecting[frame])
	}
	slices.SortFunc(modules, func(a, b model.ModuleCost) int {
		return cmp.Or(cmp.Compare(view.Abs(b.Total), view.Abs(a.Total)), strings.Compare(a.Name, b.Name), cmp.Compare(a.Owner, b.Owner))
	})
	return modules
}

func (s *ownerSums) hotSpots(all []model.Frame) []model.HotSpot {
	type callee struct {
		frame uint32
		cost  int64
	}
	totals, largest := slices.Clone(s.own), make([]callee, len(all))
	for c, cost := range s.calls {
		totals[c.caller] += cost
		// Frames are in order of name.
		if best := &largest[c.caller]; cmp.Or(larger(cost, best.cost), cmp.Compare(c.callee, best.frame)) < 0 {
			*best = callee{c.callee, cost}
		}
	}
	order := ranked(len(all), func(frame int) (uint64, bool) { return uint64(view.Abs(totals[frame])), totals[frame] != 0 })
	spots := slices.Grow([]model.HotSpot(nil), len(order))
	for _, r := range order {
		spot := model.HotSpot{Frame: all[r.Position], Total: totals[r.Position], Flat: s.own[r.Position]}
		if best := largest[r.Position]; best.cost != 0 {
			spot.Callee, spot.CalleeTotal = all[best.frame].Name, best.cost
		}
		spots = append(spots, spot)
	}
	return spots
}
