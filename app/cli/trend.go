package cli

import (
	"context"
	"slices"
	"time"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/model"
)

type trendJSON struct {
	SampleType string             `json:"sample_type"`
	Unit       string             `json:"unit"`
	Points     []pointJSON        `json:"points"`
	Rows       []trendRowJSON     `json:"rows"`
	Layers     []layerJSON        `json:"layers"`
	Summary    string             `json:"summary"`
	Context    string             `json:"context"`
	Findings   []trendFindingJSON `json:"findings"`
}

type pointJSON struct {
	Name    string        `json:"name"`
	Total   int64         `json:"total"`
	Kept    int64         `json:"kept"`
	Time    time.Time     `json:"time,omitzero"`
	Gap     string        `json:"gap,omitempty"`
	Restart model.Restart `json:"restart,omitempty"`
}

type trendRowJSON struct {
	Name string  `json:"name"`
	Flat []int64 `json:"flat"`
	Cum  []int64 `json:"cum"`
}

type layerJSON struct {
	Name   string  `json:"name"`
	Totals []int64 `json:"totals"`
}

type trendFindingJSON struct {
	Name      string       `json:"name"`
	Kind      model.Shape  `json:"kind"`
	At        int          `json:"at"`
	Last      int          `json:"last"`
	Direction model.Change `json:"direction"`
	Before    int64        `json:"before"`
	After     int64        `json:"after"`
	Share     float64      `json:"share"`
	PerPoint  float64      `json:"per_point,omitempty"`
	PerSecond float64      `json:"per_second,omitempty"`
	Activity  string       `json:"activity,omitempty"`
	Chain     []string     `json:"chain,omitempty"`
	Summary   string       `json:"summary"`
}

func (in *invocation) trend(ctx context.Context) error {
	series, err := in.series(ctx)
	if err != nil {
		return err
	}
	t, err := timed("trend", func() (model.Trend, error) { return series.Trend(ctx, in.Request.Query, in.Request.Trend) })
	if err != nil {
		return err
	}
	in.warnOfAll(describe.TrendWarnings(t))
	if in.Request.Table.Cum {
		t.Rows = sortedBySize(t.Rows, func(r *model.TrendRow) (uint64, string) { return distance(slices.Max(r.Cum), 0), r.Name })
	}
	rows := describe.First(t.Rows, in.maxRows())
	switch in.Format {
	case command.JSON:
		return writeJSON(in, trendDocument(t, rows))
	case command.CSV:
		return in.writeCSV(describe.TrendRecords(t, rows, in.Request.Trend.By != ""))
	}
	in.printer().Trend(t, describe.TrendOptions{By: in.Request.Trend.By, Query: in.Request.Query, Cum: in.Request.Table.Cum, Rows: in.maxRows()})
	return nil
}

func trendDocument(t model.Trend, rows []model.TrendRow) trendJSON {
	return trendJSON{
		SampleType: t.Type.Name, Unit: t.Type.Unit, Summary: t.Sentence, Context: t.Context,
		Points: each(t.Points, func(p model.TrendPoint) pointJSON {
			return pointJSON{p.Name, p.Total, p.Kept, p.Time, p.Gap, p.Restart}
		}),
		Rows:   each(rows, func(r model.TrendRow) trendRowJSON { return trendRowJSON{r.Name, r.Flat, r.Cum} }),
		Layers: each(t.Layers, func(l model.Layer) layerJSON { return layerJSON{l.Name, l.Values} }),
		Findings: each(t.Findings, func(f model.TrendFinding) trendFindingJSON {
			return trendFindingJSON{
				f.Name, f.Shape, f.At, f.Last, f.Direction, f.Before, f.After, f.Share, f.PerPoint, f.PerSecond, f.Activity, f.Chain, f.Sentence,
			}
		}),
	}
}
