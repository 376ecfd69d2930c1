package cli

import (
	"context"
	"flag"

	"proflens/app/internal/document"
	"proflens/internal/describe"
	"proflens/model"
)

type timelineJSON struct {
	SampleType string     `json:"sample_type"`
	Unit       string     `json:"unit"`
	Start      int64      `json:"start"`
	Step       int64      `json:"step"`
	Lanes      []laneJSON `json:"lanes"`
}

type laneJSON struct {
	Name   string  `json:"name"`
	Total  int64   `json:"total"`
	Totals []int64 `json:"totals"`
}

func timelineFlags(flags *flag.FlagSet, o *options) {
	flags.StringVar(&o.by, "by", "", "have a lane for each value of the tag `KEY`, rather than for each threadpool")
	flags.IntVar(&o.buckets, "buckets", 0, "split the time into `N` equal steps; otherwise up to 60 round ones")
}

func (in *invocation) timeline(ctx context.Context) error {
	a, _, err := in.analyze(ctx, in.operands)
	if err != nil {
		return err
	}
	options := model.TimelineOptions{By: in.by, Buckets: in.buckets}
	t, err := timed("timeline", func() (model.Timeline, error) { return a.Timeline(ctx, in.query, options) })
	if err != nil {
		return err
	}
	if _, err := in.begin(ctx, a, t.Header); err != nil {
		return err
	}
	lanes := describe.First(t.Lanes, in.mostRows())
	switch in.format {
	case "json":
		return writeJSON(in, timelineJSON{t.Type.Name, t.Type.Unit, int64(t.Start), int64(t.Step), each(lanes, func(l model.LaneTotals) laneJSON {
			return laneJSON{l.Name, l.Total, l.Totals}
		})})
	case "csv":
		return in.writeCSV(describe.TimelineRecords(t, lanes))
	}
	out := in.printer()
	out.Paragraph(describe.TimelineLegend(t))
	out.Table(describe.Tabulate(describe.Timeline(t), t.Lanes, in.mostRows()))
	return nil
}

func (o *options) setBaseTime(text string) error {
	o.baseTime = &model.TimeRange{}
	if text == document.RestOfRecording {
		return nil
	}
	return o.baseTime.Set(text)
}

// withRanges applies --base_time, which makes --time the new side rather than a part of the query.
func (o *options) withRanges(plan document.Plan) (document.Plan, error) {
	if o.baseTime == nil {
		return plan, nil
	}
	if len(plan.Base) > 0 {
		return plan, usagef("--base_time compares two ranges of one recording, and does not go with --base")
	}
	plan = plan.CompareTimes(o.query.Time, *o.baseTime)
	if !plan.ComparesTimes() {
		return plan, usagef("--time or --base_time must name a range, such as 1.5s:2s")
	}
	plan.KeepColumns, o.query.Time = true, model.TimeRange{}
	return plan, nil
}
