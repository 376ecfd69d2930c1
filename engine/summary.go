package engine

import (
	"context"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// Summary says whose code the cost is in, and lists the program's hot spots. In a comparison it describes the new side.
func (a *Analysis) Summary(ctx context.Context, q model.Query) (model.Summary, error) {
	q.Granularity, q.TagLeaves = model.Functions, nil
	return withSides(ctx, a, q, report.Summary)
}

// Origins says where the code of each of some rows comes from, given their names under a query.
func (a *Analysis) Origins(ctx context.Context, q model.Query, names []string) ([]model.Origin, error) {
	return withSides(ctx, a, q, func(ctx context.Context, s report.Sides) ([]model.Origin, error) {
		return report.Origins(ctx, s, names)
	})
}

// UnmatchedCorrections returns the names of a query's Mine and NotMine that cover no code of either side.
func (a *Analysis) UnmatchedCorrections(ctx context.Context, q model.Query) ([]string, error) {
	if len(q.Mine)+len(q.NotMine) == 0 {
		return nil, nil
	}
	return withSides(ctx, a, model.Query{Demangle: q.Demangle, ShortNames: q.ShortNames}, func(ctx context.Context, s report.Sides) (names []string, err error) {
		names = slices.Concat(q.Mine, q.NotMine)
		for _, v := range s.Views {
			if names, err = v.CoveringNothing(ctx, names); err != nil {
				return nil, err
			}
		}
		return names, nil
	})
}

// Program names the profiled program in a way that holds from one recording to the next. It is empty if nothing does.
func (a *Analysis) Program(ctx context.Context) (string, error) {
	return withCatalogs(ctx, a.sides[:1], func(catalogs []*view.Catalog) (string, error) {
		return catalogs[0].Program(ctx)
	})
}
