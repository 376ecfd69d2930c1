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
	"proflens/views/internal/state"
)

// ScrollbarWidth is the room that a Surface keeps free at its right.
const ScrollbarWidth = scrollbarWidth

// Options shape a Surface. OnFail must be set.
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

// A Surface draws a tree as boxes, and has the mouse and the keys of a flame graph. Panels put their own bars around it.
type Surface struct {
	host    *panel.Host
	options Options
	graph   *graph
	crumbs  *crumbs
	// switches is nil until NewSwitches.
	switches *Switches

	layouts, walks *background.Slot
	tree           model.Tree
	paused         bool
	search         string
	// current is the node that keys move from, and zoomed the one last zoomed to. Both start at the root.
	current, zoomed model.Node
	// wasCurrent and wasZoomed stand for them while there is no tree, so that a reload keeps the zoom.
	wasCurrent, wasZoomed stacks.Bookmark
	// steps are the moves that keys have asked for and the tree has yet to answer.
	steps []step
}

// NewSurface returns a surface without a tree.
func NewSurface(host *panel.Host, options Options) *Surface {
	f := &Surface{host: host, options: options, graph: newGraph(options.Upward), layouts: host.NewSlot(), walks: host.NewSlot()}
	f.crumbs = newCrumbs(cmp.Or(options.Hint, "Double-click or wheel to zoom · drag to pan · Shift+wheel to scroll · Esc shows all"))
	f.graph.onMove, f.graph.onHover, f.graph.onMenu = f.moved, f.hover, f.showMenu
	f.graph.onKey, f.graph.onRune, f.graph.onCopy = f.typedKey, f.typedRune, f.copyName
	f.graph.onTap, f.graph.onDoubleTap = f.tapped, f.doubleTapped
	f.crumbs.onHover = f.hover
	f.crumbs.onTap = func(n model.Node) {
		panel.TakeFocus(f.graph)
		f.choose(n)
		f.zoomTo(n)
	}
	return f
}

// Content returns the boxes.
func (f *Surface) Content() fyne.CanvasObject { return f.graph }

// Crumbs returns a line with the path to the chosen box, for the colour of toolbars.
func (f *Surface) Crumbs() fyne.CanvasObject { return f.crumbs }

// Keyboard returns what takes the keys.
func (f *Surface) Keyboard() fyne.Focusable { return f.graph }

// Current returns the box that keys move from.
func (f *Surface) Current() model.Node { return f.current }

// Enter takes the keys, and goes from the root to its heaviest child.
func (f *Surface) Enter() {
	panel.TakeFocus(f.graph)
	if f.tree != nil {
		f.current = f.tree.Node(0)
		f.walk(toChild)
	}
}

// Pause stops the work until the next Follow.
func (f *Surface) Pause() {
	f.paused = true
	f.cancel()
	f.graph.show(f.graph.goal)
}

// Unload lets go of the tree and the pixels, and keeps the place for the next tree.
func (f *Surface) Unload() {
	current, zoomed := f.bookmarks()
	f.Reset()
	f.graph.image = nil
	f.wasCurrent, f.wasZoomed = current.Detached(), zoomed.Detached()
}

// Reset lets go of the tree and of the place in it.
func (f *Surface) Reset() {
	f.cancel()
	f.wasCurrent, f.wasZoomed = stacks.Bookmark{}, stacks.Bookmark{}
	f.tree, f.current, f.zoomed, f.search = nil, model.Node{}, model.Node{}, ""
	f.graph.clear()
	f.crumbs.setPath(nil)
}

// Depth returns that of the deepest box of the whole tree that is wide enough to show, or -1 without a tree.
func (f *Surface) Depth() int {
	if f.tree == nil {
		return -1
	}
	return f.graph.whole.Depth()
}

func (f *Surface) bookmarks() (current, zoomed stacks.Bookmark) {
	if f.tree == nil || f.options.InOrder { // in a chart, names do not tell boxes apart
		return f.wasCurrent, f.wasZoomed
	}
	return stacks.Mark(f.tree, f.current.ID), stacks.Mark(f.tree, f.zoomed.ID)
}

func (f *Surface) cancel() {
	f.layouts.Cancel()
	f.walks.Cancel()
	f.steps = nil
}

