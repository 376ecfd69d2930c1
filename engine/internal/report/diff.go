package report

import (
	"context"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Joined holds the costs of two sides, matched by name.
type Joined struct {
	Header model.Header
	// Frames are those of both sides, in order of name, and Costs are theirs.
	Frames []model.Frame
	Costs  []model.Cost
	// Of gives each frame of a side's view its position in Frames.
	Of [2][]uint32
}

// Join adds up both sides of a comparison.
func Join(ctx context.Context, s Sides) (*Joined, error) {
	var costs [2]view.Costs
	j := &Joined{}
	err := parallel.Do(2, func(step int) (err error) {
		if step == 0 {
			j.Frames, j.Of[New], j.Of[Base] = frames.Union(s.Views[New].Frames, s.Views[Base].Frames)
			return nil
		}
		j.Header, err = s.Each(func(side int, v *view.View) (totals model.Totals, err error) {
			costs[side], totals, err = v.Costs(ctx)
			return totals, err
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	j.Costs = make([]model.Cost, len(j.Frames))
	for frame, at := range j.Of[New] {
		j.Costs[at].Flat, j.Costs[at].Cum = costs[New].Flat[frame], costs[New].Cum[frame]
	}
	for frame, at := range j.Of[Base] {
		j.Costs[at].BaseFlat, j.Costs[at].BaseCum = costs[Base].Flat[frame], costs[Base].Cum[frame]
	}
	return j, nil
}

// Rows lists the frames that have a cost, largest change of flat first. It calls mark with each row, on all cores.
func (j *Joined) Rows(mark func(*model.DiffRow)) ([]model.DiffRow, error) {
	order := ranked(len(j.Frames), func(position int) (uint64, bool) {
		c := j.Costs[position]
		return uint64(max(c.Flat, c.BaseFlat) - min(c.Flat, c.BaseFlat)), c != model.Cost{}
	})
	rows, err := parallel.Map(len(order), rowsPerGoroutine, func(i int) model.DiffRow {
		return model.DiffRow{Frame: j.Frames[order[i].Position], Cost: j.Costs[order[i].Position]}
	})
	if err != nil {
		return nil, err
	}
	return rows, parallel.Range(len(rows), rowsPerGoroutine, func(from, to int) {
		for i := from; i < to; i++ {
			mark(&rows[i])
		}
	})
}
