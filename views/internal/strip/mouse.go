package strip

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/plot"
)

// A part is what the mouse has hold of.
type part int

const (
	nothing part = iota
	edge         // of a range, or of the new one that a drag draws
	body
)

// A drag changes one range.
type drag struct {
	part part
	// second is set for the range that the selected one is compared with.
	second bool
	// anchor is the edge that stays, or where the body was taken.
	anchor   time.Duration
	was, now model.TimeRange
}

// grab returns the drag that would start at a position.
func (c *chart) grab(x float32) drag {
	const reach = 5
	axis, s := c.axis(), c.strip
	fresh := drag{part: edge, anchor: axis.Pointed(x)}
	if (s.armed || plot.ShiftHeld()) && s.host.CanCompareRange() {
		fresh.second = true
		return fresh
	}
	for i, r := range []model.TimeRange{c.ranges.Selected, c.ranges.Second} {
		end := plot.End(r, axis.To)
		left, right := axis.X(r.From), axis.X(end)
		inward := min(reach, (right-left)/4) // a narrow range keeps some body
		d := drag{part: edge, second: i == 1, was: r}
		switch {
		case r == model.TimeRange{} || x < left-reach || x > right+reach:
			continue
		case x <= left+inward:
			d.anchor = end
		case x >= right-inward:
			d.anchor = r.From
		default:
			d.part, d.anchor = body, axis.Time(x)
		}
		return d
	}
	return fresh
}

// Dragged implements fyne.Draggable.
func (c *chart) Dragged(e *fyne.DragEvent) {
	if c.strip.host.Contents().Recording == nil {
		return
	}
	if c.drag.part == nothing {
		c.strip.host.Tip.Hide()
		c.drag = c.grab(e.Position.X - e.Dragged.DX)
	}
	d, axis := &c.drag, c.axis()
	if d.part == body {
		length := plot.End(d.was, axis.To) - d.was.From
		from := max(0, min(d.was.From+axis.Round(axis.Time(e.Position.X)-d.anchor), axis.To-length))
		d.now = plot.Between(from, from+length, axis.To)
	} else {
		d.now = plot.Between(d.anchor, axis.Pointed(e.Position.X), axis.To)
	}
	c.strip.show()
	c.strip.Follow()
}

// DragEnd implements fyne.Draggable.
func (c *chart) DragEnd() {
	if d := c.drag; d.part != nothing {
		c.drag = drag{}
		c.strip.dropped(d)
	}
}

// Tapped implements fyne.Tappable. A click beside the range goes back to the whole recording.
func (c *chart) Tapped(e *fyne.PointEvent) {
	if d := c.grab(e.Position.X); d.was == (model.TimeRange{}) && !d.second && !c.ranges.Compared {
		c.strip.host.SelectRange(model.TimeRange{})
	}
}

// Cursor implements desktop.Cursorable.
func (c *chart) Cursor() desktop.Cursor {
	return map[part]desktop.Cursor{nothing: desktop.CrosshairCursor, edge: desktop.HResizeCursor, body: desktop.PointerCursor}[c.hovered]
}

// MouseIn implements desktop.Hoverable.
func (c *chart) MouseIn(e *desktop.MouseEvent) { c.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (c *chart) MouseMoved(e *desktop.MouseEvent) {
	a := c.activity
	if c.drag.part != nothing || len(a.Totals) == 0 {
		return
	}
	c.hovered = nothing
	if d := c.grab(e.Position.X); d.was != (model.TimeRange{}) {
		c.hovered = d.part
	}
	axis := c.axis()
	i := min(int(float64(axis.Time(e.Position.X))/float64(axis.To)*float64(len(a.Totals))), len(a.Totals)-1)
	lines := []string{describe.Quantity(a.Totals[i], a.Type) + " in this bar of " + plot.Length(a.Span/time.Duration(len(a.Totals)))}
	if a.Matched != nil {
		lines = append(lines, units.Percent(units.Share(a.Matched[i], a.Totals[i]))+" of that in "+c.function)
	}
	below := e.AbsolutePosition.AddXY(0, c.Size().Height-e.Position.Y-16)
	c.strip.host.Tip.Show(below, plot.Label(axis.Pointed(e.Position.X)), lines...)
}

// MouseOut implements desktop.Hoverable.
func (c *chart) MouseOut() { c.strip.host.Tip.Hide() }
