package paint

import (
	"image"
	"math"

	"proflens/model"
)

// A View is the part of a flame graph in sight. The root's row is pinned at the top.
type View struct {
	// From and To are the visible span; the whole graph is 0 to 1.
	From, To float64
	// Scroll is how many rows have slid under the root's.
	Scroll float64
}

// Whole shows the whole graph from its root.
var Whole = View{To: 1}

// narrowest keeps pixels apart in float64 arithmetic.
const narrowest = 1e-12

// Span returns the visible share of the graph's width.
func (v View) Span() float64 { return v.To - v.From }

// Showing returns the view on a span, moved and cut to lie within the graph.
func (v View) Showing(from, to float64) View {
	size := min(1, max(narrowest, to-from))
	v.From = max(0, min(from, 1-size))
	v.To = min(1, v.From+size)
	return v
}

// Zoomed magnifies by a factor and keeps what is at the given share of the width in place.
func (v View) Zoomed(factor, share float64) View {
	size := min(1, max(narrowest, v.Span()/factor))
	from := v.From + (v.Span()-size)*share
	return v.Showing(from, from+size)
}

// Panned moves right by a share of the visible width.
func (v View) Panned(share float64) View {
	return v.Showing(v.From+share*v.Span(), v.To+share*v.Span())
}

// Towards returns a step of the way to another view. The zoom changes by a
// constant factor, which the eye takes for constant speed.
func (v View) Towards(end View, step float64) View {
	if step >= 1 {
		return end
	}
	size := v.Span() * math.Pow(end.Span()/v.Span(), step)
	moved := step
	if change := end.Span() - v.Span(); math.Abs(change) > v.Span()/1000 {
		moved = (size - v.Span()) / change
	}
	from := v.From + (end.From-v.From)*moved
	return View{From: from, To: from + size, Scroll: v.Scroll + (end.Scroll-v.Scroll)*step}
}

// A Grid places a view on pixels. Painting and hit testing share it, so they agree.
type Grid struct {
	View
	Width, Height, Row int
}

// x returns the pixel column of a position, kept just outside the picture when it lies beyond.
func (g Grid) x(position float64) int {
	const outside = 16
	return int(math.Floor(0.5 + max(-outside, min(float64(g.Width+outside), (position-g.From)/g.Span()*float64(g.Width)))))
}

func (g Grid) scrolled() int { return int(g.Scroll*float64(g.Row) + 0.5) }

func (g Grid) y(depth int) int {
	if depth == 0 {
		return 0
	}
	return depth*g.Row - g.scrolled()
}

// band returns the visible part of a row.
func (g Grid) band(depth int) image.Rectangle {
	return image.Rect(0, g.y(depth), g.Width, g.y(depth)+g.Row).Intersect(image.Rectangle{
		Min: image.Pt(0, min(depth, 1)*g.Row), Max: image.Pt(g.Width, g.Height),
	})
}

// Box returns the visible part of a node's box.
func (g Grid) Box(n model.Node) image.Rectangle {
	band := g.band(n.Depth)
	return image.Rect(g.x(n.From), band.Min.Y, g.x(n.To), band.Max.Y).Intersect(band)
}

// Locate returns the depth and the position under a pixel.
func (g Grid) Locate(p image.Point) (depth int, position float64) {
	if p.Y >= g.Row {
		depth = (p.Y + g.scrolled()) / g.Row
	}
	return depth, g.From + (float64(p.X)+0.5)/float64(g.Width)*g.Span()
}

// depths returns the first and the last row in sight below the root's.
func (g Grid) depths() (first, last int) {
	return 1 + g.scrolled()/g.Row, (g.Height - 1 + g.scrolled()) / g.Row
}
