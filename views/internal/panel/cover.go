package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/look"
)

// A cover holds a Body's message, and keeps the mouse from the content beneath.
type cover struct {
	widget.BaseWidget
	message *fyne.Container
}

func (*cover) Tapped(*fyne.PointEvent)        {}
func (*cover) Scrolled(*fyne.ScrollEvent)     {}
func (*cover) MouseIn(*desktop.MouseEvent)    {}
func (*cover) MouseMoved(*desktop.MouseEvent) {}
func (*cover) MouseOut()                      {}

func (c *cover) CreateRenderer() fyne.WidgetRenderer {
	return &coverRenderer{c, canvas.NewRectangle(look.Colors().Surface)}
}

type coverRenderer struct {
	cover *cover
	back  *canvas.Rectangle
}

func (r *coverRenderer) Layout(size fyne.Size) {
	r.back.Resize(size)
	message := r.cover.message
	width := max(min(size.Width-2*look.Gap, 620), 0)
	message.Resize(fyne.NewSize(width, 0)) // wrapped text knows its height only once it has a width
	height := message.MinSize().Height
	message.Resize(fyne.NewSize(width, height))
	message.Move(fyne.NewPos((size.Width-width)/2, max((size.Height-height)*0.4, 0)))
}

func (r *coverRenderer) Refresh() {
	r.back.FillColor = look.Colors().Surface
	r.back.Refresh()
	r.cover.message.Refresh()
	r.Layout(r.cover.Size())
	canvas.Refresh(r.cover)
}

func (r *coverRenderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.back, r.cover.message}
}
func (*coverRenderer) MinSize() fyne.Size { return fyne.Size{} }
func (*coverRenderer) Destroy()           {}
