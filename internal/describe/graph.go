package describe

import (
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// GraphNodes returns the columns for the nodes of a call graph.
func GraphNodes(q model.Query, h model.Header, scale Scale) []Column[model.GraphNode] {
	names := Names(Noun(q), func(n model.GraphNode) string { return n.Name })
	return append(Costs(h, scale, func(n model.GraphNode) model.Cost { return n.Cost }), names)
}

// GraphEdges returns the columns for the edges of a call graph. Those without a title are for CSV.
func GraphEdges(g model.Graph, scale Scale) []Column[model.GraphEdge] {
	cost := Figure[model.GraphEdge]{Values: func(e model.GraphEdge) (int64, int64) { return e.Base, e.Total }}
	call := Column[model.GraphEdge]{Heading: Heading{Title: "Call"}, Cell: func(e model.GraphEdge) Cell {
		return Cell{Text: g.Nodes[e.From].Name + " → " + g.Nodes[e.To].Name, Badge: edgeMarks(e), BadgeTone: Muted}
	}}
	text := func(field string, of func(model.GraphEdge) string) Column[model.GraphEdge] {
		return Column[model.GraphEdge]{Heading: Heading{Field: field, Role: PathRole}, Cell: func(e model.GraphEdge) Cell { return Cell{Text: of(e)} }}
	}
	return append(cost.Columns(g.Header, g.Total, scale), call, text("marks", edgeMarks),
		text("from", func(e model.GraphEdge) string { return g.Nodes[e.From].Name }),
		text("to", func(e model.GraphEdge) string { return g.Nodes[e.To].Name }))
}

func edgeMarks(e model.GraphEdge) string {
	var marks []string
	if e.Inlined {
		marks = append(marks, "inlined")
	}
	if e.Skips {
		marks = append(marks, "skips")
	}
	return strings.Join(marks, ", ")
}

// GraphExtent says how much of the whole a call graph is: "80 of 5,310 nodes, 120 of 412 calls between them".
func GraphExtent(g model.Graph) string {
	part := func(shown, more int, noun string) string {
		if more == 0 {
			return units.Counted(int64(shown), noun)
		}
		return units.Count(int64(shown)) + " of " + units.Counted(int64(shown+more), noun)
	}
	return part(len(g.Nodes), g.MoreNodes, "node") + ", " + part(len(g.Edges), g.MoreEdges, "call") + " between them"
}
