package tags

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const (
	chartHeight = 170
	chartMargin = 14
	chartTop    = 28
	chartAxis   = 26
)

// A histogram shows the cost over a numeric tag. Dragging across it picks a range.
type histogram struct {
	widget.BaseWidget
	host   *panel.Host
	picked func(from, to int64)

	bins   []bin
	unit   string
	header model.Header
	scale  describe.Scale
	// The bins from anchor to cursor are marked; cursor is -1 when none is.
	anchor, cursor           int
	dragging, focused, shift bool

	raster *canvas.Raster
	sheet  ink.Sheet
}

func newHistogram(host *panel.Host, picked func(from, to int64)) *histogram {
	h := &histogram{host: host, picked: picked, cursor: -1}
	h.raster = canvas.NewRaster(h.draw)
	h.raster.ScaleMode = canvas.ImageScalePixels
	h.raster.SetMinSize(fyne.NewSize(120, chartHeight))
	h.Hidden = true
	h.ExtendBaseWidget(h)
	return h
}

func (h *histogram) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(h.raster) }

func (h *histogram) show(k key, header model.Header, scale describe.Scale) {
	h.bins, h.unit, h.header, h.scale = k.bins, k.Unit, header, scale
	h.mark(-1, -1)
}

func (h *histogram) mark(anchor, cursor int) {
	h.anchor, h.cursor = anchor, cursor
	h.Refresh()
}

func (h *histogram) binWidth() float32 {
	return (h.Size().Width - 2*chartMargin) / float32(len(h.bins))
}

func (h *histogram) binAt(x float32) int {
	return max(min(int((x-chartMargin)/h.binWidth()), len(h.bins)-1), 0)
}

// label writes a value. Timestamps differ only in their last digits, so they are written from the first.
func (h *histogram) label(v int64) string {
	first, last := h.bins[0].from, h.bins[len(h.bins)-1].to
	if v != first && first > 0 && last-first < first/10 && units.Parse(h.unit).Dimension != units.None {
		return "+" + units.Format(v-first, h.unit)
	}
	return units.Format(v, h.unit)
}

// describe returns the range of some bins, and their cost.
func (h *histogram) describe(a, b int) (span, cost string) {
	var total, base int64
	for _, bin := range h.bins[min(a, b) : max(a, b)+1] {
		total, base = total+bin.total, base+bin.base
	}
	cost = units.Format(total, h.header.Type.Unit) + " (" + units.Percent(units.Share(total, h.header.Total)) + ")"
	if h.header.Compared {
		cost = "base " + units.Format(base, h.header.Type.Unit) + ", new " + cost
	}
	return h.label(h.bins[min(a, b)].from) + " to " + h.label(h.bins[max(a, b)].to), cost
}

func (h *histogram) draw(width, height int) image.Image {
	colors, size := look.Colors(), h.Size()
	h.sheet.Reset(width, height, size, colors.Surface)
	if len(h.bins) == 0 {
		return h.sheet.Release()
	}
	floor, step := size.Height-chartAxis, h.binWidth()
	small := ink.Type{Size: look.SmallTextSize, Color: colors.Muted}
	caption := "Drag across the bars to keep only those values"
	if h.cursor >= 0 {
		first, last := min(h.anchor, h.cursor), max(h.anchor, h.cursor)
		h.sheet.Box(chartMargin+float32(first)*step, chartTop-4, float32(last-first+1)*step, floor-chartTop+4, colors.Selection)
		span, cost := h.describe(first, last)
		caption = span + ": " + cost
	}
	h.sheet.Text(caption, chartMargin, 13, size.Width-2*chartMargin, small)
	h.drawBars(floor, colors)
	small.Figure = true
	h.sheet.Box(chartMargin, floor, size.Width-2*chartMargin, 1, colors.Faint)
	for i := 0; i < len(h.bins); i += max(int(math.Ceil(float64(84/step))), 1) {
		if x := chartMargin + float32(i)*step; x < size.Width-64 {
			h.sheet.Box(x, floor, 1, 4, colors.Faint)
			h.sheet.Text(h.label(h.bins[i].from), x, floor+13, 82, small)
		}
	}
	h.sheet.Box(0, size.Height-1, size.Width, 1, colors.Line)
	return h.sheet.Release()
}

