package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"proflens/engine/internal/report"
	"proflens/engine/internal/report/graph"
	"proflens/engine/internal/report/graph/draw"
	"proflens/model"
)

// Header returns the totals under a query, or what is wrong with the query.
func (a *Analysis) Header(ctx context.Context, q model.Query) (model.Header, error) {
	return withSides(ctx, a, q, report.Header)
}

// Top returns every frame with its flat and cum; in a comparison, of the new side.
func (a *Analysis) Top(ctx context.Context, q model.Query) (model.Top, error) {
	// The cached table has no call counts, and no second sample type.
	if table := a.sides[report.New].firstTable; table != nil && len(a.sides) == 1 && a.isDefault(q) && !a.fromCallGraph() && a.companionOf(q) < 0 {
		if top, ok := table(); ok {
			return top, nil
		}
	}
	top, err := withSides(ctx, a, q, report.Top)
	if err == nil {
		err = cmp.Or(a.countTop(ctx, q, &top), a.addCompanion(ctx, q, &top))
	}
	return top, err
}

func (a *Analysis) isDefault(q model.Query) bool {
	position, err := a.pickType(q.SampleType)
	return err == nil && position == a.standard && q.Equal(model.Query{SampleType: q.SampleType})
}

// Tags splits the cost by every tag but that of the samples' times.
func (a *Analysis) Tags(ctx context.Context, q model.Query) (model.Tags, error) {
	return a.tags(ctx, q, report.Tags)
}

// TagsWithTime is Tags with the tag of the samples' times, which has a row for each.
func (a *Analysis) TagsWithTime(ctx context.Context, q model.Query) (model.Tags, error) {
	return a.tags(ctx, q, report.TagsWithTime)
}

func (a *Analysis) tags(ctx context.Context, q model.Query, read func(context.Context, report.Sides) (model.Tags, error)) (model.Tags, error) {
	q.Idle = true // so that every status has its row
	if a.comparison != nil {
		return a.comparison.Tags(ctx, q, read)
	}
	return withSides(ctx, a, q, read)
}

// Pools splits the cost by threadpool and thread.
func (a *Analysis) Pools(ctx context.Context, q model.Query) (model.Pools, error) {
	if a.comparison != nil {
		return a.comparison.Pools(ctx, q)
	}
	return withSides(ctx, a, q, report.Pools)
}

// Details returns the callers, callees, tags and lines of a model.Frame.Function. Where the rows are
// modules or packages, the name may also be that of a package or a function inside one.
func (a *Analysis) Details(ctx context.Context, q model.Query, name string) (details model.Details, err error) {
	granularities := []model.Granularity{model.Modules, model.Packages, model.Functions}
	if q.Granularity.IsGroup() {
		granularities = granularities[slices.Index(granularities, q.Granularity):]
	} else {
		granularities = []model.Granularity{q.WholeFunctions().Granularity}
	}
	for _, q.Granularity = range granularities {
		details, err = withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (model.Details, error) {
			return report.Details(ctx, s, name)
		})
		if err != nil || details.Found {
			break
		}
	}
	if details.Granularity = cmp.Or(q.Granularity, model.Functions); q.MatchOf(name, details.Granularity) != model.MatchExact {
		details.Lines = nil // those of a whole package are no listing
	}
	switch {
	case err != nil:
	case details.Compared:
		err = a.comparison.MarkDetails(ctx, q, &details)
	default:
		err = a.countDetails(ctx, q, &details)
	}
	return details, err
}

// Graph returns the call graph under a query.
func (a *Analysis) Graph(ctx context.Context, q model.Query, options model.GraphOptions) (model.Graph, error) {
	g, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (model.Graph, error) {
		return graph.New(ctx, s, options)
	})
	if err == nil && g.Compared {
		err = a.comparison.MarkNodes(ctx, q, g.Nodes)
	}
	if err == nil && options.Draw {
		g.Drawing, err = draw.Graph(ctx, g)
	}
	return g, err
}

// Diff returns the table and the verdict of a comparison.
func (a *Analysis) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	if a.comparison == nil {
		return model.Diff{}, errors.New("a diff needs two sides")
	}
	return a.comparison.Diff(ctx, q)
}

// Scaling says how tables and flame graphs show the sides under a query, unless
// the user chooses. It is that of Diff's verdict. One profile is shown as measured.
func (a *Analysis) Scaling(ctx context.Context, q model.Query) (model.Scaling, error) {
	if a.comparison == nil {
		return model.Scaling{Factor: 1, Unchanged: 1}, nil
	}
	calibration, err := a.comparison.Calibration(ctx, q)
	if err != nil {
		return model.Scaling{}, err
	}
	return calibration.Scaling(), nil
}
