package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// Diff returns the table and the verdict of a comparison.
func (a *Analysis) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	if len(a.sides) == 1 {
		return model.Diff{}, errors.New("a diff needs two sides")
	}
	return withComparison(ctx, a, q, func(c comparison) (model.Diff, error) {
		result, err := c.examine(ctx)
		if err != nil {
			return model.Diff{}, err
		}
		rows := c.table.Rows(func(position int, row *model.DiffRow) {
			result.Mark(position, row)
			row.BaseName = c.matching.baseName(row)
		})
		result.Findings = slices.Clone(result.Findings) // the cache keeps its own
		result.Scaling = scalingOf(result.Scale)
		return model.Diff{Header: c.table.Header, Rows: rows, Verdict: result.Verdict}, nil
	})
}

// Scaling says how tables and flame graphs show the sides under a query, unless
// the user chooses. It is that of Diff's verdict. Filters do not change it, so it
// is computed once for a sample type. One profile is shown as measured.
func (a *Analysis) Scaling(ctx context.Context, q model.Query) (model.Scaling, error) {
	if len(a.sides) == 1 {
		return model.Scaling{Factor: 1, Unchanged: 1}, nil
	}
	basis, err := a.basis(ctx, q)
	if err != nil {
		return model.Scaling{}, err
	}
	return scalingOf(basis.Whole.Scale), nil
}

func scalingOf(scale float64) model.Scaling {
	if scale < 0.8 || scale > 1.25 {
		return model.Scaling{Scaled: true, Factor: scale, Unchanged: scale, Reason: "the runs differ in length"}
	}
	return model.Scaling{Factor: 1, Unchanged: scale, Reason: "the runs are of like length"}
}

// A comparison is the two sides under one query, added up.
type comparison struct {
	analysis *Analysis
	query    model.Query
	sides    report.Sides
	matching *matching
	table    *report.Joined
}

func withComparison[T any](ctx context.Context, a *Analysis, q model.Query, work func(comparison) (T, error)) (T, error) {
	return withMatching(ctx, a, q, func(s report.Sides, m *matching) (none T, err error) {
		table, err := report.Join(ctx, s)
		if err != nil {
			return none, err
		}
		return work(comparison{a, q, s, m, table})
	})
}

// A basisKey holds the parts of a query that the scale and the noise depend on.
type basisKey struct {
	position int
	demangle model.Demangle
	short    bool
}

// unfiltered returns the query that the scale and the noise for q are estimated under.
func unfiltered(q model.Query) model.Query {
	return model.Query{SampleType: q.SampleType, Demangle: q.Demangle, ShortNames: q.ShortNames}
}

// basis returns the scale and the noise for q.
func (a *Analysis) basis(ctx context.Context, q model.Query) (*verdict.Basis, error) {
	return a.cachedBasis(ctx, q, func() (*verdict.Basis, error) {
		return withComparison(ctx, a, unfiltered(q), func(c comparison) (*verdict.Basis, error) { return c.calibrate(ctx) })
	})
}

func (a *Analysis) cachedBasis(ctx context.Context, q model.Query, compute func() (*verdict.Basis, error)) (*verdict.Basis, error) {
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return nil, err
	}
	return a.bases.Get(ctx, basisKey{position, cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames}, compute)
}

func (c comparison) examine(ctx context.Context) (verdict.Result, error) {
	q := c.query
	// Alone, neither of these changes a figure of the table.
	q.FoldRecursion, q.ThreadKey = false, ""
	if q.Equal(unfiltered(q)) {
		basis, err := c.analysis.cachedBasis(ctx, q, func() (*verdict.Basis, error) { return c.calibrate(ctx) })
		if err != nil {
			return verdict.Result{}, err
		}
		return basis.Whole, nil
	}
	basis, err := c.analysis.basis(ctx, q)
	if err != nil {
		return verdict.Result{}, err
	}
	in, err := c.input(ctx)
	if err != nil {
		return verdict.Result{}, err
	}
	return basis.Examine(ctx, in)
}

func (c comparison) calibrate(ctx context.Context) (*verdict.Basis, error) {
	in, err := c.input(ctx)
	if err != nil {
		return nil, err
	}
	var counts [2]sampling.Counts
	for side, v := range c.sides.Views {
		counts[side] = sampling.Of(v.Catalog.Index, v.Column.Position)
		counts[side].Weight *= float64(v.Column.Factor)
	}
	return verdict.Calibrate(ctx, in, counts)
}

// input reads each run of the sides that have several.
func (c comparison) input(ctx context.Context) (verdict.Input, error) {
	in := verdict.Input{Sides: c.sides, Table: c.table}
	for side, profiles := range c.analysis.runs {
		if len(profiles) == 1 {
			continue
		}
		for _, p := range profiles {
			run, err := c.readRun(ctx, side, p)
			if err != nil {
				return in, err
			}
			in.Runs[side] = append(in.Runs[side], run)
		}
	}
	return in, nil
}

func (c comparison) readRun(ctx context.Context, side int, p *Profile) (verdict.Run, error) {
	return withCatalogs(ctx, []*Profile{p}, func(catalogs []*view.Catalog) (none verdict.Run, err error) {
		catalog, q := catalogs[0], c.sides.Views[side].Query
		position, err := c.analysis.pickType(q.SampleType)
		if side == report.Base && err == nil {
			catalog, err = c.matching.apply(ctx, catalog, q)
		}
		if err != nil {
			return none, err
		}
		v, err := view.New(ctx, catalog, q, c.analysis.column(p, position))
		if err != nil {
			return none, err
		}
		return verdict.ReadRun(ctx, v, c.table)
	})
}