func (h *histogram) drawBars(floor float32, colors *look.Palette) {
	var most float64
	for _, b := range h.bins {
		most = max(most, math.Abs(float64(b.total)*h.scale.New), math.Abs(float64(b.base)*h.scale.Base))
	}
	bar := func(x, width float32, value float64, tone look.Tone) {
		if value != 0 {
			length := max(float32(math.Abs(value)/most)*(floor-chartTop), 1)
			h.sheet.Box(x, floor-length, width, length, colors.Of(tone))
		}
	}
	width := h.binWidth() - 1
	for i, b := range h.bins {
		x := chartMargin + float32(i)*h.binWidth()
		if h.header.Compared {
			bar(x, width/2, float64(b.base)*h.scale.Base, look.SecondBar)
			bar(x+width/2, width/2, float64(b.total)*h.scale.New, look.Bar)
		} else {
			bar(x, width, float64(b.total), look.Bar)
		}
	}
	if h.header.Compared {
		x := h.Size().Width - 110
		for i, name := range []string{"base", "new"} {
			h.sheet.Box(x+float32(i)*54, 9, 8, 8, colors.Of([]look.Tone{look.SecondBar, look.Bar}[i]))
			h.sheet.Text(name, x+float32(i)*54+12, 13, 40, ink.Type{Size: look.SmallTextSize, Color: colors.Muted})
		}
	}
}

func (h *histogram) pick() {
	if h.cursor >= 0 {
		h.picked(h.bins[min(h.anchor, h.cursor)].from, h.bins[max(h.anchor, h.cursor)].to)
	}
}

func (h *histogram) Dragged(e *fyne.DragEvent) {
	if !h.dragging {
		h.dragging, h.anchor = true, h.binAt(e.Position.X-e.Dragged.DX)
		h.host.Tip.Hide()
	}
	h.mark(min(h.anchor, len(h.bins)-1), h.binAt(e.Position.X))
}

func (h *histogram) DragEnd() {
	h.dragging = false
	if len(h.bins) > 0 {
		h.pick()
	}
}

func (h *histogram) Tapped(e *fyne.PointEvent) {
	h.mark(h.binAt(e.Position.X), h.binAt(e.Position.X))
	h.pick()
}

func (*histogram) Cursor() desktop.Cursor          { return desktop.CrosshairCursor }
func (h *histogram) MouseIn(e *desktop.MouseEvent) { h.MouseMoved(e) }
func (h *histogram) MouseOut()                     { h.host.Tip.Hide() }

func (h *histogram) MouseMoved(e *desktop.MouseEvent) {
	span, cost := h.describe(h.binAt(e.Position.X), h.binAt(e.Position.X))
	h.host.Tip.Show(e.AbsolutePosition, span, cost)
}

func (h *histogram) FocusGained() {
	h.focused = true
	h.mark(0, min(0, len(h.bins)-1))
}

func (h *histogram) FocusLost() {
	h.focused, h.shift = false, false
	h.mark(-1, -1)
}

func (h *histogram) TypedRune(r rune) {
	h.shift = false // as in a grid
	panel.PassRune(h, r)
}
func (h *histogram) KeyDown(e *fyne.KeyEvent) { h.shift = h.shift || panel.IsShift(e) }
func (h *histogram) KeyUp(e *fyne.KeyEvent)   { h.shift = h.shift && !panel.IsShift(e) }

func (h *histogram) TypedKey(e *fyne.KeyEvent) {
	move := func(by int) {
		to := min(max(h.cursor+by, 0), len(h.bins)-1)
		if !h.shift || h.cursor < 0 {
			h.anchor = to
		}
		h.mark(h.anchor, to)
	}
	switch e.Name {
	case fyne.KeyLeft:
		move(-1)
	case fyne.KeyRight:
		move(1)
	case fyne.KeyReturn, fyne.KeyEnter:
		h.pick()
	default:
		panel.PassKey(h, e)
	}
}
