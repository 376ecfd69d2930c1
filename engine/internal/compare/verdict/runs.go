package verdict

import (
	"context"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
)

// A Run holds the costs of one file of a side that has several, by position in the joined table.
type Run view.Costs

// ReadRun adds up one file's view.
func ReadRun(ctx context.Context, v *view.View, table *report.Joined) (Run, error) {
	costs, _, err := v.Costs(ctx)
	if err != nil {
		return Run{}, err
	}
	run := Run{make([]int64, len(table.Frames)), make([]int64, len(table.Frames))}
	for frame, cum := range costs.Cum {
		if cum == 0 {
			continue
		}
		if at, ok := frames.Find(table.Frames, v.Frames[frame].Name); ok {
			run.Flat[at], run.Cum[at] = costs.Flat[frame], cum
		}
	}
	return run, nil
}

// measureSpread gives each suspect the spread of its cost between the runs of each side.
func (f *field) measureSpread() {
	for side, runs := range f.Runs {
		if len(runs) < 2 {
			continue
		}
		shares := f.shares(side)
		for i := range f.suspects {
			s := &f.suspects[i]
			total := s.whole.New
			if side == report.Base {
				total = s.whole.Base
			}
			if total == 0 {
				continue
			}
			s.spread.Freedom--
			for r, run := range runs {
				value := run.Cum[s.frame]
				if s.self {
					value = run.Flat[s.frame]
				}
				if expected := shares[r] * total; expected > 0 {
					off := float64(value)/f.counts[side].Weight - expected
					s.spread.ChiSquare += off * off / expected / s.whole.Weight()
					s.spread.Freedom++
				}
			}
			s.spread.Freedom = max(0, s.spread.Freedom)
		}
	}
}

// shares returns how much of a side each run is. Like the scale, that is a
// median, so that one erratic function does not make all others look erratic.
func (f *field) shares(side int) []float64 {
	runs := f.Runs[side]
	cells, totals := make([][]noise.Tally, len(runs)), make([]float64, len(runs))
	all, total := make([]float64, len(f.cells.whole)), 0.0
	for r, run := range runs {
		cells[r] = make([]noise.Tally, len(all))
		for frame, flat := range run.Flat {
			if cell := f.slots[frame].cell; cell != none {
				samples := float64(flat) / f.counts[side].Weight
				cells[r][cell].New += samples
				all[cell], totals[r], total = all[cell]+samples, totals[r]+samples, total+samples
			}
		}
	}
	shares, sum := make([]float64, len(runs)), 0.0
	for r := range runs {
		for cell, c := range cells[r] {
			cells[r][cell] = noise.Counted(all[cell], c.New)
		}
		shares[r] = noise.MedianRatio(cells[r])
		if totals[r] < leastCell*float64(len(all))/2 {
			shares[r] = totals[r] / max(1, total) // a short run's median is too coarse
		}
		sum += shares[r]
	}
	for r := range shares {
		shares[r] /= max(sum, 1e-9)
	}
	return shares
}
