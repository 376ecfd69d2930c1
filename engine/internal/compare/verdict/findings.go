package verdict

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/report"
	"proflens/model"
)

// ofBase turns base samples into a share of the base total.
func (f *field) ofBase(samples float64) float64 {
	return samples * f.weight[report.Base] / float64(f.Table.Header.Base.Total)
}

// findingAt returns a finding on a frame, without a change.
func (f *field) findingAt(frame int, direction model.Change) model.Finding {
	cost := f.costs[frame]
	x := model.Finding{Frame: f.Table.Frames[frame], Kind: model.OwnCode, Direction: direction, Base: cost.BaseCum, New: cost.Cum, Exact: f.exact}
	if cum := f.suspects[f.slots[frame].cum]; f.factors == nil && cost != f.Table.Costs[frame] {
		x.Base, x.New = f.values(cum.whole) // joined frames may call each other
	}
	return x
}

func (f *field) values(t noise.Tally) (base, changed int64) {
	return int64(math.Round(t.Base * f.weight[report.Base])), int64(math.Round(t.New * f.weight[report.New]))
}

// findings joins the causes that have one frame and one direction.
func (f *field) findings(r reading) (all []model.Finding) {
	allocated := map[string]float64{} // by finding: the change of its allocation
	sizes := map[int]float64{}        // by finding: that of its causes
	for _, c := range r.causes {
		if c.slid != nil || f.isOnlyByScale(r.test, c) {
			continue
		}
		c = f.widened(r.test, c)
		s, direction := f.suspects[c.suspect], r.direction(c.Tally)
		name := f.frameOf(c.suspect).Name
		at := slices.IndexFunc(all, func(x model.Finding) bool { return x.Name == name && x.Direction == direction })
		if at < 0 {
			at, all = len(all), append(all, f.findingAt(s.frame, direction))
			all[at].Chain, all[at].Activity = c.chain, s.role.Activity()
		}
		x := &all[at]
		if x.Activity != "" {
			x.Kind = model.SideEffect
		}
		var samples [2]float64
		for _, m := range c.members {
			samples[m.side] += float64(m.samples)
			if leaf := f.slots[m.leaf].cum; leaf != none && f.suspects[leaf].role == runtimes.Allocator {
				allocated[name] += m.Growth(r.Ratio)
			}
		}
		x.BaseSamples += int64(math.Round(samples[report.Base]))
		x.NewSamples += int64(math.Round(samples[report.New]))
		sizes[at] += c.Size()
		x.Part = f.suspects[f.slots[s.frame].cum].whole.Size()-sizes[at] > 0.5
		margin := 0.0
		if !f.exact {
			margin = math.Hypot(x.High-x.Share, f.ofBase(r.Margin(c.Tally, s.spread)))
		}
		x.Share += f.ofBase(c.Growth(r.Ratio))
		x.Low, x.High = x.Share-margin, x.Share+margin
	}
	for i, x := range all {
		if x.Kind == model.SideEffect {
			all[i].Cause = causeOf(x, all, allocated)
		}
	}
	return all
}

// widened returns a cause as all of its frame where little else is in that, so that a finding's figures are of one thing.
func (f *field) widened(t test, c cause) cause {
	const little = 0.1
	cum := f.slots[f.suspects[c.suspect].frame].cum
	whole := f.suspects[cum]
	if f.records == nil || whole.whole.Minus(c.Tally).Size() > little*c.Size() || !t.standsOut(whole.whole, whole.spread) {
		return c
	}
	c.Tally, c.suspect = whole.whole, cum
	c.members, _ = split(f.records, cum)
	return c
}

// doubtGarbage sets apart the growth of memory in use that is a sliver of what its frame allocated
// meanwhile. Nearly all of that was freed, so the rest may only be waiting for the next collection.
func (f *field) doubtGarbage(findings []model.Finding) error {
	const sliver = 20
	for i, x := range findings {
		if f.Allocated == nil || x.Kind != model.OwnCode || x.New <= x.Base {
			continue
		}
		allocated, err := f.Allocated(x.Name)
		if err != nil {
			return err
		}
		if allocated/sliver > x.New-x.Base {
			findings[i].Kind, findings[i].Activity = model.SideEffect, "may be garbage that is not yet collected"
		}
	}
	return nil
}

// isOnlyByScale reports whether a cause costs about the same per unit of stated
// work. It then stands out only because everything else has changed.
func (f *field) isOnlyByScale(t test, c cause) bool {
	const least = 1.0 / 3
	return f.work != 0 && c.Growth(f.even())/c.Growth(t.Ratio) < least
}

// causeOf names the finding that brings a side effect about: of those in its
// direction, the one whose allocation changed most, or else the only one.
func causeOf(effect model.Finding, all []model.Finding, allocated map[string]float64) (name string) {
	own := slices.DeleteFunc(slices.Clone(all), func(x model.Finding) bool {
		return x.Kind != model.OwnCode || x.Direction != effect.Direction
	})
	if len(own) == 1 {
		return own[0].Name
	}
	most := 0.0
	for _, x := range own {
		if change := allocated[x.Name] * math.Copysign(1, x.Share); change > most {
			name, most = x.Name, change
		}
	}
	return name
}

