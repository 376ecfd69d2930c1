package trend

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
	"proflens/views/internal/present"
)

// The room around the bars: for costs at the left, for marks above, and for the names of points below.
const (
	leftRoom   = 64
	topRoom    = 24
	bottomRoom = 20
)

// A chart draws each point as a bar of stacked layers.
type chart struct {
	widget.BaseWidget
	host   *panel.Host
	picker *picker

	trend  model.Trend
	colors layerColors
	// heights are those of the bars, and peak the greatest of them.
	heights []float64
	peak    float64
	pauses  []int
	// function is the selected one, and cum its cost, which is drawn as a line. cum is nil where it has no row.
	function string
	cum      []int64
	// shown and base are what the other panels have open.
	shown, base model.Span
	drag        drag

	raster *canvas.Raster
	sheet  ink.Sheet
}

func newChart(host *panel.Host, p *picker) *chart {
	c := &chart{host: host, picker: p}
	c.raster = canvas.NewRaster(c.draw)
	c.raster.ScaleMode = canvas.ImageScalePixels
	c.ExtendBaseWidget(c)
	return c
}

func size(value int64) float64 { return math.Abs(float64(value)) }

func (c *chart) show(t model.Trend) {
	c.trend, c.colors, c.function, c.cum = t, c.colors.next(t.Layers), "", nil
	c.heights, c.peak, c.pauses = make([]float64, len(t.Points)), 0, pauses(t.Points)
	for _, layer := range t.Layers {
		for i, value := range layer.Values {
			c.heights[i] += size(value)
			c.peak = max(c.peak, c.heights[i])
		}
	}
}

func (c *chart) follow(function string) {
	if series := c.picker.current(); series != nil {
		c.shown, c.base = series.Shown, series.Base
	}
	if function == c.function {
		return
	}
	c.function, c.cum = function, nil
	if i := slices.IndexFunc(c.trend.Rows, func(r row) bool { return r.Name == function }); i >= 0 {
		c.cum = c.trend.Rows[i].Cum
	}
}

func (c *chart) ruler() ruler {
	return ruler{leftRoom, max(c.Size().Width-leftRoom-look.Gap, 1), len(c.trend.Points)}
}

func (c *chart) bars() []bar {
	return c.ruler().bars(func(point int) float64 { return c.heights[point] }, c.trend.Points)
}

func (c *chart) foot() float32 { return c.Size().Height - bottomRoom }

// y returns the height on the screen of a cost.
func (c *chart) y(cost float64) float32 {
	return c.foot() - float32(cost/max(c.peak, 1))*(c.foot()-topRoom)
}

func (c *chart) draw(width, height int) image.Image {
	c.sheet.Reset(width, height, c.Size(), look.Colors().Surface)
	if len(c.trend.Points) == 0 {
		return c.sheet.Release()
	}
	err := background.Guard(func() {
		marks, bars := c.marks(), c.bars()
		for _, m := range marks {
			left, right := c.extent(m.span)
			c.sheet.Box(left, 0, right-left, c.foot(), look.Mix(look.Colors().Surface, m.tone, 0.17))
		}
		c.drawAxes()
		for _, b := range bars {
			c.drawBar(b)
		}
		c.drawPauses()
		c.drawRestarts()
		c.drawLine(bars)
		c.drawMarks(marks)
	})
	if err != nil {
		fyne.LogError("drawing the trend", err)
	}
	return c.sheet.Release()
}

func (c *chart) drawAxes() {
	const leastRoom = 30
	colors, r := look.Colors(), c.ruler()
	t := ink.Type{Size: look.SmallTextSize, Color: colors.Muted, Right: true, Figure: true}
	step := roundCost(c.peak*leastRoom/float64(max(c.foot()-topRoom, leastRoom)), c.trend.Type.Unit)
	for cost := 0.0; cost <= c.peak; cost += step {
		c.sheet.Box(r.left-3, c.y(cost), r.width+3, 1, colors.Line)
		c.sheet.Text(units.FormatFloat(cost, c.trend.Type.Unit), 2, c.y(cost), leftRoom-look.Gap-2, t)
	}
	t.Right, t.Figure = false, false
	var taken float32
	for _, l := range r.labels(c.trend.Points) {
		const widest = 140
		middle := (r.x(l.point) + r.x(l.point+1)) / 2
		if middle < taken {
			continue
		}
		text := plain.Text(l.text)
		room := min(t.Width(text)+1, widest)
		if left := middle - room/2; left >= taken && left+room <= c.Size().Width {
			c.sheet.Box(middle, c.foot(), 1, 4, colors.Neutral)
			taken = c.sheet.Text(text, left, c.foot()+bottomRoom/2+1, room, t) + look.Gap
		}
	}
}

