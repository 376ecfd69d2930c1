package engine

import (
	"cmp"
	"context"

	"proflens/engine/internal/compare/comparison"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/units"
	"proflens/model"
)

// withSides runs work on a view of each side, under the rules of withCatalogs. In
// a comparison, code that has been renamed has its new name on both sides.
func withSides[T any](ctx context.Context, a *Analysis, q model.Query, work func(context.Context, report.Sides) (T, error)) (T, error) {
	return withCatalogs(ctx, a.sides, func(catalogs []*view.Catalog) (none T, err error) {
		sides, _, err := a.matchedViews(ctx, catalogs, q)
		if err != nil {
			return none, err
		}
		return work(ctx, sides)
	})
}

// readBothSides is the comparison.Reader of an analysis.
func (a *Analysis) readBothSides(ctx context.Context, q model.Query, work func(comparison.Sides) error) error {
	return useCatalogs(ctx, a.sides, func(catalogs []*view.Catalog) error {
		sides, matching, err := a.matchedViews(ctx, catalogs, q)
		if err != nil {
			return err
		}
		return work(comparison.Sides{Sides: sides, Matching: matching, WithRuns: func(work func([2][]*view.View) error) error {
			return a.withRuns(ctx, sides, matching, work)
		}})
	})
}

// matchedViews is views with the base side's renamed code under its new names. The matching is nil for one profile.
func (a *Analysis) matchedViews(ctx context.Context, catalogs []*view.Catalog, q model.Query) (sides report.Sides, matching *comparison.Matching, err error) {
	if a.comparison != nil {
		settled, _ := a.settle(q)
		if matching, err = a.matchings.Get(ctx, catalogs, settled); err != nil {
			return sides, nil, err
		}
		catalogs[report.Base] = matching.Base
	}
	sides, err = a.views(ctx, catalogs, q)
	return sides, matching, err
}

// views applies a query to the catalogs of the sides.
func (a *Analysis) views(ctx context.Context, catalogs []*view.Catalog, q model.Query) (report.Sides, error) {
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return report.Sides{}, err
	}
	sides := report.Sides{Type: a.types[position], Views: make([]*view.View, len(catalogs))}
	q, sides.Notes = a.settle(q)
	a.noteEstimates(&sides, q)
	err = parallel.Do(len(catalogs), func(side int) (err error) {
		sides.Views[side], err = view.New(ctx, catalogs[side], q, a.column(a.sides[side], position))
		return err
	})
	return sides, cmp.Or(err, ctx.Err())
}

// column says where a profile, be it a side or one of its runs, keeps a.types[position].
func (a *Analysis) column(p *Profile, position int) view.Column {
	at := counterpart(a.types, position, p.info.SampleTypes)
	return view.Column{Position: at, Factor: units.Ratio(p.info.SampleTypes[at].Unit, a.types[position].Unit)}
}

// settle adjusts a query so that the sides of a comparison can be matched by name.
func (a *Analysis) settle(q model.Query) (_ model.Query, notes []string) {
	if len(a.sides) == 1 {
		return q, nil
	}
	if q.Granularity == model.Addresses {
		q.Granularity, notes = model.Lines, append(notes, "Addresses differ from run to run, so the sides are compared by line")
	}
	if !q.ShortNames && a.runs[report.New][0].kind != a.runs[report.Base][0].kind {
		q.ShortNames, notes = true, append(notes, "The sides have different formats, so they are compared by short names")
	}
	return q, notes
}

// withRuns runs work on a view of each run, under the rules of withCatalogs. The
// only run of a side is the side's own view.
func (a *Analysis) withRuns(ctx context.Context, sides report.Sides, m *comparison.Matching, work func([2][]*view.View) error) error {
	var several []*Profile
	for _, runs := range a.runs {
		if len(runs) > 1 {
			several = append(several, runs...)
		}
	}
	return useCatalogs(ctx, several, func(catalogs []*view.Catalog) error {
		var views [2][]*view.View
		for side, runs := range a.runs {
			if len(runs) == 1 {
				views[side] = []*view.View{sides.Views[side]}
				continue
			}
			for _, p := range runs {
				v, err := a.viewOfRun(ctx, side, p, catalogs[0], sides.Views[side].Query, m)
				if err != nil {
					return err
				}
				views[side], catalogs = append(views[side], v), catalogs[1:]
			}
		}
		return work(views)
	})
}

func (a *Analysis) viewOfRun(ctx context.Context, side int, p *Profile, catalog *view.Catalog, q model.Query, m *comparison.Matching) (*view.View, error) {
	position, err := a.pickType(q.SampleType)
	if side == report.Base && err == nil {
		catalog, err = m.Apply(ctx, catalog, q)
	}
	if err != nil {
		return nil, err
	}
	return view.New(ctx, catalog, q, a.column(p, position))
}
