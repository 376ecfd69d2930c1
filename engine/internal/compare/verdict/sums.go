package verdict

import (
	"math"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/tuning"
	"proflens/engine/internal/report"
	"proflens/model"
)

// sums add up a set of records.
type sums struct {
	all         noise.Tally
	byCandidate []noise.Tally
	// byLeaf splits the records by leaf function, at its id plus one. Entry 0 is for the records without a leaf.
	byLeaf []noise.Tally
	// cells are byLeaf with the small functions pooled. They do not overlap, so the scale and the noise are estimated from them.
	cells []noise.Tally
}

func (s sums) clone() sums {
	return sums{s.all, slices.Clone(s.byCandidate), slices.Clone(s.byLeaf), slices.Clone(s.cells)}
}

// sum adds up the records that keep accepts.
func (e *evidence) sum(keep func(*record) bool) sums {
	s := sumOfParts(inParts(e.records, func(records []record) sums {
		s := sums{byCandidate: make([]noise.Tally, len(e.candidates)), byLeaf: make([]noise.Tally, len(e.functions)+1)}
		for i := range records {
			if r := &records[i]; keep(r) {
				t := r.tally()
				s.all, s.byLeaf[r.leaf+1] = s.all.Plus(t), s.byLeaf[r.leaf+1].Plus(t)
				for _, c := range e.path(r) {
					s.byCandidate[c] = s.byCandidate[c].Plus(t)
				}
			}
		}
		return s
	}))
	s.cells = e.cellsOf(s.byLeaf)
	return s
}

// sumOfParts adds the other parts to the first, and leaves the cells out.
func sumOfParts(parts []sums) sums {
	s := parts[0]
	for _, part := range parts[1:] {
		s.all = s.all.Plus(part.all)
		for c, t := range part.byCandidate {
			s.byCandidate[c] = s.byCandidate[c].Plus(t)
		}
		for leaf, t := range part.byLeaf {
			s.byLeaf[leaf] = s.byLeaf[leaf].Plus(t)
		}
	}
	return s
}

// makeCells gives each large function a cell of its own, and pools the others.
func (e *evidence) makeCells() {
	e.cellOf = make([]int, len(e.whole.byLeaf))
	var sums, squares []float64
	targetSize, pool := max(tuning.MinCellSamples, e.whole.all.Size()/tuning.MaxCells), -1
	for leaf, t := range e.whole.byLeaf {
		size := t.Size()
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

func (e *evidence) cellsOf(byLeaf []noise.Tally) []noise.Tally {
	cells := make([]noise.Tally, len(e.cellFunctions))
	for leaf, t := range byLeaf {
		if t.Size() > 0 {
			cells[e.cellOf[leaf]] = cells[e.cellOf[leaf]].Plus(t)
		}
	}
	return cells
}

// figures add up a set of records as they were recorded, by side. They are for reporting, and tallies for testing.
type figures [2]sideFigures

type sideFigures struct {
	byRun   []int64
	value   int64
	samples float64
}

// add counts a record, or with a sign of -1 takes it out.
func (s *sideFigures) add(r *record, sign int64) {
	s.byRun[r.run] += sign * r.value
	s.value += sign * r.value
	s.samples += float64(sign) * float64(r.samples)
}

func (e *evidence) figuresOf(records []*record) (f figures) {
	for side := range f {
		f[side].byRun = make([]int64, len(e.Runs[side]))
	}
	for _, r := range records {
		f[r.side].add(r, 1)
	}
	return f
}

// without returns what is left after some of the records are taken out.
func (f figures) without(records []*record) figures {
	for side := range f {
		f[side].byRun = slices.Clone(f[side].byRun)
	}
	for _, r := range records {
		f[r.side].add(r, -1)
	}
	return f
}

// finding returns one with this cost and these samples.
func (f figures) finding() model.Finding {
	base, changed := f[report.Base], f[report.New]
	return model.Finding{Base: base.value, New: changed.value, BaseSamples: int64(math.Round(base.samples)), NewSamples: int64(math.Round(changed.samples))}
}
