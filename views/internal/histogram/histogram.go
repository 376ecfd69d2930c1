// Package histogram is a row of bars, of which the user picks a range by dragging or with the keys.
package histogram

import (
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const (
	// Height is the least that a chart takes.
	Height      = 170
	chartMargin = 14
	chartTop    = 28
	chartAxis   = 26
)

// Bars are what a chart shows.
type Bars struct {
	// Heights has one for each bin, on any scale. Base, unless it is nil, stands beside it.
	Heights, Base []float64
	// Label writes the value at which a bin starts.
	Label func(bin int) string
	// Describe says which values some bins have, and how much they hold.
	Describe func(first, last int) (values, amount string)
	// Hint is the caption while no bin is marked.
	Hint string
	// Kept, if set, reports whether a bin is among those that were picked.
	Kept func(bin int) bool
}

// A Chart draws Bars.
type Chart struct {
	widget.BaseWidget
	host   *panel.Host
	picked func(first, last int)

	bars Bars
	// The bins from anchor to cursor are marked; cursor is -1 when none is.
	anchor, cursor           int
	dragging, focused, shift bool

	raster *canvas.Raster
	sheet  ink.Sheet
}

// New returns an empty chart, which calls picked with the bins that the user picks.
func New(host *panel.Host, picked func(first, last int)) *Chart {
	h := &Chart{host: host, picked: picked, cursor: -1}
	h.raster = canvas.NewRaster(h.draw)
	h.raster.ScaleMode = canvas.ImageScalePixels
	h.raster.SetMinSize(fyne.NewSize(120, Height))
	h.ExtendBaseWidget(h)
	return h
}

// CreateRenderer implements fyne.Widget.
func (h *Chart) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(h.raster) }

// Set shows other bars.
func (h *Chart) Set(bars Bars) {
	h.bars = bars
	h.mark(-1, -1)
}

// Focused reports whether the chart has the keys.
func (h *Chart) Focused() bool { return h.focused }

func (h *Chart) bins() int { return len(h.bars.Heights) }

func (h *Chart) mark(anchor, cursor int) {
	h.anchor, h.cursor = anchor, cursor
	h.Refresh()
}

func (h *Chart) binWidth() float32 { return (h.Size().Width - 2*chartMargin) / float32(h.bins()) }

func (h *Chart) binAt(x float32) int {
	return max(min(int((x-chartMargin)/h.binWidth()), h.bins()-1), 0)
}

func (h *Chart) draw(width, height int) image.Image {
	colors, size := look.Colors(), h.Size()
	h.sheet.Reset(width, height, size, colors.Surface)
	if h.bins() == 0 {
		return h.sheet.Release()
	}
	floor, step := size.Height-chartAxis, h.binWidth()
	small := ink.Type{Size: look.SmallTextSize, Color: colors.Muted}
	caption, first, last := h.bars.Hint, min(h.anchor, h.cursor), max(h.anchor, h.cursor)
	if h.cursor >= 0 {
		values, amount := h.bars.Describe(first, last)
		caption = values + ": " + amount
	}
	for bin := range h.bins() {
		if first <= bin && bin <= last || h.cursor < 0 && h.bars.Kept != nil && h.bars.Kept(bin) {
			h.sheet.Box(chartMargin+float32(bin)*step, chartTop-4, step+0.5, floor-chartTop+4, colors.Selection)
		}
	}
	h.sheet.Text(caption, chartMargin, 13, size.Width-2*chartMargin, small)
	h.drawBars(floor, colors)
	small.Figure = true
	h.sheet.Box(chartMargin, floor, size.Width-2*chartMargin, 1, colors.Faint)
	for i := 0; i < h.bins(); i += max(int(math.Ceil(float64(84/step))), 1) {
		if x := chartMargin + float32(i)*step; x < size.Width-64 {
			h.sheet.Box(x, floor, 1, 4, colors.Faint)
			h.sheet.Text(h.bars.Label(i), x, floor+13, 82, small)
		}
	}
	h.sheet.Box(0, size.Height-1, size.Width, 1, colors.Line)
	return h.sheet.Release()
}

