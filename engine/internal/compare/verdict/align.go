package verdict

import (
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/compare/tuning"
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
	// oneSided is set for a function that the other side lacks. It is transparent: no test depends on it.
	oneSided bool
	// bypassed is set for one that both sides have, and that counts as one-sided since some calls pass it on one side only.
	bypassed bool
}

// A step leads down a stack from one function that both sides have to the next, past any that are
// one-sided. The caller is none at the root of a stack, and the callee none at its leaf. In
//
//	main;wrap;work    and    main;work
//
// the steps are the same: none → main, main → work, and work → none.
type edge struct{ caller, callee id }

// traffic is the samples that take a step.
type edgeSamples struct {
	edge
	all recordTally
	// detours are those of them that pass a one-sided function on the way, outermost first.
	detours []detour
}

type detour struct {
	function id
	recordTally
}

// An alignment puts the stacks of two sides into one vocabulary, so that a refactoring leaves them equal.
type alignment struct {
	Input
	assumptions
	functions []function
	roles     []runtimes.Role // by function
	// ids gives each frame of the table its function on either side, or none if it is too small to track.
	ids [2][]id
	// renames lead from a gone function, which is left without cost, to the new one that stands for both.
	renames []*move
	// steps are in the order in which they were met. They are left out of large profiles that have no one-sided function.
	edges []edgeSamples
}

// maxRecordsForSteps is the most records for which steps are counted without need. With
// more, the functions alone have samples enough, and steps would take long to count.
const maxRecordsForEdges = 50_000

// align is the first stage. Whole is the calibration of the unfiltered sides, or nil while that is being made.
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
		if err := a.countEdges(ctx); err != nil || !a.markBypassed() {
			return a, err
		}
	}
}

// markBypassed makes transparent the functions that one side passes where the other calls directly, as after a
// helper was inlined into one of its callers. It reports whether there are any.
func (a *alignment) markBypassed() (found bool) {
	h := a.Table.Header
	inView := a.tallyOfValues(h.Base.Kept, h.Kept)
	var onlyOn [2]map[edge]bool
	for side := range onlyOn {
		onlyOn[side] = map[edge]bool{}
	}
	taken := map[edge]noise.Tally{}
	for _, t := range a.edges {
		taken[t.edge] = t.all.Tally
		for side := range onlyOn {
			share, otherShare := sideOf(side, t.all.Tally)/sideOf(side, inView), sideOf(1-side, t.all.Tally)/sideOf(1-side, inView)
			if t.callee != none && effectiveSamples(t.all.Tally) >= tuning.MinSamples && otherShare < tuning.MaxStrayCallRatio*share && !a.perSecond {
				onlyOn[side][t.edge] = true
			}
		}
	}
	for side := range onlyOn {
		for direct := range onlyOn[side] {
			for indirect := range onlyOn[1-side] {
				// The other side calls direct.caller → f → direct.callee, and has one of those two steps to itself.
				f, rest := indirect.callee, edge{indirect.callee, direct.callee}
				if indirect.caller != direct.caller {
					f, rest = indirect.caller, edge{direct.caller, indirect.caller}
				}
				bridges := indirect.caller == direct.caller || indirect.callee == direct.callee
				if bridges && f != none && sideOf(1-side, taken[rest])/sideOf(1-side, inView) >= tuning.MinBypassShare*sideOf(side, taken[direct])/sideOf(side, inView) {
					a.functions[f].oneSided, a.functions[f].bypassed, found = true, true, true
				}
			}
		}
	}
	return found
}

// track picks the functions. The cost of a smaller frame goes to its nearest tracked caller.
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
		// Two ranges of one recording have the same code, and a filter can hide a function from one side only.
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
	if a.snapshot && role > runtimes.Runtime {
		role = runtimes.Runtime // what the runtime holds or waits in is no work of its own
	}
	a.functions, a.roles = append(a.functions, f), append(a.roles, role)
	return id(len(a.functions) - 1)
}

// eachStep calls visit with each step of a stack, and the one-sided functions that it passes.
func (a *alignment) eachEdge(stack []id, visit func(s edge, passed []id)) {
	caller, from := none, 0
	for i, f := range stack {
		if !a.functions[f].oneSided {
			visit(edge{caller, f}, stack[from:i])
			caller, from = f, i+1
		}
	}
	visit(edge{caller, none}, stack[from:])
}

// sureLeafOf returns the innermost function of a stack that both sides have under the same name, or none.
func (a *alignment) unrenamedLeafOf(stack []id) id {
	for _, f := range slices.Backward(stack) {
		if function := &a.functions[f]; !function.oneSided && function.baseName == "" {
			return f
		}
	}
	return none
}

// countSteps adds up the traffic of every step. A record counts once for each, however it recurses.
func (a *alignment) countEdges(ctx context.Context) error {
	a.edges = nil
	positions, number := map[edge]int{}, 0
	for side := range a.Runs {
		err := a.scan(ctx, side, func(r record, stack []id) {
			number++
			a.eachEdge(stack, func(s edge, passed []id) {
				at, ok := positions[s]
				if !ok {
					at, positions[s], a.edges = len(a.edges), len(a.edges), append(a.edges, edgeSamples{edge: s})
				}
				t := &a.edges[at]
				t.all.add(number, r.tally())
				for _, f := range passed {
					at := slices.IndexFunc(t.detours, func(d detour) bool { return d.function == f })
					if at < 0 {
						at, t.detours = len(t.detours), append(t.detours, detour{function: f})
					}
					t.detours[at].add(number, r.tally())
				}
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A counter is a tally that takes each record once.
type recordTally struct {
	noise.Tally
	lastRecord int
}

func (c *recordTally) add(record int, t noise.Tally) {
	if c.lastRecord != record {
		c.Tally, c.lastRecord = c.Plus(t), record
	}
}

// commonShare returns how much of each side's self cost lies in frames that both sides have, at the least.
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

// movedFunctions returns, by function, the move of each one-sided function whose cost the other
// side has in the same place: in its caller, in its callees, or under another name. The others have nil.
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

// counterpart returns where the other side has the cost of a one-sided function on this step:
// in the outermost one-sided function of its own that holds most of it, or else at either end.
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
	// The tally is the cost in that place, and size is how much of it moved, in base samples.
	noise.Tally
	size float64
}
