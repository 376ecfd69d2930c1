package callgraph

import (
	"context"
	"math"

	"fyne.io/fyne/v2"

	"proflens/model"
)

const (
	// fewestFitted and mostFitted bound the number of nodes, unless the user chooses one.
	fewestFitted, mostFitted = 5, 40
	// halvings is how often the range is halved. Each try reads all stacks again.
	halvings = 4
)

// fitted returns a graph with about as many nodes as can be read at once in a room. Expansions come on top of those.
func fitted(ctx context.Context, reporter model.Reporter, q model.Query, expand []string, room fyne.Size) (model.Graph, error) {
	var best model.Graph
	fits, overflows := fewestFitted, mostFitted+1
	for range halvings {
		count := int(math.Round(math.Sqrt(float64(fits * overflows)))) // halved by ratio, since one node more matters most among few
		g, err := reporter.Graph(ctx, q, model.GraphOptions{Nodes: model.Limit(count), Draw: true})
		if err != nil {
			return g, err
		}
		if overview(g.Drawing.Size, room).zoom < readable {
			overflows = count
		} else if best, fits = g, count; g.MoreNodes == 0 {
			break
		}
	}
	if len(expand) == 0 && len(best.Nodes) > 0 {
		return best, nil
	}
	return reporter.Graph(ctx, q, model.GraphOptions{Nodes: model.Limit(fits), Expand: expand, Draw: true})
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
