package tree

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// A Weigher ranks the paths to a frame by their cum on both sides.
type Weigher func(frame model.Frame, base, changed int64) float64

// ByWidth is the Weigher that goes by the width of a path's box.
func (t *Tree) ByWidth(_ model.Frame, base, changed int64) float64 {
	return float64(t.weigh([2]int64{report.New: view.Abs(changed), report.Base: view.Abs(base)}))
}

// Heaviest is a Search for many frames in one pass. It returns, by Frame.Name, at most so many
// outermost places of each wanted frame, heaviest first. Those that weigh nothing are left out.
func (t *Tree) Heaviest(ctx context.Context, wanted func(model.Frame) bool, weigh Weigher, most int) (map[string][]model.Place, error) {
	paths, err := t.pathsTo(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for i, p := range paths {
		paths[i].weight = weigh(t.frames[p.frame], p.cum[report.Base], p.cum[report.New])
	}
	slices.SortFunc(paths, func(a, b path) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Stack, b.Stack)) })
	places := map[string][]model.Place{}
	for _, p := range paths {
		if name := t.frames[p.frame].Name; p.weight > 0 && len(places[name]) < most {
			places[name] = append(places[name], p.Place)
		}
	}
	return places, nil
}

// A path leads to a frame that does not occur above.
type path struct {
	model.Place
	frame  uint32
	cum    [2]int64
	weight float64
}

func (t *Tree) pathsTo(ctx context.Context, wanted func(model.Frame) bool) (paths []path, err error) {
	isWanted, lastStack := make([]bool, len(t.frames)), make([]int, len(t.frames))
	for i, frame := range t.frames {
		isWanted[i], lastStack[i] = wanted(frame), -1
	}
	byHash := map[uint64]int{}
	for i := range t.all {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		st := &t.all[i]
		var hash uint64
		for depth := range st.depth() {
			frame := t.step(st, depth) &^ view.Inlined
			hi, lo := bits.Mul64(hash^uint64(frame+1), 0x9e3779b97f4a7c15)
			hash = hi ^ lo
			if !isWanted[frame] || lastStack[frame] == i {
				continue
			}
			lastStack[frame] = i
			at, known := byHash[hash]
			if !known {
				at = len(paths)
				byHash[hash] = at
				paths = append(paths, path{Place: model.Place{Stack: int32(i), Depth: int32(depth + 1)}, frame: frame})
			}
			paths[at].cum[st.side] += st.value
		}
	}
	return paths, nil
}
