package flame

import (
	"image"
	"image/color"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/internal/palette"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
)

const (
	scrollbarWidth = 11
	glideTime      = 160 * time.Millisecond
)

// A graph shows a camera of the sheets in one raster, and moves it with the mouse.
type graph struct {
	widget.BaseWidget
	style paint.Style
	// upward puts the root at the bottom.
	upward bool

	// onMove is called whenever the camera or the size has changed.
	onMove func()
	// onHover and onMenu get absolute positions. Their node is nil where there is no box.
	onHover, onMenu    func(*model.Node, fyne.Position)
	onTap, onDoubleTap func(*model.Node)
	onKey              func(*fyne.KeyEvent)
	onCopy             func()
	onRune             func(rune)

	// whole covers the whole graph, and detail a recent camera. Both are nil without a tree.
	whole, detail *paint.Sheet
	marks         paint.Marks
	// camera is in sight, and on its way to goal during a glide.
	camera, goal paint.Camera
	glide        *fyne.Animation
	pointer      pointer

	painter      *paint.Painter
	image        *image.RGBA
	raster       *canvas.Raster
	hover, thumb *canvas.Rectangle
}

func newGraph(upward bool) *graph {
	g := &graph{camera: paint.Whole, goal: paint.Whole, upward: upward}
	g.painter = g.newPainter(1)
	g.hover, g.thumb = &canvas.Rectangle{StrokeWidth: 1}, &canvas.Rectangle{}
	g.hover.Hide()
	g.raster = canvas.NewRaster(g.draw)
	g.raster.ScaleMode = canvas.ImageScalePixels
	g.ExtendBaseWidget(g)
	return g
}

func (g *graph) newPainter(scale float32) *paint.Painter {
	p := paint.NewPainter(scale)
	p.Upward = g.upward
	return p
}

// down is how many rows lie one further down the screen: 1, or -1 in a graph that grows upward.
func (g *graph) down() float64 {
	if g.upward {
		return -1
	}
	return 1
}

// sheets returns what to paint. The coarse sheet shows where the fine one has yet to catch up.
func (g *graph) sheets() []*paint.Sheet {
	switch {
	case g.whole == nil:
		return nil
	case g.detail.Covers(g.camera):
		return []*paint.Sheet{g.detail}
	}
	return []*paint.Sheet{g.whole, g.detail}
}

func colors() paint.Colors {
	c := look.Colors()
	return paint.Colors{Ground: color.RGBA(c.Surface), Ink: color.RGBA(c.Text), Boxes: palette.For(c.Dark)}
}

// sized returns an image of the given size, which is old if that has it.
func sized(old *image.RGBA, width, height int) *image.RGBA {
	if bounds := image.Rect(0, 0, width, height); old == nil || old.Rect != bounds {
		return image.NewRGBA(bounds)
	}
	return old
}

func (g *graph) draw(width, height int) image.Image {
	// Pixel counts are rounded, which must not make the type size wobble.
	scale := max(0.05, float32(math.Round(float64(float32(width)/g.width())*20)/20))
	if scale != g.painter.Scale() {
		g.painter = g.newPainter(scale)
	}
	g.image = sized(g.image, width, height)
	if err := background.Guard(func() { g.painter.Paint(g.image, g.camera, colors(), g.marks, g.sheets()...) }); err != nil {
		fyne.LogError("drawing the flame graph", err)
	}
	return g.image
}

// width is that of the boxes. The scrollbar has its own room, or it would cover the thinnest of them.
func (g *graph) width() float32 { return max(1, g.Size().Width-scrollbarWidth) }

// grid places the camera on the pixels of the screen.
func (g *graph) grid() paint.Grid {
	scale := g.painter.Scale()
	return g.painter.Grid(g.camera, image.Pt(max(1, int(g.width()*scale+0.5)), int(g.Size().Height*scale+0.5)))
}

// page returns how many rows are in sight below the root's.
func (g *graph) page() float64 {
	grid := g.grid()
	return max(1, float64(grid.Height)/float64(grid.Row)-1)
}

