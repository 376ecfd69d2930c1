package callgraph

import (
	"math"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/panel"
)

// counts are the numbers of nodes on offer.
var counts = []int{10, 20, 40, model.UsualGraphNodes, 150, 300}

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		{Label: "Number of nodes", ChildMenu: p.countMenu()},
		{Label: "Add the selected function's callers and callees (Enter)", Action: p.expandSelected, Disabled: p.host.State().Selected == ""},
		{Label: "Remove the nodes that were added last (Backspace)", Action: p.undoExpansion, Disabled: len(p.expanded()) == 0},
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Zoom in (+)", func() { p.zoomBy(1.5) }),
		fyne.NewMenuItem("Zoom out (-)", func() { p.zoomBy(1 / 1.5) }),
		fyne.NewMenuItem("Show all (Esc)", p.board.showAll),
		fyne.NewMenuItem("Go to the function with the most flat cost (H)", p.goToHottest),
	}
}

func countWords(count int) string {
	switch {
	case count == 0:
		return "As many nodes as fit"
	case count < 0:
		return "All nodes"
	case count == 1:
		return "1 node"
	}
	return strconv.Itoa(count) + " nodes"
}

func (p *Panel) countMenu() *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, count := range append([]int{0}, counts...) {
		menu.Items = append(menu.Items, panel.Choice(countWords(count), count == p.nodes(), func() { p.setNodes(count) }))
	}
	return menu
}

// stepCount goes to the next count above (1) or below (-1) the present one.
func (p *Panel) stepCount(by int) {
	now := p.nodes()
	if now <= 0 {
		now = len(p.board.graph.Nodes)
	}
	at, found := slices.BinarySearch(counts, now)
	if found || by < 0 {
		at += by
	}
	if at >= 0 && at < len(counts) {
		p.setNodes(counts[at])
	}
}

func (p *Panel) showMenu(node int, at fyne.Position) {
	items := []*fyne.MenuItem{fyne.NewMenuItem("Show all", p.board.showAll)}
	if node != none {
		frame := p.board.graph.Nodes[node].Frame
		p.choose(node)
		items = slices.Concat([]*fyne.MenuItem{fyne.NewMenuItem("Expand: add callers and callees", p.expandSelected)}, items,
			[]*fyne.MenuItem{fyne.NewMenuItemSeparator()}, p.host.FrameMenu(frame).Items)
	}
	p.host.ShowMenu(p.board, fyne.NewMenu("", items...), at)
}

func (p *Panel) copyName() {
	if name := p.host.State().Selected; name != "" {
		p.host.Copy(name)
	}
}

// choose makes a node the current one, and its function the selection of all panels.
func (p *Panel) choose(node int) {
	if node != none {
		p.board.marks.current = node
		p.host.Select(p.board.graph.Nodes[node].Function)
		p.follow(p.host.State())
	}
}

func (p *Panel) goTo(node int) {
	if node != none {
		p.choose(node)
		p.board.bring(node)
	}
}

func (p *Panel) doubleTapped(node int) {
	if node == none {
		p.board.showAll()
	} else {
		p.expandSelected()
	}
}

func (p *Panel) expandSelected() {
	switch m := p.board.marks; {
	case m.current != none:
		p.expandAround(p.board.graph.Nodes[m.current].Name)
	case m.function != "":
		p.Reveal(m.function)
	}
}

func (p *Panel) undoExpansion() {
	if last := len(p.expanded()) - 1; last >= 0 {
		p.setExpanded(p.expanded()[:last])
	}
}

// zoomBy magnifies around the current node, if that is in sight.
func (p *Panel) zoomBy(factor float64) {
	b := p.board
	at := middleOf(b.Size())
	if node := b.marks.current; node != none && b.camera().shows(b.graph.Drawing.Boxes[node], b.Size()) {
		at = b.camera().place(centreOf(b.graph.Drawing.Boxes[node]))
	}
	b.zoomBy(factor, at)
}

func (p *Panel) goToHottest() {
	g, hottest, most := p.board.graph, none, 0.0
	for i, n := range g.Nodes {
		if flat := max(math.Abs(units.Share(n.Flat, g.Total)), math.Abs(units.Share(n.BaseFlat, g.Base.Total))); flat > most {
			hottest, most = i, flat
		}
	}
	p.goTo(hottest)
}

// neighbour returns the node that an arrow key leads to: the heaviest caller or callee, or the next box to one side.
func neighbour(g model.Graph, from int, key fyne.KeyName) int {
	switch {
	case len(g.Nodes) == 0:
		return none
	case from == none:
		return 0
	case key == fyne.KeyLeft:
		return beside(g.Drawing.Boxes, from, -1)
	case key == fyne.KeyRight:
		return beside(g.Drawing.Boxes, from, 1)
	}
	for _, e := range g.Edges {
		if key == fyne.KeyUp && e.To == from {
			return e.From
		}
		if key == fyne.KeyDown && e.From == from {
			return e.To
		}
	}
	return none
}

// beside returns the nearest box in the same layer, to the right (1) or the left (-1).
func beside(boxes []model.Box, from int, side float64) int {
	nearest, least := none, math.Inf(1)
	for i, box := range boxes {
		level := box.Min.Y < boxes[from].Max.Y && boxes[from].Min.Y < box.Max.Y
		if way := side * (centreOf(box).X - centreOf(boxes[from]).X); level && way > 0 && way < least {
			nearest, least = i, way
		}
	}
	return nearest
}

func (p *Panel) typedKey(e *fyne.KeyEvent) {
	b := p.board
	switch e.Name {
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight:
		p.goTo(neighbour(b.graph, b.marks.current, e.Name))
	case fyne.KeyReturn, fyne.KeyEnter:
		p.expandSelected()
	case fyne.KeyBackspace:
		p.undoExpansion()
	case fyne.KeyPageUp:
		b.move(b.camera().panned(fyne.NewDelta(0, 0.8*b.Size().Height)))
	case fyne.KeyPageDown:
		b.move(b.camera().panned(fyne.NewDelta(0, -0.8*b.Size().Height)))
	case fyne.KeyHome:
		b.showAll()
	case fyne.KeyEscape:
		if b.moved == nil {
			panel.PassKey(b, e)
		}
		b.showAll()
	case desktop.KeyMenu, fyne.KeyF10:
		p.showMenu(b.marks.current, fyne.CurrentApp().Driver().AbsolutePositionForObject(b).Add(middleOf(b.Size())))
	default:
		panel.PassKey(b, e)
	}
}

func (p *Panel) typedRune(r rune) {
	switch r {
	case '+', '=':
		p.zoomBy(1.5)
	case '-':
		p.zoomBy(1 / 1.5)
	case '[':
		p.stepCount(-1)
	case ']':
		p.stepCount(1)
	case 'h':
		p.goToHottest()
	default:
		panel.PassRune(p.board, r)
	}
}
