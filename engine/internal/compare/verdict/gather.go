package verdict

import (
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// gather reads the records of the aligned sides, and adds them up as it goes.
func gather(ctx context.Context, a *alignment) (*evidence, error) {
	e, newRecords, baseRecords := newEvidence(a), a.likelyRecords(report.New), a.likelyRecords(report.Base)
	e.records = memory.Make[record](newRecords + baseRecords)
	records := [2][]record{report.New: e.records[:0:newRecords], report.Base: e.records[newRecords:newRecords]}
	var sides [2]sums
	err := parallel.Do(len(sides), func(side int) error {
		g := gatherer{
			evidence: e, oneSided: a.oneSidedMarks(), ownRecords: records[side], ownPaths: memory.Grow([]id{}, a.likelyPaths(side)),
			byCandidate: make([]recordTally, len(e.candidates)), byLeaf: make([]noise.Tally, len(e.functions)+1),
			recorded: sideFigures{byRun: make([]int64, len(a.Runs[side]))},
		}
		if side == report.Base {
			g.firstNumber = newRecords
		}
		err := a.scan(ctx, side, g.addRecord)
		records[side], e.paths[side], e.figures[side], sides[side] = g.ownRecords, g.ownPaths, g.recorded, g.sums()
		return err
	})
	if err != nil {
		return nil, err
	}
	// Where an estimate was off, the sides do not adjoin, or one has outgrown its half.
	if len(records[report.New]) != newRecords || len(records[report.Base]) != baseRecords {
		e.records = slices.Concat(records[:]...)
		for i := range e.records {
			e.records[i].number = int32(i)
		}
	}
	e.whole = sumOfParts(sides[:])
	e.makeCells()
	e.whole.cells = e.cellsOf(e.whole.byLeaf)
	return e, nil
}

func (a *alignment) totalsOf(side int) model.Totals {
	if side == report.Base {
		return a.Table.Header.Base
	}
	return a.Table.Header.Totals
}

// likelyRecords estimates how many records a side has, which is exact for one run without times. The totals alone
// would not do: they count a recording's events, of which there may be thousands for each record.
func (a *alignment) likelyRecords(side int) int {
	stacks := 0
	for _, run := range a.Runs[side] {
		stacks += len(run.View.Values)
	}
	return min(a.totalsOf(side).Samples, stacks)
}

// likelyPaths estimates the length of all paths of a side, with some to spare. The shares of the functions' cums add up to the mean depth.
func (a *alignment) likelyPaths(side int) int {
	const spare = 1.25
	totals, depth := a.totalsOf(side), 1.0 // for the self cost
	for _, f := range a.functions {
		cum := [2]int64{report.New: f.Cum, report.Base: f.BaseCum}[side]
		depth += math.Abs(float64(cum)) / float64(max(1, totals.Kept))
	}
	const trusted = 64 << 20 // one deep and costly stack among many shallow ones makes the estimate far too large
	return int(min(trusted, spare*depth*float64(a.likelyRecords(side))))
}

// A gatherer reads one side.
type gatherer struct {
	*evidence
	oneSided   []bool
	ownRecords []record
	ownPaths   []id
	// firstNumber is the record.number of the side's first record.
	firstNumber int
	// tally is that of the record being added.
	tally noise.Tally

	byCandidate []recordTally
	byLeaf      []noise.Tally
	recorded    sideFigures

	// Scratch space for one stack: its edges, and the candidates along them, which may repeat or be none.
	steps   []step
	rawPath []id
}

func (g *gatherer) addRecord(r *record, stack []id) {
	r.number, r.pathStart, g.tally = int32(g.firstNumber+len(g.ownRecords)), len(g.ownPaths), r.tally()
	r.leaf, r.unrenamedLeaf = g.addPath(stack), g.unrenamedLeafOf(stack)
	r.pathLength = int32(len(g.ownPaths) - r.pathStart)
	g.ownRecords = append(g.ownRecords, *r)
	g.byLeaf[r.leaf+1] = g.byLeaf[r.leaf+1].Plus(g.tally)
	g.recorded.add(r, 1)
}

// addPath appends the path of a stack to the side's paths, and returns its leaf.
func (g *gatherer) addPath(stack []id) (leaf id) {
	leaf = none
	if len(g.edges) == 0 {
		g.add(stack...)
		if len(stack) > 0 {
			leaf = stack[len(stack)-1]
			g.add(g.selfOf[leaf])
		}
		return leaf
	}
	g.steps, g.rawPath = stepsOf(g.steps, stack, g.oneSided), g.rawPath[:0]
	g.lookUp(g.steps)
	for _, s := range g.steps {
		if s.callee == none && s.caller != none {
			leaf = s.caller
			g.rawPath = append(g.rawPath, g.selfOf[leaf])
		}
		if !s.found {
			s.position, s.found = g.findEdge(s.edge)
		}
		if s.found {
			t := &g.edges[s.position]
			g.rawPath = append(g.rawPath, t.call)
			for i := range t.detours {
				g.rawPath = append(g.rawPath, t.detours[i].candidate)
			}
		}
		g.rawPath = append(append(g.rawPath, stack[s.from:s.to]...), s.callee)
	}
	g.add(g.rawPath...)
	return leaf
}

// add counts the current record in some candidates, and appends them to its path. Recursion does neither twice.
func (g *gatherer) add(candidates ...id) {
	paths, byCandidate, number, t := g.ownPaths, g.byCandidate, len(g.ownRecords)+1, g.tally
	for _, c := range candidates {
		if c != none && byCandidate[c].add(number, t) {
			paths = append(paths, c)
		}
	}
	g.ownPaths = paths
}

// sums returns what the side's records add up to. The cells can only be made once both sides are read.
func (g *gatherer) sums() sums {
	s := sums{byCandidate: make([]noise.Tally, len(g.byCandidate)), byLeaf: g.byLeaf}
	for c, t := range g.byCandidate {
		s.byCandidate[c] = t.Tally
	}
	for _, t := range g.byLeaf {
		s.all = s.all.Plus(t)
	}
	return s
}
