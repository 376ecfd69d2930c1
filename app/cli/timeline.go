package cli

import (
	"context"

	"proflens/app/internal/command"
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

func (in *invocation) timeline(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	t, err := timed("timeline", func() (model.Timeline, error) { return in.doc.Timeline(ctx, in.Request.Query, in.Request.Timeline) })
	if err != nil {
		return err
	}
	if _, err := in.begin(ctx, t.Header); err != nil {
		return err
	}
	lanes := describe.First(t.Lanes, in.maxRows())
	switch in.Format {
	case command.JSON:
		return writeJSON(in, timelineJSON{t.Type.Name, t.Type.Unit, int64(t.Start), int64(t.Step), each(lanes, func(l model.LaneTotals) laneJSON {
			return laneJSON{l.Name, l.Total, l.Totals}
		})})
	case command.CSV:
		return in.writeCSV(describe.TimelineRecords(t, lanes))
	}
	out := in.printer()
	out.Paragraph(describe.TimelineLegend(t))
	out.Table(describe.Tabulate(describe.Timeline(t), t.Lanes, in.maxRows()))
	return nil
}
