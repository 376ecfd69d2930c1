package main

import (
	"context"

	"proflens/engine"
	"proflens/model"
)

// graphs times the two panels about a function's calls, from a table to something to paint.
func graphs(ctx context.Context, p *engine.Profile, function string, report func(string, func(int) measured)) {
	report("The call graph: 80 nodes, laid out", func(int) measured {
		return clock(func() {
			must(engine.Analyze(p).Graph(ctx, model.Query{}, model.GraphOptions{Nodes: model.UsualGraphNodes, Draw: true}))
		})
	})
	report("The first sandwich, both halves", func(int) measured {
		return clock(func() {
			a := engine.Analyze(p)
			for _, callers := range []bool{true, false} {
				tree := must(a.Tree(ctx, model.Query{}, model.TreeOptions{Around: function, Inverted: callers}))
				must(tree.Layout(ctx, model.Viewport{To: 1, Pixels: 1600}))
			}
		})
	})
}
