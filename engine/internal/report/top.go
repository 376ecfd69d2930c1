package report

import (
	"context"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/parallel"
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
		at := order[i].position
		return model.TopRow{Frame: frames[at], Flat: costs.Flat[at], Cum: costs.Cum[at]}
	})
	return model.Top{Header: header, Rows: rows}, err
}

const rowsPerGoroutine = 4096

type rank struct {
	size     uint64
	position int
}

// ranked orders the listed positions below n by size, descending, and then by
// position, which for frames is by name.
func ranked(n int, size func(position int) (size uint64, listed bool)) []rank {
	order := make([]rank, 0, n)
	var bitsInUse uint64
	for position := range n {
		if s, listed := size(position); listed {
			order, bitsInUse = append(order, rank{s, position}), bitsInUse|s
		}
	}
	// A radix sort, since comparing took an eighth of the time to a new table.
	spare := make([]rank, len(order))
	for shift := 0; bitsInUse>>shift != 0; shift += 8 {
		var next [257]int
		for _, r := range order {
			next[int(^uint8(r.size>>shift))+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, r := range order {
			digit := ^uint8(r.size >> shift)
			spare[next[digit]] = r
			next[digit]++
		}
		order, spare = spare, order
	}
	return order
}
