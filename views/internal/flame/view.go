package flame

import (
	"cmp"
	"context"
	"image"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/caption"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
)

// ScrollbarWidth is the room that a View keeps free at its right.
const ScrollbarWidth = scrollbarWidth

// Options shape a View. OnFail must be set.
type Options struct {
	// Upward puts the root at the bottom, as suits callers.
	Upward bool
	// InOrder is for a flame chart, whose boxes lie in order of time. A new tree then keeps the span in sight.
	InOrder bool
	// Hint, if set, stands beside the crumbs in place of the usual one.
	Hint string

	OnFail func(error)
	// OnChoose, if set, is told of the box that a click or a key has reached. Otherwise its function is selected in all panels.
	OnChoose func(model.Node)
	// OnMove is called whenever the camera, the size, the layout or the chosen box has changed.
	OnMove func()
	// OnOpen, if set, answers a double click or Enter in place of the zoom.
	OnOpen func(model.Node)
	// OnLeave, if set, is called when a key leads past the root.
	OnLeave func()
	// Figures, if set, gives the lines of a box's tooltip, and Menu adds items to its menu.
	Figures func(model.Node) []string
	Menu    func(model.Node) []*fyne.MenuItem
}

// A View draws a tree as boxes, and has the mouse and the keys of a flame graph. Panels put their own bars around it.
type View struct {
	host    *panel.Host
	options Options
	graph   *graph
	crumbs  *crumbs

	layouts, walks *background.Slot
	tree           panel.Tree
	paused         bool
	search         string
	// current is the node that keys move from, and zoomed the one last zoomed to. Both start at the root.
	current, zoomed model.Node
	// wasCurrent and wasZoomed stand for them while there is no tree, so that a reload keeps the zoom.
	wasCurrent, wasZoomed stacks.Bookmark
	// steps are the moves that keys have asked for and the tree has yet to answer.
	steps []step
}

// NewView returns a view without a tree.
func NewView(host *panel.Host, options Options) *View {
	v := &View{host: host, options: options, graph: newGraph(options.Upward), layouts: host.NewSlot(), walks: host.NewSlot()}
	v.crumbs = newCrumbs(cmp.Or(options.Hint, "Double-click or wheel to zoom · drag to pan · Shift+wheel to scroll · Esc for all"))
	v.graph.onMove, v.graph.onHover, v.graph.onMenu = v.moved, v.hover, v.showMenu
	v.graph.onKey, v.graph.onRune, v.graph.onCopy = v.typedKey, v.typedRune, v.copyName
	v.graph.onTap, v.graph.onDoubleTap = v.tapped, v.doubleTapped
	v.crumbs.onHover = v.hover
	v.crumbs.onTap = func(n model.Node) {
		panel.TakeFocus(v.graph)
		v.choose(n)
		v.zoomTo(n)
	}
	return v
}

// Content returns the boxes.
func (v *View) Content() fyne.CanvasObject { return v.graph }

// Crumbs returns a line with the path to the chosen box, for the colour of toolbars.
func (v *View) Crumbs() fyne.CanvasObject { return v.crumbs }

// Keyboard returns what takes the keys.
func (v *View) Keyboard() fyne.Focusable { return v.graph }

// Current returns the box that keys move from.
func (v *View) Current() model.Node { return v.current }

// Enter takes the keys, and goes from the root to its heaviest child.
func (v *View) Enter() {
	panel.TakeFocus(v.graph)
	if v.tree != nil {
		v.current = v.tree.Node(0)
		v.walk(toChild)
	}
}

// Pause stops the work until the next Follow.
func (v *View) Pause() {
	v.paused = true
	v.cancel()
	v.graph.show(v.graph.goal)
}

// Succeed has a new view take up the place of an old one, without keeping its tree.
func (v *View) Succeed(old *View) {
	current, zoomed := old.bookmarks()
	v.wasCurrent, v.wasZoomed = current.Detached(), zoomed.Detached()
}

// Reset lets go of the tree and of the place in it.
func (v *View) Reset() {
	v.cancel()
	v.wasCurrent, v.wasZoomed = stacks.Bookmark{}, stacks.Bookmark{}
	v.tree, v.current, v.zoomed, v.search = nil, model.Node{}, model.Node{}, ""
	v.graph.clear()
	v.crumbs.setPath(nil)
}

