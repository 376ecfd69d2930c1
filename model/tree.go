package model

import "slices"

// TreeOptions shape a call tree.
type TreeOptions struct {
	// Inverted puts the leaves of the stacks under the root.
	Inverted bool
	Widths   Widths
	// FoldChains gives no node to a frame that passes nearly all its cost on to one callee. Its
	// children take its place, left to right, and name it in Folded. Every node keeps its own figures.
	FoldChains bool
	// Around keeps the stacks that hold this Frame.Function, cut at its outermost call. The
	// tree then has the function as its root, and below that all its callees or, if Inverted, all its callers.
	Around string
}

// Widths says which side of a comparison orders and sizes a tree's nodes.
type Widths string

// The zero Widths means WidthsNew.
const (
	WidthsNew    Widths = "new"
	WidthsBase   Widths = "base"
	WidthsLarger Widths = "larger" // siblings share their parent by the larger side of each
)

// A NodeID names a node within one tree. The root, which holds every sample, is 0.
type NodeID int32

// A Node is one call path: the samples whose stacks start with it.
type Node struct {
	Frame
	// Owner and Package are empty for the root of all samples, and for a tag's value.
	Owner   Owner
	Package string
	// Status is set for the box that ends each stack in a flame chart of wall time. It has no Function.
	Status Status
	// Folded are the frames between the parent and this one, in that order, under TreeOptions.FoldChains.
	Folded     []Frame
	ID, Parent NodeID
	Depth      int
	// Inlined is set when this frame and its parent are one physical frame.
	Inlined     bool
	HasChildren bool
	// Flat is the cost of the stacks that end here, and Cum of all that pass through.
	Cost
	// From and To place the node in a flame graph whose root spans 0 to 1.
	From, To float64
	// Change says whether the two sides differ beyond noise on this path.
	Change Change
}

// Any reports whether the node's frame, or one that is folded into it, passes a test.
func (n *Node) Any(test func(Frame) bool) bool {
	return test(n.Frame) || slices.ContainsFunc(n.Folded, test)
}

// Holds reports whether the node stands for a frame of a function.
func (n *Node) Holds(function string) bool {
	return n.Any(func(f Frame) bool { return f.Function == function })
}

// Frames returns all that the node stands for, from its parent's side to its own.
func (n *Node) Frames() []Frame { return append(slices.Clip(n.Folded), n.Frame) }

// A Viewport is the part of a flame graph to lay out.
type Viewport struct {
	// From and To are the visible span; the whole graph is 0 to 1.
	From, To float64
	// Pixels is the width of that span. Boxes under one pixel are left out.
	Pixels int
	// MaxDepth leaves out deeper boxes, unless it is 0.
	MaxDepth int
}

// A Flame is the boxes in a viewport, by depth and then from left to right.
type Flame struct {
	Boxes []Node
	// Depth is that of the deepest box.
	Depth int
}

// A Search looks for frames in a tree.
type Search struct {
	Text string
	// Exact takes Text as a whole Frame.Function. Otherwise it is what a user
	// typed: part of a name in any case, or a regular expression.
	Exact bool
}

// Matches are the result of a search in a tree.
type Matches struct {
	// Total and Base count each sample with a matching frame once.
	Total, Base int64
	// Places are the matching nodes with no match above them, heaviest first.
	Places []Place
}

// A Place points at a node that may not have been expanded yet.
type Place struct {
	Stack, Depth int32
}
