package paint

import (
	"image"
	"math"

	"proflens/model"
)

// A Camera is the part of a flame graph in sight. The root's row is pinned at its edge.
type Camera struct {
	// From and To are the visible span; the whole graph is 0 to 1.
	From, To float64
	// Scroll is how many rows have slid under the root's.
	Scroll float64
}

// Whole shows the whole graph from its root.
var Whole = Camera{To: 1}

// narrowest keeps pixels apart in float64 arithmetic.
const narrowest = 1e-12

// Span returns the visible share of the graph's width.
func (c Camera) Span() float64 { return c.To - c.From }

// Showing returns the camera on a span, moved and cut to lie within the graph.
func (c Camera) Showing(from, to float64) Camera {
	size := min(1, max(narrowest, to-from))
	c.From = max(0, min(from, 1-size))
	c.To = min(1, c.From+size)
	return c
}

// Zoomed magnifies by a factor and keeps what is at the given share of the width in place.
func (c Camera) Zoomed(factor, share float64) Camera {
	size := min(1, max(narrowest, c.Span()/factor))
	from := c.From + (c.Span()-size)*share
	return c.Showing(from, from+size)
}

// Panned moves right by a share of the visible width.
func (c Camera) Panned(share float64) Camera {
	return c.Showing(c.From+share*c.Span(), c.To+share*c.Span())
}

// Towards returns a step of the way to another camera. The zoom changes by a
// constant factor, which the eye takes for constant speed.
func (c Camera) Towards(end Camera, step float64) Camera {
	if step >= 1 {
		return end
	}
	size := c.Span() * math.Pow(end.Span()/c.Span(), step)
	moved := step
	if change := end.Span() - c.Span(); math.Abs(change) > c.Span()/1000 {
		moved = (size - c.Span()) / change
	}
	from := c.From + (end.From-c.From)*moved
	return Camera{From: from, To: from + size, Scroll: c.Scroll + (end.Scroll-c.Scroll)*step}
}

// A Grid places a camera on pixels. Painting and hit testing share it, so they agree.
type Grid struct {
	Camera
	Width, Height, Row int
	// Upward puts the root's row at the bottom.
	Upward bool
}

// x returns the pixel column of a position, kept just outside the picture when it lies beyond.
func (g Grid) x(position float64) int {
	const outside = 16
	return int(math.Floor(0.5 + max(-outside, min(float64(g.Width+outside), (position-g.From)/g.Span()*float64(g.Width)))))
}

func (g Grid) scrolled() int { return int(g.Scroll*float64(g.Row) + 0.5) }

func (g Grid) y(depth int) int {
	fromRoot := 0
	if depth > 0 {
		fromRoot = depth*g.Row - g.scrolled()
	}
	if g.Upward {
		return g.Height - g.Row - fromRoot
	}
	return fromRoot
}

// stripe returns the lines from one distance to another from the root's edge of the picture.
func (g Grid) stripe(near, far int) image.Rectangle {
	if g.Upward {
		near, far = g.Height-far, g.Height-near
	}
	return image.Rectangle{Min: image.Pt(0, max(near, 0)), Max: image.Pt(g.Width, min(far, g.Height))}
}

// band returns the visible part of a row.
func (g Grid) band(depth int) image.Rectangle {
	return image.Rect(0, g.y(depth), g.Width, g.y(depth)+g.Row).Intersect(g.stripe(min(depth, 1)*g.Row, g.Height))
}

// Box returns the visible part of a node's box.
func (g Grid) Box(n model.Node) image.Rectangle {
	band := g.band(n.Depth)
	return image.Rect(g.x(n.From), band.Min.Y, g.x(n.To), band.Max.Y).Intersect(band)
}

// Locate returns the depth and the position under a pixel.
func (g Grid) Locate(p image.Point) (depth int, position float64) {
	if g.Upward {
		p.Y = g.Height - 1 - p.Y
	}
	if p.Y >= g.Row {
		depth = (p.Y + g.scrolled()) / g.Row
	}
	return depth, g.From + (float64(p.X)+0.5)/float64(g.Width)*g.Span()
}

// depths returns the first and the last row in sight below the root's.
func (g Grid) depths() (first, last int) {
	return 1 + g.scrolled()/g.Row, (g.Height - 1 + g.scrolled()) / g.Row
}
