package ink

import (
	"image"
	"image/color"
	"math"
	"weak"

	"fyne.io/fyne/v2"
	"golang.org/x/image/vector"
)

// A Sheet is a raster's image, drawn on in Fyne's units and sharp at any scale.
type Sheet struct {
	Image *image.RGBA
	Scale float32

	released weak.Pointer[image.RGBA]
}

// Reset sizes the sheet to the pixels that a raster of the given size asks for, and fills it.
func (s *Sheet) Reset(width, height int, size fyne.Size, c color.NRGBA) {
	if s.Image == nil {
		s.Image = s.released.Value()
	}
	if bounds := image.Rect(0, 0, width, height); s.Image == nil || s.Image.Rect != bounds {
		s.Image = image.NewRGBA(bounds)
	}
	// Pixel counts are rounded, which must not make the type size wobble.
	s.Scale = max(float32(math.Round(float64(float32(width)/max(size.Width, 1))*20)/20), 0.05)
	fill(s.Image, s.Image.Rect, c)
}

// Release returns the finished image. The next Reset uses it again unless it was collected
// meanwhile, so that a sheet which is out of sight holds no pixels.
func (s *Sheet) Release() *image.RGBA {
	finished := s.Image
	s.Image, s.released = nil, weak.Make(finished)
	return finished
}

func (s *Sheet) pixel(v float32) int { return int(math.Round(float64(v * s.Scale))) }

// Box fills a rectangle, which is at least one pixel each way.
func (s *Sheet) Box(x, y, width, height float32, c color.NRGBA) {
	left, top := s.pixel(x), s.pixel(y)
	fill(s.Image, image.Rect(left, top, max(s.pixel(x+width), left+1), max(s.pixel(y+height), top+1)), c)
}

func fill(dst *image.RGBA, r image.Rectangle, c color.NRGBA) {
	r = r.Intersect(dst.Rect)
	if r.Empty() {
		return
	}
	first := dst.Pix[dst.PixOffset(r.Min.X, r.Min.Y):][:4*r.Dx()]
	for n := copy(first, []byte{c.R, c.G, c.B, 0xff}); n < len(first); n *= 2 {
		copy(first[n:], first[:n])
	}
	for y := r.Min.Y + 1; y < r.Max.Y; y++ {
		copy(dst.Pix[dst.PixOffset(r.Min.X, y):], first)
	}
}

// Arrow draws a small triangle around x, y that points along dx, dy, one of which is 1 or -1.
func (s *Sheet) Arrow(x, y, dx, dy float32, c color.NRGBA) {
	half := s.pixel(5)
	centre := float32(half)
	long, wide := 2.2*s.Scale, 4*s.Scale
	path := vector.NewRasterizer(2*half, 2*half)
	path.MoveTo(centre+dx*long, centre+dy*long)
	path.LineTo(centre-dx*long+dy*wide, centre-dy*long+dx*wide)
	path.LineTo(centre-dx*long-dy*wide, centre-dy*long-dx*wide)
	path.ClosePath()
	mask := image.NewAlpha(path.Bounds())
	path.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	blend(s.Image, mask, image.Pt(s.pixel(x)-half, s.pixel(y)-half), c)
}

// A Type is how a text is set.
type Type struct {
	Size  float32
	Style fyne.TextStyle
	Color color.NRGBA
	// Right sets the text against the right end of its room.
	Right bool
	// Figure shortens a long number, where other text is cut.
	Figure bool
}

// Width measures text in Fyne's units.
func (t Type) Width(text string) float32 { return NewPen(t.Size, t.Style).Width(text) }

// Text writes within x to x+room, cut in the middle if need be, centred on the line middle. It returns where the text ends.
func (s *Sheet) Text(text string, x, middle, room float32, t Type) float32 {
	pen := NewPen(t.Size*s.Scale, t.Style)
	if t.Figure {
		text = pen.FitFigure(text, room*s.Scale+1)
	} else {
		text = pen.Cut(text, room*s.Scale+1)
	}
	left := float32(s.pixel(x))
	if t.Right {
		left = float32(s.pixel(x+room)) - pen.Width(text)
	}
	return pen.Draw(s.Image, text, left, middle*s.Scale, t.Color) / s.Scale
}
