package callgraph

import (
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/bezier"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/panel"
)

// none stands for no node or edge.
const none = -1

// A board shows a graph's drawing in one raster, and moves it with the mouse.
type board struct {
	widget.BaseWidget

	// onHover and onMenu get absolute positions.
	onHover                  func(node, edge int, at fyne.Position)
	onMenu                   func(node int, at fyne.Position)
	onTap, onDoubleTap       func(node int)
	onKey                    func(*fyne.KeyEvent)
	onRune                   func(rune)
	onCopy, onMove, onResize func()

	graph model.Graph
	// lines follow the arrows in straight pieces.
	lines [][]model.Point
	marks marks
	// moved is where the user has put the camera. Without it, all is in sight at any size.
	moved *camera
	// sought is a node to bring into sight once the board has a size.
	sought int

	// Fyne holds a click back while it waits for a second, so double clicks are counted here.
	tapped     int
	tappedWhen time.Time

	raster  *canvas.Raster
	sheet   ink.Sheet
	stencil ink.Stencil
}

// marks are what decides the colours.
type marks struct {
	scale describe.Scale
	// current is the node that keys move from. The other nodes of function are outlined too.
	current  int
	function string
	// matches are the nodes that a search leaves undimmed.
	matches  []int
	searched bool
}

func newBoard() *board {
	b := &board{marks: marks{current: none}, sought: none}
	b.raster = canvas.NewRaster(b.draw)
	b.raster.ScaleMode = canvas.ImageScalePixels
	b.ExtendBaseWidget(b)
	return b
}

func (b *board) setGraph(g model.Graph) {
	b.graph, b.lines, b.marks, b.sought = g, nil, marks{current: none}, none
	for _, arrow := range g.Drawing.Arrows {
		b.lines = append(b.lines, bezier.Flatten(arrow.Path, 16))
	}
	b.Refresh()
}

func (b *board) overview() camera { return overview(b.graph.Drawing.Size, b.Size()) }

func (b *board) camera() camera {
	if b.moved == nil {
		return b.overview()
	}
	return *b.moved
}

func (b *board) move(c camera) {
	c = c.holding(b.graph.Drawing.Size, b.Size())
	b.setCamera(&c)
}

func (b *board) showAll() { b.setCamera(nil) }

func (b *board) setCamera(c *camera) {
	b.moved = c
	b.MouseOut()
	b.Refresh()
	b.onMove()
}

func (b *board) zoomBy(factor float64, at fyne.Position) {
	c := b.camera()
	if zoom := min(c.zoom*factor, mostZoom); zoom > b.overview().zoom {
		b.move(c.zoomed(zoom, at))
	} else {
		b.showAll()
	}
}

// bring has a node in sight, and large enough to read.
func (b *board) bring(node int) {
	if b.Size().IsZero() {
		b.sought = node
		return
	}
	c, box := b.camera(), b.graph.Drawing.Boxes[node]
	if c.zoom*smallText < leastText || !c.shows(box, b.Size()) {
		b.move(camera{zoom: max(c.zoom, readable)}.pinning(centreOf(box), middleOf(b.Size())).filling(b.graph.Drawing.Size, b.Size()))
	}
}

// Resize implements fyne.Widget.
func (b *board) Resize(size fyne.Size) {
	b.BaseWidget.Resize(size)
	if node := b.sought; node != none {
		b.sought = none
		b.bring(node)
	}
	b.onResize()
}

func (b *board) nodeAt(at fyne.Position) int {
	p := b.camera().point(at)
	return slices.IndexFunc(b.graph.Drawing.Boxes, func(box model.Box) bool {
		return p.X >= box.Min.X && p.X <= box.Max.X && p.Y >= box.Min.Y && p.Y <= box.Max.Y
	})
}

// edgeAt returns the nearest arrow within reach of the pointer.
func (b *board) edgeAt(at fyne.Position) int {
	const reach = 4
	c := b.camera()
	p, nearest, gap := c.point(at), none, reach/c.zoom
	for edge, line := range b.lines {
		for i, to := range line[1:] {
			if d := distance(p, line[i], to) - b.graph.Drawing.Arrows[edge].Width/2; d < gap {
				nearest, gap = edge, d
			}
		}
	}
	return nearest
}

// distance is that of a point from a straight piece.
func distance(p, from, to model.Point) float64 {
	dx, dy := to.X-from.X, to.Y-from.Y
	along := max(0, min(1, ((p.X-from.X)*dx+(p.Y-from.Y)*dy)/max(dx*dx+dy*dy, 1e-9)))
	return math.Hypot(from.X+along*dx-p.X, from.Y+along*dy-p.Y)
}

// MouseIn implements desktop.Hoverable.
func (b *board) MouseIn(e *desktop.MouseEvent) { b.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (b *board) MouseMoved(e *desktop.MouseEvent) {
	b.onHover(b.nodeAt(e.Position), b.edgeAt(e.Position), e.AbsolutePosition)
}

// MouseOut implements desktop.Hoverable.
func (b *board) MouseOut() { b.onHover(none, none, fyne.Position{}) }

// Tapped implements fyne.Tappable.
func (b *board) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(b)
	node := b.nodeAt(e.Position)
	if node == b.tapped && time.Since(b.tappedWhen) < fyne.CurrentApp().Driver().DoubleTapDelay() {
		b.tappedWhen = time.Time{}
		b.onDoubleTap(node)
		return
	}
	b.tapped, b.tappedWhen = node, time.Now()
	b.onTap(node)
}

// TappedSecondary implements fyne.SecondaryTappable.
func (b *board) TappedSecondary(e *fyne.PointEvent) {
	panel.TakeFocus(b)
	b.onMenu(b.nodeAt(e.Position), e.AbsolutePosition)
}

// Scrolled implements fyne.Scrollable. The wheel zooms, and a sideways one pans.
func (b *board) Scrolled(e *fyne.ScrollEvent) {
	const notch = 25 // how far Fyne scrolls for one click of a wheel
	across, along := float64(e.Scrolled.DX), float64(e.Scrolled.DY)
	if math.Abs(across) > math.Abs(along) {
		b.move(b.camera().panned(fyne.NewDelta(2*e.Scrolled.DX, 0)))
		return
	}
	b.zoomBy(math.Pow(1.25, max(-4, min(4, along/notch))), e.Position)
}

// Dragged implements fyne.Draggable.
func (b *board) Dragged(e *fyne.DragEvent) {
	panel.TakeFocus(b)
	b.move(b.camera().panned(e.Dragged))
}

// DragEnd implements fyne.Draggable.
func (*board) DragEnd() {}

// FocusGained implements fyne.Focusable.
func (*board) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*board) FocusLost() {}

// TypedKey implements fyne.Focusable.
func (b *board) TypedKey(e *fyne.KeyEvent) { b.onKey(e) }

// TypedRune implements fyne.Focusable.
func (b *board) TypedRune(r rune) { b.onRune(r) }

// TypedShortcut implements fyne.Shortcutable.
func (b *board) TypedShortcut(s fyne.Shortcut) {
	if _, ok := s.(*fyne.ShortcutCopy); ok {
		b.onCopy()
	}
}

// CreateRenderer implements fyne.Widget.
func (b *board) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(b.raster) }

// MinSize implements fyne.Widget.
func (*board) MinSize() fyne.Size { return fyne.NewSize(120, 80) }
