package trend

import (
	"slices"
	"sort"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
)

// A drag runs from the point where it began. Its span is empty while there is none.
type drag struct {
	anchor int
	span   model.Span
}

// pointAt returns the point whose bar is at a position, or nearest to it.
func (c *chart) pointAt(x float32) int {
	bars := c.bars()
	after := sort.Search(len(bars), func(i int) bool { return bars[i].left > x })
	return bars[max(after-1, 0)].point
}

// Tapped implements fyne.Tappable.
func (c *chart) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(c)
	if len(c.trend.Points) > 0 && e.Position.X >= leftRoom {
		point := c.pointAt(e.Position.X)
		c.pick(model.Span{First: point, End: point + 1})
	}
}

func (c *chart) pick(span model.Span) {
	c.host.Tip.Hide()
	span.End = min(span.End, len(c.trend.Points))
	if span.Len() <= 0 {
		return
	}
	if first, _ := describe.Ends(c.trend.Points[span.First:span.End]); first < 0 {
		c.host.Status("There is no profile here: " + c.trend.Points[span.First].Gap)
		return
	}
	c.picker.pick(span, plot.ShiftHeld())
}

// Dragged implements fyne.Draggable.
func (c *chart) Dragged(e *fyne.DragEvent) {
	if len(c.trend.Points) == 0 {
		return
	}
	d, r := &c.drag, c.ruler()
	if d.span.Len() == 0 {
		panel.TakeFocus(c)
		c.host.Tip.Hide()
		d.anchor = r.pointAt(e.Position.X - e.Dragged.DX)
	}
	point := r.pointAt(e.Position.X)
	d.span = model.Span{First: min(d.anchor, point), End: max(d.anchor, point) + 1}
	c.Refresh()
}

// DragEnd implements fyne.Draggable.
func (c *chart) DragEnd() {
	span := c.drag.span
	c.drag = drag{}
	c.pick(span)
	c.Refresh()
}

// MouseIn implements desktop.Hoverable.
func (c *chart) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *chart) MouseMoved(e *desktop.MouseEvent) {
	if len(c.trend.Points) == 0 || e.Position.X < leftRoom || c.drag.span.Len() > 0 {
		c.MouseOut()
		return
	}
	at := c.pointAt(e.Position.X)
	c.host.Tip.Show(e.AbsolutePosition, c.trend.Points[at].Name, c.figures(at, e.Position.Y)...)
}

// figures tells of a point, and of its layer at a height.
func (c *chart) figures(at int, y float32) []string {
	var lines []string
	point, unit := c.trend.Points[at], c.trend.Type.Unit
	if !point.Time.IsZero() {
		lines = append(lines, point.Time.Local().Format(time.DateTime))
	}
	if slices.Contains(c.pauses, at) {
		lines = append(lines, plot.Length(point.Time.Sub(c.trend.Points[at-1].Time))+" after the point before")
	}
	if point.Restart != "" {
		lines = append(lines, "The program "+describe.Restart(point.Restart))
	}
	if point.Gap != "" {
		return append(lines, "No profile: "+point.Gap)
	}
	lines = append(lines, "Total: "+units.FormatFloat(c.heights[at], unit))
	part := func(name string, value int64) {
		lines = append(lines, name+": "+units.Format(value, unit)+" ("+units.Percent(units.Share(value, int64(c.heights[at])))+")")
	}
	var above float64
	for _, layer := range c.trend.Layers {
		above += size(layer.Values[at])
		if y >= c.y(above) && len(c.trend.Layers) > 1 {
			part(layer.Name, layer.Values[at])
			break
		}
	}
	if c.cum != nil {
		part("Cum of "+c.function, c.cum[at])
	}
	for _, f := range c.trend.Findings {
		if f.At == at {
			lines = append(lines, f.Name+" "+f.Sentence)
		}
	}
	return lines
}

// MouseOut implements desktop.Hoverable.
func (c *chart) MouseOut() { c.host.Tip.Hide() }

// step opens the point so many from the open one, passing over gaps. With Shift the open span grows instead.
func (c *chart) step(by int) {
	from := c.shown.First
	if by > 0 {
		from = c.shown.End - 1
	}
	first, last := describe.Ends(c.trend.Points)
	if first < 0 {
		return
	}
	to := max(first, min(from+by, last))
	for c.trend.Points[to].Gap != "" {
		to += max(-1, min(by, 1))
	}
	span := model.Span{First: to, End: to + 1}
	if plot.ShiftHeld() && c.shown.Len() > 0 {
		span = model.Span{First: min(to, c.shown.First), End: max(to+1, c.shown.End)}
	}
	if c.picker.armed && c.shown.Len() > 0 && !overlap(span, c.shown) {
		c.picker.compare(c.shown, span)
		return
	}
	c.picker.open(span)
}

// FocusGained implements fyne.Focusable.
func (*chart) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (*chart) FocusLost() {}

// TypedKey implements fyne.Focusable.
func (c *chart) TypedKey(e *fyne.KeyEvent) {
	switch all := len(c.trend.Points); {
	case e.Name == fyne.KeyLeft:
		c.step(-1)
	case e.Name == fyne.KeyRight:
		c.step(1)
	case e.Name == fyne.KeyHome:
		c.step(-all)
	case e.Name == fyne.KeyEnd:
		c.step(all)
	case e.Name == fyne.KeyEscape && c.picker.armed:
		c.picker.arm()
	default:
		panel.PassKey(c, e)
	}
}

// TypedRune implements fyne.Focusable.
func (c *chart) TypedRune(r rune) { panel.PassRune(c, r) }
