package stacks

import (
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/palette"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// A Legend is a line that says what a picture's colours stand for. It has the colour of toolbars.
type Legend struct {
	widget.BaseWidget
	meanings []palette.Meaning
	raster   *canvas.Raster
	sheet    ink.Sheet
}

// NewLegend returns an empty legend.
func NewLegend() *Legend {
	l := &Legend{}
	l.raster = canvas.NewRaster(l.draw)
	l.raster.ScaleMode = canvas.ImageScalePixels
	l.ExtendBaseWidget(l)
	return l
}

// Meanings returns the entries.
func (l *Legend) Meanings() []palette.Meaning { return l.meanings }

// Set replaces the entries.
func (l *Legend) Set(meanings []palette.Meaning) {
	if !slices.EqualFunc(meanings, l.meanings, palette.Meaning.Equal) {
		l.meanings = meanings
		l.Refresh()
	}
}

func (l *Legend) draw(width, height int) image.Image {
	l.sheet.Reset(width, height, l.Size(), look.Colors().Chrome)
	DrawLegend(&l.sheet, l.meanings, l.Size().Width, l.Size().Height/2)
	return l.sheet.Release()
}

// DrawLegend draws as many entries as fit in a line of a sheet.
func DrawLegend(sheet *ink.Sheet, meanings []palette.Meaning, width, middle float32) {
	const swatch, gap = 13, 4
	colors := look.Colors()
	scheme, t := palette.For(colors.Dark), ink.Type{Size: look.TextSize - 1, Color: colors.Muted}
	x := float32(look.Gap)
	for _, m := range meanings {
		if x+float32(len(m.Tints))*swatch+gap+t.Width(m.Text) > width {
			return
		}
		if len(m.Tints) > 0 { // the palest fills need an edge
			sheet.Box(x-1, middle-swatch/2.0-1, float32(len(m.Tints))*swatch+2, swatch+2, colors.Neutral)
		}
		for _, tint := range m.Tints {
			sheet.Box(x, middle-swatch/2.0, swatch, swatch, color.NRGBA(scheme.Fill(tint)))
			if trend := tint.Trend(); trend != 0 {
				sheet.Arrow(x+swatch/2.0, middle, 0, -float32(trend), color.NRGBA(scheme.Text))
			}
			x += swatch
		}
		x = sheet.Text(m.Text, x+gap, middle, width, t) + 3*gap
	}
}

// CreateRenderer implements fyne.Widget.
func (l *Legend) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(l.raster) }

// MinSize implements fyne.Widget.
func (*Legend) MinSize() fyne.Size { return fyne.NewSize(0, look.RowHeight) }
