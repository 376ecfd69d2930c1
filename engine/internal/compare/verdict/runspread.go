package verdict

import "proflens/engine/internal/compare/noise"

// measureSpreads returns how much each candidate varies between the runs of a side. The
// argument homes is from evidence.homeBenchmarks. A candidate within one benchmark is
// measured relative to that benchmark, and any other relative to the whole run.
func (e *evidence) measureSpreads(homes []uint16, benchmarks int) []noise.Spread {
	spreads := make([]noise.Spread, len(e.candidates))
	for side, runs := range e.Runs {
		if len(runs) < 2 {
			continue
		}
		byRun := make([]sums, len(runs))
		for run := range runs {
			byRun[run] = e.sum(inRun(side, run))
		}
		shares := append([][]float64{e.runShares(byRun)}, e.benchmarkShares(side, benchmarks)...)
		samples := make([]float64, len(runs))
		for c := range spreads {
			for run, s := range byRun {
				samples[run] = s.byCandidate[c].Size()
			}
			spreads[c] = spreads[c].WithRuns(samples, shares[homes[c]], e.whole.byCandidate[c].Weight())
		}
	}
	return spreads
}

// runShares returns the share of a side that each run is expected to have. Snapshots are not
// scaled, so their shares are equal.
func (e *evidence) runShares(byRun []sums) []float64 {
	shares := make([]float64, len(byRun))
	for run, s := range byRun {
		shares[run] = s.all.Size()
		if e.snapshot {
			shares[run] = 1
		}
	}
	return normalized(shares)
}

// benchmarkShares returns, by benchmark, each run's share of that benchmark's samples on a side.
func (e *evidence) benchmarkShares(side, benchmarks int) [][]float64 {
	shares := make([][]float64, benchmarks)
	for i := range shares {
		shares[i] = make([]float64, len(e.Runs[side]))
	}
	for _, r := range e.records {
		if r.benchmark > 0 && int(r.side) == side {
			shares[r.benchmark-1][r.run] += r.weight
		}
	}
	for _, runs := range shares {
		normalized(runs)
	}
	return shares
}

// normalized scales figures in place, so that they add up to 1.
func normalized(figures []float64) []float64 {
	sum := 0.0
	for _, x := range figures {
		sum += x
	}
	for i := range figures {
		figures[i] /= max(sum, 1e-9)
	}
	return figures
}

// noiseBetweenRuns fits the noise to each pair of consecutive runs of a side, and reports
// whether there are any. Single runs are noisier than the sums that are compared, which
// leaves a margin for harmless differences between two builds.
func (e *evidence) noiseBetweenRuns() (m noise.Model, ok bool) {
	var cells []noise.Cell
	for side, runs := range e.Runs {
		var before sums
		for run := 0; run < len(runs) && len(runs) > 1; run++ {
			s := e.sum(inRun(side, run))
			for cell := 0; cell < len(before.cells) && before.all.Size()*s.all.Size() > 0; cell++ {
				a, b, factor := before.cells[cell], s.cells[cell], before.all.Size()/s.all.Size()
				t := noise.Tally{Base: a.Size(), New: b.Size() * factor, SumSquares: a.SumSquares + b.SumSquares*factor*factor}
				cells = append(cells, noise.Cell{Tally: t, EffectiveFunctions: e.cellFunctions[cell]})
			}
			before = s
		}
	}
	if len(cells) == 0 {
		return m, false
	}
	return noise.Fit(cells, 1), true
}

func inRun(side, run int) func(*record) bool {
	return func(r *record) bool { return int(r.side) == side && int(r.run) == run }
}
