package engine

import (
	"context"
	"errors"

	"proflens/engine/internal/report"
	"proflens/engine/internal/sampling"
	"proflens/engine/internal/verdict"
	"proflens/engine/internal/view"
	"proflens/model"
)

// Diff returns the table and the verdict of a comparison.
func (a *Analysis) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	if len(a.sides) == 1 {
		return model.Diff{}, errors.New("a diff needs two sides")
	}
	return withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (model.Diff, error) {
		table, err := report.Join(ctx, s)
		if err != nil {
			return model.Diff{}, err
		}
		result, err := a.examine(ctx, q, s, table)
		if err != nil {
			return model.Diff{}, err
		}
		rows := table.Rows(func(position int, row *model.DiffRow) {
			result.Mark(position, row)
		})
		result.Findings = append([]model.Finding(nil), result.Findings...) // the caller's to keep, not the cache's
		return model.Diff{Header: table.Header, Rows: rows, Verdict: result.Verdict}, nil
	})
}

// A basisKey holds the parts of a query that the scale and the noise depend on.
type basisKey struct {
	position int
	demangle model.Demangle
	short    bool
}

// whole returns the query that the basis of q is estimated under.
func whole(q model.Query) model.Query {
	return model.Query{SampleType: q.SampleType, Demangle: q.Demangle, ShortNames: q.ShortNames}
}

func (a *Analysis) examine(ctx context.Context, q model.Query, s report.Sides, table *report.Joined) (verdict.Result, error) {
	if q.FoldRecursion, q.ThreadKey = false, threadKeyInUse(q); q.Equal(whole(q)) {
		basis, err := a.cachedBasis(q, func() (*verdict.Basis, error) { return a.calibrate(ctx, q, s, table) })
		if err != nil {
			return verdict.Result{}, err
		}
		return basis.Whole, nil
	}
	basis, err := a.basis(ctx, q)
	if err != nil {
		return verdict.Result{}, err
	}
	in, err := a.verdictInput(ctx, q, s, table)
	if err != nil {
		return verdict.Result{}, err
	}
	return basis.Examine(ctx, in)
}

// threadKeyInUse returns the query's thread key if anything in it can read tags.
func threadKeyInUse(q model.Query) string {
	if len(q.Filters)+len(q.TagRoots)+len(q.TagLeaves) == 0 {
		return ""
	}
	return q.ThreadKey
}

// basis returns the scale and the noise for q, which filters do not change.
func (a *Analysis) basis(ctx context.Context, q model.Query) (*verdict.Basis, error) {
	q = whole(q)
	return a.cachedBasis(q, func() (*verdict.Basis, error) {
		return withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (*verdict.Basis, error) {
			table, err := report.Join(ctx, s)
			if err != nil {
				return nil, err
			}
			return a.calibrate(ctx, q, s, table)
		})
	})
}

func (a *Analysis) cachedBasis(q model.Query, compute func() (*verdict.Basis, error)) (*verdict.Basis, error) {
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return nil, err
	}
	return a.bases.Get(basisKey{position, q.Demangle, q.ShortNames}, compute)
}

func (a *Analysis) calibrate(ctx context.Context, q model.Query, s report.Sides, table *report.Joined) (*verdict.Basis, error) {
	in, err := a.verdictInput(ctx, q, s, table)
	if err != nil {
		return nil, err
	}
	var counts [2]sampling.Counts
	for side, v := range s.Views {
		counts[side] = sampling.Of(v.Source.Index, v.Column.Position)
		counts[side].Weight *= float64(v.Column.Factor)
	}
	return verdict.Calibrate(ctx, in, counts)
}

// verdictInput reads each run of the sides that have several.
func (a *Analysis) verdictInput(ctx context.Context, q model.Query, s report.Sides, table *report.Joined) (verdict.Input, error) {
	in := verdict.Input{Sides: s, Table: table}
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return in, err
	}
	for side, profiles := range a.runs {
		if len(profiles) == 1 {
			continue
		}
		for _, p := range profiles {
			run, err := withSources(ctx, []*Profile{p}, func(sources []*view.Source) (verdict.Run, error) {
				v, err := view.New(sources[0], s.Views[side].Query, a.column(p, position))
				if err != nil {
					return verdict.Run{}, err
				}
				return verdict.ReadRun(ctx, v, table)
			})
			if err != nil {
				return in, err
			}
			in.Runs[side] = append(in.Runs[side], run)
		}
	}
	return in, nil
}