func (h *Chart) drawBars(floor float32, colors *look.Palette) {
	var most float64
	for _, value := range slices.Concat(h.bars.Heights, h.bars.Base) {
		most = max(most, math.Abs(value))
	}
	bar := func(x, width float32, value float64, tone look.Tone) {
		if value != 0 {
			length := max(float32(math.Abs(value)/most)*(floor-chartTop), 1)
			h.sheet.Box(x, floor-length, width, length, colors.Of(tone))
		}
	}
	width := h.binWidth() - 1
	for i, value := range h.bars.Heights {
		x := chartMargin + float32(i)*h.binWidth()
		if h.bars.Base != nil {
			bar(x, width/2, h.bars.Base[i], look.SecondBar)
			bar(x+width/2, width/2, value, look.Bar)
		} else {
			bar(x, width, value, look.Bar)
		}
	}
	if h.bars.Base != nil {
		x := h.Size().Width - 110
		for i, name := range []string{"base", "new"} {
			h.sheet.Box(x+float32(i)*54, 9, 8, 8, colors.Of([]look.Tone{look.SecondBar, look.Bar}[i]))
			h.sheet.Text(name, x+float32(i)*54+12, 13, 40, ink.Type{Size: look.SmallTextSize, Color: colors.Muted})
		}
	}
}

func (h *Chart) pick() {
	if h.cursor >= 0 {
		h.picked(min(h.anchor, h.cursor), max(h.anchor, h.cursor))
	}
}

// Dragged implements fyne.Draggable.
func (h *Chart) Dragged(e *fyne.DragEvent) {
	if !h.dragging {
		h.dragging, h.anchor = true, h.binAt(e.Position.X-e.Dragged.DX)
		h.host.Tip.Hide()
	}
	h.mark(min(h.anchor, h.bins()-1), h.binAt(e.Position.X))
}

// DragEnd implements fyne.Draggable.
func (h *Chart) DragEnd() {
	h.dragging = false
	if h.bins() > 0 {
		h.pick()
	}
}

// Tapped implements fyne.Tappable.
func (h *Chart) Tapped(e *fyne.PointEvent) {
	if h.bins() > 0 {
		h.mark(h.binAt(e.Position.X), h.binAt(e.Position.X))
		h.pick()
	}
}

// Cursor implements desktop.Cursorable.
func (*Chart) Cursor() desktop.Cursor { return desktop.CrosshairCursor }

// MouseIn implements desktop.Hoverable.
func (h *Chart) MouseIn(e *desktop.MouseEvent) { h.MouseMoved(e) }

// MouseOut implements desktop.Hoverable.
func (h *Chart) MouseOut() { h.host.Tip.Hide() }

// MouseMoved implements desktop.Hoverable.
func (h *Chart) MouseMoved(e *desktop.MouseEvent) {
	if h.bins() > 0 {
		values, amount := h.bars.Describe(h.binAt(e.Position.X), h.binAt(e.Position.X))
		h.host.Tip.Show(e.AbsolutePosition, values, amount)
	}
}

// FocusGained implements fyne.Focusable.
func (h *Chart) FocusGained() {
	h.focused = true
	h.mark(0, min(0, h.bins()-1))
}

// FocusLost implements fyne.Focusable.
func (h *Chart) FocusLost() {
	h.focused, h.shift = false, false
	h.mark(-1, -1)
}

// TypedRune implements fyne.Focusable.
func (h *Chart) TypedRune(r rune) {
	h.shift = false // as in a grid
	panel.PassRune(h, r)
}

// KeyDown implements desktop.Keyable.
func (h *Chart) KeyDown(e *fyne.KeyEvent) { h.shift = h.shift || panel.IsShift(e) }

// KeyUp implements desktop.Keyable.
func (h *Chart) KeyUp(e *fyne.KeyEvent) { h.shift = h.shift && !panel.IsShift(e) }

// TypedKey implements fyne.Focusable.
func (h *Chart) TypedKey(e *fyne.KeyEvent) {
	move := func(by int) {
		to := min(max(h.cursor+by, 0), h.bins()-1)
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
