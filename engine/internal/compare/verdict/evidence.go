package verdict

import (
	"context"
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/parallel"
)

// A kind says which samples of its function a candidate holds.
type kind uint8

const (
	// cumKind is a function's cum.
	cumKind kind = iota
	// selfKind is its self cost, including that of callees that are one-sided or too small to track.
	selfKind
	// callKind is the samples on one edge from it to a callee.
	callKind
	// detourKind is the samples of both sides on the edges where most of a side's cost passes through a one-sided function.
	detourKind
	// oneSidedKind is the cum of a one-sided function. It can name a change, but is never tested.
	oneSidedKind
)

// A candidate is a set of samples that could be a finding.
type candidate struct {
	function id
	kind     kind
	role     owners.Role
}

// evidence is the aligned sides, reduced to what the tests need.
type evidence struct {
	*alignment
	// candidates begin with the cum of each function, so that a function's id is also that of its cum.
	candidates []candidate
	// selfOf gives each function the candidate for its self cost. It is none if the function is
	// one-sided or has no cost in callees.
	selfOf  []id
	records []record
	// paths holds the paths of each side's records, one after another.
	paths [2][]id
	// cellOf gives each function, at its id plus one, the cell of its self cost. Entry 0 is for the records without a leaf.
	cellOf []int
	// cellFunctions holds each cell's noise.Cell.EffectiveFunctions.
	cellFunctions []float64
	whole         sums
	// spreads say how much each candidate varies between the runs of a side.
	spreads []noise.Spread

	recordsByCandidate map[id][]*record // a cache for recordsOf
	lastOverlaps       knownOverlaps    // a cache for overlaps
}

// sums add up a set of records.
type sums struct {
	all         noise.Tally
	byCandidate []noise.Tally
	// cells split the records by leaf function, with small functions pooled.
	// They do not overlap, so the scale and the noise are estimated from them.
	cells []noise.Tally
}

// gather reads the records of the aligned sides.
func gather(ctx context.Context, a *alignment) (*evidence, error) {
	e := &evidence{alignment: a, selfOf: make([]id, len(a.functions)), recordsByCandidate: map[id][]*record{}}
	for f := range a.functions {
		e.addCandidate(id(f), cumKind)
	}
	for f, function := range a.functions {
		e.selfOf[f] = none
		if function.oneSided {
			e.candidates[f].kind = oneSidedKind
		} else if function.Flat != function.Cum || function.BaseFlat != function.BaseCum {
			e.selfOf[f] = e.addCandidate(id(f), selfKind)
		}
	}
	onEdge := e.addEdgeCandidates()

	h := a.Table.Header
	e.records = memory.Make[record](h.Samples + h.Base.Samples)
	sides := [2][]record{report.New: e.records[:0:h.Samples], report.Base: e.records[h.Samples:h.Samples]}
	err := parallel.Do(len(sides), func(side int) error {
		p := pathMaker{evidence: e, onEdge: onEdge, seenIn: make([]int32, len(e.candidates)), made: memory.Grow([]id{}, a.likelyPaths(side))}
		records := sides[side]
		defer func() { sides[side], e.paths[side] = records, p.made }()
		return a.scan(ctx, side, func(r *record, stack []id) {
			r.pathStart = len(p.made)
			r.leaf, r.unrenamedLeaf = p.addPath(stack), a.unrenamedLeafOf(stack)
			r.pathLength = int32(len(p.made) - r.pathStart)
			records = append(records, *r)
		})
	})
	if err != nil {
		return nil, err
	}
	// The runs of a side can have more records between them than its merge has.
	if len(sides[report.New]) != h.Samples || len(sides[report.Base]) != h.Base.Samples {
		e.records = slices.Concat(sides[:]...)
	}
	for i := range e.records {
		e.records[i].number = int32(i)
	}
	e.makeCells()
	e.whole = e.sum(everyRecord)
	return e, nil
}

