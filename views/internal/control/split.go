package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

const grip = 3

// Split sets two objects side by side, with a hairline to drag between them.
// The left gets share of the width, and all of it while the right is hidden.
func Split(left, right fyne.CanvasObject, share float32) *fyne.Container {
	d := &divider{share: share}
	d.ExtendBaseWidget(d)
	d.parent = container.New(splitLayout{d}, left, right, d)
	return d.parent
}

type divider struct {
	widget.BaseWidget
	parent *fyne.Container
	share  float32
}

func (d *divider) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(Pad(0, grip, Rule()))
}

func (*divider) Cursor() desktop.Cursor { return desktop.HResizeCursor }

// The divider takes the hover, or the table beneath would choose the cursor.
func (*divider) MouseIn(*desktop.MouseEvent)    {}
func (*divider) MouseMoved(*desktop.MouseEvent) {}
func (*divider) MouseOut()                      {}
func (*divider) DragEnd()                       {}

func (d *divider) Dragged(e *fyne.DragEvent) {
	d.share = min(max((d.Position().X+e.Position.X)/d.parent.Size().Width, 0.15), 0.85)
	d.parent.Layout.Layout(d.parent.Objects, d.parent.Size())
}

type splitLayout struct{ d *divider }

func (splitLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	left, right := objects[0].MinSize(), objects[1].MinSize()
	if !objects[1].Visible() {
		return left
	}
	return fyne.NewSize(left.Width+1+right.Width, max(left.Height, right.Height))
}

func (l splitLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left, right := objects[0], objects[1]
	l.d.Hidden = !right.Visible()
	if l.d.Hidden {
		left.Resize(size)
		return
	}
	at := float32(int(max(min(size.Width*l.d.share, size.Width-1-right.MinSize().Width), left.MinSize().Width)))
	left.Resize(fyne.NewSize(at, size.Height))
	right.Move(fyne.NewPos(at+1, 0))
	right.Resize(fyne.NewSize(size.Width-at-1, size.Height))
	l.d.Move(fyne.NewPos(at-grip, 0))
	l.d.Resize(fyne.NewSize(2*grip+1, size.Height))
}
