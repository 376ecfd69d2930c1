// Package page gathers the reports that an exported picture or HTML report shows, and hands them to the writers.
package page

import (
	"cmp"
	"context"
	"io"
	"slices"

	"proflens/engine/internal/output/dot"
	"proflens/engine/internal/output/publish"
	"proflens/engine/internal/report/tree"
	"proflens/internal/describe"
	"proflens/model"
)

// Reports are those that a page can hold. The methods are as in model.Reporter.
type Reports interface {
	Scaling(context.Context, model.Query) (model.Scaling, error)
	Summary(context.Context, model.Query) (model.Summary, error)
	Top(context.Context, model.Query) (model.Top, error)
	Diff(context.Context, model.Query) (model.Diff, error)
	ChangedLines(context.Context, model.Query, model.Diff) ([]model.Finding, error)
	Tags(context.Context, model.Query) (model.Tags, error)
	Graph(context.Context, model.Query, model.GraphOptions) (model.Graph, error)
	Details(ctx context.Context, q model.Query, function string) (model.Details, error)
	Listings(context.Context, model.Query, model.Details) ([]model.Listing, error)
	CallTree(context.Context, model.Query, model.TreeOptions) (*tree.Tree, error)
	// WholeTimeline covers the recording that the new side is a part of. It has no lanes if there are no times.
	WholeTimeline(context.Context, model.Query) (model.Timeline, error)
}

// A Page is one export of a request.
type Page struct {
	Reports
	Request model.Request
	Options model.ExportOptions
	// Name stands in for a title that the options lack.
	Name string
	// Base and New describe the runs.
	Base, New   []model.Info
	SampleTypes []model.SampleType
	// ComparesTimes is set where the sides are two ranges of one recording. NewRange is then that of the new side.
	ComparesTimes bool
	NewRange      model.TimeRange
	// Warnings are shown under the title, before the query's own notes.
	Warnings []string
	// Trend is nil unless the report has one.
	Trend *model.Trend
	// OnSource is given a sentence on each file whose source an HTML report includes or leaves out.
	OnSource func(sentence string)
}

// WriteSVG writes the flame graph as a picture.
func (p Page) WriteSVG(ctx context.Context, w io.Writer) error {
	graph, _, err := p.flameGraph(ctx)
	if err != nil {
		return err
	}
	return publish.SVG(ctx, w, graph)
}

// WriteCallGraph writes the call graph as a picture, or for Graphviz.
func (p Page) WriteCallGraph(ctx context.Context, w io.Writer) error {
	shape := p.Request.Graph
	shape.Draw = p.Options.Format == model.GraphSVG
	g, err := p.Graph(ctx, p.Request.Query, shape)
	if err != nil {
		return err
	}
	heading, err := p.heading(ctx, g.Header)
	switch {
	case err != nil:
		return err
	case shape.Draw:
		return publish.CallGraphSVG(w, heading, g)
	}
	return dot.Write(w, heading.Title, heading.Warnings, g, heading.Scale)
}

func (p Page) flameGraph(ctx context.Context) (publish.Graph, *tree.Tree, error) {
	options := p.Request.Flame.Tree()
	t, err := p.CallTree(ctx, p.Request.Query, options)
	if err != nil {
		return publish.Graph{}, nil, err
	}
	graph, err := p.heading(ctx, t.Header())
	graph.Options, graph.Colors, graph.Layout = options, p.Request.Flame.Colors, t.Layout
	if why := describe.NegativeValues(graph.Header); why != "" {
		graph.Negative = why + " The widths of boxes count negative values as positive."
	}
	return graph, t, err
}

// heading returns the words around any picture.
func (p Page) heading(ctx context.Context, h model.Header) (publish.Graph, error) {
	scaling, err := p.Scaling(ctx, p.Request.Query)
	if err != nil {
		return publish.Graph{}, err
	}
	// Where the profiles do not allow the mode that was asked for, the page says which scale it has instead.
	scale, _ := describe.Sides{Header: h, Scaling: scaling, Base: p.Base, New: p.New}.Scale(p.Request.Scaling)
	var warnings []string
	for _, warning := range slices.Concat(p.Warnings, h.Notes) {
		if !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return publish.Graph{
		Title: cmp.Or(p.Options.Title, p.Name), Note: p.Options.Note, Warnings: warnings,
		Query: p.Request.Query, Header: h, Scale: scale,
	}, nil
}
