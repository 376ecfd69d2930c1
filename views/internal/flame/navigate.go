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
func (f *Surface) choose(n model.Node) { f.chooseAs(n, n.Function) }

// chooseAs is choose for any function that the node holds.
func (f *Surface) chooseAs(n model.Node, function string) {
	f.current = n
	f.crumbs.setPath(f.tree.Path(n.ID))
	if f.options.OnChoose != nil {
		f.options.OnChoose(n)
	} else {
		f.host.Select(function) // the root of all has none
	}
	f.mark(f.host.State().Selected)
	f.moved()
}

func (f *Surface) tapped(n *model.Node) {
	if n != nil {
		f.choose(*n)
	}
}

func (f *Surface) doubleTapped(n *model.Node) {
	if n == nil {
		f.showAll()
	} else {
		f.open(*n)
	}
}

func (f *Surface) open(n model.Node) {
	if f.options.OnOpen != nil {
		f.options.OnOpen(n)
	} else {
		f.zoomTo(n)
	}
}

// cameraOn returns the camera that a node fills, with a few of its callers above it.
func (f *Surface) cameraOn(n model.Node) paint.Camera {
	if n.Depth == 0 {
		return paint.Whole
	}
	camera := paint.Whole.Showing(n.From, n.To)
	camera.Scroll = max(0, float64(n.Depth)-math.Ceil(f.graph.page()/5))
	return camera
}

func (f *Surface) zoomTo(n model.Node) {
	f.zoomed = n
	f.graph.glideTo(f.cameraOn(n))
}

func (f *Surface) zoomToCurrent() { f.zoomTo(f.current) }

// zoomOut goes to the nearest caller that is wider than the camera.
func (f *Surface) zoomOut() {
	goal := f.graph.goal
	for _, n := range slices.Backward(f.tree.Path(f.zoomed.ID)) {
		if n.Depth == 0 || n.From <= goal.From && n.To >= goal.To && n.To-n.From > 1.01*goal.Span() {
			f.zoomTo(n)
			return
		}
	}
}

func (f *Surface) showAll() {
	f.zoomed = model.Node{}
	f.graph.glideTo(paint.Whole)
}

// zoomBy magnifies around the current node, if that is in sight.
func (f *Surface) zoomBy(factor float64) {
	goal, share := f.graph.goal, 0.5
	if from, to := max(f.current.From, goal.From), min(f.current.To, goal.To); from < to {
		share = ((from+to)/2 - goal.From) / goal.Span()
	}
	f.graph.glideTo(goal.Zoomed(factor, share))
}

// bring moves a camera no more than it takes to have a node in sight, at least so many units wide.
func (f *Surface) bring(n model.Node, camera paint.Camera, least float64) {
	width, middle := n.To-n.From, (n.From+n.To)/2
	room := max(float64(f.graph.width()), 4*least)
	switch {
	case width/camera.Span()*room < least:
		camera = camera.Showing(middle-2*width, middle+2*width)
	case width < camera.Span() && (n.From < camera.From || n.To > camera.To), n.To <= camera.From, n.From >= camera.To:
		camera = camera.Showing(middle-camera.Span()/2, middle+camera.Span()/2)
	}
	page, depth := math.Floor(f.graph.page()), float64(n.Depth)
	if depth < camera.Scroll-1 || depth > camera.Scroll+page+1 {
		camera.Scroll = depth - math.Ceil(page/2) // after a jump, show its callees too
	}
	camera.Scroll = max(0, min(max(camera.Scroll, depth+1-page), depth-1))
	f.graph.glideTo(camera)
}

// GoTo chooses a node that a search has reached, and shows it wide enough to read.
func (f *Surface) GoTo(n model.Node) {
	f.zoomed = f.tree.Node(n.Parent)
	// A function that is folded into the box stays selected, so that the next step goes to its next place.
	if selected := f.host.State().Selected; n.Holds(selected) {
		f.chooseAs(n, selected)
	} else {
		f.choose(n)
	}
	camera := f.graph.goal
	if !f.options.InOrder {
		camera.From, camera.To = 0, 1
	}
	f.bring(n, camera, 60)
}

// A step finds the node that a key leads to. It runs in the background.
type step func(ctx context.Context, tree model.Tree, sheet *paint.Sheet, from model.Node) (model.Node, error)

func toParent(_ context.Context, tree model.Tree, _ *paint.Sheet, from model.Node) (model.Node, error) {
	if from.Depth == 0 {
		return from, nil
	}
	return tree.Node(from.Parent), nil
}

func toChild(ctx context.Context, tree model.Tree, _ *paint.Sheet, from model.Node) (model.Node, error) {
	children, err := tree.Children(ctx, from.ID)
	if len(children) == 0 {
		return from, err
	}
	return children[0], err
}

