package document

import (
	"context"
	"slices"

	"proflens/engine"
	"proflens/internal/describe"
	"proflens/model"
)

// ExportWarnings returns what the reader of an export must know about the document under a query.
// Binaries are those that were offered for symbols.
func (d *Document) ExportWarnings(ctx context.Context, q model.Query, binaries []string) []string {
	return distinct(append(d.Warnings(), d.MissingSymbols(binaries), d.LatestOnly(), d.OverlapUnder(ctx, q)))
}

// OverlapUnder is Overlap for the sample type of a query.
func (d *Document) OverlapUnder(ctx context.Context, q model.Query) string {
	types, _ := d.Analysis.SampleTypes()
	if !slices.ContainsFunc(types, func(t model.SampleType) bool { return d.Overlap(t) != "" }) {
		return ""
	}
	header, err := d.Analysis.Header(ctx, model.Query{SampleType: q.SampleType})
	if err != nil {
		return "" // the report itself will fail, and say why
	}
	return d.Overlap(header.Type)
}

// ReportOptions returns what an HTML report says of the document as a whole.
func (d *Document) ReportOptions() (options engine.ReportOptions) {
	if d.ComparesTimes() {
		options.Recording, options.Range = d.Shown, d.NewTime
	}
	return options
}

// AddTrend gives a report the trend of the document's series, if it has one. It returns the
// warnings about the trend and its points, or one that says why there is no trend.
func (d *Document) AddTrend(ctx context.Context, report *engine.ReportOptions, q model.Query, by string) (warnings []string) {
	if d.Series == nil {
		return nil
	}
	trend, err := d.Series.Trend(ctx, q, model.TrendOptions{By: by})
	if err != nil {
		return []string{"the trend is left out: " + err.Error()}
	}
	report.Trend = &trend
	return distinct(append(Plan{New: d.Series.Inputs}.Warnings(), describe.TrendWarnings(trend)...))
}

// Opening returns the plan that shows a loaded series as the window first does. With sum, snapshots are added up.
func (s *Series) Opening(sum bool) Plan {
	return Plan{New: s.Side(s.usual(sum)), Series: s, KeepColumns: true, Sum: sum}
}
