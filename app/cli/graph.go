package cli

import (
	"context"
	"flag"

	"proflens/app/internal/cmdline"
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

func graphFlags(flags *flag.FlagSet, o *options) {
	baseFlag(flags, o)
	expandFlag(flags, o)
}

func expandFlag(flags *flag.FlagSet, o *options) {
	flags.Func("expand", "add `FUNCTION` to the call graph, with its heaviest callers and callees; repeatable", cmdline.AppendTo(&o.expand))
}

// graphShape has the usual number of nodes in every format, since a graph's edges depend on which nodes it has.
func (o *options) graphShape() model.GraphOptions {
	if o.nodeCount < 0 {
		return model.GraphOptions{Nodes: model.UsualGraphNodes, Expand: o.expand}
	}
	return model.GraphOptions{Nodes: o.nodeCount, Expand: o.expand}
}

func (in *invocation) graph(ctx context.Context) error {
	a, _, err := in.analyze(ctx, in.operands)
	if err != nil {
		return err
	}
	g, err := timed("graph", func() (model.Graph, error) { return a.Graph(ctx, in.query, in.graphShape()) })
	if err != nil {
		return err
	}
	scale, err := in.begin(ctx, a, g.Header)
	if err != nil {
		return err
	}
	in.warnOfAbsent(g)
	extent := describe.GraphExtent(g)
	partial := g.MoreNodes+g.MoreEdges > 0
	if partial {
		extent += "; --nodecount 0 gives all"
	}
	switch in.format {
	case "json":
		return writeJSON(in, graphDocument(g))
	case "csv":
		if partial {
			in.warnf("the graph has %s", extent)
		}
		return in.writeCSV(describe.Records(describe.GraphEdges(g, scale), g.Edges, "from", "to", "total", "base", "marks"))
	}
	in.printer().Paragraph(extent + ".")
	in.printer().Table(describe.Tabulate(describe.GraphNodes(in.query, g.Header, scale), g.Nodes, 0))
	in.printer().Table(describe.Tabulate(describe.GraphEdges(g, scale), g.Edges, 0))
	return nil
}

// warnOfAbsent names what --expand asked for in vain.
func (in *invocation) warnOfAbsent(g model.Graph) {
	for _, name := range in.expand {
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