// Depth returns that of the deepest box of the whole tree that is wide enough to show, or -1 without a tree.
func (v *View) Depth() int {
	if v.tree == nil {
		return -1
	}
	return v.graph.whole.Depth()
}

func (v *View) bookmarks() (current, zoomed stacks.Bookmark) {
	if v.tree == nil || v.options.InOrder { // in a chart, names do not tell boxes apart
		return v.wasCurrent, v.wasZoomed
	}
	return stacks.Mark(v.tree, v.current.ID), stacks.Mark(v.tree, v.zoomed.ID)
}

func (v *View) cancel() {
	v.layouts.Cancel()
	v.walks.Cancel()
	v.steps = nil
}

// Prepared is a new tree, with the nodes that stand where the old tree's current and zoomed did.
type Prepared struct {
	Tree            panel.Tree
	whole           *paint.Sheet
	current, zoomed model.Node
}

// Preparer returns the part of showing a tree that runs in the background.
func (v *View) Preparer() func(context.Context, panel.Tree) (Prepared, error) {
	viewport := v.viewport(paint.Whole)
	current, zoomed := v.bookmarks()
	return func(ctx context.Context, tree panel.Tree) (p Prepared, err error) {
		p.Tree = tree
		p.whole, err = v.layOut(ctx, tree, viewport)
		if err != nil {
			return p, err
		}
		p.current, err = current.Find(ctx, tree)
		if err != nil {
			return p, err
		}
		p.zoomed, err = zoomed.Find(ctx, tree)
		return p, err
	}
}

// Show replaces the tree. Follow with Follow.
func (v *View) Show(p Prepared) {
	v.cancel()
	v.tree, v.current, v.zoomed = p.Tree, p.current, p.zoomed
	if v.zoomed.From == v.zoomed.To {
		v.zoomed = p.Tree.Node(0)
	}
	v.graph.setDetail(p.whole)
	v.crumbs.setPath(v.tree.Path(v.current.ID))
	camera := v.cameraOn(v.zoomed)
	if v.options.InOrder {
		camera.From, camera.To = v.graph.goal.From, v.graph.goal.To
	}
	v.graph.show(camera)
}

// Follow takes over the selection, the search and the scale of a comparison.
func (v *View) Follow(s panel.State) {
	v.paused = false
	v.graph.setScale(s.Scale)
	if v.tree == nil {
		return
	}
	if v.options.OnChoose == nil && v.current.Depth > 0 && v.current.Function != s.Selected {
		// The details select a caller or a callee, which is meant to be this one's.
		v.current = stacks.Neighbour(v.tree, v.current, v.graph.detail.Below(v.current), s.Selected)
		v.crumbs.setPath(v.tree.Path(cmp.Or(v.current.ID, v.zoomed.ID)))
	}
	if s.Search != v.search {
		v.search = s.Search
		v.graph.setMarks(paint.Marks{Matches: stacks.Matcher(s.Search)})
	}
	v.mark(s.Selected)
	v.moved()
}

func (v *View) mark(selected string) {
	if old := v.graph.marks; old.Function != selected || old.Node != v.current.ID {
		v.graph.setMarks(paint.Marks{Function: selected, Node: v.current.ID, Matches: old.Matches})
	}
}

// Span returns what is in sight, where the whole tree is 0 to 1.
func (v *View) Span() (from, to float64) { return v.graph.camera.From, v.graph.camera.To }

// Zoom is Span for where a glide will end.
func (v *View) Zoom() (from, to float64) { return v.graph.goal.From, v.graph.goal.To }

// ShowSpan brings a span into sight at once.
func (v *View) ShowSpan(from, to float64) {
	camera := v.graph.camera
	camera.From, camera.To = from, to
	if camera != v.graph.camera {
		v.graph.show(camera)
	}
}

// viewport returns what to lay out for a camera. It is rounded up, so that a small
// change of size or scroll needs no new layout.
func (v *View) viewport(camera paint.Camera) model.Viewport {
	const step = 128
	width := v.graph.width()
	if v.graph.Size().IsZero() {
		width = 1000 // a panel gets its size after its first Update
	}
	// Limiting the depth bounds the work for many very deep stacks.
	depth := 1024
	for float64(depth) < camera.Scroll+v.graph.page()+step {
		depth *= 4
	}
	return model.Viewport{From: camera.From, To: camera.To, Pixels: (int(width) + step - 1) / step * step, MaxDepth: depth}
}

