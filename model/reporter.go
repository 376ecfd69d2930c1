package model

import (
	"context"
	"slices"
	"time"
)

// A Reporter answers requests about what is open: one profile, a merge, or the two sides of a
// comparison. Each method takes the parts of a Request that its report depends on. Those with a
// context may be slow, and are safe to call from any goroutine.
type Reporter interface {
	Contents() Contents

	// Header returns the totals, or what is wrong with the query.
	Header(context.Context, Query) (Header, error)
	Top(context.Context, Query) (Top, error)
	// Summary says whose code the cost is in. In a comparison it describes the new side.
	Summary(context.Context, Query) (Summary, error)
	// Origins says where the code of each of some rows comes from, given their Frame.Name.
	Origins(ctx context.Context, q Query, names []string) ([]Origin, error)
	Tags(context.Context, Query) (Tags, error)
	Pools(context.Context, Query) (Pools, error)
	Tree(context.Context, Query, TreeOptions) (Tree, error)
	Graph(context.Context, Query, GraphOptions) (Graph, error)

	// Diff needs two sides. Scaling is the part of its verdict that is quick to get.
	Diff(context.Context, Query) (Diff, error)
	Scaling(context.Context, Query) (Scaling, error)
	// ChangedLines returns the findings of a query's Diff with the edits that explain them. It reads source and its history.
	ChangedLines(context.Context, Query, Diff) ([]Finding, error)

	// Details describes a Frame.Function, and Listings puts its lines on their source, costliest file first.
	Details(ctx context.Context, q Query, function string) (Details, error)
	Listings(context.Context, Query, Details) ([]Listing, error)
	Disassemble(ctx context.Context, q Query, function string, options DisassemblyOptions) (Disassembly, error)

	// Activity and Lanes need a Contents.Recording. They cover all of it, even while two of its ranges are compared.
	Activity(ctx context.Context, q Query, buckets int, s Search) (Activity, error)
	Lanes(ctx context.Context, q Query, by string) (Lanes, error)
	// Spans needs a Contents.Recording with spans.
	Spans(context.Context, Query) (Spans, error)
	// Trend needs a Contents.Series.
	Trend(context.Context, Query, TrendOptions) (Trend, error)
}

// Contents describes what is open.
type Contents struct {
	// New describes the profile, or the runs on the new side of a comparison. Base is empty without one.
	New, Base   []Info
	SampleTypes []SampleType
	// DefaultType is a position in SampleTypes.
	DefaultType int
	// Binaries say where symbols came from, for the addresses that had none.
	Binaries []Binary
	// Recording is nil unless every run has times.
	Recording *Recording
	// Series is nil unless what is open was picked from one.
	Series *Series
}

// Compared reports whether there are two sides.
func (c Contents) Compared() bool { return len(c.Base) > 0 }

// ComparesTimes reports whether the two sides are ranges of one recording.
func (c Contents) ComparesTimes() bool {
	return c.Recording != nil && (c.Recording.New != TimeRange{} || c.Recording.Base != TimeRange{})
}

// HasSpans reports whether there are requests, tasks or other spans to report on.
func (c Contents) HasSpans() bool { return c.Recording != nil && c.Recording.Info.Times.Spans > 0 }

// WallByStatus returns the position of WallType if the new side's samples of that type have a status, and otherwise -1.
func (c Contents) WallByStatus() int {
	if !slices.ContainsFunc(c.New, func(run Info) bool { return len(run.Statuses) > 0 }) {
		return -1
	}
	return slices.IndexFunc(c.SampleTypes, func(t SampleType) bool { return t.Name == WallType })
}

// Runs returns the runs of both sides, the base first.
func (c Contents) Runs() []Info { return slices.Concat(c.Base, c.New) }

// TagKeys returns the tags that any run has, in order of name.
func (c Contents) TagKeys() (keys []string) {
	for _, run := range c.Runs() {
		keys = append(keys, run.TagKeys...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// A Recording is a profile whose samples have times.
type Recording struct {
	Info Info
	// New and Base are the ranges that are compared, if any. Where only one is set, the other is the rest of the recording.
	New, Base TimeRange
}

// A Series describes profiles over time.
type Series struct {
	// Version changes whenever the points do.
	Version int64
	// OfStore is set where a server holds the points. Its trend has no functions.
	OfStore bool
	// Keys are the tags, or a store's labels, that TrendOptions.By can pick.
	Keys []string
	// Shown is the part of the series that is open, and Base, unless it is empty, what that is compared with.
	Shown, Base Span
}

// A Span is the points of a series from First up to, but not including, End.
type Span struct{ First, End int }

// Len counts the points.
func (s Span) Len() int { return s.End - s.First }

// A Tree is a call tree whose nodes are made as they are asked for. Methods without a context return at once.
type Tree interface {
	Header() Header
	Node(NodeID) Node
	// Path returns the nodes from the root down to a node.
	Path(NodeID) []Node
	// Children come heaviest first.
	Children(context.Context, NodeID) ([]Node, error)
	// HotPath returns a node's heaviest child, the heaviest child of that, and so on.
	HotPath(context.Context, NodeID) ([]Node, error)
	// Layout returns the flame graph's boxes in a viewport.
	Layout(context.Context, Viewport) (Flame, error)
	// Search finds the frames that match, however small. Reveal returns the node at a place that it found.
	Search(context.Context, Search) (Matches, error)
	Reveal(context.Context, Place) (Node, error)
}

// Lanes are a whole recording under one query, prepared for drawing at any zoom. Methods without a context return at once.
type Lanes interface {
	Header() Header
	// Span runs from the first sample to just after the last.
	Span() time.Duration
	// List returns all lanes by ID: busiest first by Lane.Busy, and each before those that it opens into. It must not be changed.
	List() []Lane
	// Draw returns a row for each lane in a window. An event that lasts is spread evenly over its time.
	Draw(context.Context, LaneWindow) ([]LaneRow, error)
	// DrawRuntime returns the pauses and the heap's size in a window, and Runtime their figures in a range.
	DrawRuntime(context.Context, LaneWindow) (RuntimeRows, error)
	Runtime(context.Context, TimeRange) (RuntimeFigures, error)
	// WholeRuntime is Runtime for the whole recording.
	WholeRuntime() RuntimeFigures
	// At returns the sample of a lane that is under way at a time, or else the nearest within reach of it.
	At(context.Context, Probe) (Moment, error)
	// Chart returns a flame chart: the stacks of a lane in order of time. The root is the lane, and spans
	// the recording. Its Layout has one true stack for each pixel, however brief; its Children are the
	// heaviest thousand at most; and the places of its Search are in order of time.
	Chart(context.Context, LaneID) (Tree, error)
}
