package engine

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"proflens/engine/internal/output/publish"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/internal/describe"
	"proflens/model"
)

// ExportOptions shape a picture or a report.
type ExportOptions struct {
	Tree model.TreeOptions
	// Title heads the page; empty gives the profiles' names. Note is the sender's remark under it.
	Title, Note string
	// Scaling is how a comparison shows its sides: "absolute", "scaled", "shares" or "per-second".
	// Otherwise, and where the profiles do not allow that, the verdict decides.
	Scaling string
	// Warnings are shown in place of those of the profiles, unless nil. The query's own notes follow them.
	Warnings []string
	// Report applies to WriteHTML alone, and may be nil.
	Report *ReportOptions
}

// WriteSVG writes the flame graph of a query as a picture.
func (a *Analysis) WriteSVG(ctx context.Context, w io.Writer, q model.Query, options ExportOptions) error {
	graph, _, err := a.publishedGraph(ctx, q, options)
	if err != nil {
		return err
	}
	return publish.SVG(ctx, w, graph)
}

func (a *Analysis) publishedGraph(ctx context.Context, q model.Query, options ExportOptions) (publish.Graph, *tree.Tree, error) {
	t, err := a.callTree(ctx, q, options.Tree)
	if err != nil {
		return publish.Graph{}, nil, err
	}
	graph, err := a.page(ctx, q, t.Header(), options)
	graph.Options, graph.Layout = options.Tree, t.Layout
	return graph, t, err
}

// page returns the words around any exported picture.
func (a *Analysis) page(ctx context.Context, q model.Query, h model.Header, options ExportOptions) (publish.Graph, error) {
	scale, err := a.publishedScale(ctx, q, h, describe.Mode(options.Scaling))
	var names []string
	for _, side := range slices.Backward(a.sides) {
		names = append(names, side.Info().Name)
	}
	return publish.Graph{
		Title: cmp.Or(options.Title, strings.Join(names, " → ")), Note: options.Note, Warnings: a.warnings(options, h),
		Query: q, Header: h, Scale: scale,
	}, err
}

// warnings returns those of an export, each once.
func (a *Analysis) warnings(options ExportOptions, h model.Header) (all []string) {
	given := options.Warnings
	if given == nil {
		for _, run := range slices.Concat(a.runs[report.Base], a.runs[report.New]) {
			for _, warning := range run.info.Warnings {
				given = append(given, run.info.Name+": "+warning)
			}
		}
	}
	for _, warning := range slices.Concat(given, h.Notes) {
		if !slices.Contains(all, warning) {
			all = append(all, warning)
		}
	}
	return all
}

func (a *Analysis) publishedScale(ctx context.Context, q model.Query, h model.Header, mode describe.Mode) (describe.Scale, error) {
	scaling, err := a.Scaling(ctx, q)
	if err != nil {
		return describe.Scale{}, err
	}
	sides := describe.Sides{Header: h, Scaling: scaling}
	for _, p := range a.runs[report.Base] {
		sides.Base = append(sides.Base, p.Info())
	}
	for _, p := range a.runs[report.New] {
		sides.New = append(sides.New, p.Info())
	}
	scale, _ := sides.Scale(mode) // the page says which scale it has
	return scale, nil
}
