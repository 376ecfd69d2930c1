package callgraph

import (
	"context"
	"math"

	"fyne.io/fyne/v2"

	"proflens/model"
)

// The range of the number of nodes, unless the user chooses one.
const fewestFitted, mostFitted = 5, 40

// fitted returns a graph with about as many nodes as can be read at once in a room. Expansions come on top of those.
func fitted(ctx context.Context, reporter model.Reporter, q model.Query, expand []string, room fyne.Size) (model.Graph, error) {
	options := model.GraphOptions{Nodes: mostFitted, Draw: true}
	for {
		g, err := reporter.Graph(ctx, q, options)
		if err != nil {
			return g, err
		}
		excess := readable / overview(g.Drawing.Size, room).zoom
		if excess > 1 && len(g.Nodes) > fewestFitted {
			// Each try reads all stacks again, so it aims at the number that fits, and takes no small steps.
			options.Nodes = model.Limit(max(fewestFitted, int(float64(len(g.Nodes))/max(excess, 1.15))))
			continue
		}
		if options.Expand = expand; len(expand) == 0 {
			return g, nil
		}
		return reporter.Graph(ctx, q, options)
	}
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
