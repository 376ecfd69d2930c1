package flame

import (
	"image"
	"image/draw"

	"fyne.io/fyne/v2"

	"proflens/internal/palette"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/stacks"
)

// withFootnotes returns a picture with its legend below it, and then a line of text unless that is empty.
// Scale is its pixels to one of Fyne's units.
func withFootnotes(picture *image.RGBA, scale int, legend []palette.Meaning, text string) image.Image {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()+scale*look.RowHeight
	middle := float32(height/scale) - look.RowHeight/2
	if text != "" {
		height += scale * look.RowHeight
	}
	size := fyne.NewSize(float32(width/scale), float32(height/scale))
	var sheet ink.Sheet
	sheet.Reset(width, height, size, look.Colors().Surface)
	draw.Draw(sheet.Image, picture.Rect, picture, image.Point{}, draw.Src)
	stacks.DrawLegend(&sheet, legend, size.Width, middle)
	sheet.Text(text, look.Gap, middle+look.RowHeight, size.Width-2*look.Gap, ink.Type{Size: look.TextSize, Color: look.Colors().Text})
	return sheet.Image
}
