package document

import (
	"context"

	"proflens/engine"
	"proflens/model"
)

// ReportOptions returns what an HTML report says of the document as a whole. Binaries are those that were offered for symbols.
func (d *Document) ReportOptions(binaries []string) engine.ReportOptions {
	options := engine.ReportOptions{Warnings: append([]string{}, d.Warnings()...)}
	if lack := d.MissingSymbols(binaries); lack != "" {
		options.Warnings = append(options.Warnings, lack)
	}
	if d.ComparesTimes() {
		options.Recording, options.Range = d.Shown, d.NewTime
	}
	return options
}

// AddTrend gives a report the trend of the document's series, if it has one, or a warning that says why it cannot.
func (d *Document) AddTrend(ctx context.Context, report *engine.ReportOptions, q model.Query, by string) {
	if d.Series == nil {
		return
	}
	trend, err := d.Series.Trend(ctx, q, model.TrendOptions{By: by})
	if err != nil {
		report.Warnings = append(report.Warnings, "the trend is left out: "+err.Error())
		return
	}
	report.Trend = &trend
}

// Opening returns the plan that shows a loaded series as the window first does.
func (s *Series) Opening() Plan {
	return Plan{New: s.Side(s.usual(false)), Series: s, KeepColumns: true}
}
