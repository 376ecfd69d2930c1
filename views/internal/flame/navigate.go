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
func (v *View) choose(n model.Node) {
	v.current = n
	v.crumbs.setPath(v.tree.Path(n.ID))
	if v.options.OnChoose != nil {
		v.options.OnChoose(n)
	} else {
		v.host.Select(n.Function) // the root of all has none
	}
	v.mark(v.host.State().Selected)
	v.moved()
}

func (v *View) tapped(n *model.Node) {
	if n != nil {
		v.choose(*n)
	}
}

func (v *View) doubleTapped(n *model.Node) {
	if n == nil {
		v.showAll()
	} else {
		v.open(*n)
	}
}

func (v *View) open(n model.Node) {
	if v.options.OnOpen != nil {
		v.options.OnOpen(n)
	} else {
		v.zoomTo(n)
	}
}

// cameraOn returns the camera that a node fills, with a few of its callers above it.
func (v *View) cameraOn(n model.Node) paint.Camera {
	if n.Depth == 0 {
		return paint.Whole
	}
	camera := paint.Whole.Showing(n.From, n.To)
	camera.Scroll = max(0, float64(n.Depth)-math.Ceil(v.graph.page()/5))
	return camera
}

func (v *View) zoomTo(n model.Node) {
	v.zoomed = n
	v.graph.glideTo(v.cameraOn(n))
}

func (v *View) zoomToCurrent() { v.zoomTo(v.current) }

// zoomOut goes to the nearest caller that is wider than the camera.
func (v *View) zoomOut() {
	goal := v.graph.goal
	for _, n := range slices.Backward(v.tree.Path(v.zoomed.ID)) {
		if n.Depth == 0 || n.From <= goal.From && n.To >= goal.To && n.To-n.From > 1.01*goal.Span() {
			v.zoomTo(n)
			return
		}
	}
}

func (v *View) showAll() {
	v.zoomed = model.Node{}
	v.graph.glideTo(paint.Whole)
}

// zoomBy magnifies around the current node, if that is in sight.
func (v *View) zoomBy(factor float64) {
	goal, share := v.graph.goal, 0.5
	if from, to := max(v.current.From, goal.From), min(v.current.To, goal.To); from < to {
		share = ((from+to)/2 - goal.From) / goal.Span()
	}
	v.graph.glideTo(goal.Zoomed(factor, share))
}

// bring moves a camera no more than it takes to have a node in sight, at least so many units wide.
func (v *View) bring(n model.Node, camera paint.Camera, least float64) {
	width, middle := n.To-n.From, (n.From+n.To)/2
	room := max(float64(v.graph.width()), 4*least)
	switch {
	case width/camera.Span()*room < least:
		camera = camera.Showing(middle-2*width, middle+2*width)
	case width < camera.Span() && (n.From < camera.From || n.To > camera.To), n.To <= camera.From, n.From >= camera.To:
		camera = camera.Showing(middle-camera.Span()/2, middle+camera.Span()/2)
	}
	page, depth := math.Floor(v.graph.page()), float64(n.Depth)
	if depth < camera.Scroll-1 || depth > camera.Scroll+page+1 {
		camera.Scroll = depth - math.Ceil(page/2) // after a jump, show its callees too
	}
	camera.Scroll = max(0, min(max(camera.Scroll, depth+1-page), depth-1))
	v.graph.glideTo(camera)
}