func bySize(a, b model.Finding) int {
	return cmp.Or(cmp.Compare(math.Abs(b.Share), math.Abs(a.Share)), cmp.Compare(a.Name, b.Name))
}

// byImportance puts the largest first. Where the data cannot tell which that is, it
// keeps the order in which they were found, which is that of the evidence.
func byImportance(findings []model.Finding) (ordered []model.Finding) {
	for len(findings) > 0 {
		largest := math.Abs(slices.MinFunc(findings, bySize).Share)
		at := slices.IndexFunc(findings, func(x model.Finding) bool { return max(x.High, -x.Low) >= largest })
		ordered = append(ordered, findings[at])
		findings = slices.Delete(findings, at, at+1)
	}
	return ordered
}

// inOrder puts the most important first, each before its side effects, and last the side effects of nothing known.
func inOrder(findings []model.Finding) (ordered []model.Finding) {
	findings = byImportance(findings)
	addEffects := func(keep func(model.Finding) bool) {
		for _, effect := range findings {
			if effect.Kind == model.SideEffect && keep(effect) {
				ordered = append(ordered, effect)
			}
		}
	}
	for _, x := range findings {
		if x.Kind != model.SideEffect {
			ordered = append(ordered, x)
			addEffects(func(e model.Finding) bool { return e.Cause != "" && e.Cause == x.Name && e.Direction == x.Direction })
		}
	}
	addEffects(func(e model.Finding) bool { return e.Cause == "" })
	return ordered
}

func (f *field) allMoves(r reading) []move {
	all := slices.Clone(f.moved)
	for _, c := range r.causes {
		if c.slid != nil {
			all = append(all, *c.slid)
		}
	}
	return all
}

// movedCosts lists the largest moves.
func (f *field) movedCosts(r reading) (all []model.Finding) {
	for _, m := range f.allMoves(r) {
		if m.size < r.least {
			continue
		}
		x := model.Finding{Frame: f.Table.Frames[m.to], From: f.Table.Frames[m.from].Name, Kind: model.MovedCost, Direction: model.Moved, Exact: f.exact}
		x.Base, x.New = f.values(m.Tally)
		if from, to := f.Table.Costs[m.from], f.Table.Costs[m.to]; from.Cum == 0 && to.BaseCum == 0 {
			x.Base, x.New = from.BaseCum, to.Cum
		}
		x.Share = f.ofBase(m.size)
		x.Low, x.High = x.Share, x.Share
		all = append(all, x)
	}
	slices.SortStableFunc(all, bySize)
	return all[:min(len(all), mostCauses)]
}

// changes are the marks of a row.
type changes struct{ flat, cum model.Change }

// marks tests every frame by itself, so a culprit's wrappers and leaves stand out
// too. With no finding only moves are marked: a table must not contradict its verdict.
func (f *field) marks(r reading, found bool) map[int]changes {
	all := map[int]changes{}
	set := func(s suspect, change model.Change) {
		c, cost := all[s.frame], f.Table.Costs[s.frame]
		if s.part == self || s.part == through && cost.Flat == cost.Cum && cost.BaseFlat == cost.BaseCum {
			c.flat = change
		}
		if s.part == through {
			c.cum = change
		}
		all[s.frame] = c
	}
	if found {
		for _, s := range f.suspects {
			if x := f.shown(s); s.role != runtimes.Interrupt && r.standsOut(x, s.spread) {
				set(s, r.direction(x))
			}
		}
		for _, c := range r.causes {
			s := f.suspects[c.suspect]
			if s.part == call {
				s = f.suspects[f.slots[s.frame].cum]
			}
			if direction := r.direction(c.Tally); c.slid == nil && direction == r.direction(s.whole) {
				set(s, direction)
			}
		}
	}
	for _, c := range r.causes {
		if c.slid != nil {
			for _, frame := range []int{c.slid.from, c.slid.to} {
				marks := all[frame]
				marks.flat = model.Moved
				all[frame] = marks
			}
			if s := f.suspects[c.suspect]; s.part == through {
				set(s, model.Moved)
			}
		}
	}
	for frame, c := range f.Table.Costs {
		if f.hasMoved(frame) && (c.Cum == 0 || c.BaseCum == 0 || f.countedAs[frame] != int32(frame)) {
			// A frame that has changed as well keeps that mark.
			all[frame] = changes{cmp.Or(all[frame].flat, model.Moved), cmp.Or(all[frame].cum, model.Moved)}
		}
	}
	return all
}

// hasMoved reports whether a frame's cost is counted with that of others.
func (f *field) hasMoved(frame int) bool {
	return f.countedAs != nil && (f.countedAs[frame] != int32(frame) || f.costs[frame] != f.Table.Costs[frame])
}

// shown returns the tally of a suspect's figure in the table. The field holds
// less of the runtime's frames, since it ends a stack where their work starts.
func (f *field) shown(s suspect) noise.Tally {
	if s.role < runtimes.Runtime || s.part == call {
		return s.whole
	}
	c := f.Table.Costs[s.frame]
	t := f.counted(c.BaseCum, c.Cum)
	if s.part == self {
		t = f.counted(c.BaseFlat, c.Flat)
	}
	t.Square *= s.whole.Weight()
	return t
}
