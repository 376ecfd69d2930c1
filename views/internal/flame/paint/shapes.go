package paint

import (
	"encoding/binary"
	"image"
	"image/color"
)

func fillSpan(line []byte, left, right int, c color.RGBA) {
	left, right = max(0, 4*left), min(len(line), 4*right)
	pixel := uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | 0xff<<24
	for i := left; i < right; i += 4 {
		binary.LittleEndian.PutUint32(line[i:], pixel)
	}
}

func fillRect(dst *image.RGBA, r image.Rectangle, c color.RGBA) {
	r = r.Intersect(dst.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		fillSpan(dst.Pix[y*dst.Stride:], r.Min.X, r.Max.X, c)
	}
}

func outline(dst *image.RGBA, box, clip image.Rectangle, width int, c color.RGBA) {
	clip = clip.Intersect(box)
	for _, side := range [...]image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+width),
		image.Rect(box.Min.X, box.Max.Y-width, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+width, box.Max.Y),
		image.Rect(box.Max.X-width, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		fillRect(dst, side.Intersect(clip), c)
	}
}

// arrow paints a triangle that points up for a trend of 1 and down for -1.
func arrow(dst *image.RGBA, centre image.Point, size, trend int, clip image.Rectangle, c color.RGBA) {
	for i := range 2 * size {
		y, half := centre.Y+trend*(i-size), i/2
		fillRect(dst, image.Rect(centre.X-half-1, y, centre.X+half, y+1).Intersect(clip), c)
	}
}
