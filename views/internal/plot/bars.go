package plot

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"proflens/views/internal/ink"
)

// Bars paints a bar for each column of pixels. It keeps its buffers from one use to the next.
type Bars struct{ heights []int32 }

// Area returns the pixels of a sheet that lie under an axis, from top to bottom.
func Area(sheet *ink.Sheet, a Axis, top, bottom float32) image.Rectangle {
	pixel := func(v float32) int { return int(math.Round(float64(v * sheet.Scale))) }
	return image.Rect(pixel(a.Left), pixel(top), pixel(a.Left+a.Width), pixel(bottom))
}

// Paint raises bars from the bottom of an area. Share gives the height of each column,
// counted from the area's left, from 0 to 1. Any above 0 shows.
func (b *Bars) Paint(sheet *ink.Sheet, area image.Rectangle, c color.NRGBA, share func(column int) float64) {
	shown, least := area.Intersect(sheet.Image.Rect), max(1, int32(1.5*sheet.Scale+0.5))
	b.heights = b.heights[:0]
	var tallest int32
	for x := shown.Min.X; x < shown.Max.X; x++ {
		var height int32
		if s := share(x - area.Min.X); s > 0 {
			height = max(least, int32(min(s, 1)*float64(area.Dy())+0.5))
		}
		b.heights = append(b.heights, height)
		tallest = max(tallest, height)
	}
	// Line by line, since the pixels of a column lie far apart in memory.
	pixel := binary.LittleEndian.Uint32([]byte{c.R, c.G, c.B, 0xff})
	for y := max(shown.Min.Y, area.Max.Y-int(tallest)); y < shown.Max.Y; y++ {
		line, level := sheet.Image.Pix[sheet.Image.PixOffset(shown.Min.X, y):], int32(area.Max.Y-y)
		for i, height := range b.heights {
			if height >= level {
				binary.LittleEndian.PutUint32(line[4*i:], pixel)
			}
		}
	}
}

// Peak returns the largest absolute value.
func Peak(values []int64) float64 {
	var peak int64
	for _, v := range values {
		peak = max(peak, v, -v)
	}
	return float64(peak)
}
