package ink

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"golang.org/x/image/vector"
)

// A Stencil gathers lines and triangles, and paints them all in one pass over a sheet.
type Stencil struct {
	sheet *Sheet
	path  vector.Rasterizer
	mask  *image.Alpha
	used  bool
}

// Begin starts with nothing, for a sheet that has been Reset.
func (s *Stencil) Begin(sheet *Sheet) { s.sheet, s.used = sheet, false }

// Line adds a straight line without caps, at least a pixel wide.
func (s *Stencil) Line(from, to fyne.Position, width float32) {
	along := to.Subtract(from)
	length := float32(math.Hypot(float64(along.X), float64(along.Y)))
	if length == 0 {
		return
	}
	half := max(width, 1/s.sheet.Scale) / 2
	across := fyne.NewPos(-along.Y/length*half, along.X/length*half)
	s.Polygon(from.Add(across), to.Add(across), to.Subtract(across), from.Subtract(across))
}

// Polygon adds a convex shape.
func (s *Stencil) Polygon(corners ...fyne.Position) {
	if !s.used {
		s.used = true
		s.path.Reset(s.sheet.Image.Rect.Dx(), s.sheet.Image.Rect.Dy())
	}
	// Shapes that turn opposite ways would cancel where they overlap.
	if a, b := corners[1].Subtract(corners[0]), corners[2].Subtract(corners[0]); a.X*b.Y < a.Y*b.X {
		slices.Reverse(corners)
	}
	scale := s.sheet.Scale
	s.path.MoveTo(corners[0].X*scale, corners[0].Y*scale)
	for _, corner := range corners[1:] {
		s.path.LineTo(corner.X*scale, corner.Y*scale)
	}
	s.path.ClosePath()
}

// Paint draws what has been gathered, and begins anew.
func (s *Stencil) Paint(c color.NRGBA) {
	if !s.used {
		return
	}
	if bounds := s.sheet.Image.Rect; s.mask == nil || s.mask.Rect != bounds {
		s.mask = image.NewAlpha(bounds)
	}
	s.path.DrawOp = draw.Src
	s.path.Draw(s.mask, s.mask.Rect, image.Opaque, image.Point{})
	blend(s.sheet.Image, s.mask, image.Point{}, c)
	s.used = false
}
