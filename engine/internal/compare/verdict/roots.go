package verdict

import (
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/report"
)

// roots are the benchmarks of a profile that has several. Each runs for as long
// as its harness likes, so their samples are weighted to come to one ratio.
type roots struct {
	// rootOf gives each record its root or none, by side and run.
	rootOf [2][][]int32
	// factors multiply the weights of the new side, by root. They are nil without roots.
	factors []float64
}

func (r roots) root(m member) int32 {
	if r.factors == nil {
		return none
	}
	return r.rootOf[m.side][m.run][m.record]
}

func (r roots) rescaled(m member) member {
	if root := r.root(m); root != none && m.side == report.New {
		m.New *= r.factors[root]
		m.Square *= r.factors[root] * r.factors[root]
	}
	return m
}

// findRoots reports whether there are several roots, and if so weights the records.
func (f *field) findRoots() bool {
	const leastRoot = 30 // samples on each side
	benchmarks := f.benchmarks()
	totals := make([]noise.Tally, len(f.suspects))
	for i, s := range benchmarks {
		if s != none {
			totals[s] = totals[s].Plus(f.records[i].Tally)
		}
	}
	var large []id
	for s, t := range totals {
		if min(t.Base, t.New)/t.Weight() >= leastRoot {
			large = append(large, id(s))
		}
	}
	if len(large) < 2 {
		return false
	}
	for side, runs := range f.Runs {
		for _, run := range runs {
			f.rootOf[side] = append(f.rootOf[side], slices.Repeat([]int32{none}, len(run.View.Values)))
		}
	}
	for i, m := range f.records {
		f.rootOf[m.side][m.run][m.record] = int32(slices.Index(large, benchmarks[i]))
	}
	f.factors = make([]float64, len(large))
	var pooled noise.Tally
	for root, parts := range f.byRoot() {
		steady := steadyOfRoot(totals[large[root]], parts)
		f.factors[root], pooled = steady.Base/steady.New, pooled.Plus(steady)
	}
	for root := range f.factors {
		f.factors[root] *= pooled.New / pooled.Base
	}
	for i, m := range f.records {
		f.records[i] = f.rescaled(m)
	}
	return true
}

// steadyOfRoot returns a root without its one large cause, if it has one. Where
// either of two parts could be that cause, it is the smaller, as in largeCause.
func steadyOfRoot(whole noise.Tally, parts []noise.Tally) noise.Tally {
	const leastRest = 0.1 // less may be the benchmark's set-up, which is a fixed cost
	contrasts := make([]float64, len(parts))
	for i, t := range parts {
		rest := whole.Minus(t)
		if rest.Base > 0 && rest.New > 0 && max(rest.Base/whole.Base, rest.New/whole.New) >= leastRest {
			contrasts[i] = contrast(whole, t)
		}
	}
	best := slices.Max(contrasts)
	if best < clearContrast {
		return whole
	}
	cause := parts[slices.Index(contrasts, best)]
	for i, t := range parts {
		// A part of the same cause has strayed the same way.
		opposite := t.Growth(whole.New/whole.Base)*cause.Growth(whole.New/whole.Base) < 0
		if opposite && contrasts[i] >= nearlyBest*best && lesserShare(t, whole) < lesserShare(cause, whole) {
			cause = t
		}
	}
	return whole.Minus(cause)
}

// nearlyBest is the share of the best contrast that is as good as it.
const nearlyBest = 0.7

// benchmarks returns, by record, the suspect that the harness calls, or none.
func (f *field) benchmarks() []id {
	found := slices.Repeat([]id{none}, len(f.records))
	// under holds, by suspect, how much of it lies under each benchmark.
	under := make([]map[id]float64, len(f.suspects))
	for i, m := range f.records {
		harnessed := false
		for _, s := range m.suspects {
			switch suspect := f.suspects[s]; {
			case suspect.part != through:
				continue
			case suspect.role == runtimes.Harness:
				harnessed = true
			case harnessed && found[i] == none:
				found[i] = s
			}
			if found[i] != none {
				if under[s] == nil {
					under[s] = map[id]float64{}
				}
				under[s][found[i]] += m.Size()
			}
		}
	}
	// A deep stack is cut off at its root. It goes with its outermost frame.
	for i, m := range f.records {
		if found[i] != none || len(m.suspects) == 0 || !f.suspects[m.suspects[0]].role.Changeable() {
			continue
		}
		most := 0.0
		for benchmark, size := range under[m.suspects[0]] {
			if size > most || size == most && benchmark < found[i] {
				found[i], most = benchmark, size
			}
		}
	}
	return found
}

// byRoot returns the tally of each suspect within each root.
func (f *field) byRoot() [][]noise.Tally {
	all := make([][]noise.Tally, len(f.factors))
	for root := range all {
		all[root] = make([]noise.Tally, len(f.suspects))
	}
	for _, m := range f.records {
		if root := f.root(m); root != none {
			for _, s := range m.suspects {
				all[root][s] = all[root][s].Plus(m.Tally)
			}
		}
	}
	return all
}

// homes returns, by suspect, the root that holds most of it, or none.
func (f *field) homes() []int {
	const most = 0.7
	homes := slices.Repeat([]int{none}, len(f.suspects))
	for root, parts := range f.byRoot() {
		for s, t := range parts {
			if t.Size() > most*f.suspects[s].whole.Size() {
				homes[s] = root
			}
		}
	}
	return homes
}

// rootShares returns, by root, how much of a side each run is.
func (f *field) rootShares(side int) [][]float64 {
	shares := make([][]float64, len(f.factors))
	for root := range shares {
		shares[root] = make([]float64, len(f.Runs[side]))
	}
	for _, m := range f.records {
		if root := f.root(m); root != none && int(m.side) == side {
			shares[root][m.run] += m.Size()
		}
	}
	for _, runs := range shares {
		normalized(runs)
	}
	return shares
}