func (v *View) layOut(ctx context.Context, tree panel.Tree, port model.Viewport) (*paint.Sheet, error) {
	flame, err := tree.Layout(ctx, port)
	switch {
	case err != nil:
		return nil, err
	case v.options.InOrder:
		return paint.NewChartSheet(flame, port), nil
	}
	return paint.NewSheet(flame, port, tree.Header().Compared), nil
}

// moved fetches the layout for where the graph is going. One that is on its way
// is left to finish, or nothing would arrive until the mouse stopped.
func (v *View) moved() {
	if v.options.OnMove != nil {
		v.options.OnMove()
	}
	if v.tree == nil || v.paused || v.layouts.Busy() {
		return
	}
	g := v.graph
	tree, wanted := v.tree, v.viewport(g.goal)
	switch {
	case g.detail.Serves(wanted):
		if settled := g.scrolled(g.goal, g.goal.Scroll); settled != g.goal {
			g.glideTo(settled)
		}
	case g.whole.Serves(wanted):
		g.setDetail(g.whole)
		v.moved()
	default:
		background.Run(v.layouts, func(ctx context.Context) (*paint.Sheet, error) { return v.layOut(ctx, tree, wanted) },
			func(sheet *paint.Sheet, err error) {
				if err != nil {
					v.options.OnFail(err)
					return
				}
				g.setDetail(sheet)
				v.moved()
			})
	}
}

func (v *View) hover(n *model.Node, at fyne.Position) {
	if n == nil {
		v.host.Tip.Hide()
		return
	}
	lines := stacks.Figures(*n, v.tree.Header(), v.host.State().Scale)
	if v.options.Figures != nil {
		lines = v.options.Figures(*n)
	}
	v.host.Tip.Show(at, caption.Name(*n), lines...)
}

// Actions returns the moves, for the menu bar.
func (v *View) Actions() []*fyne.MenuItem {
	onTree := func(label string, action func()) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			if v.tree != nil {
				action()
			}
		})
	}
	zoom := "Zoom to the selected box"
	if v.options.OnOpen == nil {
		zoom += " (Enter)"
	}
	return []*fyne.MenuItem{
		onTree(zoom, v.zoomToCurrent),
		onTree("Zoom to its caller (Backspace)", v.zoomOut),
		onTree("Zoom in (+)", func() { v.zoomBy(2) }),
		onTree("Zoom out (-)", func() { v.zoomBy(0.5) }),
		onTree("Show all (Esc)", v.showAll),
		onTree("Follow the hottest path (H)", func() { v.walk(toHottestLeaf) }),
	}
}

func (v *View) showMenu(n *model.Node, at fyne.Position) {
	items := []*fyne.MenuItem{{Label: "Show all", Action: v.showAll}}
	if n != nil && (n.Depth > 0 || n.Function != "") {
		node, tree := *n, v.tree
		v.choose(node)
		if v.options.Menu != nil {
			items = append(items, v.options.Menu(node)...)
		}
		items = slices.Concat(
			[]*fyne.MenuItem{fyne.NewMenuItem("Zoom to this box", v.zoomToCurrent)}, items,
			[]*fyne.MenuItem{fyne.NewMenuItemSeparator()},
			v.host.FrameMenu(node.Frame).Items,
			[]*fyne.MenuItem{stacks.CopyPathItem(v.host, tree, node)})
	}
	v.host.ShowMenu(v.graph, fyne.NewMenu("", items...), at)
}

func (v *View) copyName() {
	if name := v.host.State().Selected; name != "" {
		v.host.Copy(name)
	}
}

// Picture draws the span in sight, with the rows that are scrolled away too. It is nil without a tree.
func (v *View) Picture() image.Image {
	const scale, mostRows = 2, 250
	g := v.graph
	if v.tree == nil {
		return nil
	}
	camera, rows := g.camera, g.detail.Depth()+1
	camera.Scroll = max(0, min(camera.Scroll, float64(rows-mostRows)))
	picture := image.NewRGBA(image.Rect(0, 0, scale*max(int(g.width()), 800), scale*paint.RowHeight*min(rows, mostRows)))
	g.newPainter(scale).Paint(picture, camera, colors(), g.marks, g.sheets()...)
	return picture
}
