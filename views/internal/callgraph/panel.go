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

	shape model.GraphOptions
	// wanted is a name to show once the graph is there.
	wanted string
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, board: newBoard(), searches: host.NewSlot(), shape: model.GraphOptions{Nodes: model.UsualGraphNodes, Draw: true}}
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
	p.loader = host.NewLoader(p.body)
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
func (p *Panel) Update(s panel.State) {
	graph, shape := p.host.Backend().Graph, p.shape
	if graph == nil {
		p.body.Say("No call graph", "What is open has none.")
		return
	}
	panel.Load(p.loader, s, func(ctx context.Context) (model.Graph, error) { return graph(ctx, s.Query, shape) }, p.show)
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
func (p *Panel) follow(s panel.State) {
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
	count, expand := strconv.Itoa(p.shape.Nodes)+" nodes", "Expand"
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
	p.undo.SetOff(len(p.shape.Expand) == 0)
	p.showAll.SetOff(p.board.moved == nil)
}

func (p *Panel) reshape(nodes int, expand []string) {
	p.shape.Nodes, p.shape.Expand = nodes, expand
	p.loader.Forget()
	p.Update(p.host.State())
}

func (p *Panel) expandAround(name string) {
	p.wanted = name
	p.reshape(p.shape.Nodes, append(slices.Clip(p.shape.Expand), name))
}

// Reveal implements panel.Revealer. A function that is too light to be in the graph is added.
func (p *Panel) Reveal(function string) {
	switch node := p.board.graph.Find(function); {
	case p.loader.Busy():
		p.wanted = function
	case node != none:
		p.goTo(node)
	case slices.Contains(p.shape.Expand, function):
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

// Shape returns how many nodes are shown, and which have been expanded.
func (p *Panel) Shape() model.GraphOptions { return p.shape }
