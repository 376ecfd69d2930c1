// Package draw turns a call graph into boxes and arrows, which the window and the exports paint alike.
package draw

import (
	"context"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report/graph"
	"proflens/engine/internal/report/graph/layered"
	"proflens/internal/bezier"
	"proflens/internal/caption"
	"proflens/model"
)

const (
	// A name's size grows with the flat cost, and an arrow's width with its own.
	smallText, leastName, mostName = 10, 11, 20
	leastArrow, mostArrow          = 1, 6
	padding                        = 4
	lineHeight                     = 1.25
	// mostEdges matters only where every call is kept.
	mostEdges = 4 * model.MostDrawnNodes
)

// Graph draws a graph.
func Graph(ctx context.Context, g model.Graph) (model.Drawing, error) {
	if len(g.Nodes) > model.MostDrawnNodes || len(g.Edges) > mostEdges {
		return model.Drawing{}, fmt.Errorf("%w: a picture holds at most %d nodes and %d edges, and this graph has %d and %d",
			view.ErrQuery, model.MostDrawnNodes, mostEdges, len(g.Nodes), len(g.Edges))
	}
	labels := Labels(g)
	sizes := make([]model.Point, len(g.Nodes))
	for i := range sizes {
		sizes[i] = boxSize(labels[i])
	}
	edges := make([]layered.Edge, len(g.Edges))
	for i, e := range g.Edges {
		edges[i] = layered.Edge{From: e.From, To: e.To, Weight: graph.Weight(g.Header, e.Total, e.Base), Width: Width(g.Header, e)}
	}
	layout, err := layered.Arrange(ctx, sizes, edges)
	if err != nil {
		return model.Drawing{}, err
	}
	d := model.Drawing{Size: layout.Size}
	for i, centre := range layout.Centres {
		d.Boxes = append(d.Boxes, newBox(centre, sizes[i], labels[i]))
	}
	for i, path := range layout.Paths {
		d.Arrows = append(d.Arrows, newArrow(path, edges[i].Width))
	}
	labelArrows(&d, g)
	return d, nil
}

// Labels returns the lines of each node, without their places.
func Labels(g model.Graph) [][]model.Label {
	var mostFlat float64
	for _, n := range g.Nodes {
		mostFlat = max(mostFlat, graph.Weight(g.Header, n.Flat, n.BaseFlat))
	}
	all := make([][]model.Label, len(g.Nodes))
	for i, n := range g.Nodes {
		lines, name := caption.GraphNode(n, g.Header)
		for _, line := range lines {
			all[i] = append(all[i], model.Label{Text: line, Size: smallText})
		}
		all[i][name].Size = leastName
		if mostFlat > 0 {
			all[i][name].Size += math.Round((mostName - leastName) * math.Sqrt(graph.Weight(g.Header, n.Flat, n.BaseFlat)/mostFlat))
		}
	}
	return all
}

// Width returns that of an edge's arrow.
func Width(h model.Header, e model.GraphEdge) float64 {
	return leastArrow + (mostArrow-leastArrow)*math.Pow(graph.Weight(h, e.Total, e.Base), 0.7)
}

func textSize(l model.Label) model.Point {
	const cell = 0.61 // of the size, in the widest of the usual monospaced fonts
	return model.Point{X: float64(caption.Cells(l.Text)) * cell * l.Size, Y: lineHeight * l.Size}
}

func boxSize(labels []model.Label) (size model.Point) {
	for _, l := range labels {
		size.X = max(size.X, textSize(l).X)
		size.Y += textSize(l).Y
	}
	return model.Point{X: math.Ceil(size.X) + 2*padding + 4, Y: math.Ceil(size.Y) + 2*padding}
}

func around(centre, size model.Point) model.Box {
	return model.Box{
		Min: model.Point{X: centre.X - size.X/2, Y: centre.Y - size.Y/2},
		Max: model.Point{X: centre.X + size.X/2, Y: centre.Y + size.Y/2},
	}
}

func newBox(centre, size model.Point, labels []model.Label) model.Box {
	b := around(centre, size)
	top := b.Min.Y + padding
	for _, l := range labels {
		l.At = model.Point{X: centre.X, Y: top + textSize(l).Y/2}
		top += textSize(l).Y
		b.Labels = append(b.Labels, l)
	}
	return b
}

// newArrow gives the end of a path's last, upright curve to the head.
func newArrow(path []model.Point, width float64) model.Arrow {
	last := len(path) - 1
	from, tip := path[last-3], path[last]
	neck := model.Point{X: tip.X, Y: tip.Y - math.Copysign(min(6+width, layered.Stub), tip.Y-from.Y)}
	path[last-2], path[last-1], path[last] = from, neck, neck
	wing := 2.5 + 0.8*width
	return model.Arrow{Path: path, Width: width, Head: [3]model.Point{tip, {X: neck.X - wing, Y: neck.Y}, {X: neck.X + wing, Y: neck.Y}}}
}

// labelArrows puts each cost on its arrow, heaviest first, wherever it covers no box and no other label.
func labelArrows(d *model.Drawing, g model.Graph) {
	taken := slices.Clone(d.Boxes)
	for i := range d.Arrows {
		label := model.Label{Text: caption.GraphEdge(g.Edges[i], g.Header), Size: smallText}
		size := textSize(label)
		size.X += 4
		for _, at := range labelPlaces(d.Arrows[i].Path) {
			room := around(at, size)
			onPage := room.Min.X >= 0 && room.Max.X <= d.Size.X
			if onPage && !slices.ContainsFunc(taken, func(b model.Box) bool { return overlap(b, room) }) {
				label.At = at
				d.Arrows[i].Label = label
				taken = append(taken, room)
				break
			}
		}
	}
}

// labelPlaces are on the curves between a path's first and last, nearest the callee first.
func labelPlaces(path []model.Point) (places []model.Point) {
	for curve := len(path) - 7; curve >= 3; curve -= 3 {
		for _, t := range []float64{0.5, 0.65, 0.35, 0.8, 0.2} {
			places = append(places, bezier.At(path[curve:], t))
		}
	}
	return places
}

func overlap(a, b model.Box) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
