package verdict

import (
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// An id is a position in alignment.functions, and in evidence.candidates, which begin with the functions.
type id = int32

const none id = view.Unnumbered

// A function is a frame that is large enough to hold a change that matters.
type function struct {
	model.Frame
	model.Cost
	// baseName is the base side's name for a renamed function, and otherwise empty.
	baseName string
	// oneSided is set for a function that the other side lacks. The tests skip such a frame as if it were not on the stack.
	oneSided bool
	// bypassed is set for a function that both sides have, but that is treated as one-sided
	// because some calls go through it on one side only.
	bypassed bool
}

// An alignment maps the frames of both sides to one set of functions, so that a refactoring leaves their stacks equal.
type alignment struct {
	Input
	assumptions
	functions []function
	roles     []owners.Role // by function
	// ids gives each frame of the table its function on either side, or none if it is too small to track.
	ids [2][]id
	// renames lead from each gone function to the new one that it was paired with. The new one holds the costs of both.
	renames []*move
	// The edges are not counted for large profiles that have no one-sided function.
	edgeTable
}

// maxRecordsForEdges is the most records for which edges are counted when no one-sided function requires
// them. In larger profiles, counting edges is slow and the functions alone have enough samples.
const maxRecordsForEdges = 50_000

// align is the first stage. The argument whole is the calibration of the unfiltered sides, or nil while that is being made.
func align(ctx context.Context, in Input, assumed assumptions, whole *Calibration) (*alignment, error) {
	a := &alignment{Input: in, assumptions: assumed}
	a.track(whole)
	anyOneSided := slices.ContainsFunc(a.functions, func(f function) bool { return f.oneSided })
	if anyOneSided {
		if err := a.pairRenamed(ctx); err != nil {
			return nil, err
		}
	}
	if h := in.Table.Header; !anyOneSided && h.Samples+h.Base.Samples > maxRecordsForEdges {
		return a, nil
	}
	for {
		if err := a.countEdges(ctx); err != nil || !a.markUbiquitous() && !a.markBypassed() {
			return a, err
		}
	}
}

// markUbiquitous has a one-sided function tested like a shared one if nearly all code calls it, as with new instrumentation.
// Skipping it would raise every caller alike, and the scale would take that for a longer run. It reports whether it marked any.
func (a *alignment) markUbiquitous() (found bool) {
	type callers struct{ selfCost, sum, squares float64 }
	of := make([]callers, len(a.functions))
	var selfCost float64
	for _, t := range a.edges {
		if t.callee != none {
			continue
		}
		selfCost += t.all.Size()
		for _, d := range t.detours {
			c := &of[d.function]
			c.selfCost, c.sum, c.squares = c.selfCost+t.all.Size(), c.sum+d.Size(), c.squares+d.Size()*d.Size()
		}
	}
	for f, c := range of {
		if !a.functions[f].bypassed && c.selfCost > selfCost/2 && c.sum*c.sum >= tuning.MinUbiquitousCallers*c.squares {
			a.functions[f].oneSided, found = false, true
		}
	}
	return found
}

// markBypassed marks as one-sided the functions that one side calls through where the other side calls
// directly, as after a helper was inlined into one of its callers. It reports whether it marked any.
func (a *alignment) markBypassed() (found bool) {
	h := a.Table.Header
	inView := a.tallyOfValues(h.Base.Kept, h.Kept)
	var onlyOn [2]map[edge]bool
	for side := range onlyOn {
		onlyOn[side] = map[edge]bool{}
	}
	taken := func(s edge) noise.Tally {
		if at, ok := a.findEdge(s); ok {
			return a.edges[at].all.Tally
		}
		return noise.Tally{}
	}
	for _, t := range a.edges {
		for side := range onlyOn {
			share, otherShare := sideOf(side, t.all.Tally)/sideOf(side, inView), sideOf(1-side, t.all.Tally)/sideOf(1-side, inView)
			isLarge := effectiveSamples(t.all.Tally) >= tuning.MinSamples && share >= tuning.MinBypassCallShare
			if t.callee != none && isLarge && otherShare < tuning.MaxStrayCallRatio*share && !a.perSecond {
				onlyOn[side][t.edge] = true
			}
		}
	}
	for side := range onlyOn {
		for direct := range onlyOn[side] {
			for indirect := range onlyOn[1-side] {
				// Look for direct.caller → f → direct.callee on the other side, where at least one of the
				// two edges is on that side only.
				f, rest := indirect.callee, edge{indirect.callee, direct.callee}
				if indirect.caller != direct.caller {
					f, rest = indirect.caller, edge{direct.caller, indirect.caller}
				}
				bridges := indirect.caller == direct.caller || indirect.callee == direct.callee
				if bridges && f != none && sideOf(1-side, taken(rest))/sideOf(1-side, inView) >= tuning.MinBypassShare*sideOf(side, taken(direct))/sideOf(side, inView) {
					a.functions[f].oneSided, a.functions[f].bypassed, found = true, true, true
				}
			}
		}
	}
	return found
}

// track picks the functions that are large enough to test. The cost of a smaller frame goes to its nearest tracked caller.
func (a *alignment) track(whole *Calibration) {
	t := a.Table
	minCost := func(kept int64) int64 { return max(1, int64(math.Ceil(tuning.MinShare*float64(kept)))) }
	minBase, minNew := minCost(t.Header.Base.Kept), minCost(t.Header.Kept)
	for side := range a.ids {
		a.ids[side] = slices.Repeat([]id{none}, len(t.Frames))
	}
	for at, c := range t.Costs {
		if view.Abs(c.BaseCum) < minBase && view.Abs(c.Cum) < minNew {
			continue
		}
		// A function is not really one-sided if the sides are ranges of one recording, or if a
		// filter hides it from one side.
		oneSided := (c.Cum == 0 || c.BaseCum == 0) && !a.perSecond && (whole == nil || !whole.isShared(t.Frames[at].Name))
		f := a.add(function{Frame: t.Frames[at], Cost: c, oneSided: oneSided})
		a.ids[report.Base][at], a.ids[report.New][at] = f, f
	}
}

// side returns the side that has a one-sided function.
func (a *alignment) side(f id) int {
	if a.functions[f].BaseCum == 0 {
		return report.New
	}
	return report.Base
}

func (a *alignment) add(f function) id {
	role := a.classifier.Role(f.Frame)
	if a.snapshot && role > owners.Runtime {
		role = owners.Runtime // in a snapshot, these frames allocate or wait on behalf of their callers
	}
	a.functions, a.roles = append(a.functions, f), append(a.roles, role)
	return id(len(a.functions) - 1)
}

// unrenamedLeafOf returns the innermost function of a stack that both sides have under the same name, or none.
func (a *alignment) unrenamedLeafOf(stack []id) id {
	for _, f := range slices.Backward(stack) {
		if function := &a.functions[f]; !function.oneSided && function.baseName == "" {
			return f
		}
	}
	return none
}

// commonShare returns the share of self cost that lies in shared frames, on the side where that share is smaller.
func (a *alignment) commonShare() float64 {
	var common, all noise.Tally
	for at, c := range a.Table.Costs {
		flat := a.tallyOfValues(c.BaseFlat, c.Flat)
		all = all.Plus(flat)
		f := max(a.ids[report.Base][at], a.ids[report.New][at])
		if c.Cum != 0 && c.BaseCum != 0 || f != none && !a.functions[f].oneSided {
			common = common.Plus(flat)
		}
	}
	return minShareOfSides(common, all)
}

// movedFunctions returns, by function, a move for each one-sided function whose cost the other side has at the same
// place in the stacks: in its caller, in its callees, or under another name. The entries of other functions are nil.
func (a *alignment) movedFunctions(ratio float64) []*move {
	type surroundings struct {
		own, all    noise.Tally
		busiest     *edgeSamples
		busiestSize float64
	}
	around := make([]surroundings, len(a.functions))
	for i, t := range a.edges {
		for _, d := range t.detours {
			p := &around[d.function]
			p.own, p.all = p.own.Plus(d.Tally), p.all.Plus(t.all.Tally)
			if d.Size() > p.busiestSize {
				p.busiest, p.busiestSize = &a.edges[i], d.Size()
			}
		}
	}
	moves := make([]*move, len(a.functions))
	for f, p := range around {
		if a.functions[f].bypassed {
			moves[f] = &move{from: id(f), to: none}
			continue
		}
		if p.busiest == nil || p.all.Growth(ratio)/p.own.Growth(ratio) > 1-tuning.MinMovedShare {
			continue
		}
		c := a.functions[f]
		own := a.tallyOfValues(c.BaseCum, c.Cum)
		m := &move{from: id(f), to: p.busiest.counterpart(id(f), a), Tally: p.busiest.all.Tally, size: min(math.Abs(own.Growth(ratio)), p.all.Base, a.tallyOfValues(a.Table.Header.Base.Kept, 0).Base)}
		if m.to != none && a.functions[m.to].oneSided && !a.functions[m.to].bypassed {
			m.Tally = own.Plus(a.tallyOfValues(a.functions[m.to].BaseCum, a.functions[m.to].Cum))
		}
		if a.side(id(f)) == report.New {
			m.from, m.to = m.to, m.from
		}
		moves[f] = m
	}
	return moves
}

// counterpart returns the function in which the other side has the cost that the one-sided
// function f has on this edge. That is the other side's outermost one-sided function that
// holds most of the edge, or else the edge's caller, or at the root its callee.
func (t *edgeSamples) counterpart(f id, a *alignment) id {
	other := 1 - a.side(f)
	for _, d := range t.detours {
		if sideOf(other, d.Tally) > sideOf(other, t.all.Tally)/2 {
			return d.function
		}
	}
	if t.caller == none {
		return t.callee
	}
	return t.caller
}

// A move is cost that the base side has in one function, and the new side in another.
type move struct {
	from, to id
	// The tally is the cost at that place in the stacks, and size is how much of it moved, in base samples.
	noise.Tally
	size float64
}
