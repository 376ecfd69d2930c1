package strip

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/plot"
)

// A chart draws the activity, the selected function's share of it, and the ranges.
type chart struct {
	widget.BaseWidget
	strip *Strip

	activity model.Activity
	// function is the one that the activity has Matched.
	function string
	ranges   plot.Ranges
	drag     drag
	hovered  part

	raster *canvas.Raster
	sheet  ink.Sheet
	bars   plot.Bars
}

func newChart(s *Strip) *chart {
	c := &chart{strip: s}
	c.raster = canvas.NewRaster(c.draw)
	c.raster.ScaleMode = canvas.ImageScalePixels
	c.ExtendBaseWidget(c)
	return c
}

// axis leaves room at both ends for a grip.
func (c *chart) axis() plot.Axis {
	return plot.Axis{To: max(c.activity.Span, 1), Left: look.Gap, Width: max(c.Size().Width-2*look.Gap, 1)}
}

func (c *chart) draw(width, height int) image.Image {
	colors, size, axis := look.Colors(), c.Size(), c.axis()
	c.sheet.Reset(width, height, size, colors.Surface)
	c.sheet.Box(size.Width-1, 0, 1, size.Height, colors.Line)
	c.ranges.Shade(&c.sheet, axis, 0, size.Height, colors.Surface)
	axis.Ruler(&c.sheet, 0, size.Height)

	area := plot.Area(&c.sheet, axis, plot.RulerHeight, size.Height)
	totals := columns(c.activity.Totals, area.Dx())
	var peak float64
	for _, total := range totals {
		peak = max(peak, total)
	}
	paint := func(values []float64, tone color.NRGBA) {
		c.bars.Paint(&c.sheet, area, tone, func(x int) float64 { return values[x] / peak })
	}
	if peak > 0 {
		paint(totals, colors.SecondBar)
		paint(columns(c.activity.Matched, area.Dx()), colors.Bar)
		c.drawLegend(axis)
	}
	c.ranges.Outline(&c.sheet, axis, plot.RulerHeight, size.Height, true)
	return c.sheet.Image
}

// columns returns the size of the buckets at each of so many columns: their mean, where several share one.
func columns(buckets []int64, count int) []float64 {
	sizes := make([]float64, count)
	if len(buckets) == 0 {
		return sizes
	}
	for x := range sizes {
		first := x * len(buckets) / count
		some := buckets[first:max(first+1, (x+1)*len(buckets)/count)]
		for _, value := range some {
			sizes[x] += math.Abs(float64(value)) / float64(len(some))
		}
	}
	return sizes
}

// drawLegend names the function whose share is drawn, in place of the last labels of the ruler.
func (c *chart) drawLegend(axis plot.Axis) {
	if c.function == "" {
		return
	}
	const swatch, height = 8, 14
	colors, name := look.Colors(), plain.Text(c.function)
	t := ink.Type{Size: look.SmallTextSize - 0.5, Color: colors.Muted}
	room := min(t.Width(name)+1, axis.Width/4)
	right, top := c.Size().Width-1, float32(2)
	left := right - room - swatch - 14
	covered := left
	for _, tick := range axis.Ticks() { // a label goes whole or not at all
		if x := axis.X(tick) + 1; x < covered && x+t.Width(plot.Label(tick))+look.Gap > left {
			covered = x
		}
	}
	c.sheet.Box(covered, 0, right-covered, plot.RulerHeight, colors.Surface)
	c.sheet.Box(left+3, top+(height-swatch)/2, swatch, swatch, colors.Bar)
	c.sheet.Text(name, left+swatch+7, top+height/2, room, t)
}

// CreateRenderer implements fyne.Widget.
func (c *chart) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.raster) }

// MinSize implements fyne.Widget.
func (*chart) MinSize() fyne.Size { return fyne.NewSize(200, 50) }
