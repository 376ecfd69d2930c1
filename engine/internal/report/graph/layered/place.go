package layered

import (
	"context"
	"math"
	"slices"
)

// place gives each vertex its x, so that edges run as straight down as they can: long and heavy ones first.
func (g *graph) place(ctx context.Context) {
	var springs []spring
	for _, row := range g.rows {
		for i := 1; i < len(row); i++ {
			springs = append(springs, spring{from: row[i-1], to: row[i], least: int(g.distance(row[i-1], row[i]))})
		}
	}
	// A point that pulls on both ends of a piece of edge, from the left, costs as much as the ends lie apart.
	points := len(g.vertices)
	for _, w := range g.wires {
		for i, lower := range w.vertices[1:] {
			upper := w.vertices[i]
			pull := w.pull()
			if upper >= g.nodes && lower >= g.nodes {
				pull *= 4
			}
			springs = append(springs, spring{from: points, to: upper, pull: pull}, spring{from: points, to: lower, pull: pull})
			points++
		}
	}
	for v, x := range settle(ctx, points, springs)[:len(g.vertices)] {
		g.vertices[v].x = float64(x)
	}
	for _, row := range slices.Backward(g.rows) {
		g.centre(row)
	}
}

func (w wire) pull() int { return 2 + int(14*w.Weight) }

// distance is the least between the middles of two vertices that lie side by side.
func (g *graph) distance(left, right int) float64 {
	gap := float64(wireGap)
	if left < g.nodes && right < g.nodes {
		gap = boxGap
	}
	return math.Ceil((g.vertices[left].size.X+g.vertices[right].size.X)/2 + gap)
}

// centre moves a root to the middle of the places that are equally good for it, where there is room.
func (g *graph) centre(row []int) {
	for i, v := range row {
		if len(g.vertices[v].above) > 0 || len(g.vertices[v].below) == 0 {
			continue
		}
		var xs []float64
		for _, w := range g.wires {
			if w.vertices[0] == v {
				xs = append(xs, slices.Repeat([]float64{g.vertices[w.vertices[1]].x}, w.pull())...)
			}
		}
		slices.Sort(xs)
		x := (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
		if i > 0 {
			x = max(x, g.vertices[row[i-1]].x+g.distance(row[i-1], v))
		}
		if i+1 < len(row) {
			x = min(x, g.vertices[row[i+1]].x-g.distance(v, row[i+1]))
		}
		g.vertices[v].x = x
	}
}
