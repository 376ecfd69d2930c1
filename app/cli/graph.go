package cli

import (
	"context"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/model"
)

type graphJSON struct {
	SampleType string          `json:"sample_type"`
	Unit       string          `json:"unit"`
	Total      int64           `json:"total"`
	BaseTotal  *int64          `json:"base_total,omitempty"`
	Nodes      []graphNodeJSON `json:"nodes"`
	Edges      []graphEdgeJSON `json:"edges"`
	MoreNodes  int             `json:"more_nodes,omitempty"`
	MoreEdges  int             `json:"more_edges,omitempty"`
}

type graphNodeJSON struct {
	Name string `json:"name"`
	costJSON
	Change model.Change `json:"change,omitempty"`
}

type graphEdgeJSON struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Total   int64  `json:"total"`
	Base    *int64 `json:"base,omitempty"`
	Inlined bool   `json:"inlined,omitempty"`
	Skips   bool   `json:"skips,omitempty"`
}

func (in *invocation) graph(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	g, err := timed("graph", func() (model.Graph, error) { return in.doc.Graph(ctx, in.Request.Query, in.Request.Graph) })
	if err != nil {
		return err
	}
	scale, err := in.begin(ctx, g.Header)
	if err != nil {
		return err
	}
	in.warnOfAbsent(g)
	extent := describe.GraphExtent(g)
	partial := g.MoreNodes+g.MoreEdges > 0
	if partial {
		extent += "; --nodecount 0 gives all"
	}
	switch in.Format {
	case command.JSON:
		return writeJSON(in, graphDocument(g))
	case command.CSV:
		if partial {
			in.warnf("the graph has %s", extent)
		}
		return in.writeCSV(describe.Records(describe.GraphEdges(g, scale), g.Edges, "from", "to", "total", "base", "marks"))
	}
	in.printer().Paragraph(extent + ".")
	in.printer().Table(describe.Tabulate(describe.GraphNodes(in.Request.Query, g.Header, scale), g.Nodes, 0))
	in.printer().Table(describe.Tabulate(describe.GraphEdges(g, scale), g.Edges, 0))
	return nil
}

// warnOfAbsent names what --expand asked for in vain.
func (in *invocation) warnOfAbsent(g model.Graph) {
	for _, name := range in.Request.Graph.Expand {
		if g.Find(name) < 0 {
			in.warnf("--expand %q matches no function with a cost", name)
		}
	}
}

func graphDocument(g model.Graph) graphJSON {
	return graphJSON{
		SampleType: g.Type.Name, Unit: g.Type.Unit, Total: g.Total, BaseTotal: baseOf(g.Header, g.Base.Total),
		Nodes: each(g.Nodes, func(n model.GraphNode) graphNodeJSON {
			return graphNodeJSON{n.Name, costOf(g.Header, n.Cost), n.Change}
		}),
		Edges: each(g.Edges, func(e model.GraphEdge) graphEdgeJSON {
			return graphEdgeJSON{g.Nodes[e.From].Name, g.Nodes[e.To].Name, e.Total, baseOf(g.Header, e.Base), e.Inlined, e.Skips}
		}),
		MoreNodes: g.MoreNodes, MoreEdges: g.MoreEdges,
	}
}
