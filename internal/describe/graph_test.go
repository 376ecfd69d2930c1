package describe

import (
	"testing"

	"proflens/model"
)

func TestTheNodesAndEdgesOfAGraph(t *testing.T) {
	g := model.Graph{
		Header: single,
		Nodes:  []model.GraphNode{{Frame: function("main"), Cost: model.Cost{Flat: 50, Cum: 200}}, {Frame: function("leaf"), Cost: model.Cost{Flat: 150, Cum: 150}}},
		Edges:  []model.GraphEdge{{From: 0, To: 1, Total: 150, Inlined: true, Skips: true}, {From: 1, To: 1, Total: 10}},
	}
	wantTable(t, Tabulate(GraphNodes(model.Query{}, g.Header, Unscaled), g.Nodes, 0), `
		Flat    | Flat % | Cum    | Cum % | Function
		50.0 ms | 25.0%  | 200 ms | 100%  | main
		150 ms  | 75.0%  | 150 ms | 75.0% | leaf`)
	wantTable(t, Tabulate(GraphEdges(g, Unscaled), g.Edges, 0), `
		Total   | Share | Call
		150 ms  | 75.0% | main → leaf [inlined, skips]
		10.0 ms | 5.0%  | leaf → leaf`)
	wantCSV(t, Records(GraphEdges(g, Unscaled), g.Edges, "from", "to", "total", "base", "marks"),
		"from,to,total,marks", `main,leaf,150,"inlined, skips"`, "leaf,leaf,10,")
}

func TestAGraphSaysHowMuchItLeavesOut(t *testing.T) {
	g := model.Graph{Nodes: make([]model.GraphNode, 2), Edges: make([]model.GraphEdge, 1)}
	wantEqual(t, "whole", GraphExtent(g), "2 nodes, 1 call between them")
	g.MoreNodes, g.MoreEdges = 5308, 3
	wantEqual(t, "trimmed", GraphExtent(g), "2 of 5,310 nodes, 1 of 4 calls between them")
}
