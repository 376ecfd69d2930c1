package document

import (
	"context"
	"errors"
	"slices"

	"proflens/engine"
	"proflens/internal/describe"
	"proflens/model"
)

// A Document is the model.Reporter of both programs. The reports that are not in this file come from its Analysis as they are.
var _ model.Reporter = (*Document)(nil)

// Contents implements model.Reporter.
func (d *Document) Contents() model.Contents {
	c := model.Contents{Binaries: d.Binaries()}
	c.Base, c.New = d.Infos()
	c.SampleTypes, c.DefaultType = d.SampleTypes()
	if d.hasTimes() {
		c.Recording = &model.Recording{Info: d.Shown.Info(), New: d.Plan.NewTime, Base: d.Plan.BaseTime}
	}
	if d.Series != nil {
		c.Series = d.Series.describe(d.base, d.next)
	}
	return c
}

func (d *Document) hasTimes() bool {
	runs := []*engine.Profile{d.Shown}
	if len(d.base) > 0 {
		runs = d.Profiles()
	}
	return !slices.ContainsFunc(runs, func(p *engine.Profile) bool { return p.Info().Times.Span == 0 })
}

// Top implements model.Reporter. Rows with equal flat go by cum, where Analysis.Top has them by
// name, as pprof does. It keeps its last result, so the caller must not change the rows.
func (d *Document) Top(ctx context.Context, q model.Query) (model.Top, error) {
	return d.top.Get(ctx, q.Key(), func() (model.Top, error) {
		top, err := d.Analysis.Top(ctx, q)
		top.Rows = describe.Sorted(top.Rows, describe.Titled(describe.Top(q, top.Header), "Flat"))
		return top, err
	})
}

// Diff implements model.Reporter. It keeps its last result, so the caller must not change the rows.
func (d *Document) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	return d.diff.Get(ctx, q.Key(), func() (model.Diff, error) { return d.Analysis.Diff(ctx, q) })
}

// Summary implements model.Reporter. It keeps its last result, so the caller must not change the lists.
func (d *Document) Summary(ctx context.Context, q model.Query) (model.Summary, error) {
	return d.summary.Get(ctx, q.Key(), func() (model.Summary, error) { return d.Analysis.Summary(ctx, q) })
}

// Prepare computes what a new window shows first. Any error will come again when the window asks for it.
func (d *Document) Prepare(ctx context.Context) {
	if d.Plan.Compared() {
		_, _ = d.Diff(ctx, model.Query{})
		return
	}
	const jobs = 3
	_ = parallelBy(ctx, jobs, jobs, func(ctx context.Context, i int) (err error) {
		switch i {
		case 0:
			_, err = d.Top(ctx, model.Query{})
		case 1:
			_, err = d.Summary(ctx, model.Query{})
		default:
			// The result is not needed. This builds the summary's classifier while the other two wait for the frames to be sorted.
			_, err = d.Program(ctx)
		}
		return err
	})
}

// Listings implements model.Reporter.
func (d *Document) Listings(ctx context.Context, q model.Query, details model.Details) ([]model.Listing, error) {
	listings, err := d.Analysis.Listings(d.Places.Servers.Attach(ctx), q, details, d.source())
	return d.withBuiltInSource(listings), err
}

// ChangedLines implements model.Reporter.
func (d *Document) ChangedLines(ctx context.Context, q model.Query, diff model.Diff) ([]model.Finding, error) {
	if d.Plan.ComparesTimes() {
		return diff.Verdict.Findings, nil // one recording ran one version
	}
	return d.Analysis.ChangedLines(d.Places.Servers.Attach(ctx), q, diff, d.source())
}

// Commits returns the latest commits of the repository that holds the program's source.
func (d *Document) Commits(ctx context.Context) ([]model.Commit, error) {
	const mostFunctions = 200
	top, err := d.Top(ctx, model.Query{})
	if err != nil {
		return nil, err
	}
	var files []string
	for _, row := range top.Rows[:min(len(top.Rows), mostFunctions)] {
		files = append(files, row.File)
	}
	return d.Analysis.Commits(ctx, files, d.source())
}

// Disassemble implements model.Reporter.
func (d *Document) Disassemble(ctx context.Context, q model.Query, function string, options model.DisassemblyOptions) (model.Disassembly, error) {
	where := engine.CodeOptions{Symbols: d.Places.symbols(), Source: d.source()}
	return d.Analysis.Disassemble(d.Places.Servers.Attach(ctx), q, function, options, where)
}

// Activity implements model.Reporter.
func (d *Document) Activity(ctx context.Context, q model.Query, buckets int, s model.Search) (model.Activity, error) {
	return d.recording.Activity(ctx, q, buckets, s)
}

// Lanes implements model.Reporter.
func (d *Document) Lanes(ctx context.Context, q model.Query, by string) (model.Lanes, error) {
	return d.recording.Lanes(ctx, q, by)
}

// Spans implements model.Reporter. It keeps its last result for all spans, so the caller must not change the rows.
func (d *Document) Spans(ctx context.Context, q model.Query) (model.Spans, error) {
	if q.SampleType = ""; q.Spans != (model.SpanPick{}) {
		return d.recording.Spans(ctx, q)
	}
	return d.spans.Get(ctx, q.Key(), func() (model.Spans, error) { return d.recording.Spans(ctx, q) })
}

// Trend implements model.Reporter.
func (d *Document) Trend(ctx context.Context, q model.Query, options model.TrendOptions) (model.Trend, error) {
	if d.Series == nil {
		return model.Trend{}, errors.New("a trend needs a series of profiles")
	}
	return d.Series.Trend(ctx, q, options)
}
