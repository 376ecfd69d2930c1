package timeline

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/control"
)

// besideGutter puts one object under the names of the lanes, and another under their axis.
type besideGutter struct{}

func (besideGutter) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[1].MinSize().AddWidthHeight(gutter(0), 0)
}

func (besideGutter) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left := gutter(size.Width)
	objects[0].Resize(fyne.NewSize(left, size.Height))
	objects[1].Move(fyne.NewPos(left, 0))
	objects[1].Resize(size.SubtractWidthHeight(left, 0))
}

const grip = 3

// A divider lies between the lanes and the chart. Until it is dragged, the lanes get what they need of the upper half.
type divider struct {
	widget.BaseWidget
	parent *fyne.Container
	board  *board
	share  float32
}

func newDivider(b *board, below fyne.CanvasObject) *divider {
	d := &divider{board: b}
	d.ExtendBaseWidget(d)
	d.parent = container.New(dividedLayout{d}, b, below, d)
	return d
}

func (d *divider) arrange() { d.parent.Layout.Layout(d.parent.Objects, d.parent.Size()) }

func (d *divider) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(control.Pad(grip, 0, control.Rule()))
}

func (*divider) Cursor() desktop.Cursor { return desktop.VResizeCursor }

// The divider takes the hover, or what lies beneath would.
func (*divider) MouseIn(*desktop.MouseEvent)    {}
func (*divider) MouseMoved(*desktop.MouseEvent) {}
func (*divider) MouseOut()                      {}
func (*divider) DragEnd()                       {}

func (d *divider) Dragged(e *fyne.DragEvent) {
	d.share = max((d.Position().Y+e.Position.Y)/d.parent.Size().Height, 0.01)
	d.arrange()
}

type dividedLayout struct{ *divider }

func (dividedLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[0].MinSize().AddWidthHeight(0, objects[1].MinSize().Height+1)
}

func (l dividedLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	below := objects[1]
	l.Hidden = !below.Visible()
	if l.Hidden {
		l.board.Resize(size)
		return
	}
	height := size.Height * l.share
	if l.share == 0 {
		height = min(l.board.head()+float32(l.board.extent()), (size.Height+l.board.head()-rulerHeight)/2)
	}
	height = float32(int(max(min(height, size.Height-1-below.MinSize().Height), l.board.MinSize().Height)))
	l.board.Resize(fyne.NewSize(size.Width, height))
	below.Move(fyne.NewPos(0, height+1))
	below.Resize(size.SubtractWidthHeight(0, height+1))
	l.Move(fyne.NewPos(0, height-grip))
	l.Resize(fyne.NewSize(size.Width, 2*grip+1))
}
