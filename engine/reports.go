package engine

import (
	"context"

	"proflens/engine/internal/report"
	"proflens/model"
)

// Header returns the totals under a query, or what is wrong with the query.
func (a *Analysis) Header(ctx context.Context, q model.Query) (model.Header, error) {
	return withSides(ctx, a, q, report.Header)
}

// Top returns every frame with its flat and cum; in a comparison, of the new side.
func (a *Analysis) Top(ctx context.Context, q model.Query) (model.Top, error) {
	// The cached table has no call counts.
	if table := a.sides[report.New].firstTable; table != nil && len(a.sides) == 1 && a.isDefault(q) && !a.fromCallGraph() {
		if top, ok := table(); ok {
			return top, nil
		}
	}
	top, err := withSides(ctx, a, q, report.Top)
	if err == nil {
		err = a.countTop(ctx, q, &top)
	}
	return top, err
}

func (a *Analysis) isDefault(q model.Query) bool {
	position, err := a.pickType(q.SampleType)
	return err == nil && position == a.standard && q.Equal(model.Query{SampleType: q.SampleType})
}

// Tags splits the cost by every tag.
func (a *Analysis) Tags(ctx context.Context, q model.Query) (model.Tags, error) {
	return withSplits(ctx, a, q, report.Tags, tagSplits)
}

// Pools splits the cost by threadpool and thread.
func (a *Analysis) Pools(ctx context.Context, q model.Query) (model.Pools, error) {
	return withSplits(ctx, a, q, report.Pools, poolSplits)
}

// Details returns the callers, callees, tags and lines of a model.Frame.Function.
func (a *Analysis) Details(ctx context.Context, q model.Query, function string) (model.Details, error) {
	if q.Granularity == model.Lines || q.Granularity == model.Addresses {
		q.Granularity = model.Functions
	}
	details, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (model.Details, error) {
		return report.Details(ctx, s, function)
	})
	switch {
	case err != nil:
	case details.Compared:
		err = a.markDetails(ctx, q, &details)
	default:
		err = a.countDetails(ctx, q, &details)
	}
	return details, err
}
