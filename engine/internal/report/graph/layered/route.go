package layered

import (
	"cmp"
	"math"
	"slices"

	"proflens/model"
)

// The height between two rows grows with how far an edge there goes sideways.
const (
	leastRowGap = 14
	mostRowGap  = 110
	steepness   = 0.09
)

// A band is the height that a row takes, with the stubs. Edges run upright
// through it and bend only between bands, which keeps them clear of the boxes.
type band struct{ top, bottom float64 }

func (b band) middle() float64 { return (b.top + b.bottom) / 2 }

func (g *graph) route() Layout {
	width := g.alignLeft()
	bands := g.bands()
	l := Layout{Size: model.Point{X: width, Y: margin}}
	if len(bands) > 0 {
		l.Size.Y += bands[len(bands)-1].bottom
	}
	for _, v := range g.vertices[:g.nodes] {
		l.Centres = append(l.Centres, model.Point{X: v.x, Y: bands[v.row].middle()})
	}
	leaving, entering := g.ports(true), g.ports(false)
	for i, w := range g.wires {
		path := g.path(w, leaving[i], entering[i], bands)
		if w.vertices[0] != w.From {
			slices.Reverse(path)
		}
		l.Paths = append(l.Paths, path)
	}
	return l
}

// alignLeft moves the graph to the margin, and returns the page's width.
func (g *graph) alignLeft() float64 {
	left, right := math.Inf(1), 0.0
	for _, v := range g.vertices {
		left = min(left, v.x-v.size.X/2)
	}
	for i := range g.vertices {
		v := &g.vertices[i]
		v.x += margin - left
		right = max(right, v.x+v.size.X/2)
	}
	return right + margin
}

func (g *graph) bands() []band {
	bands := make([]band, len(g.rows))
	top := float64(margin)
	for r, row := range g.rows {
		var height, sideways float64
		for _, v := range row {
			height = max(height, g.vertices[v].size.Y)
			for _, lower := range g.vertices[v].below {
				sideways = max(sideways, math.Abs(g.vertices[lower].x-g.vertices[v].x))
			}
		}
		bands[r] = band{top, top + height + 2*Stub}
		top = bands[r].bottom + min(leastRowGap+math.Round(steepness*sideways), mostRowGap)
	}
	return bands
}

// ports returns, by wire, the x at which it meets its upper box, or its lower
// one. On a box they lie in the order of where they lead, and so do not cross.
func (g *graph) ports(upper bool) []float64 {
	xs := make([]float64, len(g.wires))
	byNode := make([][]int, g.nodes)
	for i, w := range g.wires {
		node, next := w.vertices[0], w.vertices[1]
		if !upper {
			node, next = w.vertices[len(w.vertices)-1], w.vertices[len(w.vertices)-2]
		}
		xs[i] = g.vertices[next].x
		byNode[node] = append(byNode[node], i)
	}
	for node, wires := range byNode {
		slices.SortStableFunc(wires, func(a, b int) int { return cmp.Compare(xs[a], xs[b]) })
		v := g.vertices[node]
		reach := 0.42 * v.size.X
		spacing := min(14, 2*reach/float64(len(wires)))
		lowest := v.x - reach
		for n, i := range wires {
			highest := v.x + reach - spacing*float64(len(wires)-1-n)
			xs[i] = min(max(v.x+(xs[i]-v.x)/3, lowest), highest)
			lowest = xs[i] + spacing
		}
	}
	return xs
}

// path runs from the top down.
func (g *graph) path(w wire, leaving, entering float64, bands []band) []model.Point {
	first := g.vertices[w.vertices[0]]
	at := model.Point{X: leaving, Y: bands[first.row].middle() + first.size.Y/2}
	path := []model.Point{at}
	curveTo := func(x, y float64) {
		middle := (at.Y + y) / 2
		path = append(path, model.Point{X: at.X, Y: middle}, model.Point{X: x, Y: middle}, model.Point{X: x, Y: y})
		at = model.Point{X: x, Y: y}
	}
	for _, next := range w.vertices[1:] {
		v := g.vertices[next]
		if next < g.nodes {
			v.x = entering
		}
		// A wire that goes straight on needs no bend.
		if v.x != at.X || next < g.nodes || len(path) == 1 {
			curveTo(at.X, bands[v.row-1].bottom)
			curveTo(v.x, bands[v.row].top)
		}
	}
	last := g.vertices[w.vertices[len(w.vertices)-1]]
	curveTo(entering, bands[last.row].middle()-last.size.Y/2)
	return path
}
