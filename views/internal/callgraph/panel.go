// Package callgraph is the panel that shows the heaviest functions and the calls between them.
package callgraph

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/layout"

	"proflens/internal/background"
	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
	"proflens/views/internal/state"
)

// Panel is the call graph.
type Panel struct {
	host    *panel.Host
	content fyne.CanvasObject
	body    *panel.Body
	board   *board
	loader  *panel.Loader
	// searches look beyond the graph.
	searches *background.Slot

	bar                          *fyne.Container
	count, expand, undo, showAll *control.Button
	found                        *control.Label
	legend                       *stacks.Legend

	// wanted is a name to show once the graph is there.
	wanted string
	// shown is set while the panel is in sight, and room is the size that its graph was asked for.
	shown bool
	room  fyne.Size
	fit   fit
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, board: newBoard(), searches: host.NewSlot()}
	b := p.board
	b.onHover, b.onMenu, b.onTap, b.onDoubleTap = p.hover, p.showMenu, p.choose, p.doubleTapped
	b.onKey, b.onRune, b.onCopy, b.onMove = p.typedKey, p.typedRune, p.copyName, p.updateBar
	b.onResize = p.resized

	p.count = control.NewMenuButton(host, "", "How many nodes to show ([ for fewer, ] for more)", p.countMenu)
	p.expand = control.NewButton(host, "Expand", "Add the selected function's heaviest callers and callees (Enter)", p.expandSelected)
	p.undo = control.NewButton(host, "Undo", "Remove the nodes that were added last (Backspace)", p.undoExpansion)
	p.showAll = control.NewButton(host, "Show all", "Undo the zoom (Esc)", b.showAll)
	p.expand.Kind, p.undo.Kind, p.showAll.Kind = control.Outlined, control.Outlined, control.Outlined
	p.legend, p.found = stacks.NewLegend(), control.NewLabel("", look.Plain)
	spacer := layout.NewSpacer()
	p.bar = control.Toolbar(spacer, p.count, p.expand, p.undo, spacer, p.found, p.showAll)

	p.body = panel.NewBody(b)
	p.loader = host.NewLoader(model.GraphPanel, p.body)
	p.content = control.Column(p.body, p.bar, p.body, control.Rule(), p.legend)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.board }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.loader.Pause()
	p.searches.Cancel()
	p.wanted, p.shown = "", false
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.board.setGraph(model.Graph{})
	p.board.moved, p.board.stencil = nil, ink.Stencil{}
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	reporter, options, room, last := p.host.Reporter(), s.Graph, p.board.room(), p.fit
	// Once the user has zoomed or panned, a new graph for a new size would lose their place.
	if options.Nodes == 0 && p.board.moved == nil && room != p.room {
		p.loader.Forget()
	}
	p.shown, p.room, options.Draw = true, room, true
	panel.Load(p.loader, s, func(ctx context.Context) (fittedGraph, error) {
		if options.Nodes == 0 {
			return fitted(ctx, reporter, s, room, last)
		}
		g, err := reporter.Graph(ctx, s.Query, options)
		return fittedGraph{Graph: g}, err
	}, func(g fittedGraph) {
		p.fit = g.fit
		p.show(g.Graph)
	})
	p.follow(s)
}

// show keeps the current node where it was on the screen, since a new layout moves everything.
func (p *Panel) show(g model.Graph) {
	b := p.board
	anchor, at, eye := none, fyne.Position{}, b.camera()
	if old := b.marks.current; old != none && b.moved != nil && eye.touches(b.graph.Drawing.Boxes[old], b.Size()) {
		anchor, at = g.Find(b.graph.Nodes[old].Name), eye.place(centreOf(b.graph.Drawing.Boxes[old]))
	}
	b.setGraph(g)
	p.legend.Set(legendOf(g))
	b.marks.current = anchor
	if anchor == none {
		b.showAll()
	} else {
		b.move(eye.pinning(centreOf(g.Drawing.Boxes[anchor]), at))
	}
	if len(g.Nodes) == 0 {
		p.body.SayEmpty(g.Header)
	}
	p.follow(p.host.State())
	p.host.ActionsChanged()
	if wanted := p.wanted; wanted != "" {
		p.wanted = ""
		p.Reveal(wanted)
	}
}

