package views

import (
	"slices"
	"unicode"

	"proflens/model"
	"proflens/views/internal/callgraph"
	"proflens/views/internal/details"
	"proflens/views/internal/diff"
	"proflens/views/internal/disassembly"
	"proflens/views/internal/flame"
	"proflens/views/internal/info"
	"proflens/views/internal/panel"
	"proflens/views/internal/pools"
	"proflens/views/internal/sandwich"
	"proflens/views/internal/spans"
	"proflens/views/internal/tags"
	"proflens/views/internal/timeline"
	"proflens/views/internal/top"
	"proflens/views/internal/tree"
	"proflens/views/internal/trend"
)

// A panelKind is one line of the list of panels.
type panelKind struct {
	id    model.PanelID
	title string
	// key turns to the panel. It is a digit, which works with Ctrl too, a letter, or 0 for none.
	key    rune
	create func(*panel.Host) panel.Panel
	// applies says whether the panel has a tab for what is open. Its key works even without one, and the panel then says why it is empty.
	applies func(model.Contents) bool
	// shows, if set, is the entry in a function's menu that leads to the panel.
	shows string
}

// letter returns the key unless that is a digit. A letter brings the selected function along.
func (k panelKind) letter() rune {
	if unicode.IsLetter(k.key) {
		return k.key
	}
	return 0
}

// panelGroups lists the tabs in their order, grouped by the question that they answer.
var panelGroups = [][]panelKind{
	{ // Where is the cost?
		{model.TopPanel, "Top", '1', creator(top.New), always, "Show in top table"},
		{model.FlamePanel, "Flame graph", '2', creator(flame.New), always, "Show in flame graph"},
		{model.TreePanel, "Tree", '3', creator(tree.New), always, "Show in tree"},
		{model.GraphPanel, "Call graph", 'g', creator(callgraph.New), always, "Show in call graph"},
	},
	{ // Why does the selected function cost so much?
		{model.SandwichPanel, "Sandwich", 's', creator(sandwich.New), always, "Show in sandwich"},
		{model.SourcePanel, "Source", 'l', creator(details.NewSource), hasLines, "List its source"},
		{model.DisassemblyPanel, "Disassembly", 'a', creator(disassembly.New), hasCode, "Show its instructions"},
	},
	{ // For whom was it spent, and when?
		{model.TagsPanel, "Tags", '4', creator(tags.New), hasTags, ""},
		{model.ThreadpoolsPanel, "Threadpools", '5', creator(pools.New), hasThreads, ""},
		{model.TimelinePanel, "Timeline", '8', creator(timeline.New), hasTimes, ""},
		{model.SpansPanel, "Requests", '0', creator(spans.New), model.Contents.HasSpans, ""},
	},
	{ // What changed?
		{model.DiffPanel, "Diff", '6', creator(diff.New), model.Contents.Compared, ""},
		{model.TrendPanel, "Trend", '9', creator(trend.New), isSeries, ""},
	},
	{ // What is this file?
		{model.InfoPanel, "Info", '7', creator(info.New), always, ""},
	},
}

// panels lists the tabs of all groups.
var panels = slices.Concat(panelGroups...)

// hasTab reports whether the panel is among the tabs. Any tag that the user picks can stand in for the names of threads.
func (k panelKind) hasTab(c model.Contents, r model.Request) bool {
	return k.id == r.Panel || k.applies(c) || k.id == model.ThreadpoolsPanel && r.Query.ThreadKey != ""
}

// detailsPanel has no tab: it stands beside the others.
var detailsPanel = panelKind{id: model.DetailsPanel, title: "Details", create: creator(details.New)}

func creator[P panel.Panel](create func(*panel.Host) P) func(*panel.Host) panel.Panel {
	return func(host *panel.Host) panel.Panel { return create(host) }
}

func always(model.Contents) bool     { return true }
func hasTags(c model.Contents) bool  { return len(c.TagKeys()) > 0 }
func hasTimes(c model.Contents) bool { return c.Recording != nil }
func isSeries(c model.Contents) bool { return c.Series != nil }

func hasThreads(c model.Contents) bool { return slices.Contains(c.TagKeys(), model.PoolKey) }

func hasLines(c model.Contents) bool {
	return slices.ContainsFunc(c.Runs(), func(run model.Info) bool { return !run.Lineless })
}

// hasCode is false where no address could lead to a binary.
func hasCode(c model.Contents) bool {
	return slices.ContainsFunc(c.Runs(), func(run model.Info) bool { return len(run.Mappings) > 0 && !run.Addressless })
}

// findPanel returns the first tab that matches.
func findPanel(matches func(panelKind) bool) (panelKind, bool) {
	if i := slices.IndexFunc(panels, matches); i >= 0 {
		return panels[i], true
	}
	return panelKind{}, false
}

// kindOf returns the tab with an id.
func kindOf(id model.PanelID) (panelKind, bool) {
	return findPanel(func(k panelKind) bool { return k.id == id })
}

// destinations lists the panels that can show a function of what is open.
func destinations(c model.Contents) (all []panel.Destination) {
	for _, kind := range panels {
		if kind.shows != "" && kind.applies(c) {
			all = append(all, panel.Destination{ID: kind.id, Label: kind.shows, Key: kind.letter()})
		}
	}
	return append(all, panel.Destination{ID: model.DetailsPanel, Label: "Show details"})
}
