package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"proflens/engine/internal/output/page"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/model"
)

// An Export is a request to write to a file, with what the file says beyond the analysis itself.
type Export struct {
	model.Request
	model.ExportOptions
	// Warnings are shown under the title.
	Warnings []string
	// Source says where to look for the selected function's source.
	Source SourceOptions
	// Recording is the analysis of the profile that the two sides were cut from, if they
	// were, and NewRange the new side's part of it. The timeline then shows all of it.
	Recording *Analysis
	NewRange  model.TimeRange
	// SeriesTrend is that of the series which the profile is part of, if the report is to have it.
	SeriesTrend *model.Trend
}

// Export writes a request in one of the export formats. It returns a sentence
// on each file whose source an HTML report was asked to include.
func (a *Analysis) Export(ctx context.Context, w io.Writer, e Export) (sources []string, err error) {
	var names []string
	for _, side := range slices.Backward(a.sides) {
		names = append(names, side.info.Name)
	}
	infos := a.infos()
	types, _ := a.SampleTypes()
	p := page.Page{
		Reports: pageReports{a, e}, Request: e.Request, Options: e.ExportOptions, Name: strings.Join(names, " → "),
		Base: infos[report.Base], New: infos[report.New], SampleTypes: types, ComparesTimes: e.Recording != nil, NewRange: e.NewRange,
		Warnings: e.Warnings, Trend: e.SeriesTrend, OnSource: func(sentence string) { sources = append(sources, sentence) },
	}
	switch e.Format {
	case model.Pprof:
		err = a.WritePprof(ctx, w, e.Query)
	case model.Folded:
		err = a.WriteFolded(ctx, w, e.Query)
	case model.SVG:
		err = p.WriteSVG(ctx, w)
	case model.HTML:
		err = p.WriteHTML(ctx, w)
	case model.DOT, model.GraphSVG:
		err = p.WriteCallGraph(ctx, w)
	default:
		err = fmt.Errorf("%w: %q is no export format", ErrQuery, e.Format)
	}
	return sources, err
}

// pageReports implements page.Reports.
type pageReports struct {
	*Analysis
	export Export
}

func (r pageReports) Listings(ctx context.Context, q model.Query, d model.Details) ([]model.Listing, error) {
	return r.Analysis.Listings(ctx, q, d, r.export.Source)
}

func (r pageReports) ChangedLines(ctx context.Context, q model.Query, d model.Diff) ([]model.Finding, error) {
	return r.Analysis.ChangedLines(ctx, q, d, r.export.Source)
}

func (r pageReports) CallTree(ctx context.Context, q model.Query, options model.TreeOptions) (*tree.Tree, error) {
	return r.callTree(ctx, q, options)
}

func (r pageReports) WholeTimeline(ctx context.Context, q model.Query) (model.Timeline, error) {
	a := cmp.Or(r.export.Recording, r.Analysis)
	if a.sides[report.New].info.Times.Events == 0 {
		return model.Timeline{}, nil
	}
	return a.Timeline(ctx, q, model.TimelineOptions{By: r.export.Timeline.By})
}
