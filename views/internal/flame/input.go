package flame

import (
	"image"
	"math"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// pointer is what the mouse is doing.
type pointer struct {
	// A drag pans or moves the scrollbar, as decided where it starts.
	dragging, scrolling bool
	// Fyne holds a click back while it waits for a second, so double clicks are counted here.
	tappedAt   fyne.Position
	tappedWhen time.Time
}

// notch is how far Fyne scrolls for one click of a wheel.
const notch = 25

// nodeAt returns the box under a position, or nil.
func (g *graph) nodeAt(at fyne.Position) *model.Node {
	if at.X >= g.width() {
		return nil
	}
	scale := g.painter.Scale()
	depth, x := g.grid().Locate(image.Pt(int(at.X*scale), int(at.Y*scale)))
	for _, sheet := range slices.Backward(g.sheets()) {
		if n, ok := sheet.At(depth, x); ok {
			return &n
		}
	}
	return nil
}

// boxOf returns where a node is in sight.
func (g *graph) boxOf(n model.Node) (fyne.Position, fyne.Size) {
	box, scale := g.grid().Box(n), g.painter.Scale()
	return fyne.NewPos(float32(box.Min.X)/scale, float32(box.Min.Y)/scale), fyne.NewSize(float32(box.Dx())/scale, float32(box.Dy())/scale)
}

func (g *graph) onScrollbar(at fyne.Position) bool {
	return at.X >= g.width() && !g.thumb.Hidden
}

// MouseIn implements desktop.Hoverable.
func (g *graph) MouseIn(e *desktop.MouseEvent) { g.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable. It never redraws the raster.
func (g *graph) MouseMoved(e *desktop.MouseEvent) {
	n := g.nodeAt(e.Position)
	if n == nil {
		g.MouseOut()
		return
	}
	corner, size := g.boxOf(*n)
	g.hover.FillColor, g.hover.StrokeColor = look.Colors().Hover, look.Colors().Text
	g.hover.Move(corner)
	g.hover.Resize(size)
	if g.hover.Hidden {
		g.hover.Show()
		g.hover.Refresh()
	}
	g.onHover(n, e.AbsolutePosition)
}

// MouseOut implements desktop.Hoverable.
func (g *graph) MouseOut() {
	if !g.hover.Hidden {
		g.hover.Hide()
		g.onHover(nil, fyne.Position{})
	}
}

// Tapped implements fyne.Tappable.
func (g *graph) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(g)
	p := &g.pointer
	moved := e.Position.Subtract(p.tappedAt)
	switch {
	case g.onScrollbar(e.Position):
		g.scrollTo(e.Position.Y)
	case time.Since(p.tappedWhen) < fyne.CurrentApp().Driver().DoubleTapDelay() && max(moved.X, -moved.X, moved.Y, -moved.Y) < 4:
		node := g.nodeAt(p.tappedAt)
		p.tappedWhen = time.Time{}
		g.onDoubleTap(node)
	default:
		p.tappedAt, p.tappedWhen = e.Position, time.Now()
		g.onTap(g.nodeAt(e.Position))
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (g *graph) TappedSecondary(e *fyne.PointEvent) {
	panel.TakeFocus(g)
	g.onMenu(g.nodeAt(e.Position), e.AbsolutePosition)
}

// Scrolled implements fyne.Scrollable. The wheel zooms; with Shift, or over the scrollbar, it scrolls.
func (g *graph) Scrolled(e *fyne.ScrollEvent) {
	across, along := float64(e.Scrolled.DX), float64(e.Scrolled.DY)
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	switch {
	case ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0, g.onScrollbar(e.Position):
		// Most systems turn a wheel with Shift sideways.
		g.show(g.scrolled(g.camera, g.camera.Scroll-3*g.down()*(across+along)/notch))
	case math.Abs(across) > math.Abs(along):
		g.show(g.camera.Panned(-2 * across / float64(g.width())))
	default:
		notches := max(-4, min(4, along/notch))
		g.show(g.camera.Zoomed(math.Pow(1.35, notches), float64(e.Position.X/g.width())))
	}
}

// Dragged implements fyne.Draggable.
func (g *graph) Dragged(e *fyne.DragEvent) {
	p := &g.pointer
	if !p.dragging {
		panel.TakeFocus(g)
		p.dragging, p.scrolling = true, g.onScrollbar(e.Position.Subtract(e.Dragged))
	}
	if p.scrolling {
		g.scrollTo(e.Position.Y)
		return
	}
	panned := g.camera.Panned(-float64(e.Dragged.DX / g.width()))
	g.show(g.scrolled(panned, g.camera.Scroll-g.down()*float64(e.Dragged.DY/paint.RowHeight)))
}

// DragEnd implements fyne.Draggable.
func (g *graph) DragEnd() { g.pointer = pointer{} }

func (g *graph) scrollTo(y float32) {
	_, height := g.thumbSpan()
	g.show(g.scrolled(g.camera, math.Round(g.fromTop(float64((y-height/2)/(g.Size().Height-height)))*g.lastScroll())))
}

// FocusGained implements fyne.Focusable.
func (*graph) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*graph) FocusLost() {}

// TypedKey implements fyne.Focusable.
func (g *graph) TypedKey(e *fyne.KeyEvent) { g.onKey(e) }

// TypedRune implements fyne.Focusable.
func (g *graph) TypedRune(r rune) { g.onRune(r) }

// TypedShortcut implements fyne.Shortcutable.
func (g *graph) TypedShortcut(s fyne.Shortcut) {
	if _, ok := s.(*fyne.ShortcutCopy); ok {
		g.onCopy()
	}
}
