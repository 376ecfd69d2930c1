package document

import (
	"cmp"
	"context"

	"proflens/engine"
	"proflens/model"
)

// RestOfRecording stands for a zero Plan.BaseTime on the command line.
const RestOfRecording = "rest"

// CompareTimes returns the plan that compares two ranges of the new side. A zero
// range is all that the other one leaves, and two of them end the comparison.
// A base is set aside until then.
func (p Plan) CompareTimes(changed, base model.TimeRange) Plan {
	if !p.ComparesTimes() {
		p.aside = p.Base
	}
	p.Base, p.NewTime, p.BaseTime = nil, changed, base
	if !p.ComparesTimes() {
		p.Base, p.aside = p.aside, nil
	}
	return p
}

// ComparesTimes reports whether the sides are two ranges of one recording.
func (p Plan) ComparesTimes() bool {
	return len(p.Base) == 0 && (p.NewTime != model.TimeRange{} || p.BaseTime != model.TimeRange{})
}

// RangeArgs returns the flags that ask proflens-cli for a query on the plan's two ranges.
func (p Plan) RangeArgs(q model.Query) []string {
	q.Time = p.NewTime
	return append(q.Args(), "--base_time="+cmp.Or(p.BaseTime.String(), RestOfRecording))
}

// withRanges turns the document of a whole recording into the comparison of its two ranges.
func (d *Document) withRanges(ctx context.Context) (*Document, error) {
	times := [2]model.TimeRange{d.BaseTime, d.NewTime}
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
