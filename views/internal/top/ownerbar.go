package top

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/palette"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

const barHeight = 12

func ownerColor(colors *look.Palette, owner model.Owner) color.NRGBA {
	return color.NRGBA(palette.For(colors.Dark).Fill(palette.OfOwner(owner)))
}

// newSwatch returns a small square in an owner's colour, with an edge for the palest.
func newSwatch(owner model.Owner) fyne.CanvasObject {
	edge := control.NewFill(func(colors *look.Palette) color.NRGBA { return colors.Neutral })
	fill := control.NewFill(func(colors *look.Palette) color.NRGBA { return ownerColor(colors, owner) })
	square := control.Sized(barHeight, barHeight, container.NewStack(edge, control.Pad(1, 1, fill)))
	return control.Row(nil, control.Sized(look.Gap, 1, &fyne.Container{}), container.NewCenter(square))
}

// An ownerBar splits its width by owner, in the colours of the flame graph.
type ownerBar struct {
	widget.BaseWidget
	owners []model.OwnerCost
	tapped func(model.Owner, fyne.Position)
	// drawn is called while owners are being painted.
	drawn  func()
	raster *canvas.Raster
	sheet  ink.Sheet
}

func newOwnerBar(tapped func(model.Owner, fyne.Position), drawn func()) *ownerBar {
	b := &ownerBar{tapped: tapped, drawn: drawn}
	b.raster = canvas.NewRaster(b.draw)
	b.raster.ScaleMode = canvas.ImageScalePixels
	b.raster.SetMinSize(fyne.NewSize(0, barHeight))
	b.ExtendBaseWidget(b)
	return b
}

func (b *ownerBar) show(owners []model.OwnerCost) {
	b.owners = owners
	b.Refresh()
}

// eachPart visits the owners from left to right.
func (b *ownerBar) eachPart(visit func(owner model.Owner, left, width float32)) {
	var sum, left float32
	size := func(o model.OwnerCost) float32 { return float32(max(o.Total, -o.Total)) }
	for _, o := range b.owners {
		sum += size(o)
	}
	for _, o := range b.owners {
		width := b.Size().Width * size(o) / sum
		visit(o.Owner, left, width)
		left += width
	}
}

func (b *ownerBar) draw(width, height int) image.Image {
	colors := look.Colors()
	b.sheet.Reset(width, height, b.Size(), colors.Chrome)
	b.eachPart(func(owner model.Owner, left, width float32) {
		b.sheet.Box(left, 0, max(width, 1), barHeight, colors.Neutral)
		b.sheet.Box(left+0.5, 0.5, max(width-1, 1), barHeight-1, ownerColor(colors, owner))
	})
	if len(b.owners) > 0 {
		b.drawn()
	}
	return b.sheet.Release()
}

// Tapped implements fyne.Tappable.
func (b *ownerBar) Tapped(e *fyne.PointEvent) {
	b.eachPart(func(owner model.Owner, left, width float32) {
		if left <= e.Position.X && e.Position.X < left+width {
			b.tapped(owner, e.AbsolutePosition)
		}
	})
}

// Cursor implements desktop.Cursorable.
func (*ownerBar) Cursor() desktop.Cursor { return desktop.PointerCursor }

// CreateRenderer implements fyne.Widget.
func (b *ownerBar) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(b.raster) }