func toHottestLeaf(ctx context.Context, tree model.Tree, _ *paint.Sheet, from model.Node) (model.Node, error) {
	path, err := tree.HotPath(ctx, from.ID)
	if len(path) == 0 {
		return from, err
	}
	return path[len(path)-1], err
}

func (f *Surface) sideways(by int) step {
	if f.options.InOrder {
		return inTime(by)
	}
	return toSibling(by)
}

// inTime goes to the next box of a chart's row that shows at this zoom, in sight or beyond.
func inTime(by int) step {
	return func(ctx context.Context, tree model.Tree, sheet *paint.Sheet, from model.Node) (model.Node, error) {
		for reach := sheet.To - sheet.From; from.Depth > 0; reach *= 32 {
			port := model.Viewport{From: from.To, To: from.To + reach, Pixels: sheet.Pixels, MaxDepth: from.Depth}
			if by < 0 {
				port.From, port.To = from.From-reach, from.From
			}
			flame, err := tree.Layout(ctx, port)
			if err != nil {
				return from, err
			}
			if n, found := paint.NewChartSheet(flame, port, paint.Style{}).Beside(from, by); found {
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
	return func(ctx context.Context, tree model.Tree, sheet *paint.Sheet, from model.Node) (model.Node, error) {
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
func (f *Surface) walk(s step) {
	f.steps = append(f.steps, s)
	if len(f.steps) == 1 {
		f.takeStep()
	}
}

func (f *Surface) takeStep() {
	next, tree, sheet, from := f.steps[0], f.tree, f.graph.detail, f.current
	if from.Depth == 0 {
		from = tree.Node(f.zoomed.ID)
	}
	background.Run(f.walks, func(ctx context.Context) (model.Node, error) { return next(ctx, tree, sheet, from) },
		func(n model.Node, err error) {
			if err != nil {
				f.steps = nil
				f.options.OnFail(err)
				return
			}
			if n.From < n.To {
				if n.Depth < f.zoomed.Depth {
					f.zoomed = n
				}
				f.choose(n)
				f.bring(n, f.graph.goal, 6)
			}
			f.steps = f.steps[min(1, len(f.steps)):]
			if len(f.steps) > 0 {
				f.takeStep()
			}
		})
}

func (f *Surface) typedKey(e *fyne.KeyEvent) {
	g := f.graph
	if f.tree == nil || e.Name == fyne.KeyEscape && g.goal == paint.Whole {
		panel.PassKey(g, e)
		return
	}
	switch e.Name {
	case fyne.KeyUp, fyne.KeyDown:
		switch {
		case (e.Name == fyne.KeyUp) == g.upward:
			f.walk(toChild)
		case f.options.OnLeave != nil && f.current.Depth == 0 && f.zoomed.Depth == 0 && len(f.steps) == 0:
			f.options.OnLeave()
		default:
			f.walk(toParent)
		}
	case fyne.KeyLeft:
		f.walk(f.sideways(-1))
	case fyne.KeyRight:
		f.walk(f.sideways(1))
	case fyne.KeyEnd:
		f.walk(toHottestLeaf)
	case fyne.KeyHome:
		f.choose(f.tree.Node(0))
		f.showAll()
	case fyne.KeyReturn, fyne.KeyEnter:
		f.open(f.current)
	case fyne.KeyBackspace:
		f.zoomOut()
	case fyne.KeyEscape:
		f.showAll()
	case fyne.KeyPageDown:
		g.glideTo(g.scrolled(g.goal, g.goal.Scroll+g.down()*math.Floor(g.page())))
	case fyne.KeyPageUp:
		g.glideTo(g.scrolled(g.goal, g.goal.Scroll-g.down()*math.Floor(g.page())))
	case desktop.KeyMenu, fyne.KeyF10:
		corner, size := g.boxOf(f.current)
		f.showMenu(&f.current, fyne.CurrentApp().Driver().AbsolutePositionForObject(g).Add(corner).AddXY(0, size.Height))
	default:
		panel.PassKey(g, e)
	}
}

func (f *Surface) typedRune(r rune) {
	switch {
	case f.tree == nil:
		panel.PassRune(f.graph, r)
	case r == '+' || r == '=':
		f.zoomBy(2)
	case r == '-':
		f.zoomBy(0.5)
	case r == colorsKey:
		f.switchColors()
	case r == foldKey && !f.options.InOrder:
		f.switchFolding()
	case r == 'h':
		f.walk(toHottestLeaf)
	default:
		panel.PassRune(f.graph, r)
	}
}
