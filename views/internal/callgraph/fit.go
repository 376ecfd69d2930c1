package callgraph

import (
	"context"
	"math"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/state"
)

const (
	// fewestFitted and mostFitted bound the number of nodes, unless the user chooses one.
	fewestFitted, mostFitted = 5, 40
	// halvings is how often the range is halved. Each try reads all stacks again.
	halvings = 4
)

// A fit is how many nodes of a view can be read at once in a room. It is kept, so that an expansion need not search again.
type fit struct {
	view  state.State
	room  fyne.Size
	nodes int
}

// A fittedGraph has the zero fit if the user chose the number of nodes.
type fittedGraph struct {
	model.Graph
	fit fit
}

// fitted returns a graph with about as many nodes as can be read at once in a room. Expansions come on top of those.
func fitted(ctx context.Context, reporter model.Reporter, s state.State, room fyne.Size, last fit) (g fittedGraph, err error) {
	if g.fit = last; last.nodes == 0 || last.room != room || !last.view.SameView(s) {
		g.fit = fit{view: s, room: room}
		g.Graph, g.fit.nodes, err = largestIn(ctx, reporter, s.Query, room)
	}
	if err == nil && (len(s.Graph.Expand) > 0 || len(g.Nodes) == 0) {
		g.Graph, err = reporter.Graph(ctx, s.Query, model.GraphOptions{Nodes: model.Limit(g.fit.nodes), Expand: s.Graph.Expand, Draw: true})
	}
	return g, err
}

// largestIn searches for the number of nodes. The graph is empty if none of its tries fitted.
func largestIn(ctx context.Context, reporter model.Reporter, q model.Query, room fyne.Size) (best model.Graph, fits int, _ error) {
	fits, overflows := fewestFitted, mostFitted+1
	for range halvings {
		count := int(math.Round(math.Sqrt(float64(fits * overflows)))) // halved by ratio, since one node more matters most among few
		g, err := reporter.Graph(ctx, q, model.GraphOptions{Nodes: model.Limit(count), Draw: true})
		if err != nil {
			return g, 0, err
		}
		if overview(g.Drawing.Size, room).zoom < readable {
			overflows = count
		} else if best, fits = g, count; g.MoreNodes == 0 {
			break
		}
	}
	return best, fits, nil
}

// room returns the size that the graph is fitted to. It is rounded down, so that a small change needs no new graph.
func (b *board) room() fyne.Size {
	const step = 32
	if b.Size().IsZero() {
		return fyne.NewSize(960, 640) // a panel gets its size after its first Update
	}
	down := func(length float32) float32 { return step * float32(math.Floor(float64(length/step))) }
	return fyne.NewSize(down(b.Size().Width), down(b.Size().Height))
}

// resized lets Update fit the graph to the new size.
func (p *Panel) resized() {
	if p.shown && p.board.room() != p.room {
		p.Update(p.host.State())
	}
}
