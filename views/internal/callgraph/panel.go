// Package callgraph is the panel that shows the heaviest functions and the calls between them.
package callgraph

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/caption"
	"proflens/internal/describe"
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
	legend, found                *control.Label

	// wanted is a name to show once the graph is there.
	wanted string
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, board: newBoard(), searches: host.NewSlot()}
	b := p.board
	b.onHover, b.onMenu, b.onTap, b.onDoubleTap = p.hover, p.showMenu, p.choose, p.doubleTapped
	b.onKey, b.onRune, b.onCopy, b.onMove = p.typedKey, p.typedRune, p.copyName, p.updateBar

	p.count = control.NewMenuButton(host, "", "How many nodes to show ( [ and ] )", p.countMenu)
	p.expand = control.NewButton(host, "Expand", "Add the selected function's heaviest callers and callees (Enter)", p.expandSelected)
	p.undo = control.NewButton(host, "Undo", "Take the last expansion back (Backspace)", p.undoExpansion)
	p.showAll = control.NewButton(host, "Show all", "Undo the zoom (Esc)", b.showAll)
	p.expand.Kind, p.undo.Kind, p.showAll.Kind = control.Outlined, control.Outlined, control.Outlined
	p.legend, p.found = control.NewElasticLabel(look.Faint), control.NewLabel("", look.Plain)
	p.bar = control.Toolbar(p.legend, p.count, p.expand, p.undo, p.legend, p.found, p.showAll)

	p.body = panel.NewBody(b)
	p.loader = host.NewLoader(model.GraphPanel, p.body)
	p.content = control.Column(p.body, p.bar, p.body)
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
	p.wanted = ""
}

// Unload implements panel.Panel.
func (p *Panel) Unload() {
	p.board.setGraph(model.Graph{})
	p.board.moved, p.board.stencil = nil, ink.Stencil{}
}

// Update implements panel.Panel.
func (p *Panel) Update(s state.State) {
	reporter, options := p.host.Reporter(), s.Graph
	options.Draw = true
	panel.Load(p.loader, s, func(ctx context.Context) (model.Graph, error) { return reporter.Graph(ctx, s.Query, options) }, p.show)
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

func (p *Panel) updateBar() {
	marks := p.board.marks
	count, expand := strconv.Itoa(p.nodes())+" nodes", "Expand"
	if marks.function != "" && marks.current == none {
		expand = "Add the selected function"
	}
	legend, found := "dashed: skips functions · hollow head: inlined", p.searchSummary()
	if found != "" {
		legend = ""
	}
	if count != p.count.Text || expand != p.expand.Text || found != p.found.Text || legend != p.legend.Text {
		// A container lays out before it refreshes its children, so the buttons must have their new widths first.
		p.count.SetText(count)
		p.expand.SetText(expand)
		p.found.Text, p.legend.Text = found, legend
		p.bar.Refresh()
	}
	p.expand.SetOff(marks.function == "")
	p.undo.SetOff(len(p.expanded()) == 0)
	p.showAll.SetOff(p.board.moved == nil)
}

// nodes returns how many nodes were asked for, and expanded which have been expanded.
func (p *Panel) nodes() int         { return p.host.State().Graph.Nodes.Or(model.UsualGraphNodes) }
func (p *Panel) expanded() []string { return p.host.State().Graph.Expand }

func (p *Panel) setNodes(count int) {
	if count == model.UsualGraphNodes {
		count = 0
	}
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
