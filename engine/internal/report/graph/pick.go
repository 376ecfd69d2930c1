package graph

import (
	"context"
)

const (
	// candidatesPerNode is how many frames are examined for each that is kept.
	candidatesPerNode = 8
	// linkWorth is what a cost counts for where it only passes from one caller on to one callee.
	linkWorth = 1.0 / 32
	// neighbours is how many callers, and how many callees, an expansion adds.
	neighbours = 5
	// edgesPerNode and lightestEdge keep a graph readable. A graph with fewEdges is so anyway.
	fewEdges     = 30
	edgesPerNode = 1.5
	lightestEdge = 0.001
)

// A selection is the frames of a graph.
type selection struct {
	frames []uint32
	// pinned are the calls that an expansion has asked to see.
	pinned map[pair]bool
}

// pick chooses the frames by flat plus cum. Mere links of a chain count for little:
// otherwise a framework's hundred wrappers, each with the whole cost, would fill the graph.
func (t *table) pick(ctx context.Context, costly []uint32, nodes int, expand []string) (selection, error) {
	picked := selection{frames: costly, pinned: map[pair]bool{}}
	if len(costly) > nodes {
		candidates := heaviest(costly, candidatesPerNode*nodes, func(frame uint32) float64 { return t.flat(frame) + t.cum(frame) })
		calls, err := t.calls(ctx, scope{kept: t.marks(candidates)})
		if err != nil {
			return picked, err
		}
		in, out := make([]float64, len(t.Frames)), make([]float64, len(t.Frames))
		for _, c := range calls {
			in[c.to] = max(in[c.to], c.weight)
			out[c.from] = max(out[c.from], c.weight)
		}
		picked.frames = heaviest(candidates, nodes, func(frame uint32) float64 {
			return t.flat(frame) + t.cum(frame) - (1-linkWorth)*min(in[frame], out[frame])
		})
	}
	err := t.expand(ctx, &picked, costly, expand)
	return picked, err
}

// expand adds the named frames and their neighbours. A name that the query has filtered out adds nothing.
func (t *table) expand(ctx context.Context, picked *selection, costly []uint32, names []string) error {
	var centres []uint32
	for _, name := range names {
		centres = append(centres, t.named(costly, name)...)
	}
	if len(centres) == 0 {
		return nil
	}
	calls, err := t.calls(ctx, scope{kept: t.marks(costly), touching: t.marks(centres)})
	if err != nil {
		return err
	}
	shown := t.marks(picked.frames)
	show := func(frame uint32) {
		if !shown[frame] {
			shown[frame] = true
			picked.frames = append(picked.frames, frame)
		}
	}
	for _, centre := range centres {
		show(centre)
		callers, callees := 0, 0
		for _, c := range calls {
			switch {
			case picked.pinned[c.pair]:
				continue
			case c.to == centre && callers < neighbours:
				callers += one(!shown[c.from])
			case c.from == centre && callees < neighbours:
				callees += one(!shown[c.to])
			default:
				continue
			}
			show(c.from)
			show(c.to)
			picked.pinned[c.pair] = true
		}
	}
	return nil
}

// one counts a case.
func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

// named returns the frame with a name, or else the heaviest one of that function, or none.
func (t *table) named(costly []uint32, name string) []uint32 {
	var found []uint32
	for _, frame := range costly {
		if t.Frames[frame].Name == name {
			return []uint32{frame}
		}
		if t.Frames[frame].Function == name {
			found = append(found, frame)
		}
	}
	return heaviest(found, 1, t.cum)
}

// thin leaves out the lightest calls, but none that is a frame's heaviest way in or out.
func (t *table) thin(calls []call, picked selection, nodes int) []call {
	needed := make([]bool, len(calls))
	entered, left := make([]bool, len(t.Frames)), make([]bool, len(t.Frames))
	room := max(fewEdges, int(edgesPerNode*float64(min(nodes, len(calls)))))
	for i, c := range calls {
		needed[i] = !entered[c.to] || !left[c.from]
		room -= one(needed[i])
		needed[i] = needed[i] || picked.pinned[c.pair]
		entered[c.to], left[c.from] = true, true
	}
	var kept []call
	for i, c := range calls {
		if !needed[i] && (room <= 0 || c.weight < lightestEdge) {
			continue
		}
		room -= one(!needed[i])
		kept = append(kept, c)
	}
	return kept
}
