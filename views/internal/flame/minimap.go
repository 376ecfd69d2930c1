package flame

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/flame/paint"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const minimapHeight = 44

// A minimap shows the whole graph with a frame around the part in sight, and moves that part.
type minimap struct {
	widget.BaseWidget
	graph *graph

	// drawn is what the raster shows, so that moving the frame does not redraw it.
	drawn struct {
		whole *paint.Sheet
		rows  int
	}
	image  *image.RGBA
	raster *canvas.Raster
	frame  *canvas.Rectangle
	// veils dim what is out of sight: left, right, above and below.
	veils [4]canvas.Rectangle
}

func newMinimap(g *graph) *minimap {
	m := &minimap{graph: g, frame: &canvas.Rectangle{StrokeWidth: 1.5}}
	m.raster = canvas.NewRaster(m.draw)
	m.raster.ScaleMode = canvas.ImageScalePixels
	m.ExtendBaseWidget(m)
	return m
}

// rows returns how many rows span the height. A shallow graph is not stretched.
func (m *minimap) rows() int {
	const fewest = minimapHeight / 4
	if m.graph.whole == nil {
		return fewest
	}
	return max(fewest, m.graph.whole.Depth()+1, m.graph.detail.Depth()+1)
}

func (m *minimap) draw(width, height int) image.Image {
	var sheets []*paint.Sheet
	if m.graph.whole != nil {
		sheets = []*paint.Sheet{m.graph.whole, m.graph.detail}
	}
	m.image = sized(m.image, width, height)
	paint.Overview(m.image, m.rows(), colors(), m.graph.marks, sheets...)
	return m.image
}

// follow catches up with the graph.
func (m *minimap) follow() {
	if m.drawn.whole != m.graph.whole || m.drawn.rows != m.rows() {
		m.drawn.whole, m.drawn.rows = m.graph.whole, m.rows()
		m.raster.Refresh()
	}
	camera, room, rows := m.graph.camera, m.raster.Size(), float64(m.rows())
	size := fyne.NewSize(room.Width*float32(camera.Span()), room.Height*float32(min(1, (m.graph.page()+1)/rows))).Max(fyne.NewSquareSize(5))
	left, top := min(room.Width*float32(camera.From), room.Width-size.Width), min(room.Height*float32(camera.Scroll/rows), room.Height-size.Height)
	right, bottom := left+size.Width, top+size.Height
	place := func(r *canvas.Rectangle, left, top, right, bottom float32) {
		r.Move(fyne.NewPos(left, top))
		r.Resize(fyne.NewSize(right-left, bottom-top))
	}
	place(m.frame, left, top, right, bottom)
	place(&m.veils[0], 0, 0, left, room.Height)
	place(&m.veils[1], right, 0, m.Size().Width, room.Height)
	place(&m.veils[2], left, 0, right, top)
	place(&m.veils[3], left, bottom, right, room.Height)
}

// around returns the camera that has a position of the minimap in its middle.
func (m *minimap) around(at fyne.Position) paint.Camera {
	camera := m.graph.camera
	from := float64(at.X/m.raster.Size().Width) - camera.Span()/2
	row := float64(at.Y/m.Size().Height) * float64(m.rows())
	return m.graph.scrolled(camera.Showing(from, from+camera.Span()), math.Round(row-m.graph.page()/2))
}

// Tapped implements fyne.Tappable.
func (m *minimap) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(m.graph)
	m.graph.glideTo(m.around(e.Position))
}

// Dragged implements fyne.Draggable.
func (m *minimap) Dragged(e *fyne.DragEvent) { m.graph.show(m.around(e.Position)) }

// DragEnd implements fyne.Draggable.
func (m *minimap) DragEnd() { panel.TakeFocus(m.graph) }

// CreateRenderer implements fyne.Widget.
func (m *minimap) CreateRenderer() fyne.WidgetRenderer {
	r := minimapRenderer{m}
	r.Refresh()
	return r
}

type minimapRenderer struct{ *minimap }

func (r minimapRenderer) Layout(size fyne.Size) {
	r.raster.Resize(size.SubtractWidthHeight(scrollbarWidth, 0)) // in line with the graph
	r.follow()
}

func (r minimapRenderer) Refresh() {
	veil := look.Colors().Chrome
	veil.A = 0x70
	r.frame.StrokeColor = look.Colors().Accent
	for i := range r.veils {
		r.veils[i].FillColor = veil
	}
	r.raster.Refresh()
	r.follow()
}

func (r minimapRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.raster, &r.veils[0], &r.veils[1], &r.veils[2], &r.veils[3], r.frame}
}
func (minimapRenderer) MinSize() fyne.Size { return fyne.NewSize(120, minimapHeight) }
func (minimapRenderer) Destroy()           {}
