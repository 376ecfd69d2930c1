package details

import (
	"cmp"
	"strconv"
	"strings"
	"time"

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
		return
	}
	row := c.rowAt(e.Position)
	switch {
	case row < 0 || row >= len(c.rows):
	case row == c.cursor && time.Since(c.tappedWhen) < fyne.CurrentApp().Driver().DoubleTapDelay():
		c.tappedWhen = time.Time{}
		c.onEdit()
	default:
		c.tappedWhen = time.Now()
		c.moveTo(row)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (c *code) TappedSecondary(e *fyne.PointEvent) {
	if row := c.rowAt(e.Position); row >= 0 && row < len(c.rows) {
		panel.TakeFocus(c)
		c.moveTo(row)
		c.showMenu(e.AbsolutePosition)
	}
}

// rowAt counts on through the notes. It is -1 on the titles.
func (c *code) rowAt(at fyne.Position) int {
	if at.Y < codeLine {
		return -1
	}
	return int((at.Y - codeLine + c.offset.Y) / codeLine)
}

// MouseIn implements desktop.Hoverable.
func (c *code) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable. It shows what the pane is too narrow for.
func (c *code) MouseMoved(e *desktop.MouseEvent) {
	i := c.rowAt(e.Position)
	switch {
	case i < 0 || i >= len(c.rows) || c.onScrollbar(e.Position):
		c.MouseOut()
	case c.rows[i].OfBase:
		c.host.Tip.Show(e.AbsolutePosition, "Line "+strconv.Itoa(c.rows[i].Line)+" of the base side's version")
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
