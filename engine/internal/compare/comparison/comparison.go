// Package comparison connects the reports on two sides to the verdict. It matches
// the sides' names, keeps their scale and noise estimate, and marks the rows that changed.
package comparison

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/internal/memo"
	"proflens/model"
)

// A Comparison is a base and a new side. It is safe for concurrent use.
type Comparison struct {
	// OnlyCounting and AsMeasured are as in verdict.Input. Set them before the first report.
	OnlyCounting, AsMeasured bool

	read         Reader
	runs         [2][]model.Info
	types        []model.SampleType
	calibrations memo.Cache[string, *verdict.Calibration]
}

// A Reader calls work with both sides under a query. It may call it twice, so work must have no effect but its result.
type Reader func(ctx context.Context, q model.Query, work func(Sides) error) error

// Sides are the views of both sides, in which renamed code has its new name.
type Sides struct {
	report.Sides
	Matching *Matching
	// WithRuns calls work with a view of each run of each side.
	WithRuns func(work func(runs [2][]*view.View) error) error
}

// New returns the comparison of the runs that read gives, which have the sample types in common.
func New(read Reader, runs [2][]model.Info, types []model.SampleType) *Comparison {
	c := &Comparison{read: read, runs: runs, types: types}
	c.calibrations.Size = 4
	return c
}

// Diff returns the table and the verdict.
func (c *Comparison) Diff(ctx context.Context, q model.Query) (d model.Diff, err error) {
	err = c.withTable(ctx, q, func(t table) (err error) {
		d = model.Diff{Header: t.joined.Header}
		var calibration *verdict.Calibration
		if d.Verdict, calibration, err = t.examine(ctx); err != nil {
			return err
		}
		judge := calibration.Judge(d.Header, &d.Verdict)
		d.Rows, err = t.joined.Rows(func(row *model.DiffRow) {
			if judge != nil {
				judge.Mark(row)
			}
			row.BaseName = t.sides.Matching.baseName(row)
		})
		// The calibration is cached, so the caller gets copies of its lists.
		v := &d.Verdict
		v.Findings, v.Moves, v.Breakdown = slices.Clone(v.Findings), slices.Clone(v.Moves), slices.Clone(v.Breakdown)
		return err
	})
	return d, err
}

// AnyFlatFell reports whether any frame has less flat cost on the new side.
func (c *Comparison) AnyFlatFell(ctx context.Context, q model.Query) (fell bool, err error) {
	err = c.withTable(ctx, q, func(t table) error {
		fell = slices.ContainsFunc(t.joined.Costs, func(c model.Cost) bool { return c.Flat < c.BaseFlat })
		return nil
	})
	return fell, err
}

// Calibration returns the scale and the noise estimate for a query. Filters do not change them.
func (c *Comparison) Calibration(ctx context.Context, q model.Query) (*verdict.Calibration, error) {
	q = q.Only(model.AffectsNoise)
	return c.calibrations.Get(ctx, q.Key(), func() (calibration *verdict.Calibration, err error) {
		err = c.withTable(ctx, q, func(t table) (err error) {
			calibration, err = t.calibrate(ctx)
			return err
		})
		return calibration, err
	})
}

// A table is the cost of each frame on both sides, under one query.
type table struct {
	*Comparison
	query  model.Query
	sides  Sides
	joined *report.Joined
}

func (c *Comparison) withTable(ctx context.Context, q model.Query, work func(table) error) error {
	return c.read(ctx, q, func(s Sides) error {
		joined, err := report.Join(ctx, s.Sides)
		if err != nil {
			return err
		}
		return work(table{c, q, s, joined})
	})
}

// examine returns the verdict on the table.
func (t table) examine(ctx context.Context) (v model.Verdict, calibration *verdict.Calibration, err error) {
	if whole := t.query.Only(model.AffectsNoise); whole.Equal(t.query.Only(model.AffectsTable)) {
		// Nothing is filtered, so this is the table that the calibration is made from, and that includes its verdict.
		calibration, err = t.calibrations.Get(ctx, whole.Key(), func() (*verdict.Calibration, error) { return t.calibrate(ctx) })
		if err != nil {
			return v, nil, err
		}
		return calibration.Whole, calibration, nil
	}
	if calibration, err = t.Calibration(ctx, t.query); err != nil {
		return v, nil, err
	}
	err = t.withInput(ctx, func(in verdict.Input) (err error) {
		v, err = calibration.Examine(ctx, in)
		return err
	})
	return v, calibration, err
}

func (t table) calibrate(ctx context.Context) (calibration *verdict.Calibration, err error) {
	err = t.withInput(ctx, func(in verdict.Input) (err error) {
		var counts [2]sampling.Counts
		for side, runs := range in.Runs {
			counts[side] = runs[0].Counts
			if len(runs) > 1 {
				counts[side] = countsOf(t.sides.Views[side])
			}
		}
		calibration, err = verdict.Calibrate(ctx, in, counts)
		return err
	})
	// The result is cached before the Reader checks the mapped files that it was computed from, so check them here.
	for _, v := range t.sides.Views {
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

// withInput calls work with what a verdict reads.
func (t table) withInput(ctx context.Context, work func(verdict.Input) error) error {
	classifier, err := t.sides.Views[report.New].Classifier(ctx)
	if err != nil {
		return err
	}
	return t.sides.WithRuns(func(views [2][]*view.View) error {
		in := verdict.Input{Classifier: classifier, Table: t.joined, Work: t.query.Work, OnlyCounting: t.OnlyCounting, AsMeasured: t.AsMeasured, Allocated: t.allocated(ctx)}
		for side, runs := range views {
			for i, v := range runs {
				in.Runs[side] = append(in.Runs[side], verdict.Run{View: v, Counts: countsOf(v), Info: t.runs[side][i]})
			}
		}
		return work(in)
	})
}

// allocated returns verdict.Input.Allocated. It adds up the other sample type when it is first asked.
func (t table) allocated(ctx context.Context) func(name string) (int64, error) {
	q := t.query
	what, inUse := strings.CutPrefix(t.joined.Header.Type.Name, "inuse_")
	q.SampleType = "alloc_" + what
	if !inUse || !slices.ContainsFunc(t.types, func(other model.SampleType) bool { return other.Name == q.SampleType }) {
		return nil
	}
	join := sync.OnceValues(func() (joined *report.Joined, err error) {
		err = t.withTable(ctx, q, func(allocations table) error {
			joined = allocations.joined
			return nil
		})
		return joined, err
	})
	return func(name string) (int64, error) {
		joined, err := join()
		if err != nil {
			return 0, err
		}
		at, found := frames.Find(joined.Frames, name)
		if !found {
			return 0, nil
		}
		return joined.Costs[at].Cum - joined.Costs[at].BaseCum, nil
	}
}
