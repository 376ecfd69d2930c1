package report

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/view"
	"proflens/model"
)

// Costs hold a flat and a cum figure for each of a view's frames.
type Costs struct {
	Flat, Cum []int64
}

// CostsOf adds up a view. A frame counts once per sample, however it recurses.
func CostsOf(ctx context.Context, v *view.View) (Costs, model.Totals, error) {
	type cell struct {
		cum  int64
		last int // the sample that was counted last, plus one
	}
	flats, cells := make([][]int64, v.Parts()), make([][]cell, v.Parts())
	totals, err := v.Scan(ctx, func(part int, c *view.Cursor) {
		flat, cums := make([]int64, len(v.Frames)), make([]cell, len(v.Frames))
		for c.Next() {
			stack, value, stamp := c.Frames(), c.Value, c.Sample+1
			flat[stack[0]&^view.Inlined] += value
			for _, frame := range stack {
				if cell := &cums[frame&^view.Inlined]; cell.last != stamp {
					cell.cum, cell.last = cell.cum+value, stamp
				}
			}
		}
		flats[part], cells[part] = flat, cums
	})
	costs := Costs{make([]int64, len(v.Frames)), make([]int64, len(v.Frames))}
	for part := range flats {
		addTo(costs.Flat, flats[part])
		for frame, cell := range cells[part] {
			costs.Cum[frame] += cell.cum
		}
	}
	return costs, totals, err
}

// Top lists the frames of the new side.
func Top(ctx context.Context, s Sides) (model.Top, error) {
	var costs Costs
	header, err := s.Each(func(side int, v *view.View) (totals model.Totals, err error) {
		if side == Base {
			return totalsOf(ctx, v)
		}
		costs, totals, err = CostsOf(ctx, v)
		return totals, err
	})
	if err != nil {
		return model.Top{}, err
	}
	frames := s.Views[New].Frames
	order := ranked(len(frames), func(frame int) (uint64, bool) {
		return uint64(view.Abs(costs.Flat[frame])), costs.Flat[frame] != 0 || costs.Cum[frame] != 0
	})
	rows := make([]model.TopRow, len(order))
	for i, r := range order {
		rows[i] = model.TopRow{Frame: frames[r.position], Flat: costs.Flat[r.position], Cum: costs.Cum[r.position]}
	}
	return model.Top{Header: header, Rows: rows}, nil
}

type rank struct {
	size     uint64
	position int
}

// ranked orders the listed positions below n by size, descending, and then by
// position, which for frames is by name.
func ranked(n int, size func(position int) (size uint64, listed bool)) []rank {
	order := make([]rank, 0, n)
	for position := range n {
		if s, listed := size(position); listed {
			order = append(order, rank{s, position})
		}
	}
	slices.SortFunc(order, func(a, b rank) int {
		if a.size != b.size {
			return cmp.Compare(b.size, a.size)
		}
		return a.position - b.position
	})
	return order
}