// likelyPaths estimates the length of all paths of a side, with some to spare. The shares of the functions' cums add up to the mean depth.
func (a *alignment) likelyPaths(side int) int {
	const spare = 1.25
	totals, depth := a.Table.Header.Totals, 1.0 // for the self cost
	if side == report.Base {
		totals = a.Table.Header.Base
	}
	for _, f := range a.functions {
		cum := [2]int64{report.New: f.Cum, report.Base: f.BaseCum}[side]
		depth += math.Abs(float64(cum)) / float64(max(1, totals.Kept))
	}
	const trusted = 64 << 20 // one deep and costly stack among many shallow ones makes the estimate far too large
	return int(min(trusted, spare*depth*float64(totals.Samples)))
}

// path lists the candidates that hold a record, each once, from the root down.
func (e *evidence) path(r *record) []id { return e.paths[r.side][r.pathStart:][:r.pathLength] }

// above returns the part of a record's path before a candidate in it.
func (e *evidence) above(r *record, c id) []id {
	path := e.path(r)
	return path[:slices.Index(path, c)]
}

func (e *evidence) addCandidate(f id, k kind) id {
	e.candidates = append(e.candidates, candidate{f, k, e.roles[f]})
	return id(len(e.candidates) - 1)
}

// addEdgeCandidates adds the call and detour candidates, and returns the candidates that hold each edge. They
// consist of whole edges, so adding or removing a one-sided function cannot make them differ between the sides.
func (e *evidence) addEdgeCandidates() [][]id {
	onEdge, detourOf := make([][]id, len(e.edges)), map[id]id{}
	cum := func(f id) float64 { return e.tallyOfValues(e.functions[f].BaseCum, e.functions[f].Cum).Size() }
	for at, t := range e.edges {
		isCall := t.caller != none && t.callee != none && t.caller != t.callee && (e.exact || effectiveSamples(t.all.Tally) >= tuning.MinSamples)
		// A call that is nearly all of its caller or its callee would only repeat that test.
		if isCall && t.all.Size() < tuning.NearlyAll*min(cum(t.caller), cum(t.callee)) {
			onEdge[at] = append(onEdge[at], e.addCandidate(t.caller, callKind))
		}
		for _, d := range t.detours {
			if d.Base <= t.all.Base/2 && d.New <= t.all.New/2 {
				continue
			}
			if _, ok := detourOf[d.function]; !ok {
				detourOf[d.function] = e.addCandidate(d.function, detourKind)
			}
			onEdge[at] = append(onEdge[at], detourOf[d.function])
		}
	}
	return onEdge
}

// A pathMaker turns the stacks of one side into paths.
type pathMaker struct {
	*evidence
	onEdge [][]id
	// seenIn holds, by candidate, the number of the last path that it was added to, so that recursion adds it only once.
	seenIn []int32
	number int32
	made   []id
}

// addPath adds the path of a stack to those made, and returns its leaf.
func (p *pathMaker) addPath(stack []id) (leaf id) {
	p.number, leaf = p.number+1, none
	if len(p.edges) == 0 {
		p.add(stack...)
		if len(stack) > 0 {
			leaf = stack[len(stack)-1]
			p.add(p.selfOf[leaf])
		}
	} else {
		p.eachEdge(stack, func(s edge, passed []id) {
			if s.callee == none && s.caller != none {
				leaf = s.caller
				p.add(p.selfOf[leaf])
			}
			if at, ok := p.findEdge(s); ok {
				p.add(p.onEdge[at]...)
			}
			p.add(passed...)
			p.add(s.callee)
		})
	}
	return leaf
}

func (p *pathMaker) add(candidates ...id) {
	made, seenIn, number := p.made, p.seenIn, p.number
	for _, c := range candidates {
		if c != none && seenIn[c] != number {
			made, seenIn[c] = append(made, c), number
		}
	}
	p.made = made
}

// makeCells gives each large function a cell of its own, and pools the others.
func (e *evidence) makeCells() {
	sizes, total := make([]float64, len(e.functions)+1), 0.0
	for i := range e.records {
		r := &e.records[i]
		sizes[r.leaf+1], total = sizes[r.leaf+1]+r.weight, total+r.weight
	}
	e.cellOf = make([]int, len(sizes))
	var sums, squares []float64
	targetSize, pool := max(tuning.MinCellSamples, total/tuning.MaxCells), -1
	for leaf, size := range sizes {
		if size == 0 {
			continue
		}
		cell, alone := pool, size >= targetSize/2
		if alone || pool < 0 || sums[pool] >= targetSize {
			cell, sums, squares = len(sums), append(sums, 0), append(squares, 0)
		}
		if !alone {
			pool = cell
		}
		e.cellOf[leaf], sums[cell], squares[cell] = cell, sums[cell]+size, squares[cell]+size*size
	}
	e.cellFunctions = make([]float64, len(sums))
	for cell, sum := range sums {
		e.cellFunctions[cell] = sum * sum / squares[cell]
	}
}

