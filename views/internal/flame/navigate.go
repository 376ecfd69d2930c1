package flame

import (
	"context"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/panel"
)

// choose makes a node the current one, and its function the selection of all panels.
func (p *Panel) choose(n model.Node) {
	p.current = n
	p.crumbs.setPath(p.tree.Path(n.ID))
	if n.Depth == 0 {
		p.host.Select("")
	} else {
		p.host.Select(n.Function)
	}
	p.follow(p.host.State())
}

func (p *Panel) tapped(n *model.Node) {
	if n != nil {
		p.choose(*n)
	}
}

func (p *Panel) doubleTapped(n *model.Node) {
	if n == nil {
		p.showAll()
	} else {
		p.zoomTo(*n)
	}
}

// cameraOn returns the camera that a node fills, with a few of its callers above it.
func (p *Panel) cameraOn(n model.Node) paint.Camera {
	if n.Depth == 0 {
		return paint.Whole
	}
	v := paint.Whole.Showing(n.From, n.To)
	v.Scroll = max(0, float64(n.Depth)-math.Ceil(p.graph.page()/5))
	return v
}

func (p *Panel) zoomTo(n model.Node) {
	p.zoomed = n
	p.graph.glideTo(p.cameraOn(n))
}

func (p *Panel) zoomToCurrent() { p.zoomTo(p.current) }

// zoomOut goes to the nearest caller that is wider than the camera.
func (p *Panel) zoomOut() {
	goal := p.graph.goal
	for _, n := range slices.Backward(p.tree.Path(p.zoomed.ID)) {
		if n.Depth == 0 || n.From <= goal.From && n.To >= goal.To && n.To-n.From > 1.01*goal.Span() {
			p.zoomTo(n)
			return
		}
	}
}

func (p *Panel) showAll() {
	p.zoomed = model.Node{}
	p.graph.glideTo(paint.Whole)
}

// zoomBy magnifies around the current node, if that is in sight.
func (p *Panel) zoomBy(factor float64) {
	goal, share := p.graph.goal, 0.5
	if from, to := max(p.current.From, goal.From), min(p.current.To, goal.To); from < to {
		share = ((from+to)/2 - goal.From) / goal.Span()
	}
	p.graph.glideTo(goal.Zoomed(factor, share))
}

// bring moves a camera no more than it takes to have a node in sight, at least so many units wide.
func (p *Panel) bring(n model.Node, v paint.Camera, least float64) {
	width, middle := n.To-n.From, (n.From+n.To)/2
	room := max(float64(p.graph.width()), 4*least)
	switch {
	case width/v.Span()*room < least:
		v = v.Showing(middle-2*width, middle+2*width)
	case width < v.Span() && (n.From < v.From || n.To > v.To), n.To <= v.From, n.From >= v.To:
		v = v.Showing(middle-v.Span()/2, middle+v.Span()/2)
	}
	page, depth := math.Floor(p.graph.page()), float64(n.Depth)
	if depth < v.Scroll-1 || depth > v.Scroll+page+1 {
		v.Scroll = depth - math.Ceil(page/2) // after a jump, show its callees too
	}
	v.Scroll = max(0, min(max(v.Scroll, depth+1-page), depth-1))
	p.graph.glideTo(v)
}

// Reveal implements panel.Revealer.
func (p *Panel) Reveal(function string) { p.finder.Reveal(function) }

// StepMatch implements panel.Stepper.
func (p *Panel) StepMatch(by int) { p.finder.Step(by) }

// found shows a node that the finder has reached, wide enough to read.
func (p *Panel) found(n model.Node) {
	p.zoomed = p.tree.Node(n.Parent)
	p.choose(n)
	p.bring(n, paint.Camera{To: 1, Scroll: p.graph.goal.Scroll}, 60)
}

// widenFor shows a function that only the other side of a comparison has.
func (p *Panel) widenFor(function string) {
	if p.options.Widths != model.WidthsLarger {
		p.setOptions(model.TreeOptions{Inverted: p.options.Inverted, Widths: model.WidthsLarger})
		p.finder.Reveal(function)
	}
}

// A step finds the node that a key leads to. It runs in the background.
type step func(ctx context.Context, tree panel.Tree, sheet *paint.Sheet, from model.Node) (model.Node, error)

