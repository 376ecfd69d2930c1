// Package layered lays out a directed graph in rows, after Sugiyama and Gansner
// et al.: it breaks cycles, gives each node a row, orders the rows for few
// crossings, places the nodes so that edges run straight, and routes the edges.
package layered

import (
	"context"
	"slices"

	"proflens/model"
)

// An Edge joins two different nodes. Its Weight, from 0 to 1, says how much it should run straight.
type Edge struct {
	From, To int
	Weight   float64
	// Width is the room that it needs beside a box.
	Width float64
}

// A Layout says where everything goes.
type Layout struct {
	Size model.Point
	// Centres are by node.
	Centres []model.Point
	// Paths are by edge: a start, and then three points for each cubic Bézier
	// curve. The first and last curves are upright, and at least Stub long.
	Paths [][]model.Point
}

// The measures of a layout.
const (
	// Stub is room for an arrowhead.
	Stub   = 10
	margin = 16
	// boxGap lies between boxes, and wireGap beside an edge that passes.
	boxGap  = 18
	wireGap = 10
)

// A vertex is a node, or a place where an edge passes through a row. Nodes come first.
type vertex struct {
	row, position int
	size          model.Point
	x             float64
	// above and below are its neighbours in the next rows, once for each edge.
	above, below []int
}

// A wire is an edge as the vertices that it goes through, from the top.
type wire struct {
	Edge
	vertices []int
}

type graph struct {
	nodes    int
	vertices []vertex
	wires    []wire
	rows     [][]int
}

// Arrange lays out boxes of the given sizes. Edges come heaviest first: of those
// in a cycle, the last is the one that points up. Equal input gives an equal layout.
func Arrange(ctx context.Context, sizes []model.Point, edges []Edge) (Layout, error) {
	g := newGraph(sizes, edges, rank(ctx, len(sizes), edges))
	g.order(ctx)
	g.place(ctx)
	return g.route(), ctx.Err()
}

func newGraph(sizes []model.Point, edges []Edge, rows []int) *graph {
	g := &graph{nodes: len(sizes)}
	for node, size := range sizes {
		g.vertices = append(g.vertices, vertex{row: rows[node], size: size})
		for len(g.rows) <= rows[node] {
			g.rows = append(g.rows, nil)
		}
	}
	for _, e := range edges {
		top, bottom := e.From, e.To
		if rows[top] > rows[bottom] {
			top, bottom = bottom, top
		}
		path := []int{top}
		for row := rows[top] + 1; row < rows[bottom]; row++ {
			path = append(path, len(g.vertices))
			g.vertices = append(g.vertices, vertex{row: row, size: model.Point{X: e.Width}})
		}
		path = append(path, bottom)
		for i, lower := range path[1:] {
			upper := path[i]
			g.vertices[upper].below = append(g.vertices[upper].below, lower)
			g.vertices[lower].above = append(g.vertices[lower].above, upper)
		}
		g.wires = append(g.wires, wire{e, path})
	}
	return g
}

// rank gives each node a row, so that edges point down where they can and are short.
func rank(ctx context.Context, nodes int, edges []Edge) []int {
	below := make([][]int, nodes)
	var springs []spring
	for _, e := range edges {
		top, bottom := e.From, e.To
		if reaches(below, bottom, top) {
			top, bottom = bottom, top
		}
		below[top] = append(below[top], bottom)
		springs = append(springs, spring{from: top, to: bottom, least: 1, pull: 1})
	}
	return closeUp(settle(ctx, nodes, springs))
}

func reaches(below [][]int, from, to int) bool {
	seen := make([]bool, len(below))
	for pending := []int{from}; len(pending) > 0; pending = pending[1:] {
		for _, next := range below[pending[0]] {
			if next == to {
				return true
			}
			if !seen[next] {
				seen[next] = true
				pending = append(pending, next)
			}
		}
	}
	return false
}

// closeUp renumbers rows so that none is empty.
func closeUp(rows []int) []int {
	used := slices.Compact(slices.Sorted(slices.Values(rows)))
	for node, row := range rows {
		rows[node], _ = slices.BinarySearch(used, row)
	}
	return rows
}
