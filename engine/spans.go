package engine

import (
	"context"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/spans"
	"proflens/model"
)

// Spans describes how long the spans of each name took, and why the slow ones were slow. With
// Query.Spans it describes the spans that are picked. In a comparison it describes the new side.
func (a *Analysis) Spans(ctx context.Context, q model.Query) (model.Spans, error) {
	return withCatalogs(ctx, a.sides[:1], func(catalogs []*view.Catalog) (none model.Spans, err error) {
		whole, err := a.views(ctx, catalogs, model.Query{Demangle: q.Demangle, ShortNames: q.ShortNames, Mine: q.Mine, NotMine: q.NotMine, Idle: true})
		if err != nil {
			return none, err
		}
		views, header := spans.Views{Whole: whole.Views[report.New], Time: q.Time}, model.Header{}
		if len(q.Filters) > 0 {
			filtered, err := a.views(ctx, catalogs, model.Query{Filters: q.Filters, ThreadKey: q.ThreadKey, Demangle: q.Demangle, ShortNames: q.ShortNames})
			if err == nil {
				header, err = report.Header(ctx, filtered)
			}
			if err != nil {
				return none, err
			}
			views.Filtered = filtered.Views[report.New]
		}
		found, err := spans.Report(ctx, views, q.Spans)
		found.Notes = header.Notes
		return found, err
	})
}
