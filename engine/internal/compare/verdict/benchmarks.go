package verdict

import (
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/report"
)

// findBenchmarks labels the records of each benchmark, if the profile has several. A harness
// chooses each benchmark's number of iterations separately, so each has its own scale. The
// result has, by benchmark, the factor for the new side that brings it to the common scale.
func (e *evidence) findBenchmarks() (factors []float64) {
	if e.snapshot || e.workRatio != 0 || !slices.Contains(e.roles, owners.Harness) {
		return nil
	}
	byRecord := e.benchmarkFunctions()
	totals := make([]noise.Tally, len(e.functions))
	for i, f := range byRecord {
		if f != none {
			totals[f] = totals[f].Plus(e.records[i].tally())
		}
	}
	var large []id
	for f, t := range totals {
		if min(t.Base, t.New)/t.Weight() >= tuning.MinBenchmarkSamples {
			large = append(large, id(f))
		}
	}
	if len(large) < 2 {
		return nil
	}
	for i, f := range byRecord {
		e.records[i].benchmark = uint16(slices.Index(large, f) + 1)
	}
	var pooled noise.Tally
	for i, s := range e.byBenchmark(len(large)) {
		ratio, _ := e.unchangedRatio(s, inBenchmark(i), 0)
		ratio = noise.QuasiPoisson(s.cells, ratio).Centred(s.cells).Ratio
		factors, pooled = append(factors, 1/ratio), pooled.Plus(noise.Counted(s.all.Base, s.all.Base*ratio))
	}
	for i := range factors {
		factors[i] *= pooled.New / pooled.Base
	}
	return factors
}

// benchmarkFunctions returns, by record, the function that the harness calls, or none.
func (e *evidence) benchmarkFunctions() []id {
	found := slices.Repeat([]id{none}, len(e.records))
	// homeOf gives each function the benchmark that it was first seen under.
	homeOf := slices.Repeat([]id{none}, len(e.candidates))
	for i := range e.records {
		harnessed := false
		for _, c := range e.path(&e.records[i]) {
			switch candidate := e.candidates[c]; {
			case candidate.kind != cumKind:
				continue
			case candidate.role == owners.Harness:
				harnessed = true
			case harnessed && found[i] == none:
				found[i] = c
			}
			if homeOf[c] == none {
				homeOf[c] = found[i]
			}
		}
	}
	// A truncated stack has lost its harness frames. Assign it to the benchmark that its
	// outermost remaining function was seen in.
	for i := range e.records {
		if path := e.path(&e.records[i]); found[i] == none && len(path) > 0 && e.candidates[path[0]].role.Changeable() {
			found[i] = homeOf[path[0]]
		}
	}
	return found
}

func (e *evidence) byBenchmark(count int) []sums {
	all := make([]sums, count)
	for i := range all {
		all[i] = e.sum(inBenchmark(i))
	}
	return all
}

func inBenchmark(position int) func(*record) bool {
	return func(r *record) bool { return int(r.benchmark) == position+1 }
}

// equalizeBenchmarks applies the factors from findBenchmarks to the records of the new side.
func (e *evidence) equalizeBenchmarks(factors []float64) {
	if factors == nil {
		return
	}
	for i := range e.records {
		if r := &e.records[i]; r.benchmark > 0 && r.side == report.New {
			r.weight *= factors[r.benchmark-1]
		}
	}
	e.whole = e.sum(everyRecord)
}

// homeBenchmarks returns, by candidate, the benchmark that holds nearly all of it, numbered as in record.benchmark.
func (e *evidence) homeBenchmarks(benchmarks int) []uint16 {
	homes := make([]uint16, len(e.candidates))
	for i, s := range e.byBenchmark(benchmarks) {
		for c, t := range s.byCandidate {
			if t.Size() > tuning.NearlyAll*e.whole.byCandidate[c].Size() {
				homes[c] = uint16(i + 1)
			}
		}
	}
	return homes
}
