package model

import "slices"

// The measures of a call graph that is drawn.
const (
	// UsualGraphNodes is as many nodes as read well in an exported picture. The window shows as many as fit.
	UsualGraphNodes = 80
	// MostDrawnNodes is the most that can be drawn.
	MostDrawnNodes = 1000
)

// A Graph is the heaviest frames and the calls between them.
type Graph struct {
	Header
	// Nodes and Edges come heaviest first, by the larger share of the two sides.
	Nodes []GraphNode
	Edges []GraphEdge
	// MoreNodes counts the frames with a cost that are left out, and MoreEdges
	// the light calls between Nodes that are.
	MoreNodes, MoreEdges int
	Drawing              Drawing
}

// Find returns the position of the node with a name, or else of the heaviest node of that function, or -1.
func (g Graph) Find(name string) int {
	if i := slices.IndexFunc(g.Nodes, func(n GraphNode) bool { return n.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(g.Nodes, func(n GraphNode) bool { return n.Function == name })
}

// A GraphNode is a frame, with the figures of its row in the table.
type GraphNode struct {
	Frame
	Cost
	// Change says whether the cum of the two sides differs beyond noise.
	Change Change
}

// A GraphEdge is the cost of the samples in which one node calls another. A
// sample counts once, and a node is not its own caller.
type GraphEdge struct {
	// From and To are positions in Graph.Nodes.
	From, To    int
	Total, Base int64
	// Inlined is set when the callee is inlined in every sample.
	Inlined bool
	// Skips is set when, in some sample, frames that the graph leaves out lie between the two.
	Skips bool
}

// A Drawing places a graph on a page, with callers above their callees. Its unit
// is a pixel at natural size, and its texts are safe to show.
type Drawing struct {
	Size Point
	// Boxes and Arrows stand for the graph's nodes and edges, in their order.
	Boxes  []Box
	Arrows []Arrow
}

// A Point is measured from the top left.
type Point struct{ X, Y float64 }

// A Box is a rectangle with lines of text. A monospaced font of each Label's size fits in it.
type Box struct {
	Min, Max Point
	Labels   []Label
}

// A Label is a line of text, and the place of its middle.
type Label struct {
	Text string
	At   Point
	Size float64
}

// An Arrow runs from a caller's box to its callee's, and clear of all others.
type Arrow struct {
	// Path is a start, and then three points for each cubic Bézier curve.
	Path  []Point
	Width float64
	// Head is a triangle that continues the path to the box.
	Head [3]Point
	// Label has no text where there is no room for it.
	Label Label
}