// lastScroll is the scroll at which the deepest row is in sight, with a spare one below.
func (g *graph) lastScroll() float64 {
	if g.detail == nil {
		return 0
	}
	return max(0, math.Ceil(float64(g.detail.Depth()+1)-g.page()))
}

// show moves to a camera at once.
func (g *graph) show(v paint.Camera) {
	g.stop()
	g.camera, g.goal = v, v
	g.moved()
}

// glideTo moves to a camera in a moment, so that the eye can follow.
func (g *graph) glideTo(v paint.Camera) {
	if v == g.goal {
		return
	}
	if !fyne.CurrentApp().Settings().ShowAnimations() {
		g.show(v)
		return
	}
	g.stop()
	start := g.camera
	g.goal = v
	g.glide = &fyne.Animation{Duration: glideTime, Curve: fyne.AnimationEaseOut, Tick: func(step float32) {
		g.camera = start.Towards(g.goal, float64(step))
		g.moved()
	}}
	g.glide.Start()
	g.onMove()
}

func (g *graph) stop() {
	if g.glide != nil {
		g.glide.Stop()
		g.glide = nil
	}
}

func (g *graph) moved() {
	g.MouseOut()
	g.Refresh()
	g.onMove()
}

// scrolled returns v with a scroll that is kept within the rows.
func (g *graph) scrolled(v paint.Camera, scroll float64) paint.Camera {
	v.Scroll = max(0, min(scroll, g.lastScroll()))
	return v
}

// setDetail shows a newer layout.
func (g *graph) setDetail(s *paint.Sheet) {
	s = s.Styled(g.style)
	g.detail = s
	if s.From == 0 && s.To == 1 {
		g.whole = s
	}
	g.Refresh()
}

// setStyle colours the boxes anew.
func (g *graph) setStyle(style paint.Style) {
	if style != g.style {
		g.style, g.whole, g.detail = style, g.whole.Styled(style), g.detail.Styled(style)
		g.Refresh()
	}
}

// clear drops all that refers to a profile.
func (g *graph) clear() {
	g.whole, g.detail, g.marks = nil, nil, paint.Marks{}
	g.painter = g.newPainter(g.painter.Scale())
	g.show(paint.Whole)
}

// setMarks changes what stands out.
func (g *graph) setMarks(marks paint.Marks) {
	g.marks = marks
	g.raster.Refresh()
}

// thumbSpan returns the scrollbar's handle; its height is 0 when all rows are in sight.
func (g *graph) thumbSpan() (top, height float32) {
	last := max(g.lastScroll(), g.camera.Scroll)
	if last == 0 {
		return 0, 0
	}
	track := g.Size().Height
	height = max(min(28, track/2), track*float32(g.page()/(g.page()+last)))
	return (track - height) * float32(g.fromTop(g.camera.Scroll/last)), height
}

// fromTop turns a share of the way from the root into one from the top, and back.
func (g *graph) fromTop(share float64) float64 {
	if g.upward {
		return 1 - share
	}
	return share
}

// CreateRenderer implements fyne.Widget.
func (g *graph) CreateRenderer() fyne.WidgetRenderer { return graphRenderer{g} }

type graphRenderer struct{ *graph }

func (r graphRenderer) Layout(size fyne.Size) {
	r.raster.Resize(fyne.NewSize(r.width(), size.Height))
	r.placeThumb()
	r.onMove()
}

func (r graphRenderer) Refresh() {
	r.placeThumb()
	r.thumb.Refresh()
	r.raster.Refresh()
}

func (r graphRenderer) placeThumb() {
	top, height := r.thumbSpan()
	r.thumb.FillColor, r.thumb.Hidden = look.Colors().Neutral, height == 0
	r.thumb.Move(fyne.NewPos(r.Size().Width-scrollbarWidth+3, top+2))
	r.thumb.Resize(fyne.NewSize(scrollbarWidth-5, max(0, height-4)))
}

func (r graphRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.raster, r.hover, r.thumb}
}
func (graphRenderer) MinSize() fyne.Size { return fyne.NewSize(120, 3*paint.RowHeight) }
func (graphRenderer) Destroy()           {}