func toParent(_ context.Context, tree panel.Tree, _ *paint.Sheet, from model.Node) (model.Node, error) {
	if from.Depth == 0 {
		return from, nil
	}
	return tree.Node(from.Parent), nil
}

func toChild(ctx context.Context, tree panel.Tree, _ *paint.Sheet, from model.Node) (model.Node, error) {
	children, err := tree.Children(ctx, from.ID)
	if len(children) == 0 {
		return from, err
	}
	return children[0], err
}

func toHottestLeaf(ctx context.Context, tree panel.Tree, _ *paint.Sheet, from model.Node) (model.Node, error) {
	path, err := tree.HotPath(ctx, from.ID)
	if len(path) == 0 {
		return from, err
	}
	return path[len(path)-1], err
}

// sideways goes to the next sibling, however thin, and past the last one to the next box in the row.
func sideways(by int) step {
	return func(ctx context.Context, tree panel.Tree, sheet *paint.Sheet, from model.Node) (model.Node, error) {
		if from.Depth == 0 {
			return from, nil
		}
		siblings, err := tree.Children(ctx, from.Parent)
		next := by + slices.IndexFunc(siblings, func(n model.Node) bool { return n.ID == from.ID })
		if next >= 0 && next < len(siblings) && siblings[next].From < siblings[next].To {
			return siblings[next], err
		}
		if n, ok := sheet.Beside(from, by); ok {
			return n, err
		}
		return from, err
	}
}

// walk takes a step after those before it, so that no key is lost while the tree expands.
func (p *Panel) walk(s step) {
	p.steps = append(p.steps, s)
	if len(p.steps) == 1 {
		p.takeStep()
	}
}

func (p *Panel) takeStep() {
	next, tree, sheet, from := p.steps[0], p.tree, p.graph.detail, p.current
	if from.Depth == 0 {
		from = tree.Node(p.zoomed.ID)
	}
	background.Run(p.walks, func(ctx context.Context) (model.Node, error) { return next(ctx, tree, sheet, from) },
		func(n model.Node, err error) {
			if err != nil {
				p.steps = nil
				p.body.Fail(err)
				return
			}
			if n.From < n.To {
				if n.Depth < p.zoomed.Depth {
					p.zoomed = n
				}
				p.choose(n)
				p.bring(n, p.graph.goal, 6)
			}
			p.steps = p.steps[min(1, len(p.steps)):]
			if len(p.steps) > 0 {
				p.takeStep()
			}
		})
}

func (p *Panel) typedKey(e *fyne.KeyEvent) {
	g := p.graph
	if p.tree == nil || e.Name == fyne.KeyEscape && g.goal == paint.Whole {
		panel.PassKey(g, e)
		return
	}
	switch e.Name {
	case fyne.KeyUp:
		p.walk(toParent)
	case fyne.KeyDown:
		p.walk(toChild)
	case fyne.KeyLeft:
		p.walk(sideways(-1))
	case fyne.KeyRight:
		p.walk(sideways(1))
	case fyne.KeyEnd:
		p.walk(toHottestLeaf)
	case fyne.KeyHome:
		p.choose(p.tree.Node(0))
		p.showAll()
	case fyne.KeyReturn, fyne.KeyEnter:
		p.zoomToCurrent()
	case fyne.KeyBackspace:
		p.zoomOut()
	case fyne.KeyEscape:
		p.showAll()
	case fyne.KeyPageDown:
		g.glideTo(g.scrolled(g.goal, g.goal.Scroll+math.Floor(g.page())))
	case fyne.KeyPageUp:
		g.glideTo(g.scrolled(g.goal, g.goal.Scroll-math.Floor(g.page())))
	case desktop.KeyMenu, fyne.KeyF10:
		corner, size := g.boxOf(p.current)
		p.showMenu(&p.current, fyne.CurrentApp().Driver().AbsolutePositionForObject(g).Add(corner).AddXY(0, size.Height))
	default:
		panel.PassKey(g, e)
	}
}

func (p *Panel) typedRune(r rune) {
	switch {
	case r == 'i':
		p.invert()
	case p.tree == nil:
		panel.PassRune(p.graph, r)
	case r == '+' || r == '=':
		p.zoomBy(2)
	case r == '-':
		p.zoomBy(0.5)
	case r == 'h':
		p.walk(toHottestLeaf)
	default:
		panel.PassRune(p.graph, r)
	}
}
