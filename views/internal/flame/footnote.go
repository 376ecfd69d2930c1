package flame

import (
	"image"
	"image/draw"

	"fyne.io/fyne/v2"

	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// withFootnote returns a picture with a line of text below it. Scale is its pixels to one of Fyne's units.
func withFootnote(picture *image.RGBA, scale int, text string) image.Image {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()+scale*look.RowHeight
	size := fyne.NewSize(float32(width/scale), float32(height/scale))
	var sheet ink.Sheet
	sheet.Reset(width, height, size, look.Colors().Surface)
	draw.Draw(sheet.Image, picture.Rect, picture, image.Point{}, draw.Src)
	sheet.Text(text, look.Gap, size.Height-look.RowHeight/2, size.Width-2*look.Gap, ink.Type{Size: look.TextSize, Color: look.Colors().Text})
	return sheet.Image
}