func (c *chart) drawBar(b bar) {
	colors := look.Colors()
	if b.gap { // hatched, which no layer is
		for y := float32(topRoom); y < c.foot(); y += 5 {
			c.sheet.Box(b.left, y, b.width, 1, look.Mix(colors.Surface, colors.Warning, 0.55))
		}
	}
	var below float64
	for _, layer := range c.trend.Layers {
		above := below + size(layer.Values[b.point])
		if top, bottom := c.y(above), c.y(below); above > below {
			if bottom-top >= 4 && below > 0 {
				bottom-- // a line parts the layers for those who cannot tell their colours
			}
			c.sheet.Box(b.left, top, b.width, bottom-top, c.colors.of(layer))
		}
		below = above
	}
}

// drawPauses puts a dashed line before each, unless they are so many that they would hide the bars.
func (c *chart) drawPauses() {
	r := c.ruler()
	if float32(len(c.pauses)) > r.width/16 {
		return
	}
	for _, point := range c.pauses {
		for y := float32(topRoom); y < c.foot(); y += 6 {
			c.sheet.Box(r.x(point)-2, y, 1.5, 3, look.Colors().Warning)
		}
	}
}

// drawRestarts puts a line before the first point of each new process, and names it where there is room.
func (c *chart) drawRestarts() {
	r, colors := c.ruler(), look.Colors()
	t := ink.Type{Size: look.SmallTextSize - 1, Color: colors.Text}
	runStart := r.left
	for point, p := range c.trend.Points {
		if p.Restart == "" {
			continue
		}
		word, x := "Restart", r.x(point)
		if p.Restart == model.SuddenDrop {
			word = "Restart?"
		}
		c.sheet.Box(x-2, topRoom-10, 1.5, c.foot()-topRoom+10, colors.Text)
		// The label stands left of the line, since the triangle of a finding often follows it.
		if width := t.Width(word) + 1; x-4-width >= runStart {
			c.sheet.Text(word, x-4-width, topRoom-6, width, t)
		}
		runStart = x
	}
}

// drawLine draws the selected function's cum across the bars.
func (c *chart) drawLine(bars []bar) {
	for _, b := range bars {
		if c.cum != nil && c.trend.Points[b.point].Gap == "" {
			c.sheet.Box(b.left, c.y(size(c.cum[b.point]))-1, b.width, 2, look.Colors().Text)
		}
	}
}

// A mark is a span that stands out.
type mark struct {
	span  model.Span
	title string
	tone  color.NRGBA
}

func (c *chart) marks() []mark {
	colors := look.Colors()
	var marks []mark
	switch {
	case c.picker.armed:
		marks = []mark{{c.picker.first, "First", colors.Muted}}
	case c.base.Len() > 0 && c.base == c.shown: // two values of a label
	case c.base.Len() > 0:
		marks = []mark{{c.base, "Base", colors.Muted}, {c.shown, "New", colors.Accent}}
	case c.shown.Len() > 1:
		marks = []mark{{c.shown, "Merged", colors.Accent}}
	default:
		marks = []mark{{c.shown, "Open", colors.Accent}}
	}
	marks = append(marks, mark{c.drag.span, count(c.drag.span.Len(), "point"), colors.Accent})
	return slices.DeleteFunc(marks, func(m mark) bool { return m.span.Len() == 0 || m.span.End > len(c.trend.Points) })
}

func (c *chart) extent(span model.Span) (left, right float32) {
	r := c.ruler()
	return r.x(span.First) - 1, max(r.x(span.End), r.x(span.First)+2)
}

// drawMarks names what is open, and points at where each finding begins.
func (c *chart) drawMarks(marks []mark) {
	r := c.ruler()
	for _, m := range marks {
		left, right := c.extent(m.span)
		c.sheet.Box(left, 0, right-left, 2, m.tone)
		c.sheet.Box(left, c.foot(), right-left, 2, m.tone)
		plot.Tag(&c.sheet, m.title, left, c.Size().Width, 0, m.tone)
	}
	for _, f := range c.trend.Findings {
		c.sheet.Arrow((r.x(f.At)+r.x(f.At+1))/2, topRoom-6, 0, 1, look.Colors().Of(present.Tone(describe.TrendTone(f))))
	}
}

// CreateRenderer implements fyne.Widget.
func (c *chart) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.raster) }

// MinSize implements fyne.Widget.
func (*chart) MinSize() fyne.Size { return fyne.NewSize(200, 120) }