func (e *evidence) cell(r *record) int { return e.cellOf[r.leaf+1] }

func everyRecord(*record) bool { return true }

// inParts calls work on all cores, each with a consecutive part of the records, and returns their results in order.
func inParts[T any](records []record, work func([]record) T) []T {
	const minPartRecords = 20_000
	results := make([]T, parallel.Parts(len(records), minPartRecords))
	err := parallel.Do(len(results), func(i int) error {
		results[i] = work(records[i*len(records)/len(results) : (i+1)*len(records)/len(results)])
		return nil
	})
	if err != nil {
		panic(err) // work returns no error, so it panicked: raise that again where the caller can recover it
	}
	return results
}

// sum adds up the records that keep accepts.
func (e *evidence) sum(keep func(*record) bool) sums {
	parts := inParts(e.records, func(records []record) sums {
		s := sums{byCandidate: make([]noise.Tally, len(e.candidates)), cells: make([]noise.Tally, len(e.cellFunctions))}
		for i := range records {
			if r := &records[i]; keep(r) {
				t, cell := r.tally(), e.cell(r)
				s.all, s.cells[cell] = s.all.Plus(t), s.cells[cell].Plus(t)
				for _, c := range e.path(r) {
					s.byCandidate[c] = s.byCandidate[c].Plus(t)
				}
			}
		}
		return s
	})
	s := parts[0]
	for _, part := range parts[1:] {
		s.all = s.all.Plus(part.all)
		for c, t := range part.byCandidate {
			s.byCandidate[c] = s.byCandidate[c].Plus(t)
		}
		for cell, t := range part.cells {
			s.cells[cell] = s.cells[cell].Plus(t)
		}
	}
	return s
}

// recordsOf returns all records of a candidate. The slice is cached, so the caller must not change it.
func (e *evidence) recordsOf(c id) []*record {
	if _, ok := e.recordsByCandidate[c]; !ok {
		e.recordsByCandidate[c] = slices.Concat(inParts(e.records, func(records []record) (found []*record) {
			for i := range records {
				if slices.Contains(e.path(&records[i]), c) {
					found = append(found, &records[i])
				}
			}
			return found
		})...)
	}
	return e.recordsByCandidate[c]
}

// isFrame reports whether a candidate is the cum of a function, and so a frame of the stacks that it holds.
func (e *evidence) isFrame(c id) bool { return int(c) < len(e.functions) }

// split separates the records that a candidate holds from the others.
func (e *evidence) split(records []*record, c id) (inside, outside []*record) {
	for _, r := range records {
		if slices.Contains(e.path(r), c) {
			inside = append(inside, r)
		} else {
			outside = append(outside, r)
		}
	}
	return inside, outside
}

func tallyOf(records []*record) (t noise.Tally) {
	for _, r := range records {
		t = t.Plus(r.tally())
	}
	return t
}

func (e *evidence) tallyWhere(keep func(*record) bool) (t noise.Tally) {
	for i := range e.records {
		if r := &e.records[i]; keep(r) {
			t = t.Plus(r.tally())
		}
	}
	return t
}

// sideOf returns one side of a tally.
func sideOf(side int, t noise.Tally) float64 {
	if side == report.Base {
		return t.Base
	}
	return t.New
}

// effectiveSamples returns the number of equally weighted samples that would be as precise as a tally.
func effectiveSamples(t noise.Tally) float64 { return t.Size() / t.Weight() }

// minShareOfSides works out a part's share of the whole on each side, and returns the smaller.
func minShareOfSides(part, whole noise.Tally) float64 {
	return min(part.Base/whole.Base, part.New/whole.New)
}

// maxShareOfSides returns the larger of those shares.
func maxShareOfSides(part, whole noise.Tally) float64 {
	return max(part.Base/whole.Base, part.New/whole.New)
}
