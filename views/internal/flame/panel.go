// Package flame is the flame graph panel.
package flame

import (
	"cmp"
	"context"
	"image"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/caption"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
)

// Panel shows the call tree as a flame graph, with its root at the top.
type Panel struct {
	host    *panel.Host
	content fyne.CanvasObject
	body    *panel.Body
	bar     *toolbar
	graph   *graph
	minimap *minimap
	crumbs  *crumbs
	finder  *stacks.Finder

	loader         *panel.Loader
	layouts, walks *background.Slot
	options        model.TreeOptions
	tree           panel.Tree
	paused         bool
	// current is the node that keys move from, and zoomed the one last zoomed to. Both start at the root.
	current, zoomed model.Node
	// wasCurrent and wasZoomed stand for them while there is no tree, so that a reload keeps the zoom.
	wasCurrent, wasZoomed stacks.Bookmark
	// steps are the moves that keys have asked for and the tree has yet to answer.
	steps []step
}

// New returns the panel.
func New(host *panel.Host) *Panel {
	p := &Panel{host: host, graph: newGraph(), layouts: host.NewSlot(), walks: host.NewSlot()}
	p.options.Widths = model.WidthsLarger
	p.minimap = newMinimap(p.graph)
	p.crumbs = newCrumbs("Double-click or wheel to zoom · drag to pan · Shift+wheel to scroll · Esc for all")
	p.finder = stacks.NewFinder(host, p.crumbs, p.found)
	p.finder.OnOtherSide = p.widenFor
	p.bar = newToolbar(p)

	p.graph.onMove, p.graph.onHover, p.graph.onMenu = p.moved, p.hover, p.showMenu
	p.graph.onKey, p.graph.onRune, p.graph.onCopy = p.typedKey, p.typedRune, p.copyName
	p.graph.onTap, p.graph.onDoubleTap = p.tapped, p.doubleTapped
	p.crumbs.onHover = p.hover
	p.crumbs.onTap = func(n model.Node) {
		panel.TakeFocus(p.graph)
		p.choose(n)
		p.zoomTo(n)
	}

	p.body = panel.NewBody(control.Column(p.graph,
		p.minimap, control.Rule(), control.OnChrome(control.Pad(0, look.Gap, p.finder.Content())), control.Rule(), p.graph))
	p.loader = host.NewLoader(p.body)
	p.content = control.Column(p.body, p.bar.content, p.body)
	return p
}

// Content implements panel.Panel.
func (p *Panel) Content() fyne.CanvasObject { return p.content }

// Keyboard implements panel.Panel.
func (p *Panel) Keyboard() fyne.Focusable { return p.graph }

// Pause implements panel.Panel.
func (p *Panel) Pause() {
	p.paused = true
	p.loader.Pause()
	p.finder.Pause()
	p.cancel()
	p.graph.show(p.graph.goal)
}

// Successor implements panel.Keeper.
func (p *Panel) Successor() panel.Panel {
	next := New(p.host)
	current, zoomed := p.bookmarks()
	next.options, next.wasCurrent, next.wasZoomed = p.options, current.Detached(), zoomed.Detached()
	return next
}

func (p *Panel) bookmarks() (current, zoomed stacks.Bookmark) {
	if p.tree == nil {
		return p.wasCurrent, p.wasZoomed
	}
	return stacks.Mark(p.tree, p.current.ID), stacks.Mark(p.tree, p.zoomed.ID)
}

func (p *Panel) cancel() {
	p.layouts.Cancel()
	p.walks.Cancel()
	p.steps = nil
}

// loaded is a new tree, with the nodes that stand where the old tree's current and zoomed did.
type loaded struct {
	tree            panel.Tree
	whole           *paint.Sheet
	current, zoomed model.Node
}

// Update implements panel.Panel.
func (p *Panel) Update(s panel.State) {
	p.paused = false
	p.bar.update(s)
	if p.graph.setScale(s.Scale) {
		p.minimap.Refresh()
	}
	backend, options, viewport := p.host.Backend(), p.TreeOptions(), p.viewport(paint.Whole)
	current, zoomed := p.bookmarks()
	panel.Load(p.loader, s, func(ctx context.Context) (l loaded, err error) {
		l.tree, err = backend.Tree(ctx, s.Query, options)
		if err != nil {
			return l, err
		}
		l.whole, err = layOut(ctx, l.tree, viewport)
		if err != nil {
			return l, err
		}
		l.current, err = current.Find(ctx, l.tree)
		if err != nil {
			return l, err
		}
		l.zoomed, err = zoomed.Find(ctx, l.tree)
		return l, err
	}, p.show)
	p.follow(s)
}

