package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Diff returns the table and the verdict of a comparison.
func (a *Analysis) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	if len(a.sides) == 1 {
		return model.Diff{}, errors.New("a diff needs two sides")
	}
	return withComparison(ctx, a, q, func(c comparison) (model.Diff, error) {
		d := model.Diff{Header: c.table.Header}
		var calibration *verdict.Calibration
		err := parallel.Do(2, func(step int) (err error) {
			if step == 0 {
				d.Verdict, calibration, err = c.examine(ctx)
			} else {
				d.Rows = c.table.Rows()
			}
			return err
		})
		if err != nil {
			return model.Diff{}, err
		}
		judge := calibration.Judge(d.Header, &d.Verdict)
		for i := range d.Rows {
			if judge != nil {
				judge.Mark(&d.Rows[i])
			}
			d.Rows[i].BaseName = c.matching.baseName(&d.Rows[i])
		}
		// The cache keeps its own.
		v := &d.Verdict
		v.Findings, v.Moves, v.Breakdown = slices.Clone(v.Findings), slices.Clone(v.Moves), slices.Clone(v.Breakdown)
		return d, nil
	})
}

// Scaling says how tables and flame graphs show the sides under a query, unless
// the user chooses. It is that of Diff's verdict. Filters do not change it, so it
// is computed once for a sample type and a stated work. One profile is shown as measured.
func (a *Analysis) Scaling(ctx context.Context, q model.Query) (model.Scaling, error) {
	if len(a.sides) == 1 {
		return model.Scaling{Factor: 1, Unchanged: 1}, nil
	}
	calibration, err := a.calibration(ctx, q)
	if err != nil {
		return model.Scaling{}, err
	}
	return calibration.Scaling(), nil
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

// A calibrationKey holds the parts of a query that the scale and the noise depend on.
type calibrationKey struct {
	position int
	demangle model.Demangle
	short    bool
	work     model.Work
}

// unfiltered returns the query that the scale and the noise for q are estimated under.
func unfiltered(q model.Query) model.Query {
	return model.Query{SampleType: q.SampleType, Demangle: q.Demangle, ShortNames: q.ShortNames, Work: q.Work}
}

// calibration returns the scale and the noise for q.
func (a *Analysis) calibration(ctx context.Context, q model.Query) (*verdict.Calibration, error) {
	return a.cachedCalibration(ctx, q, func() (*verdict.Calibration, error) {
		return withComparison(ctx, a, unfiltered(q), func(c comparison) (*verdict.Calibration, error) { return c.calibrate(ctx) })
	})
}

func (a *Analysis) cachedCalibration(ctx context.Context, q model.Query, compute func() (*verdict.Calibration, error)) (*verdict.Calibration, error) {
	position, err := a.pickType(q.SampleType)
	if err != nil {
		return nil, err
	}
	return a.calibrations.Get(ctx, calibrationKey{position, cmp.Or(q.Demangle, model.DemangleDefault), q.ShortNames, q.Work}, compute)
}

func (c comparison) examine(ctx context.Context) (model.Verdict, *verdict.Calibration, error) {
	q := c.query
	// Alone, neither of these changes a figure of the table.
	q.FoldRecursion, q.ThreadKey = false, ""
	if q.Equal(unfiltered(q)) {
		calibration, err := c.analysis.cachedCalibration(ctx, q, func() (*verdict.Calibration, error) { return c.calibrate(ctx) })
		if err != nil {
			return model.Verdict{}, nil, err
		}
		return calibration.Whole, calibration, nil
	}
	calibration, err := c.analysis.calibration(ctx, q)
	if err != nil {
		return model.Verdict{}, nil, err
	}
	v, err := withInput(ctx, c, func(in verdict.Input) (model.Verdict, error) { return calibration.Examine(ctx, in) })
	return v, calibration, err
}

func (c comparison) calibrate(ctx context.Context) (*verdict.Calibration, error) {
	calibration, err := withInput(ctx, c, func(in verdict.Input) (*verdict.Calibration, error) {
		var counts [2]sampling.Counts
		for side, runs := range in.Runs {
			counts[side] = runs[0].Counts
			if len(runs) > 1 {
				counts[side] = countsOf(c.sides.Views[side])
			}
		}
		return verdict.Calibrate(ctx, in, counts)
	})
	// The calibration is cached before withCatalogs checks the pages that it was read from.
	for _, v := range c.sides.Views {
		if file := v.Catalog.Index.Keeper; file != nil {
			err = cmp.Or(file.Whole(), err)
		}
	}
	return calibration, err
}

func countsOf(v *view.View) sampling.Counts {
	counts := sampling.Of(v.Catalog.Index, v.Column.Position)
	if counts.Problem != "" {
		if measured, ok := sampling.OfLasting(v.Catalog.Index, v.Events, v.Column.Position); ok {
			counts = measured
		}
	}
	counts.Weight *= float64(v.Column.Factor)
	return counts
}

// withInput runs work on what a verdict reads.
func withInput[T any](ctx context.Context, c comparison, work func(verdict.Input) (T, error)) (T, error) {
	return withRuns(ctx, c.analysis, c.sides, c.matching, func(views [2][]*view.View) (T, error) {
		in := verdict.Input{Table: c.table, Work: c.query.Work, OnlyCounting: c.analysis.onlyCounting, AsMeasured: c.analysis.asMeasured}
		in.Allocated = c.allocated(ctx)
		for side, runs := range views {
			for i, v := range runs {
				in.Runs[side] = append(in.Runs[side], verdict.Run{View: v, Counts: countsOf(v), Info: c.analysis.runs[side][i].info})
			}
		}
		return work(in)
	})
}

// allocated returns verdict.Input.Allocated. It adds up the other sample type when it is first asked.
func (c comparison) allocated(ctx context.Context) func(name string) (int64, error) {
	q := c.query
	what, inUse := strings.CutPrefix(c.table.Header.Type.Name, "inuse_")
	q.SampleType = "alloc_" + what
	if _, err := c.analysis.pickType(q.SampleType); !inUse || err != nil {
		return nil
	}
	join := sync.OnceValues(func() (*report.Joined, error) { return withSides(ctx, c.analysis, q, report.Join) })
	return func(name string) (int64, error) {
		table, err := join()
		if err != nil {
			return 0, err
		}
		at, found := frames.Find(table.Frames, name)
		if !found {
			return 0, nil
		}
		return table.Costs[at].Cum - table.Costs[at].BaseCum, nil
	}
}

// withRuns runs work on a view of each run, under the rules of withCatalogs. The
// only run of a side is the side's own view.
func withRuns[T any](ctx context.Context, a *Analysis, sides report.Sides, m *matching, work func([2][]*view.View) (T, error)) (T, error) {
	var several []*Profile
	for _, runs := range a.runs {
		if len(runs) > 1 {
			several = append(several, runs...)
		}
	}
	return withCatalogs(ctx, several, func(catalogs []*view.Catalog) (none T, err error) {
		var views [2][]*view.View
		for side, runs := range a.runs {
			if len(runs) == 1 {
				views[side] = []*view.View{sides.Views[side]}
				continue
			}
			for _, p := range runs {
				v, err := a.viewOfRun(ctx, side, p, catalogs[0], sides.Views[side].Query, m)
				if err != nil {
					return none, err
				}
				views[side], catalogs = append(views[side], v), catalogs[1:]
			}
		}
		return work(views)
	})
}

func (a *Analysis) viewOfRun(ctx context.Context, side int, p *Profile, catalog *view.Catalog, q model.Query, m *matching) (*view.View, error) {
	position, err := a.pickType(q.SampleType)
	if side == report.Base && err == nil {
		catalog, err = m.apply(ctx, catalog, q)
	}
	if err != nil {
		return nil, err
	}
	return view.New(ctx, catalog, q, a.column(p, position))
}
