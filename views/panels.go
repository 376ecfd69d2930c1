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
	"proflens/views/internal/tags"
	"proflens/views/internal/timeline"
	"proflens/views/internal/top"
	"proflens/views/internal/tree"
	"proflens/views/internal/trend"
)

// A panelKind is one line of the list of panels.
type panelKind struct {
	id    panel.ID
	title string
	// key turns to the panel. It is a digit, which works with Ctrl too, a letter, or 0 for none.
	key    rune
	create func(*panel.Host) panel.Panel
	// applies says whether the panel has a tab for what is open. Its key works even without one, and the panel then says why it is empty.
	applies func(Backend) bool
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

// panels lists the tabs in their order.
var panels = []panelKind{
	{panel.Top, "Top", '1', creator(top.New), always, "Show in top table"},
	{panel.Flame, "Flame graph", '2', creator(flame.New), always, "Show in flame graph"},
	{panel.CallTree, "Tree", '3', creator(tree.New), always, "Show in tree"},
	{panel.Tags, "Tags", '4', creator(tags.New), hasTags, ""},
	{panel.Threadpools, "Threadpools", '5', creator(pools.New), hasTags, ""},
	{panel.Diff, "Diff", '6', creator(diff.New), isComparison, ""},
	{panel.Info, "Info", '7', creator(info.New), always, ""},
	{panel.Timeline, "Timeline", '8', creator(timeline.New), hasTimes, ""},
	{panel.Trend, "Trend", '9', creator(trend.New), isSeries, ""},
	{panel.Sandwich, "Sandwich", 's', creator(sandwich.New), always, "Show in sandwich"},
	{panel.CallGraph, "Call graph", 'g', creator(callgraph.New), hasGraph, "Show in call graph"},
	{panel.Source, "Source", 'l', creator(details.NewSource), hasLines, "List its source"},
	{panel.Disassembly, "Disassembly", 'a', creator(disassembly.New), hasCode, "Show its instructions"},
}

// detailsPanel has no tab: it stands beside the others.
var detailsPanel = panelKind{id: panel.Details, title: "Details", create: creator(details.New)}

func creator[P panel.Panel](create func(*panel.Host) P) func(*panel.Host) panel.Panel {
	return func(host *panel.Host) panel.Panel { return create(host) }
}

func always(Backend) bool { return true }

func isComparison(b Backend) bool { return len(b.Base) > 0 }

func hasGraph(b Backend) bool { return b.Graph != nil }

func hasLines(b Backend) bool {
	return slices.ContainsFunc(slices.Concat(b.Base, b.New), func(run model.Info) bool { return !run.Lineless })
}

func hasTags(b Backend) bool {
	return slices.ContainsFunc(slices.Concat(b.Base, b.New), func(run model.Info) bool { return len(run.TagKeys) > 0 })
}

// findPanel returns the first tab that matches.
func findPanel(matches func(panelKind) bool) (panelKind, bool) {
	if i := slices.IndexFunc(panels, matches); i >= 0 {
		return panels[i], true
	}
	return panelKind{}, false
}

func kindOf(id panel.ID) panelKind {
	if kind, ok := findPanel(func(k panelKind) bool { return k.id == id }); ok {
		return kind
	}
	return detailsPanel
}

// Panel returns the title of the tab in sight.
func (w *Workspace) Panel() string { return kindOf(w.tabs.current).title }

// PanelID returns the id of the tab in sight, such as "top" or "flame". Unlike a title, it never changes.
func (w *Workspace) PanelID() string { return string(w.tabs.current) }

// TurnTo shows the tab with an id or a title, if there is one.
func (w *Workspace) TurnTo(name string) {
	kind, found := findPanel(func(k panelKind) bool { return string(k.id) == name || k.title == name })
	if found && w.open {
		w.tabs.turnTo(kind.id)
	}
}