func (p *Panel) show(l loaded) {
	p.cancel()
	p.tree, p.current, p.zoomed = l.tree, l.current, l.zoomed
	if p.zoomed.From == p.zoomed.To {
		p.zoomed = l.tree.Node(0)
	}
	p.graph.setDetail(l.whole)
	p.crumbs.setPath(p.tree.Path(p.current.ID))
	p.graph.show(p.cameraOn(p.zoomed))
	if h := l.tree.Header(); h.Kept == 0 && h.Base.Kept == 0 {
		p.body.SayEmpty(h)
	}
	p.follow(p.host.State())
}

// follow brings the marks and the search in step with the state.
func (p *Panel) follow(s panel.State) {
	if p.tree == nil || p.loader.Busy() {
		p.finder.Pause()
		return
	}
	if p.current.Depth > 0 && p.current.Function != s.Selected {
		// The details select a caller or a callee, which is meant to be this one's.
		p.current = stacks.Neighbour(p.tree, p.current, p.graph.detail.Below(p.current), s.Selected)
		p.crumbs.setPath(p.tree.Path(cmp.Or(p.current.ID, p.zoomed.ID)))
	}
	searched := p.finder.Follow(p.tree, s)
	marks := paint.Marks{Function: s.Selected, Node: p.current.ID, Matches: p.finder.Matches()}
	if old := p.graph.marks; searched || old.Function != marks.Function || old.Node != marks.Node {
		p.graph.setMarks(marks)
	}
	if searched {
		p.minimap.Refresh()
	}
	p.moved()
}

// viewport returns what to lay out for a camera. It is rounded up, so that a small
// change of size or scroll needs no new layout.
func (p *Panel) viewport(v paint.Camera) model.Viewport {
	const step = 128
	width := p.graph.width()
	if p.graph.Size().IsZero() {
		width = 1000 // a panel gets its size after its first Update
	}
	// Limiting the depth bounds the work for many very deep stacks.
	depth := 1024
	for float64(depth) < v.Scroll+p.graph.page()+step {
		depth *= 4
	}
	return model.Viewport{From: v.From, To: v.To, Pixels: (int(width) + step - 1) / step * step, MaxDepth: depth}
}

func layOut(ctx context.Context, tree panel.Tree, v model.Viewport) (*paint.Sheet, error) {
	flame, err := tree.Layout(ctx, v)
	if err != nil {
		return nil, err
	}
	return paint.NewSheet(flame, v, tree.Header().Compared), nil
}

// moved fetches the layout for where the graph is going. One that is on its way
// is left to finish, or nothing would arrive until the mouse stopped.
func (p *Panel) moved() {
	g := p.graph
	p.minimap.follow()
	p.bar.reset.SetOff(g.goal == paint.Whole)
	if p.tree == nil || p.paused || p.layouts.Busy() {
		return
	}
	tree, wanted := p.tree, p.viewport(g.goal)
	switch {
	case g.detail.Serves(wanted):
		if settled := g.scrolled(g.goal, g.goal.Scroll); settled != g.goal {
			g.glideTo(settled)
		}
	case g.whole.Serves(wanted):
		g.setDetail(g.whole)
		p.moved()
	default:
		background.Run(p.layouts, func(ctx context.Context) (*paint.Sheet, error) { return layOut(ctx, tree, wanted) },
			func(sheet *paint.Sheet, err error) {
				if err != nil {
					p.body.Fail(err)
					return
				}
				g.setDetail(sheet)
				p.moved()
			})
	}
}

func (p *Panel) hover(n *model.Node, at fyne.Position) {
	if n == nil {
		p.host.Tip.Hide()
		return
	}
	p.host.Tip.Show(at, caption.Name(*n), stacks.Figures(*n, p.tree.Header(), p.host.State().Scale)...)
}

// TreeOptions implements panel.Grapher.
func (p *Panel) TreeOptions() model.TreeOptions {
	if !p.host.State().Compared {
		return model.TreeOptions{Inverted: p.options.Inverted}
	}
	return p.options
}

// Zoom implements panel.Grapher.
func (p *Panel) Zoom() (from, to float64) { return p.graph.goal.From, p.graph.goal.To }

func (p *Panel) setOptions(options model.TreeOptions) {
	if options != p.options {
		p.options = options
		p.loader.Forget()
		p.Update(p.host.State())
		p.host.ActionsChanged()
	}
}

// Picture implements panel.Grapher. It shows the span in sight, with the rows that are scrolled away too.
func (p *Panel) Picture() image.Image {
	const scale, mostRows = 2, 250
	g := p.graph
	if p.tree == nil || p.body.Covered() {
		return nil
	}
	camera, rows := g.camera, g.detail.Depth()+1
	camera.Scroll = max(0, min(camera.Scroll, float64(rows-mostRows)))
	picture := image.NewRGBA(image.Rect(0, 0, scale*max(int(g.width()), 800), scale*paint.RowHeight*min(rows, mostRows)))
	paint.NewPainter(scale).Paint(picture, camera, colors(), g.marks, g.sheets()...)
	return picture
}
