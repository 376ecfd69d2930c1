package verdict

import (
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/intern"
	"proflens/engine/internal/support/parallel"
)

// An edge leads down a stack from one shared function to the next, skipping any one-sided functions.
// The caller is none at the root of a stack, and the callee is none at its leaf. The stacks
//
//	main;wrap;work    and    main;work
//
// have the same edges: none → main, main → work, and work → none.
type edge struct{ caller, callee id }

func (s edge) hash() uint64 {
	return intern.Mix(uint64(uint32(s.caller))<<32 | uint64(uint32(s.callee)))
}

// edgeSamples are the samples whose stacks contain an edge.
type edgeSamples struct {
	edge
	// call is the call candidate that holds the edge, or none.
	call id
	all  recordTally
	// detours tally those of them that pass through each one-sided function along the edge, outermost first.
	detours []detour
}

type detour struct {
	function id
	// candidate is the detour candidate that holds the edge, or none.
	candidate id
	recordTally
}

// detourVia returns the edge's detour through a function, and adds it if it is new.
func (t *edgeSamples) detourVia(f id) *detour {
	at := slices.IndexFunc(t.detours, func(d detour) bool { return d.function == f })
	if at < 0 {
		at, t.detours = len(t.detours), append(t.detours, detour{function: f, candidate: none})
	}
	return &t.detours[at]
}

// A recordTally is a tally that counts each record once. The records must be added in order.
type recordTally struct {
	noise.Tally
	lastRecord int
}

// add takes a record's number, counted from 1, and reports whether it was new.
func (c *recordTally) add(record int, t noise.Tally) bool {
	if c.lastRecord == record {
		return false
	}
	c.Tally, c.lastRecord = c.Plus(t), record
	return true
}

// An edgeTable holds edges in order of first appearance.
type edgeTable struct {
	edges []edgeSamples
	index intern.Index
}

// findEdge returns the position of an edge.
func (t *edgeTable) findEdge(s edge) (at uint32, ok bool) {
	return t.index.Find(s.hash(), func(at uint32) bool { return t.edges[at].edge == s })
}

// addEdge returns the position of an edge, and adds it if it is new.
func (t *edgeTable) addEdge(s edge) uint32 {
	at, ok := t.findEdge(s)
	if !ok {
		if at = uint32(len(t.edges)); len(t.edges) == cap(t.edges) {
			t.edges = slices.Grow(t.edges, len(t.edges)) // append alone would copy a large table many times over
		}
		t.edges = append(t.edges, edgeSamples{edge: s, call: none})
		t.index.Add(s.hash(), at)
	}
	return at
}

// A step is an edge of one stack.
type step struct {
	edge
	// The edge skips the one-sided functions stack[from:to].
	from, to int32
	// position is that of the edge in an edgeTable, and found is set once that is certain.
	position uint32
	found    bool
}

// stepsOf writes the edges of a stack into a buffer, from the root down.
func stepsOf(buffer []step, stack []id, oneSided []bool) []step {
	steps, caller, from := buffer[:0], none, 0
	for i, f := range stack {
		if !oneSided[f] {
			steps = append(steps, step{edge: edge{caller, f}, from: int32(from), to: int32(i)})
			caller, from = f, i+1
		}
	}
	return append(steps, step{edge: edge{caller, none}, from: int32(from), to: int32(len(stack))})
}

// lookUp finds the edges that lie where their hash first points, which are most. One lookup
// misses the processor's cache twice in a row; in these two loops, the misses of a stack overlap.
func (t *edgeTable) lookUp(steps []step) {
	if len(t.edges) == 0 {
		return
	}
	for i := range steps {
		steps[i].position = t.index.First(steps[i].hash())
	}
	for i := range steps {
		steps[i].found = t.edges[steps[i].position].edge == steps[i].edge
	}
}

// oneSidedMarks returns function.oneSided as a table that is small enough for the innermost loop.
func (a *alignment) oneSidedMarks() []bool {
	marks := make([]bool, len(a.functions))
	for f, function := range a.functions {
		marks[f] = function.oneSided
	}
	return marks
}

// countEdges adds up the samples of every edge. A record counts once for an edge, even if recursion repeats it.
func (a *alignment) countEdges(ctx context.Context) error {
	var sides [2]edgeTable
	err := parallel.Do(len(sides), func(side int) (err error) {
		sides[side], err = a.edgesOf(ctx, side)
		return err
	})
	a.edgeTable = sides[report.New]
	for _, base := range sides[report.Base].edges {
		at := a.addEdge(base.edge)
		both := &a.edges[at]
		both.all.Tally = both.all.Plus(base.all.Tally)
		for _, d := range base.detours {
			via := both.detourVia(d.function)
			via.Tally = via.Plus(d.Tally)
		}
	}
	return err
}

func (a *alignment) edgesOf(ctx context.Context, side int) (t edgeTable, err error) {
	var steps []step
	number, oneSided := 0, a.oneSidedMarks()
	err = a.scan(ctx, side, func(r *record, stack []id) {
		number++
		own := r.tally()
		steps = stepsOf(steps, stack, oneSided)
		t.lookUp(steps)
		for _, s := range steps {
			if !s.found {
				s.position = t.addEdge(s.edge)
			}
			samples := &t.edges[s.position]
			samples.all.add(number, own)
			for _, f := range stack[s.from:s.to] {
				samples.detourVia(f).add(number, own)
			}
		}
	})
	return t, err
}
