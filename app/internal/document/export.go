package document

import (
	"context"
	"io"
	"slices"

	"proflens/engine"
	"proflens/internal/describe"
	"proflens/model"
)

// ExportWarnings returns what the reader of an export must know about the document under a query.
func (d *Document) ExportWarnings(ctx context.Context, q model.Query) []string {
	return distinct(append(d.Warnings(), d.MissingSymbols(), d.LatestOnly(), d.OverlapUnder(ctx, q)))
}

// Export writes a request to a file, with the given warnings under its title. It returns
// what else the user should know: warnings about the trend, and which source files are included.
func (d *Document) Export(ctx context.Context, w io.Writer, r model.Request, options model.ExportOptions, warnings []string) (remarks []string, err error) {
	e := engine.Export{Request: r, ExportOptions: options, Source: d.source()}
	if d.Plan.ComparesTimes() {
		e.Recording, e.NewRange = d.recording, d.Plan.NewTime
	}
	if options.WithTrend && d.Series != nil {
		e.SeriesTrend, remarks = d.trendForReport(ctx, r)
	}
	e.Warnings = slices.Concat(warnings, remarks)
	sources, err := d.Analysis.Export(d.Places.Servers.Attach(ctx), w, e)
	return append(remarks, sources...), err
}

// trendForReport returns the trend with the warnings about it and its points, or else a warning that says why there is none.
func (d *Document) trendForReport(ctx context.Context, r model.Request) (*model.Trend, []string) {
	trend, err := d.Trend(ctx, r.Query, r.Trend)
	if err != nil {
		return nil, []string{"the trend is left out: " + err.Error()}
	}
	return &trend, distinct(append(Loaded{next: d.Series.readings}.Warnings(), describe.TrendWarnings(trend)...))
}
