package model

import (
	"cmp"
	"slices"

	"proflens/model/field"
)

// A PanelID names a panel. Settings store it, so it never changes.
type PanelID string

// The panels that other code refers to.
const (
	TopPanel         PanelID = "top"
	FlamePanel       PanelID = "flame"
	TreePanel        PanelID = "tree"
	TagsPanel        PanelID = "tags"
	ThreadpoolsPanel PanelID = "threadpools"
	TimelinePanel    PanelID = "timeline"
	SpansPanel       PanelID = "spans"
	TrendPanel       PanelID = "trend"
	DiffPanel        PanelID = "diff"
	InfoPanel        PanelID = "info"
	DetailsPanel     PanelID = "details"
	SandwichPanel    PanelID = "sandwich"
	GraphPanel       PanelID = "graph"
	SourcePanel      PanelID = "source"
	DisassemblyPanel PanelID = "disassembly"
	// SummaryPanel is the band above the table in TopPanel. It has no tab.
	SummaryPanel PanelID = "summary"
)

// A Request says what is shown of a profile. History, saved views, restored windows, exports and
// the command line all hold one. It has the options of every panel, not only of the one in sight.
// The zero value of each field is its default, and its JSON form is what settings store.
type Request struct {
	Panel PanelID `json:"panel,omitempty"`
	Query Query   `json:"query,omitzero"`
	// Selected is the Frame.Function that all panels have selected.
	Selected string      `json:"selected,omitempty"`
	Scaling  ScalingMode `json:"scaling,omitempty"`

	Table       TableOptions       `json:"table,omitzero"`
	Top         TopOptions         `json:"top,omitzero"`
	Flame       FlameOptions       `json:"flame,omitzero"`
	Tree        OutlineOptions     `json:"tree,omitzero"`
	Sandwich    SandwichOptions    `json:"sandwich,omitzero"`
	Tags        TagsOptions        `json:"tags,omitzero"`
	Graph       GraphOptions       `json:"graph,omitzero"`
	Timeline    TimelineOptions    `json:"timeline,omitzero"`
	Spans       SpansOptions       `json:"requests,omitzero"`
	Trend       TrendOptions       `json:"trend,omitzero"`
	Disassembly DisassemblyOptions `json:"disassembly,omitzero"`
}

// TableOptions shape the tables of functions.
type TableOptions struct {
	// Cum sorts by cum rather than flat.
	Cum bool `json:"cum,omitempty"`
	// Rows limits a printed table. The window scrolls through all rows.
	Rows Limit `json:"rows,omitempty"`
}

// TopOptions shape the Top panel.
type TopOptions struct {
	// HideSummary folds the summary above the table into one line.
	HideSummary bool `json:"hide_summary,omitempty"`
}

// FlameOptions shape the flame graph.
type FlameOptions struct {
	Inverted bool `json:"inverted,omitempty"`
	// Widths is WidthsLarger unless set, so that code which is new or gone has a box.
	Widths Widths `json:"widths,omitempty"`
	// Colors applies unless two sides are compared, whose colours show the change.
	Colors Coloring `json:"colors,omitempty"`
	// FoldChains draws a run of frames that only pass their cost on as one box.
	FoldChains bool `json:"fold_chains,omitempty"`
}

// A Coloring says what the colour of a box stands for.
type Coloring string

// The zero Coloring means ByOwner.
const (
	ByOwner   Coloring = "owner"
	ByPackage Coloring = "package"
)

// Tree returns the options of the tree that the flame graph draws.
func (o FlameOptions) Tree() TreeOptions {
	return TreeOptions{Inverted: o.Inverted, Widths: cmp.Or(o.Widths, WidthsLarger), FoldChains: o.FoldChains}
}

// OutlineOptions shape the call tree as a table.
type OutlineOptions struct {
	Inverted bool `json:"inverted,omitempty"`
}

// SandwichOptions shape the view of a function's callers and callees.
type SandwichOptions struct {
	// Middle is the function between them while one of its callers or callees is selected. Otherwise it is empty.
	Middle string `json:"middle,omitempty"`
}

// TagsOptions shape the tables of tags.
type TagsOptions struct {
	// Key is the tag whose values the window lists. Empty means the first.
	Key string `json:"key,omitempty"`
}

// GraphOptions shape a call graph.
type GraphOptions struct {
	// Nodes is how many frames to keep, with their heavier calls. NoLimit keeps every frame and every call.
	Nodes Limit `json:"nodes,omitempty"`
	// Expand names frames to add, each with a few of the heaviest callers and
	// callees that the graph lacks. Naming one again adds the next few.
	Expand []string `json:"expand,omitempty"`
	// Draw asks for Graph.Drawing. The code that draws sets it, so it is not stored.
	Draw bool `json:"-"`
}

// TimelineOptions shape a Timeline.
type TimelineOptions struct {
	// By is the tag that has a lane for each value; empty means PoolKey.
	By string `json:"by,omitempty"`
	// Buckets is how many there are. With 0, a round Step gives up to 60.
	Buckets int `json:"buckets,omitempty"`
	// HideChart hides the window's flame chart below the lanes.
	HideChart bool `json:"hide_chart,omitempty"`
}

// SpansOptions shape the Requests panel.
type SpansOptions struct {
	// Name is that of the spans whose histogram is shown. Empty means those that lose the most time to a cause.
	Name string `json:"name,omitempty"`
}

// TrendOptions shape a Trend.
type TrendOptions struct {
	// By is the tag whose values are the layers. Without one, they are the functions with the most flat cost.
	By string `json:"by,omitempty"`
	// Layers is the most layers before the rest. 0 means 8.
	Layers int `json:"-"`
}

// A Side is one side of a comparison. The zero Side means NewSide.
type Side string

