// Package graph reports the heaviest frames and the calls between them.
package graph

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/internal/units"
	"proflens/model"
)

// A table holds the frames of all sides. A frame is a position in it.
type table struct {
	*report.Joined
	sides report.Sides
}

// New returns the graph, without marks of change and without a drawing.
func New(ctx context.Context, sides report.Sides, options model.GraphOptions) (model.Graph, error) {
	t, err := newTable(ctx, sides)
	if err != nil {
		return model.Graph{}, err
	}
	costly := t.costly()
	picked, nodes := selection{frames: costly}, options.Nodes.Or(model.UsualGraphNodes)
	if nodes > 0 {
		picked, err = t.pick(ctx, costly, nodes, options.Expand)
		if err != nil {
			return model.Graph{}, err
		}
	}
	// A frame whose values cancel out is no node, but in a whole graph no edge skips it either.
	kept := slices.Repeat([]bool{true}, len(t.Frames))
	if len(picked.frames) < len(costly) {
		kept = t.marks(picked.frames)
	}
	calls, err := t.calls(ctx, scope{kept: kept, skipping: true})
	if err != nil {
		return model.Graph{}, err
	}
	shown := t.marks(picked.frames)
	calls = slices.DeleteFunc(calls, func(c call) bool { return !shown[c.from] || !shown[c.to] })
	g := model.Graph{Header: t.Header, MoreNodes: len(costly) - len(picked.frames), MoreEdges: len(calls)}
	if nodes > 0 {
		calls = t.thin(calls, picked, nodes)
	}
	g.MoreEdges -= len(calls)
	t.fill(&g, picked.frames, calls)
	return g, nil
}

func newTable(ctx context.Context, sides report.Sides) (*table, error) {
	if sides.Compared() {
		joined, err := report.Join(ctx, sides)
		return &table{joined, sides}, err
	}
	var costs view.Costs
	header, err := sides.Each(func(_ int, v *view.View) (totals model.Totals, err error) {
		costs, totals, err = v.Costs(ctx)
		return totals, err
	})
	if err != nil {
		return nil, err
	}
	alone := &report.Joined{Header: header, Frames: sides.Views[report.New].Frames}
	alone.Costs = make([]model.Cost, len(alone.Frames))
	alone.Of[report.New] = make([]uint32, len(alone.Frames))
	for frame := range alone.Frames {
		alone.Costs[frame] = model.Cost{Flat: costs.Flat[frame], Cum: costs.Cum[frame]}
		alone.Of[report.New][frame] = uint32(frame)
	}
	return &table{alone, sides}, nil
}

// Weight is the share of what the filters keep, on whichever side it is larger.
func Weight(h model.Header, value, base int64) float64 {
	return max(units.Share(view.Abs(value), h.Kept), units.Share(view.Abs(base), h.Base.Kept))
}

func (t *table) flat(frame uint32) float64 {
	return Weight(t.Header, t.Costs[frame].Flat, t.Costs[frame].BaseFlat)
}

func (t *table) cum(frame uint32) float64 {
	return Weight(t.Header, t.Costs[frame].Cum, t.Costs[frame].BaseCum)
}

func (t *table) costly() (frames []uint32) {
	for frame, cost := range t.Costs {
		if cost != (model.Cost{}) {
			frames = append(frames, uint32(frame))
		}
	}
	return frames
}

func (t *table) marks(frames []uint32) []bool {
	marked := make([]bool, len(t.Frames))
	for _, frame := range frames {
		marked[frame] = true
	}
	return marked
}

// heaviest returns at most n frames by descending weight, and then by name.
func heaviest(frames []uint32, n int, weigh func(frame uint32) float64) []uint32 {
	type entry struct {
		frame  uint32
		weight float64
	}
	entries := make([]entry, len(frames))
	for i, frame := range frames {
		entries[i] = entry{frame, weigh(frame)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Compare(a.frame, b.frame)
	})
	first := make([]uint32, min(n, len(entries)))
	for i := range first {
		first[i] = entries[i].frame
	}
	return first
}

func (t *table) fill(g *model.Graph, frames []uint32, calls []call) {
	nodeOf := make([]int, len(t.Frames))
	g.Nodes = make([]model.GraphNode, len(frames))
	for i, frame := range heaviest(frames, len(frames), t.cum) {
		nodeOf[frame] = i
		g.Nodes[i] = model.GraphNode{Frame: t.Frames[frame], Cost: t.Costs[frame]}
	}
	g.Edges = make([]model.GraphEdge, len(calls))
	for i, c := range calls {
		g.Edges[i] = model.GraphEdge{
			From: nodeOf[c.from], To: nodeOf[c.to], Total: c.totals[report.New], Base: c.totals[report.Base],
			Inlined: !c.physical, Skips: c.skips,
		}
	}
}
