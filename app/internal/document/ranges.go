package document

import (
	"context"

	"proflens/engine"
	"proflens/model"
)

// CompareTimes returns the plan that compares two ranges of the new side. A zero
// range is all that the other one leaves, and two of them end the comparison.
// A base is set aside until then.
func (p Plan) CompareTimes(changed, base model.TimeRange) Plan {
	if !p.ComparesTimes() {
		p.baseAside = p.Base
	}
	p.Base, p.NewTime, p.BaseTime = nil, changed, base
	if !p.ComparesTimes() {
		p.Base, p.baseAside = p.baseAside, nil
	}
	return p
}

// ComparesTimes reports whether the sides are two ranges of one recording.
func (p Plan) ComparesTimes() bool {
	return len(p.Base) == 0 && (p.NewTime != model.TimeRange{} || p.BaseTime != model.TimeRange{})
}

// withRanges turns the document of a whole recording into the comparison of its two ranges.
func (d *Document) withRanges(ctx context.Context) (*Document, error) {
	times := [2]model.TimeRange{d.Plan.BaseTime, d.Plan.NewTime}
	err := parallel(ctx, len(times), func(ctx context.Context, side int) (err error) {
		if times[side] == (model.TimeRange{}) {
			d.ranges[side], err = d.Shown.Outside(ctx, times[1-side])
		} else {
			d.ranges[side], err = d.Shown.During(ctx, times[side])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Analysis, err = engine.Compare(ctx, d.ranges[:1], d.ranges[1:])
	if err != nil {
		return nil, err
	}
	return d, nil
}
