package report

import (
	"context"

	"proflens/engine/internal/frames"
	"proflens/engine/internal/view"
	"proflens/model"
)

// Diff joins the two sides by name. It leaves the verdict untested.
func Diff(ctx context.Context, s Sides) (model.Diff, error) {
	var costs [2]Costs
	header, err := s.Each(func(side int, v *view.View) (totals model.Totals, err error) {
		costs[side], totals, err = CostsOf(ctx, v)
		return totals, err
	})
	if err != nil {
		return model.Diff{}, err
	}
	all, ofNew, ofBase := frames.Union(s.Views[New].Frames, s.Views[Base].Frames)
	joined := make([]model.Cost, len(all))
	for frame, row := range ofNew {
		joined[row].Flat, joined[row].Cum = costs[New].Flat[frame], costs[New].Cum[frame]
	}
	for frame, row := range ofBase {
		joined[row].BaseFlat, joined[row].BaseCum = costs[Base].Flat[frame], costs[Base].Cum[frame]
	}
	order := ranked(len(all), func(row int) (uint64, bool) {
		c := joined[row]
		return uint64(max(c.Flat, c.BaseFlat) - min(c.Flat, c.BaseFlat)), c != model.Cost{}
	})
	rows := make([]model.DiffRow, len(order))
	for i, r := range order {
		rows[i] = model.DiffRow{Frame: all[r.position], Cost: joined[r.position]}
	}
	return model.Diff{Header: header, Rows: rows, Verdict: model.Verdict{Outcome: model.NotTested, Scale: 1}}, nil
}