// Prepared is a new tree, with the nodes that stand where the old tree's current and zoomed did.
type Prepared struct {
	Tree            model.Tree
	whole           *paint.Sheet
	current, zoomed model.Node
}

// Preparer returns the part of showing a tree that runs in the background.
func (f *Surface) Preparer() func(context.Context, model.Tree) (Prepared, error) {
	viewport, style := f.viewport(paint.Whole), styleOf(f.host.State())
	current, zoomed := f.bookmarks()
	return func(ctx context.Context, tree model.Tree) (p Prepared, err error) {
		p.Tree = tree
		p.whole, err = f.layOut(ctx, tree, viewport, style)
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
func (f *Surface) Show(p Prepared) {
	f.cancel()
	f.tree, f.current, f.zoomed = p.Tree, p.current, p.zoomed
	if f.zoomed.From == f.zoomed.To {
		f.zoomed = p.Tree.Node(0)
	}
	f.graph.setDetail(p.whole)
	f.crumbs.setPath(f.tree.Path(f.current.ID))
	camera := f.cameraOn(f.zoomed)
	if f.options.InOrder {
		camera.From, camera.To = f.graph.goal.From, f.graph.goal.To
	}
	f.graph.show(camera)
}

// Follow takes over the selection, the search and the colours.
func (f *Surface) Follow(s state.State) {
	f.paused = false
	f.graph.setStyle(styleOf(s))
	if f.tree == nil {
		return
	}
	if f.options.OnChoose == nil && f.current.Depth > 0 && !f.current.Holds(s.Selected) {
		// The details select a caller or a callee, which is meant to be this one's.
		f.current = stacks.Neighbour(f.tree, f.current, f.graph.detail.Below(f.current), s.Selected)
		f.crumbs.setPath(f.tree.Path(cmp.Or(f.current.ID, f.zoomed.ID)))
	}
	if s.Search != f.search {
		f.search = s.Search
		f.graph.setMarks(paint.Marks{Matches: stacks.Matcher(s.Search)})
	}
	f.mark(s.Selected)
	f.moved()
}

func styleOf(s state.State) paint.Style { return paint.Style{Scale: s.Scale, By: s.Flame.Colors} }

func (f *Surface) mark(selected string) {
	if old := f.graph.marks; old.Function != selected || old.Node != f.current.ID {
		f.graph.setMarks(paint.Marks{Function: selected, Node: f.current.ID, Matches: old.Matches})
	}
}

// Span returns what is in sight, where the whole tree is 0 to 1.
func (f *Surface) Span() (from, to float64) { return f.graph.camera.From, f.graph.camera.To }

// Zoom is Span for where a glide will end.
func (f *Surface) Zoom() (from, to float64) { return f.graph.goal.From, f.graph.goal.To }

// ShowSpan brings a span into sight at once.
func (f *Surface) ShowSpan(from, to float64) {
	camera := f.graph.camera
	camera.From, camera.To = from, to
	if camera != f.graph.camera {
		f.graph.show(camera)
	}
}

// viewport returns what to lay out for a camera. It is rounded up, so that a small
// change of size or scroll needs no new layout.
func (f *Surface) viewport(camera paint.Camera) model.Viewport {
	const step = 128
	width := f.graph.width()
	if f.graph.Size().IsZero() {
		width = 1000 // a panel gets its size after its first Update
	}
	// Limiting the depth bounds the work for many very deep stacks.
	depth := 1024
	for float64(depth) < camera.Scroll+f.graph.page()+step {
		depth *= 4
	}
	return model.Viewport{From: camera.From, To: camera.To, Pixels: (int(width) + step - 1) / step * step, MaxDepth: depth}
}

func (f *Surface) layOut(ctx context.Context, tree model.Tree, port model.Viewport, style paint.Style) (*paint.Sheet, error) {
	flame, err := tree.Layout(ctx, port)
	switch {
	case err != nil:
		return nil, err
	case f.options.InOrder:
		return paint.NewChartSheet(flame, port, style), nil
	}
	return paint.NewSheet(flame, port, tree.Header().Compared, style), nil
}

// moved fetches the layout for where the graph is going. One that is on its way
// is left to finish, or nothing would arrive until the mouse stopped.
func (f *Surface) moved() {
	if f.switches != nil {
		f.switches.update()
	}
	if f.options.OnMove != nil {
		f.options.OnMove()
	}
	if f.tree == nil || f.paused || f.layouts.Busy() {
		return
	}
	g := f.graph
	tree, wanted, style := f.tree, f.viewport(g.goal), g.style
	switch {
	case g.detail.Serves(wanted):
		if settled := g.scrolled(g.goal, g.goal.Scroll); settled != g.goal {
			g.glideTo(settled)
		}
	case g.whole.Serves(wanted):
		g.setDetail(g.whole)
		f.moved()
	default:
		background.Run(f.layouts, func(ctx context.Context) (*paint.Sheet, error) { return f.layOut(ctx, tree, wanted, style) },
			func(sheet *paint.Sheet, err error) {
				if err != nil {
					f.options.OnFail(err)
					return
				}
				g.setDetail(sheet)
				f.moved()
			})
	}
}

func (f *Surface) hover(n *model.Node, at fyne.Position) {
	if n == nil {
		f.host.Tip.Hide()
		return
	}
	lines := stacks.Figures(*n, f.tree.Header(), f.host.State().Scale)
	if f.options.Figures != nil {
		lines = f.options.Figures(*n)
	}
	f.host.Tip.Show(at, caption.Name(*n), lines...)
}

// Actions returns the switches and the moves, for the menu bar.
func (f *Surface) Actions() []*fyne.MenuItem {
	onTree := func(label string, action func()) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			if f.tree != nil {
				action()
			}
		})
	}
	zoom := "Zoom to the selected box"
	if f.options.OnOpen == nil {
		zoom += " (Enter)"
	}
	return append(f.switchItems(),
		fyne.NewMenuItemSeparator(),
		onTree(zoom, f.zoomToCurrent),
		onTree("Zoom to its caller (Backspace)", f.zoomOut),
		onTree("Zoom in (+)", func() { f.zoomBy(2) }),
		onTree("Zoom out (-)", func() { f.zoomBy(0.5) }),
		onTree("Show all (Esc)", f.showAll),
		onTree("Follow the hottest path (H)", func() { f.walk(toHottestLeaf) }),
	)
}

