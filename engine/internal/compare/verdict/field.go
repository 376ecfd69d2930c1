package verdict

import (
	"context"
	"math"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/compare/runtimes"
	"proflens/engine/internal/report"
	"proflens/model"
)

// A part says which of a frame's samples a suspect holds.
type part uint8

const (
	through part = iota // its cum
	self                // its flat
	call                // those in which it calls one other frame
)

// A suspect is a set of samples that is large enough to be a finding.
type suspect struct {
	frame int // a position in the joined table
	part  part
	role  runtimes.Role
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
	premise
	// kept is the tally of all samples that pass the filters.
	kept     noise.Tally
	suspects []suspect
	slots    []slot // by position in the joined table, and a last one for frames that it lacks
	// cells split the samples by leaf function, small ones pooled; left is as in a suspect.
	cells struct {
		whole, left []noise.Tally
		squares     []float64 // the sum of the squares of its functions' sizes
	}

	// records are all members, if the field has been surveyed.
	records []member
	// calls finds the suspect of a caller and a callee. It is nil where calls are not tested.
	calls map[[2]id]id
	moves
	roots

	// culprits are the functions that were found without filters.
	culprits map[string]model.Change
	taken    [2][][]bool // by run and record
	lookup
}

// Noise is judged on cells of at least leastCell samples, and on about mostCells of them.
const leastCell, mostCells = 12, 250

// newField reduces a comparison. Known is the basis of the unfiltered sides, or nil while that is being made.
func newField(ctx context.Context, in Input, p premise, known *Basis) (*field, error) {
	f := &field{Input: in, premise: p}
	if known != nil {
		f.roots, f.culprits = known.roots, known.culprits()
	}
	f.joinPlaces()
	f.enlist()
	if f.needsSurvey() {
		if err := f.survey(ctx, known); err != nil {
			return nil, err
		}
	} else {
		f.makeCells(func(frame int) noise.Tally {
			return f.counted(in.Table.Costs[frame].BaseFlat, in.Table.Costs[frame].Flat)
		})
	}
	f.restore()
	return f, nil
}

// enlist makes the suspects, with the tallies that the table gives them.
func (f *field) enlist() {
	h := f.Table.Header
	f.kept = f.counted(h.Base.Kept, h.Kept)
	// Whatever the scale, a change of the least share needs that share on one side.
	least := func(kept int64) int64 { return max(1, int64(math.Ceil(leastShare*float64(kept)))) }
	leastBase, leastNew := least(h.Base.Kept), least(h.Kept)
	f.slots = make([]slot, len(f.Table.Frames)+1)
	for frame := range f.slots {
		f.slots[frame] = slot{none, none, none}
	}
	for frame, c := range f.costs {
		if c.BaseCum < leastBase && c.Cum < leastNew {
			continue
		}
		role := runtimes.Of(f.Table.Frames[frame])
		f.slots[frame].cum = f.add(suspect{frame: frame, part: through, role: role, whole: f.counted(c.BaseCum, c.Cum)})
		if c.Flat != c.Cum || c.BaseFlat != c.BaseCum {
			f.slots[frame].self = f.add(suspect{frame: frame, part: self, role: role, whole: f.counted(c.BaseFlat, c.Flat)})
		}
	}
}

func (f *field) add(s suspect) id {
	f.suspects = append(f.suspects, s)
	return id(len(f.suspects) - 1)
}

// makeCells gives a cell to each frame that has a flat tally.
func (f *field) makeCells(flatOf func(frame int) noise.Tally) {
	f.cells.whole, f.cells.squares = nil, nil
	full, pool := max(leastCell, f.kept.Size()/mostCells), none
	for frame := range f.Table.Frames {
		flat, cell := flatOf(frame), pool
		if flat.Size() == 0 {
			continue
		}
		alone := flat.Size() >= full/2
		if alone || pool == none || f.cells.whole[pool].Size() >= full {
			cell = len(f.cells.whole)
			f.cells.whole, f.cells.squares = append(f.cells.whole, noise.Tally{}), append(f.cells.squares, 0)
		}
		if !alone {
			pool = cell
		}
		f.slots[frame].cell = int32(cell)
		f.cells.whole[cell] = f.cells.whole[cell].Plus(flat)
		f.cells.squares[cell] += flat.Size() * flat.Size()
	}
}

// restore gives back all samples that causes have taken.
func (f *field) restore() {
	for i := range f.suspects {
		f.suspects[i].left = f.suspects[i].whole
	}
	f.cells.left = append(f.cells.left[:0], f.cells.whole...)
	for side, runs := range f.Runs {
		f.taken[side] = make([][]bool, len(runs))
	}
}

// take removes samples from all further tests.
func (f *field) take(members []member) {
	for _, m := range members {
		taken := f.taken[m.side]
		if taken[m.run] == nil {
			taken[m.run] = make([]bool, len(f.Runs[m.side][m.run].View.Values))
		}
		taken[m.run][m.record] = true
		if cell := f.slots[m.leaf].cell; cell != none {
			f.cells.left[cell] = f.cells.left[cell].Minus(m.Tally)
		}
		for _, s := range m.suspects {
			f.suspects[s].left = f.suspects[s].left.Minus(m.Tally)
		}
	}
}

// left returns the samples that no cause has taken.
func (f *field) left() (t noise.Tally) {
	for _, c := range f.cells.left {
		t = t.Plus(c)
	}
	return t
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

func (f *field) frameOf(s id) model.Frame { return f.Table.Frames[f.suspects[s].frame] }

// on returns one side of a tally.
func on(side int, t noise.Tally) float64 {
	if side == report.Base {
		return t.Base
	}
	return t.New
}

// samplesIn returns how many samples of equal weight a tally is worth.
func samplesIn(t noise.Tally) float64 { return t.Size() / t.Weight() }
