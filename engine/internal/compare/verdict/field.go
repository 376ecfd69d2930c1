package verdict

import (
	"context"
	"math"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// A suspect is a set of samples that is large enough to be a finding: those
// that pass through a frame or, for self, those that end in it.
type suspect struct {
	frame int // a position in the joined table
	self  bool
	// whole is the set, and left what no cause has taken of it.
	whole, left noise.Tally
	spread      noise.Spread
}

// An id is a position in field.suspects.
type id = int32

const none = -1

// A slot says where a frame's samples are counted.
type slot struct {
	cum, self id
	cell      int32
}

// A field is a comparison reduced to what the tests need. Its size does not grow
// with the number of functions, since few can hold a share that matters.
type field struct {
	Input
	counts [2]sampling.Counts
	// kept is the tally of all samples that pass the filters.
	kept     noise.Tally
	suspects []suspect
	slots    []slot // by position in the joined table
	// cells split the samples by leaf function, small ones pooled; left is as in a suspect.
	cells struct {
		whole, left []noise.Tally
		squares     []float64 // the sum of the squares of its functions' sizes
	}

	// culprits are the functions that were found without filters.
	culprits map[string]model.Change
	taken    [2][]bool // by sample
	lookup
}

// Noise is judged on cells of at least leastCell samples, and on about mostCells of them.
const leastCell, mostCells = 12, 250

func newField(ctx context.Context, in Input, counts [2]sampling.Counts) (*field, error) {
	f := &field{Input: in, counts: counts, slots: make([]slot, len(in.Table.Frames))}
	header := in.Table.Header
	f.kept = f.counted(header.Base.Kept, header.Kept)
	// Whatever the scale, a change of the least share needs that share on one side.
	leastBase, leastNew := int64(math.Ceil(leastShare*float64(header.Base.Kept))), int64(math.Ceil(leastShare*float64(header.Kept)))
	enlist := func(frame int, self bool, base, changed int64) id {
		if base < max(1, leastBase) && changed < max(1, leastNew) {
			return none
		}
		f.suspects = append(f.suspects, suspect{frame: frame, self: self, whole: f.counted(base, changed)})
		return id(len(f.suspects) - 1)
	}
	full, pool := max(leastCell, f.kept.Size()/mostCells), none
	for frame, c := range in.Table.Costs {
		s := slot{cum: enlist(frame, false, c.BaseCum, c.Cum), self: none, cell: none}
		if c.Flat != c.Cum || c.BaseFlat != c.BaseCum {
			s.self = enlist(frame, true, c.BaseFlat, c.Flat)
		}
		if c.Flat != 0 || c.BaseFlat != 0 {
			flat, cell := f.counted(c.BaseFlat, c.Flat), pool
			if alone := flat.Size() >= full/2; alone || pool == none || f.cells.whole[pool].Size() >= full {
				cell, f.cells.whole = len(f.cells.whole), append(f.cells.whole, noise.Tally{})
				f.cells.squares = append(f.cells.squares, 0)
				if !alone {
					pool = cell
				}
			}
			s.cell, f.cells.whole[cell] = int32(cell), f.cells.whole[cell].Plus(flat)
			f.cells.squares[cell] += flat.Size() * flat.Size()
		}
		f.slots[frame] = s
	}
	if err := f.weigh(ctx); err != nil {
		return nil, err
	}
	f.measureSpread()
	f.restore()
	return f, nil
}

// counted turns values into a tally, as if all samples of a side weighed the same.
func (f *field) counted(base, changed int64) noise.Tally {
	return noise.Counted(float64(base)/f.counts[report.Base].Weight, float64(changed)/f.counts[report.New].Weight)
}

// record returns the tally of the cursor's record, and how many samples it holds.
func (f *field) record(side int, c *view.Cursor) (t noise.Tally, samples float64) {
	weight := float64(c.Value) / f.counts[side].Weight
	samples = weight
	if f.counts[side].ByRecord != nil {
		samples = float64(f.counts[side].ByRecord[c.Sample])
	}
	t.Square = weight * weight / samples
	if side == report.Base {
		t.Base = weight
	} else {
		t.New = weight
	}
	return t, samples
}

// weigh corrects the tallies for samples of unequal weight, such as those of a heap.
func (f *field) weigh(ctx context.Context) error {
	var suspects, cells [2][]float64
	err := parallel.Do(len(f.counts), func(side int) error {
		if f.counts[side].ByRecord == nil {
			return nil
		}
		suspects[side], cells[side] = make([]float64, len(f.suspects)), make([]float64, len(f.cells.whole))
		r := f.newReader(side)
		var ids []id
		_, err := f.Sides.Views[side].ScanInOrder(ctx, func(c *view.Cursor) {
			for c.Next() {
				t, _ := f.record(side, c)
				var cell int32
				ids, cell = r.appendSuspects(ids[:0], c)
				cells[side][cell] += t.Square - t.Size()
				for _, s := range ids {
					suspects[side][s] += t.Square - t.Size()
				}
			}
		})
		return err
	})
	for side := range suspects {
		for s, more := range suspects[side] {
			f.suspects[s].whole.Square += more
		}
		for cell, more := range cells[side] {
			f.cells.whole[cell].Square += more
			f.kept.Square += more
		}
	}
	return err
}

// restore gives back all samples that causes have taken.
func (f *field) restore() {
	for i := range f.suspects {
		f.suspects[i].left = f.suspects[i].whole
	}
	f.cells.left = append(f.cells.left[:0], f.cells.whole...)
	f.taken = [2][]bool{}
}

// take removes samples from all further tests.
func (f *field) take(members []member) {
	for _, m := range members {
		if f.taken[m.side] == nil {
			f.taken[m.side] = make([]bool, len(f.Sides.Views[m.side].Values))
		}
		f.taken[m.side][m.sample] = true
		f.cells.left[m.cell] = f.cells.left[m.cell].Minus(m.Tally)
		for _, s := range m.suspects {
			f.suspects[s].left = f.suspects[s].left.Minus(m.Tally)
		}
	}
}

// cellsLeft returns what is left of the cells, for fitting the noise.
func (f *field) cellsLeft() []noise.Cell {
	cells := make([]noise.Cell, len(f.cells.left))
	for i, whole := range f.cells.whole {
		cells[i] = noise.Cell{Tally: f.cells.left[i], Functions: whole.Size() * whole.Size() / f.cells.squares[i]}
	}
	return cells
}

// distinct returns the different tallies among the suspects that keep accepts.
// A chain of wrappers has one tally, and is one test.
func (f *field) distinct(keep func(suspect) bool) (tallies []noise.Tally) {
	seen := map[[2]float32]bool{}
	for _, s := range f.suspects {
		if key := [2]float32{float32(s.left.Base), float32(s.left.New)}; keep(s) && !seen[key] {
			seen[key], tallies = true, append(tallies, s.left)
		}
	}
	return tallies
}
