package control

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"proflens/views/internal/look"
)

// Row sets objects side by side. The one that is wide, if any, takes the room that is left.
func Row(wide fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{wide: wide, gap: 6}, objects...)
}

// Column stacks objects without gaps. The one that is tall, if any, takes the room that is left.
func Column(tall fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(line{wide: tall, upright: true}, objects...)
}

// Toolbar is a Row on the chrome colour, with a rule below.
func Toolbar(wide fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return Column(nil, OnChrome(Pad(3, look.Gap, Row(wide, objects...))), Rule())
}

// Pad puts space above and below, and left and right, of an object.
func Pad(upright, sideways float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(upright, upright, sideways, sideways), o)
}

// OnChrome puts the colour of toolbars behind an object.
func OnChrome(o fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewFill(func(p *look.Palette) color.NRGBA { return p.Chrome }), o)
}

// Callout sets a text, and any objects beside it, on a tint with a mark at the left edge. Both take the tone's value when they are drawn.
func Callout(tone *look.Tone, text fyne.CanvasObject, beside ...fyne.CanvasObject) *fyne.Container {
	mark := Sized(4, 0, NewFill(func(p *look.Palette) color.NRGBA { return p.Of(*tone) }))
	tint := NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Of(*tone), 0.07) })
	return container.NewStack(tint, Row(text, append([]fyne.CanvasObject{mark, text}, beside...)...))
}

// Rule returns a hairline.
func Rule() fyne.CanvasObject { return NewFill(func(p *look.Palette) color.NRGBA { return p.Line }) }

// NewFill returns a rectangle whose colour follows the theme.
func NewFill(pick func(*look.Palette) color.NRGBA) fyne.CanvasObject {
	f := &fill{pick: pick}
	f.box.FillColor = pick(look.Colors())
	f.ExtendBaseWidget(f)
	return f
}

type fill struct {
	widget.BaseWidget
	pick func(*look.Palette) color.NRGBA
	box  canvas.Rectangle
}

func (f *fill) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(&f.box) }

func (f *fill) Refresh() {
	f.box.FillColor = f.pick(look.Colors())
	f.BaseWidget.Refresh()
}

type line struct {
	wide    fyne.CanvasObject
	gap     float32
	upright bool
}

// turn swaps the axes of an upright line, so that one piece of code serves both.
func (l line) turn(s fyne.Size) fyne.Size {
	if l.upright {
		return fyne.NewSize(s.Height, s.Width)
	}
	return s
}

func (l line) MinSize(objects []fyne.CanvasObject) fyne.Size {
	total := fyne.NewSize(-l.gap, 0)
	for _, o := range objects {
		if o.Visible() {
			size := l.turn(o.MinSize())
			total = fyne.NewSize(total.Width+l.gap+size.Width, max(total.Height, size.Height))
		}
	}
	return l.turn(total.Max(fyne.Size{}))
}

func (l line) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	least := l.MinSize(objects)
	l.place(objects, size, least)
	// Wrapped text knows its height only once it has a width.
	if l.upright && l.MinSize(objects) != least {
		l.place(objects, size, l.MinSize(objects))
	}
}

func (l line) place(objects []fyne.CanvasObject, size, least fyne.Size) {
	size = l.turn(size)
	spare := size.Width - l.turn(least).Width
	var at float32
	for _, o := range objects {
		if !o.Visible() {
			continue
		}
		length := l.turn(o.MinSize()).Width
		if o == l.wide {
			length = max(length+spare, 0)
		}
		corner := l.turn(fyne.NewSize(at, 0))
		o.Move(fyne.NewPos(corner.Width, corner.Height))
		o.Resize(l.turn(fyne.NewSize(length, size.Height)))
		at += length + l.gap
	}
}

// Sized gives an object a least size.
func Sized(width, height float32, o fyne.CanvasObject) *fyne.Container {
	room := canvas.NewRectangle(color.Transparent)
	room.SetMinSize(fyne.NewSize(width, height))
	return container.NewStack(room, o)
}

// Reveal shows or hides a child, and lays its parent out again.
func Reveal(parent *fyne.Container, child fyne.CanvasObject, show bool) {
	if child.Visible() == show {
		return
	}
	if show {
		child.Show()
	} else {
		child.Hide()
		// Fyne would go on sending keys to a hidden button.
		if c := fyne.CurrentApp().Driver().CanvasForObject(parent); c != nil && holds(child, c.Focused()) {
			c.Unfocus()
		}
	}
	parent.Layout.Layout(parent.Objects, parent.Size())
	canvas.Refresh(parent)
}

func holds(o fyne.CanvasObject, focused fyne.Focusable) bool {
	if c, ok := o.(*fyne.Container); ok {
		return slices.ContainsFunc(c.Objects, func(child fyne.CanvasObject) bool { return holds(child, focused) })
	}
	f, ok := o.(fyne.Focusable)
	return ok && f == focused
}

// TabRow returns an empty row for tabs, which move closer together where room is short.
func TabRow() *fyne.Container { return container.New(tabRow{}) }

// TabDivider returns an upright line that parts two groups of tabs.
func TabDivider() fyne.CanvasObject {
	return container.NewCenter(Sized(1, 16, NewFill(func(p *look.Palette) color.NRGBA { return p.Faint })))
}

type tabRow struct{}

func (tabRow) MinSize(objects []fyne.CanvasObject) fyne.Size { return line{}.MinSize(objects) }

func (t tabRow) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	const mostPadding = 16
	visible := slices.DeleteFunc(slices.Clone(objects), func(o fyne.CanvasObject) bool { return !o.Visible() })
	padding := max(0, min(mostPadding, int(size.Width-t.MinSize(objects).Width)/max(len(visible), 1)))
	var x float32
	for _, o := range visible {
		o.Move(fyne.NewPos(x, 0))
		o.Resize(fyne.NewSize(o.MinSize().Width+float32(padding), size.Height))
		x += o.Size().Width
	}
}
