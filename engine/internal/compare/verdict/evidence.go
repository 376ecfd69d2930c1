package verdict

import (
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/report"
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
	// whole and figures add up all the records.
	whole   sums
	figures figures
	// spreads say how much each candidate varies between the runs of a side.
	spreads []noise.Spread

	recordsByCandidate map[id][]*record // a cache for recordsOf
	lastOverlaps       knownOverlaps    // a cache for overlaps
}

// newEvidence returns the candidates, with no records yet.
func newEvidence(a *alignment) *evidence {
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
	e.addEdgeCandidates()
	return e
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

// addEdgeCandidates adds the call and detour candidates, and notes in each edge the ones that hold it. They
// consist of whole edges, so adding or removing a one-sided function cannot make them differ between the sides.
func (e *evidence) addEdgeCandidates() {
	detourOf := map[id]id{}
	cum := func(f id) float64 { return e.tallyOfValues(e.functions[f].BaseCum, e.functions[f].Cum).Size() }
	for at := range e.edges {
		t := &e.edges[at]
		isCall := t.caller != none && t.callee != none && t.caller != t.callee && (e.exact || effectiveSamples(t.all.Tally) >= tuning.MinSamples)
		// A call that is nearly all of its caller or its callee would only repeat that test.
		if isCall && t.all.Size() < tuning.NearlyAll*min(cum(t.caller), cum(t.callee)) {
			t.call = e.addCandidate(t.caller, callKind)
		}
		for i, d := range t.detours {
			if d.Base <= t.all.Base/2 && d.New <= t.all.New/2 {
				continue
			}
			if _, ok := detourOf[d.function]; !ok {
				detourOf[d.function] = e.addCandidate(d.function, detourKind)
			}
			t.detours[i].candidate = detourOf[d.function]
		}
	}
}

func everyRecord(*record) bool { return true }

// inParts calls work on all cores, each with a consecutive part of the records, and returns their results in order.
func inParts[T any](records []record, work func([]record) T) []T {
	const minPartRecords = 20_000
	results := make([]T, parallel.Parts(len(records), minPartRecords))
	parallel.Must(parallel.Do(len(results), func(i int) error {
		results[i] = work(records[i*len(records)/len(results) : (i+1)*len(records)/len(results)])
		return nil
	}))
	return results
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

func (e *evidence) recordsWhere(keep func(*record) bool) (kept []*record) {
	for i := range e.records {
		if keep(&e.records[i]) {
			kept = append(kept, &e.records[i])
		}
	}
	return kept
}

// without takes some records out of a list, in place.
func (e *evidence) without(records, unwanted []*record) []*record {
	isUnwanted := make([]bool, len(e.records))
	for _, r := range unwanted {
		isUnwanted[r.number] = true
	}
	return slices.DeleteFunc(records, func(r *record) bool { return isUnwanted[r.number] })
}

func tallyOf(records []*record) (t noise.Tally) {
	for _, r := range records {
		t = t.Plus(r.tally())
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