// The sides.
const (
	NewSide  Side = "new"
	BaseSide Side = "base"
)

// DisassemblyOptions shape a Disassembly.
type DisassemblyOptions struct {
	Side Side `json:"side,omitempty"`
	// HideSource leaves out the source lines between the instructions.
	HideSource bool `json:"hide_source,omitempty"`
}

// Fields is the table of the request's fields, bound to r. It lacks Panel and Selected,
// which a command line gives as its command and its operand.
func (r *Request) Fields() []Field {
	option := func(f field.Field, affects Effect, panels ...PanelID) Field {
		return Field{Field: f, Topic: ShowTopic, Affects: affects, Panels: panels}
	}
	windowOnly := func(f field.Field, panel PanelID) Field {
		return Field{Field: f, Panels: []PanelID{panel}, WindowOnly: true}
	}
	return append(r.Query.Fields(),
		Field{Topic: CompareTopic, Panels: comparingPanels, Field: field.Choice(&r.Scaling, "scaling MODE",
			"show the sides by auto, absolute, scaled, shares or per-second", AutoScaling, Absolute, Scaled, Shares, PerSecond)},

		option(field.Switch(&r.Table.Cum, "cum", "sort by cum rather than flat").Common(), 0, TopPanel, DiffPanel, TrendPanel),
		option(field.Of(&r.Table.Rows, "nodecount N", "show N rows, or all for 0").Common(), 0,
			TopPanel, SummaryPanel, TreePanel, TagsPanel, DiffPanel, SandwichPanel, SourcePanel, DisassemblyPanel, TimelinePanel, TrendPanel, SpansPanel),

		option(field.Switch(&r.Flame.Inverted, "inverted", "draw the flame graph with its leaves first"), AffectsLayout, FlamePanel),
		option(field.Choice(&r.Flame.Widths, "widths SIDE", "in a comparison, size the boxes by the larger, new or base side",
			WidthsLarger, WidthsNew, WidthsBase), AffectsLayout, FlamePanel),
		option(field.Choice(&r.Flame.Colors, "colors KIND", "colour the boxes by owner or by package", ByOwner, ByPackage), 0, FlamePanel),
		option(field.Switch(&r.Flame.FoldChains, "fold_chains", "draw a run of frames that only pass their cost on as one box"), AffectsLayout, FlamePanel),
		option(field.Switch(&r.Tree.Inverted, "inverted", "start at the leaves, and list their callers").Common(), AffectsLayout, TreePanel),

		option(field.Of(&r.Graph.Nodes, "nodecount N", "keep N nodes in the call graph rather than 80, or all for 0").Common(), AffectsLayout, GraphPanel),
		option(field.List(&r.Graph.Expand, "expand FUNCTION", "add a function and its heaviest calls to the call graph; repeatable"), AffectsLayout, GraphPanel),

		option(field.Text(&r.Timeline.By, "by KEY", "have a lane for each value of a tag, not for each threadpool").Common(), AffectsLayout, TimelinePanel),
		option(field.Number(&r.Timeline.Buckets, "buckets N", "split the time into N equal steps").Common(), AffectsLayout, TimelinePanel),
		option(field.Text(&r.Trend.By, "by KEY", "split the total by the values of a tag").Common(), AffectsLayout, TrendPanel),

		option(field.Choice(&r.Disassembly.Side, "side SIDE", "show the new or the base side of a comparison", NewSide, BaseSide), AffectsLayout, DisassemblyPanel),
		option(field.Switch(&r.Disassembly.HideSource, "hide_source", "leave out the source lines between the instructions"), AffectsLayout, DisassemblyPanel),

		windowOnly(field.Switch(&r.Top.HideSummary, "hide_summary", ""), TopPanel),
		windowOnly(field.Switch(&r.Timeline.HideChart, "hide_chart", ""), TimelinePanel),
		windowOnly(field.Text(&r.Sandwich.Middle, "middle FUNCTION", ""), SandwichPanel),
		windowOnly(field.Text(&r.Tags.Key, "key KEY", ""), TagsPanel),
		windowOnly(field.Text(&r.Spans.Name, "shown_spans NAME", ""), SpansPanel),
	)
}

// comparingPanels show both sides of a comparison.
var comparingPanels = []PanelID{DiffPanel, FlamePanel, TreePanel, TagsPanel, ThreadpoolsPanel, SandwichPanel, GraphPanel, SourcePanel, DetailsPanel}

// Subject returns the function that the request's panel is about.
func (r Request) Subject() string {
	if r.Panel == SandwichPanel {
		return cmp.Or(r.Sandwich.Middle, r.Selected)
	}
	return r.Selected
}

// Equal reports whether two requests ask for the same.
func (r Request) Equal(other Request) bool {
	return r.Panel == other.Panel && r.Selected == other.Selected && r.agrees(other, func(Field) bool { return true })
}

// SameReport reports whether a panel's report for one request also serves the other, given the same selection.
func (r Request) SameReport(other Request, panel PanelID) bool {
	return r.agrees(other, func(f Field) bool { return f.Affects != 0 && f.AppliesTo(panel) })
}

// agrees reports whether two requests have the same values in the fields that matter.
func (r Request) agrees(other Request, matters func(Field) bool) bool {
	return slices.EqualFunc(r.Fields(), other.Fields(), func(a, b Field) bool { return !matters(a) || slices.Equal(a.Args(), b.Args()) })
}

// OnlyFor returns the request for a panel, without the fields that the panel does not use.
func (r Request) OnlyFor(panel PanelID) Request {
	r.Panel = panel
	for _, f := range r.Fields() {
		if !f.AppliesTo(panel) {
			f.Reset()
		}
	}
	return r
}
