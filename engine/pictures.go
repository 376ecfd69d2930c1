package engine

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"proflens/engine/internal/output/publish"
	"proflens/model"
)

// ExportOptions shape a picture or a report.
type ExportOptions struct {
	Tree model.TreeOptions
	// Title heads the page; empty gives the profiles' names. Note is the sender's remark under it.
	Title, Note string
}

// WriteSVG writes the flame graph of a query as a picture.
func (a *Analysis) WriteSVG(ctx context.Context, w io.Writer, q model.Query, options ExportOptions) error {
	graph, err := a.publishedGraph(ctx, q, options)
	if err != nil {
		return err
	}
	return publish.SVG(ctx, w, graph)
}

// WriteHTML writes one small page that works offline: the query, the verdict of
// a comparison, a flame graph that zooms, and the first rows of each table.
func (a *Analysis) WriteHTML(ctx context.Context, w io.Writer, q model.Query, options ExportOptions) error {
	graph, err := a.publishedGraph(ctx, q, options)
	if err != nil {
		return err
	}
	report := publish.Report{Graph: graph}
	if graph.Header.Compared {
		report.Diff, err = a.Diff(ctx, q)
	} else {
		report.Top, err = a.Top(ctx, q)
	}
	if err != nil {
		return err
	}
	report.Tags, err = a.Tags(ctx, q)
	if err != nil {
		return err
	}
	return publish.HTML(ctx, w, report)
}

func (a *Analysis) publishedGraph(ctx context.Context, q model.Query, options ExportOptions) (publish.Graph, error) {
	tree, err := a.Tree(ctx, q, options.Tree)
	if err != nil {
		return publish.Graph{}, err
	}
	var names []string
	for _, side := range slices.Backward(a.sides) {
		names = append(names, side.Info().Name)
	}
	return publish.Graph{
		Title: cmp.Or(options.Title, strings.Join(names, " → ")), Note: options.Note,
		Query: q, Options: options.Tree, Header: tree.Header(), Layout: tree.Layout,
	}, nil
}
