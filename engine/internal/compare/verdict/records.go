package verdict

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/compare/noise"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
)

// A record is one stack of a run, with a value that stands for one or more samples.
type record struct {
	// value is the absolute recorded value, and weight is that value divided by the mean value of a sample on its side.
	value   int64
	weight  float64
	samples float32
	// position is the record's index in its run, and number its index in evidence.records.
	position, number int32
	run              int32
	side             uint8
	// benchmark is a position in Calibration.benchmarks, plus one. It is 0 for a record outside them.
	benchmark uint16
	// leaf is the innermost shared function, or none. unrenamedLeaf is the innermost that has
	// the same name on both sides, and so does not depend on a guessed rename.
	leaf, unrenamedLeaf id
	// pathLength and pathStart locate its path in evidence.paths. A slice would make the garbage collector read every record.
	pathLength int32
	pathStart  int
}

func (r *record) tally() noise.Tally {
	square := r.weight * r.weight / float64(r.samples)
	if r.side == report.Base {
		return noise.Tally{Base: r.weight, SumSquares: square}
	}
	return noise.Tally{New: r.weight, SumSquares: square}
}

// scan calls visit with each record of a side and its tracked functions, from the root down.
// The record has no leaf or path yet, and both are valid only during the call.
func (a *alignment) scan(ctx context.Context, side int, visit func(r *record, stack []id)) error {
	var r record
	var stack []id
	ends := a.stackEnds()
	for number, run := range a.Runs[side] {
		numbering := run.View.Number(a.idsOf(side, run))
		_, err := run.View.ScanInOrder(ctx, func(c *view.Cursor) {
			for c.Next() {
				r = record{value: view.Abs(c.Value), position: int32(c.Sample), run: int32(number), side: uint8(side)}
				r.weight = float64(r.value) / a.weight[side]
				r.samples = float32(a.samplesOf(&r, &run))
				stack = a.trimmed(stack, c.Numbers(numbering), ends)
				visit(&r, stack)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *alignment) samplesOf(r *record, run *Run) float64 {
	switch {
	case a.countProblem != "":
		return r.weight
	case run.Counts.ByRecord != nil:
		return max(1, float64(run.Counts.ByRecord[r.position]))
	}
	return float64(r.value) / cmp.Or(run.Counts.Weight, a.weight[r.side])
}

// idsOf returns the tracked function, or none, of each frame of a run.
func (a *alignment) idsOf(side int, run Run) []id {
	ids := make([]id, len(run.View.Frames))
	for i := range ids {
		if len(a.Runs[side]) == 1 {
			ids[i] = a.ids[side][a.Table.Of[side][i]]
		} else if at, found := frames.Find(a.Table.Frames, run.View.Frames[i].Name); found {
			ids[i] = a.ids[side][at]
		} else {
			ids[i] = none
		}
	}
	return ids
}

// stackEnds marks the functions at which a stack is cut.
func (a *alignment) stackEnds() []bool {
	ends := make([]bool, len(a.functions))
	for f, function := range a.functions {
		ends[f] = a.roles[f] >= owners.Collector && (!function.oneSided || function.bypassed)
	}
	return ends
}

// trimmed writes a stack into a buffer from the root down. It cuts it just above an interrupt, whose cost belongs to the interrupted
// code, or just below the first frame of the collector, the allocator or the scheduler, so that each of those counts as one function.
func (a *alignment) trimmed(buffer []id, leafFirst []uint32, ends []bool) []id {
	stack := slices.Grow(buffer[:0], len(leafFirst))[:len(leafFirst)]
	for i := range stack {
		f := id(leafFirst[len(leafFirst)-1-i])
		stack[i] = f
		switch {
		case !ends[f]:
		case a.roles[f] == owners.Interrupt && i > 0:
			return stack[:i]
		default:
			return stack[:i+1]
		}
	}
	return stack
}