// GoTo chooses a node that a search has reached, and shows it wide enough to read.
func (v *View) GoTo(n model.Node) {
	v.zoomed = v.tree.Node(n.Parent)
	v.choose(n)
	camera := v.graph.goal
	if !v.options.InOrder {
		camera.From, camera.To = 0, 1
	}
	v.bring(n, camera, 60)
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

func (v *View) sideways(by int) step {
	if v.options.InOrder {
		return inTime(by)
	}
	return toSibling(by)
}

// inTime goes to the next box of a chart's row that shows at this zoom, in sight or beyond.
func inTime(by int) step {
	return func(ctx context.Context, tree panel.Tree, sheet *paint.Sheet, from model.Node) (model.Node, error) {
		for reach := sheet.To - sheet.From; from.Depth > 0; reach *= 32 {
			port := model.Viewport{From: from.To, To: from.To + reach, Pixels: sheet.Pixels, MaxDepth: from.Depth}
			if by < 0 {
				port.From, port.To = from.From-reach, from.From
			}
			flame, err := tree.Layout(ctx, port)
			if err != nil {
				return from, err
			}
			if n, found := paint.NewChartSheet(flame, port).Beside(from, by); found {
				return n, nil
			}
			if reach >= 1 {
				break
			}
		}
		return from, nil
	}
}

// toSibling goes to the next sibling, however thin, and past the last one to the next box in the row.
func toSibling(by int) step {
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
func (v *View) walk(s step) {
	v.steps = append(v.steps, s)
	if len(v.steps) == 1 {
		v.takeStep()
	}
}

func (v *View) takeStep() {
	next, tree, sheet, from := v.steps[0], v.tree, v.graph.detail, v.current
	if from.Depth == 0 {
		from = tree.Node(v.zoomed.ID)
	}
	background.Run(v.walks, func(ctx context.Context) (model.Node, error) { return next(ctx, tree, sheet, from) },
		func(n model.Node, err error) {
			if err != nil {
				v.steps = nil
				v.options.OnFail(err)
				return
			}
			if n.From < n.To {
				if n.Depth < v.zoomed.Depth {
					v.zoomed = n
				}
				v.choose(n)
				v.bring(n, v.graph.goal, 6)
			}
			v.steps = v.steps[min(1, len(v.steps)):]
			if len(v.steps) > 0 {
				v.takeStep()
			}
		})
}

func (v *View) typedKey(e *fyne.KeyEvent) {
	g := v.graph
	if v.tree == nil || e.Name == fyne.KeyEscape && g.goal == paint.Whole {
		panel.PassKey(g, e)
		return
	}
	switch e.Name {
	case fyne.KeyUp, fyne.KeyDown:
		switch {
		case (e.Name == fyne.KeyUp) == g.upward:
			v.walk(toChild)
		case v.options.OnLeave != nil && v.current.Depth == 0 && v.zoomed.Depth == 0 && len(v.steps) == 0:
			v.options.OnLeave()
		default:
			v.walk(toParent)
		}
	case fyne.KeyLeft:
		v.walk(v.sideways(-1))
	case fyne.KeyRight:
		v.walk(v.sideways(1))
	case fyne.KeyEnd:
		v.walk(toHottestLeaf)
	case fyne.KeyHome:
		v.choose(v.tree.Node(0))
		v.showAll()
	case fyne.KeyReturn, fyne.KeyEnter:
		v.open(v.current)
	case fyne.KeyBackspace:
		v.zoomOut()
	case fyne.KeyEscape:
		v.showAll()
	case fyne.KeyPageDown:
		g.glideTo(g.scrolled(g.goal, g.goal.Scroll+g.down()*math.Floor(g.page())))
	case fyne.KeyPageUp:
		g.glideTo(g.scrolled(g.goal, g.goal.Scroll-g.down()*math.Floor(g.page())))
	case desktop.KeyMenu, fyne.KeyF10:
		corner, size := g.boxOf(v.current)
		v.showMenu(&v.current, fyne.CurrentApp().Driver().AbsolutePositionForObject(g).Add(corner).AddXY(0, size.Height))
	default:
		panel.PassKey(g, e)
	}
}

func (v *View) typedRune(r rune) {
	switch {
	case v.tree == nil:
		panel.PassRune(v.graph, r)
	case r == '+' || r == '=':
		v.zoomBy(2)
	case r == '-':
		v.zoomBy(0.5)
	case r == 'h':
		v.walk(toHottestLeaf)
	default:
		panel.PassRune(v.graph, r)
	}
}
