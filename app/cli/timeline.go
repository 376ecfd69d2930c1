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
	// Each of these is left out where the range has none.
	Pauses      pausesJSON `json:"pauses,omitzero"`
	GCPauses    pausesJSON `json:"gc_pauses,omitzero"`
	Collections pausesJSON `json:"collections,omitzero"`
	Heap        *heapJSON  `json:"heap,omitzero"`
}

type pausesJSON struct {
	Count        int    `json:"count"`
	Total        int64  `json:"total"`
	Longest      int64  `json:"longest"`
	LongestStart int64  `json:"longest_start"`
	LongestName  string `json:"longest_name"`
}

func pausesOf(f model.PauseFigures) pausesJSON {
	return pausesJSON{f.Count, int64(f.Total), int64(f.Longest.Duration), int64(f.Longest.Start), f.Longest.Name}
}

type heapJSON struct {
	Min int64 `json:"min"`
	Max int64 `json:"max"`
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
		out := timelineJSON{
			SampleType: t.Type.Name, Unit: t.Type.Unit, Start: int64(t.Start), Step: int64(t.Step),
			Lanes:  each(lanes, func(l model.LaneTotals) laneJSON { return laneJSON{l.Name, l.Total, l.Totals} }),
			Pauses: pausesOf(t.Runtime.Pauses), GCPauses: pausesOf(t.Runtime.GCPauses), Collections: pausesOf(t.Runtime.Collections),
		}
		if heap := t.Runtime.Heap; heap.Known {
			out.Heap = &heapJSON{heap.Min, heap.Max}
		}
		return writeJSON(in, out)
	case command.CSV:
		return in.writeCSV(describe.TimelineRecords(t, lanes))
	}
	out := in.printer()
	out.Paragraph(describe.TimelineLegend(t))
	for _, line := range describe.Runtime(t.Runtime) {
		out.Paragraph(line)
	}
	out.Table(describe.Tabulate(describe.Timeline(t), t.Lanes, in.maxRows()))
	return nil
}