// follow brings the marks in step with the state.
func (p *Panel) follow(s state.State) {
	b := p.board
	current := b.marks.current
	if current == none || b.graph.Nodes[current].Function != s.Selected {
		current = b.graph.Find(s.Selected)
		if current != none && b.moved != nil {
			b.bring(current)
		}
	}
	b.marks = marks{scale: s.Scale, current: current, function: s.Selected, searched: s.Search != "", matches: matching(b.graph, s.Search)}
	b.Refresh()
	p.updateBar()
	if !p.loader.Busy() && len(b.graph.Nodes) > 0 {
		p.host.Status(describe.GraphExtent(b.graph))
	}
}

// legendOf explains what a graph has, most needed first, since a narrow window drops the rest.
func legendOf(g model.Graph) []palette.Meaning {
	legend := []palette.Meaning{palette.Heat}
	if g.Compared {
		legend = slices.Clone(palette.Changes)
	}
	if slices.ContainsFunc(g.Edges, func(e model.GraphEdge) bool { return e.Skips }) {
		legend = append(legend, palette.Meaning{Text: "Dashed arrow: via functions not shown"})
	}
	if slices.ContainsFunc(g.Edges, func(e model.GraphEdge) bool { return e.Inlined }) {
		legend = append(legend, palette.Meaning{Text: "Unfilled tip: inlined call"})
	}
	return append(legend, palette.Meaning{Text: "Larger name: more flat cost"})
}

func (p *Panel) updateBar() {
	marks := p.board.marks
	count, expand := countWords(p.nodes()), "Expand"
	if marks.function != "" && marks.current == none {
		expand = "Add the selected function"
	}
	found := p.searchSummary()
	if count != p.count.Text || expand != p.expand.Text || found != p.found.Text {
		// A container lays out before it refreshes its children, so the buttons must have their new widths first.
		p.count.SetText(count)
		p.expand.SetText(expand)
		p.found.Text = found
		p.bar.Refresh()
	}
	p.expand.SetOff(marks.function == "")
	p.undo.SetOff(len(p.expanded()) == 0)
	p.showAll.SetOff(p.board.moved == nil)
}

// nodes returns how many nodes were asked for, which is 0 for as many as fit, and expanded which have been expanded.
func (p *Panel) nodes() int         { return int(p.host.State().Graph.Nodes) }
func (p *Panel) expanded() []string { return p.host.State().Graph.Expand }

func (p *Panel) setNodes(count int) {
	p.host.Change(func(r *model.Request) { r.Graph.Nodes = model.Limit(count) })
}

func (p *Panel) setExpanded(names []string) {
	p.host.Change(func(r *model.Request) { r.Graph.Expand = names })
}

func (p *Panel) expandAround(name string) {
	p.wanted = name
	p.setExpanded(append(slices.Clip(p.expanded()), name))
}

// Reveal implements panel.Revealer. A function that is too light to be in the graph is added.
func (p *Panel) Reveal(function string) {
	switch node := p.board.graph.Find(function); {
	case p.loader.Busy():
		p.wanted = function
	case node != none:
		p.goTo(node)
	case slices.Contains(p.expanded(), function):
		p.host.Status(plain.Text(function) + " is in no stack of this view")
	default:
		p.expandAround(function)
	}
}

func (p *Panel) hover(node, edge int, at fyne.Position) {
	switch g := p.board.graph; {
	case node != none:
		n := caption.AsNode(g.Nodes[node])
		p.host.Tip.Show(at, caption.Name(n), stacks.Figures(n, g.Header, p.host.State().Scale)...)
	case edge != none:
		title, lines := caption.GraphCall(g, g.Edges[edge])
		p.host.Tip.Show(at, title, lines...)
	default:
		p.host.Tip.Hide()
	}
}