func (f *Surface) showMenu(n *model.Node, at fyne.Position) {
	items := []*fyne.MenuItem{{Label: "Show all", Action: f.showAll}}
	if n != nil && (n.Depth > 0 || n.Function != "") {
		node, tree := *n, f.tree
		f.choose(node)
		if f.options.Menu != nil {
			items = append(items, f.options.Menu(node)...)
		}
		var ofFrame []*fyne.MenuItem
		if node.Status == "" {
			ofFrame = f.host.FrameMenu(node.Frame).Items
		}
		items = slices.Concat(
			[]*fyne.MenuItem{fyne.NewMenuItem("Zoom to this box", f.zoomToCurrent)}, items,
			[]*fyne.MenuItem{fyne.NewMenuItemSeparator()},
			ofFrame,
			[]*fyne.MenuItem{stacks.CopyPathItem(f.host, tree, node)})
	}
	f.host.ShowMenu(f.graph, fyne.NewMenu("", items...), at)
}

func (f *Surface) copyName() {
	if name := f.host.State().Selected; name != "" {
		f.host.Copy(name)
	}
}

// Picture draws the span in sight, with the rows that are scrolled away too. It is nil without a tree.
func (f *Surface) Picture() image.Image {
	const scale, mostRows = 2, 250
	g := f.graph
	if f.tree == nil {
		return nil
	}
	camera, rows := g.camera, g.detail.Depth()+1
	camera.Scroll = max(0, min(camera.Scroll, float64(rows-mostRows)))
	picture := image.NewRGBA(image.Rect(0, 0, scale*max(int(g.width()), 800), scale*paint.RowHeight*min(rows, mostRows)))
	g.newPainter(scale).Paint(picture, camera, colors(), g.marks, g.sheets()...)
	var footnote string
	if f.tree.Header().Estimated {
		footnote = model.EstimatedPaths + "."
	}
	return withFootnotes(picture, scale, g.detail.Legend(), footnote)
}
