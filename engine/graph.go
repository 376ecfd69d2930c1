package engine

import (
	"context"
	"io"

	"proflens/engine/internal/output/dot"
	"proflens/engine/internal/output/publish"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/graph"
	"proflens/engine/internal/report/graph/draw"
	"proflens/model"
)

// Graph returns the call graph under a query.
func (a *Analysis) Graph(ctx context.Context, q model.Query, options model.GraphOptions) (model.Graph, error) {
	g, err := withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (model.Graph, error) {
		return graph.New(ctx, s, options)
	})
	if err == nil && g.Compared {
		err = a.markNodes(ctx, q, g.Nodes)
	}
	if err == nil && options.Draw {
		g.Drawing, err = draw.Graph(ctx, g)
	}
	return g, err
}

// markNodes gives nodes the marks of their rows in the table, so that the two never disagree.
func (a *Analysis) markNodes(ctx context.Context, q model.Query, nodes []model.GraphNode) error {
	diff, err := a.Diff(ctx, q)
	byName := make(map[string]*model.GraphNode, len(nodes))
	for i := range nodes {
		byName[nodes[i].Name] = &nodes[i]
	}
	for _, row := range diff.Rows {
		if n := byName[row.Name]; n != nil {
			n.Change = row.CumChange
		}
	}
	return err
}

// WriteGraphSVG writes the call graph as a picture. Of the export's options, Tree does not apply.
func (a *Analysis) WriteGraphSVG(ctx context.Context, w io.Writer, q model.Query, shape model.GraphOptions, options ExportOptions) error {
	shape.Draw = true
	g, err := a.Graph(ctx, q, shape)
	if err != nil {
		return err
	}
	page, err := a.page(ctx, q, g.Header, options)
	if err != nil {
		return err
	}
	return publish.CallGraphSVG(w, page, g)
}

// WriteGraphDOT writes the call graph for Graphviz. Of the export's options, Title, Warnings and Scaling apply.
func (a *Analysis) WriteGraphDOT(ctx context.Context, w io.Writer, q model.Query, shape model.GraphOptions, options ExportOptions) error {
	shape.Draw = false
	g, err := a.Graph(ctx, q, shape)
	if err != nil {
		return err
	}
	page, err := a.page(ctx, q, g.Header, options)
	if err != nil {
		return err
	}
	return dot.Write(w, page.Title, page.Warnings, g, page.Scale)
}
