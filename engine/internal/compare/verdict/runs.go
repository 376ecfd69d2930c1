package verdict

import "proflens/engine/internal/compare/noise"

// measureSpread gives each suspect the spread of its cost between the runs of each side.
func (f *field) measureSpread() {
	for side, runs := range f.Runs {
		if len(runs) < 2 {
			continue
		}
		bySuspect := make([]float64, len(f.suspects)*len(runs))
		for _, m := range f.records {
			if int(m.side) != side {
				continue
			}
			for _, s := range m.suspects {
				bySuspect[int(s)*len(runs)+int(m.run)] += m.Size()
			}
		}
		overall, byRoot, homes := f.shares(side), f.rootShares(side), f.homes()
		for i := range f.suspects {
			shares := overall
			if root := homes[i]; root != none {
				shares = byRoot[root]
			}
			s := &f.suspects[i]
			s.spread = s.spread.With(bySuspect[i*len(runs):][:len(runs)], shares, s.whole.Weight())
		}
	}
}

// shares returns how much of a side each run is. Like the scale, that is a
// median, so that one erratic function does not make all others look erratic.
func (f *field) shares(side int) []float64 {
	runs := len(f.Runs[side])
	shares := make([]float64, runs)
	if f.snapshot {
		for r := range shares {
			shares[r] = 1
		}
		return normalized(shares)
	}
	cells, totals := make([][]noise.Tally, runs), make([]float64, runs)
	for r := range cells {
		cells[r] = make([]noise.Tally, len(f.cells.whole))
	}
	for _, m := range f.records {
		if cell := f.slots[m.leaf].cell; int(m.side) == side && cell != none {
			cells[m.run][cell].New += m.Size()
			totals[m.run] += m.Size()
		}
	}
	for r := range shares {
		for cell, c := range cells[r] {
			cells[r][cell] = noise.Counted(on(side, f.cells.whole[cell]), c.New)
		}
		shares[r] = noise.MedianRatio(cells[r])
		if totals[r] < leastCell*float64(len(f.cells.whole))/2 {
			shares[r] = totals[r] / max(1, on(side, f.kept)) // a short run's median is too coarse
		}
	}
	return normalized(shares)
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
