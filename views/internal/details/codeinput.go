package details

import (
	"cmp"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/caption"
	"proflens/model"
	"proflens/views/internal/panel"
)

func (c *code) scrollBy(across, along float32) {
	c.offset = c.offset.AddXY(across, along)
	c.settle()
	c.host.Tip.Hide()
	c.Refresh()
}

func (c *code) onScrollbar(at fyne.Position) bool {
	return at.X >= c.Size().Width-scrollbarWidth && c.extent() > c.page()
}

func (c *code) scrollTo(y float32) {
	_, length := c.thumb()
	c.scrollBy(0, (y-codeLine-length/2)/(c.page()-length)*(c.extent()-c.page())-c.offset.Y)
}

// Scrolled implements fyne.Scrollable.
func (c *code) Scrolled(e *fyne.ScrollEvent) { c.scrollBy(-2*e.Scrolled.DX, -2*e.Scrolled.DY) }

// Dragged implements fyne.Draggable.
func (c *code) Dragged(e *fyne.DragEvent) {
	if !c.dragging {
		c.dragging, c.scrolling = true, c.onScrollbar(e.Position.Subtract(e.Dragged))
	}
	if c.scrolling {
		c.scrollTo(e.Position.Y)
	} else {
		c.scrollBy(-e.Dragged.DX, -e.Dragged.DY)
	}
}

// DragEnd implements fyne.Draggable.
func (c *code) DragEnd() { c.dragging = false }

// Tapped implements fyne.Tappable.
func (c *code) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(c)
	if c.onScrollbar(e.Position) {
		c.scrollTo(e.Position.Y)
	}
}

// MouseIn implements desktop.Hoverable.
func (c *code) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable. It shows what the pane is too narrow for.
func (c *code) MouseMoved(e *desktop.MouseEvent) {
	i := int((e.Position.Y - codeLine + c.offset.Y) / codeLine)
	switch {
	case e.Position.Y < codeLine || i >= len(c.rows)+len(c.notes) || c.onScrollbar(e.Position):
		c.MouseOut()
	case i >= len(c.rows):
		c.host.Tip.Show(e.AbsolutePosition, c.notes[i-len(c.rows)])
	case c.rows[i].Cost == model.Cost{}:
		c.MouseOut()
	default:
		row := c.rows[i]
		title := cmp.Or(strings.TrimSpace(textOf(row)), "Line "+strconv.Itoa(row.Line))
		c.host.Tip.Show(e.AbsolutePosition, title, caption.Figures(model.Node{Cost: row.Cost}, c.header, c.host.State().Scale)...)
	}
}

// MouseOut implements desktop.Hoverable.
func (c *code) MouseOut() { c.host.Tip.Hide() }

// FocusGained implements fyne.Focusable.
func (c *code) FocusGained() {
	c.focused = true
	c.Refresh()
}

// FocusLost implements fyne.Focusable.
func (c *code) FocusLost() {
	c.focused = false
	c.Refresh()
}

// TypedRune implements fyne.Focusable.
func (c *code) TypedRune(r rune) { panel.PassRune(c, r) }

// TypedKey implements fyne.Focusable.
func (c *code) TypedKey(e *fyne.KeyEvent) {
	by, ok := map[fyne.KeyName]fyne.Delta{
		fyne.KeyUp: {DY: -codeLine}, fyne.KeyDown: {DY: codeLine},
		fyne.KeyLeft: {DX: -figureWidth}, fyne.KeyRight: {DX: figureWidth},
		fyne.KeyPageUp: {DY: -c.page()}, fyne.KeyPageDown: {DY: c.page()},
		fyne.KeyHome: {DY: -c.extent()}, fyne.KeyEnd: {DY: c.extent()},
	}[e.Name]
	if ok {
		c.scrollBy(by.DX, by.DY)
	} else {
		panel.PassKey(c, e)
	}
}
