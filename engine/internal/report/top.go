package report

import (
	"context"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/rank"
	"proflens/model"
)

// Top lists the frames of the new side.
func Top(ctx context.Context, s Sides) (model.Top, error) {
	var costs view.Costs
	header, err := s.Each(func(side int, v *view.View) (totals model.Totals, err error) {
		if side == Base {
			return totalsOf(ctx, v)
		}
		costs, totals, err = v.Costs(ctx)
		return totals, err
	})
	if err != nil {
		return model.Top{}, err
	}
	frames := s.Views[New].Frames
	order := ranked(len(frames), func(frame int) (uint64, bool) {
		return uint64(view.Abs(costs.Flat[frame])), costs.Flat[frame] != 0 || costs.Cum[frame] != 0
	})
	rows, err := parallel.Map(len(order), rowsPerGoroutine, func(i int) model.TopRow {
		at := order[i].Position
		return model.TopRow{Frame: frames[at], Flat: costs.Flat[at], Cum: costs.Cum[at]}
	})
	return model.Top{Header: header, Rows: rows}, err
}

const rowsPerGoroutine = 4096

// ranked orders the listed positions below n by size, descending, and then by
// position, which for frames is by name.
func ranked(n int, size func(position int) (size uint64, listed bool)) []rank.Entry {
	order := make([]rank.Entry, 0, n)
	for position := range n {
		if s, listed := size(position); listed {
			order = append(order, rank.Entry{Size: s, Position: position})
		}
	}
	rank.LargestFirst(order)
	return order
}
