package paint

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/palette"
	"proflens/model"
	"proflens/views/internal/ink"
)

// RowHeight is the height of a row, and textSize that of its labels, at scale 1.
const (
	RowHeight = 19
	textSize  = 12
)

// Colors are what the theme decides.
type Colors struct {
	Ground, Ink color.RGBA
	Boxes       *palette.Scheme
}

// Marks are the boxes that stand out.
type Marks struct {
	// Function has its boxes outlined.
	Function string
	// Node is the one box that is outlined more strongly, unless it is the root.
	Node model.NodeID
	// Matches, unless it is nil, passes the frames that a search leaves undimmed.
	Matches func(model.Frame) bool
}

// A Painter keeps what it has learnt about labels from frame to frame. It is for the UI thread.
type Painter struct {
	// Upward puts the root's row at the bottom.
	Upward bool

	pen    *ink.Pen
	scale  float32
	labels map[string][]label
	// body and edge are one line of pixels of the row being painted, and of the gap beside it.
	body, edge []byte
}

// NewPainter returns a painter for a number of pixels per unit.
func NewPainter(scale float32) *Painter {
	return &Painter{pen: ink.NewPen(textSize*scale, fyne.TextStyle{}), scale: scale, labels: map[string][]label{}}
}

// Scale returns the pixels per unit.
func (p *Painter) Scale() float32 { return p.scale }

func (p *Painter) pixels(units float32) int { return max(1, int(units*p.scale+0.5)) }

// Grid places a camera on a picture of the given size.
func (p *Painter) Grid(v Camera, size image.Point) Grid {
	return Grid{Camera: v, Width: size.X, Height: size.Y, Row: p.pixels(RowHeight), Upward: p.Upward}
}

// Paint fills dst with a camera of the sheets. Later sheets cover earlier ones,
// which lets a coarse layout stand in where a finer one has yet to arrive.
func (p *Painter) Paint(dst *image.RGBA, v Camera, colors Colors, marks Marks, sheets ...*Sheet) {
	if len(p.body) != 4*dst.Rect.Dx() {
		p.body, p.edge = make([]byte, 4*dst.Rect.Dx()), make([]byte, 4*dst.Rect.Dx())
	}
	f := frame{Painter: p, Grid: p.Grid(v, dst.Rect.Size()), Colors: colors, Marks: marks, dst: dst, gap: max(1, int(p.scale))}
	f.row(0, sheets)
	first, last := f.depths()
	for depth := first; depth <= last; depth++ {
		f.row(depth, sheets)
	}
	if v.Scroll > 0 { // rows are hidden under the root's
		fillRect(dst, f.stripe(f.Row, f.Row+f.gap), colors.Ink)
	}
}

// A frame is one call of Paint.
type frame struct {
	*Painter
	Grid
	Colors
	Marks
	dst *image.RGBA
	gap int
}

// row paints one line of pixels and copies it down the row, which is far
// cheaper than filling thousands of thin rectangles.
func (f *frame) row(depth int, sheets []*Sheet) {
	band := f.band(depth)
	fillSpan(f.body, 0, f.Width, f.Ground)
	copy(f.edge, f.body)
	for _, s := range sheets {
		f.fills(s, depth)
	}
	top, bottom := f.lines(depth)
	for y := band.Min.Y; y < band.Max.Y; y++ {
		line := f.body
		if y < top || y >= bottom {
			line = f.edge
		}
		copy(f.dst.Pix[y*f.dst.Stride:], line)
	}
	for i, s := range sheets {
		first, end := s.within(depth, f.From, f.To)
		for j := first; j < end; j++ {
			if n := &s.boxes[j]; i == len(sheets)-1 || n.To <= sheets[i+1].From || n.From >= sheets[i+1].To {
				f.decorate(s, n, s.tints[j], band)
			}
		}
	}
}

// lines returns where a row's boxes lie: a gap parts them from their callers.
func (f *frame) lines(depth int) (top, bottom int) {
	top = f.y(depth)
	if f.Grid.Upward {
		return top, top + f.Row - f.gap
	}
	return top + f.gap, top + f.Row
}

func (f *frame) fills(s *Sheet, depth int) {
	if depth < len(s.crowds) {
		faint := palette.Mix(f.Ground, f.Boxes.Fill(palette.Neutral), 0.5)
		for _, c := range s.crowds[depth] {
			fillSpan(f.body, f.x(c.from), f.x(c.to), faint)
		}
	}
	first, end := s.within(depth, f.From, f.To)
	for i := first; i < end; i++ {
		n := &s.boxes[i]
		fill := f.Boxes.Fill(s.tints[i])
		if f.dimmed(n) {
			fill = palette.Mix(fill, f.Ground, 0.72)
		}
		left, right := f.columns(s, n)
		fillSpan(f.body, left, right, fill)
		if n.Inlined {
			fillSpan(f.edge, left, right, fill)
		}
	}
}

func (f *frame) dimmed(n *model.Node) bool {
	return f.Matches != nil && (caption.IsAll(*n) || !n.Any(f.Matches))
}

// columns leaves a gap at the right of a box that can spare it.
func (f *frame) columns(s *Sheet, n *model.Node) (left, right int) {
	from, to := s.extent(n)
	left, right = f.x(from), f.x(to)
	if right-left >= 4*f.gap {
		right -= f.gap
	}
	return left, right
}

// pleat draws a line along the edge of a folded box that faces its parent, as if thin rows lay there.
func (f *frame) pleat(box, band image.Rectangle) {
	y := box.Min.Y + f.gap
	if f.Grid.Upward {
		y = box.Max.Y - 2*f.gap
	}
	fillRect(f.dst, image.Rect(box.Min.X, y, box.Max.X, y+f.gap).Intersect(band), f.Ground)
}

// decorate adds a box's label and outline.
func (f *frame) decorate(s *Sheet, n *model.Node, tint palette.Tint, band image.Rectangle) {
	left, right := f.columns(s, n)
	top, bottom := f.lines(n.Depth)
	box := image.Rect(left, top, right, bottom)
	if len(n.Folded) > 0 {
		f.pleat(box, band)
	}
	if box.Dx() >= f.Row {
		f.label(n, tint, box, band)
	}
	switch {
	case n.ID == f.Node && n.Depth > 0:
		outline(f.dst, box, band, 2*f.gap, f.Ink)
	case f.Function != "" && n.Holds(f.Function):
		outline(f.dst, box, band, f.gap, f.Ink)
	}
}
