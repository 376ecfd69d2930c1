package tree

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/search"
	"proflens/model"
)

// Search finds the matching frames without expanding any node.
func (t *Tree) Search(ctx context.Context, s model.Search) (model.Matches, error) {
	if s.Text == "" {
		return model.Matches{}, nil
	}
	test, matched := search.Matcher(s), make([]bool, len(t.frames))
	err := parallel.Range(len(matched), 1000, func(from, to int) {
		for i := from; i < to; i++ {
			matched[i] = test(t.frames[i])
		}
	})
	if err != nil {
		return model.Matches{}, err
	}
	type hit struct {
		model.Place
		size [2]int64
	}
	var hits []hit
	var sums [2]int64
	// Two paths with one hash would cost a stop when stepping, and no figure.
	byPath := map[uint64]int{}
	for i, st := range t.all {
		if i%1024 == 0 && ctx.Err() != nil {
			return model.Matches{}, ctx.Err()
		}
		depth, path := t.firstMatch(st, matched)
		if depth == 0 {
			continue
		}
		at, ok := byPath[path]
		if !ok {
			at, hits = len(hits), append(hits, hit{Place: model.Place{Stack: int32(i), Depth: int32(depth)}})
			byPath[path] = at
		}
		hits[at].size[st.side] += view.Abs(st.value)
		sums[st.side] += st.value
	}
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(t.weigh(b.size), t.weigh(a.size)), cmp.Compare(a.Stack, b.Stack))
	})
	found := model.Matches{Total: sums[report.New], Base: sums[report.Base]}
	for _, h := range hits {
		if t.weigh(h.size) > 0 {
			found.Places = append(found.Places, h.Place)
		}
	}
	return found, nil
}

// firstMatch returns the depth of a stack's first matching node, or 0, and a hash of its path.
func (t *Tree) firstMatch(s stack, matched []bool) (depth int, path uint64) {
	for depth := t.rootFrames; depth < s.depth(); depth++ {
		frame := t.step(&s, depth) &^ view.Inlined
		hi, lo := bits.Mul64(path^uint64(frame+1), 0x9e3779b97f4a7c15)
		path = hi ^ lo
		if matched[frame] {
			return depth + 1, path
		}
	}
	return 0, 0
}

// Reveal expands the tree down to a place, and returns its node, or the one that it is folded into.
func (t *Tree) Reveal(ctx context.Context, p model.Place) (model.Node, error) {
	if p.Stack < 0 || int(p.Stack) >= len(t.all) || int(p.Depth) > t.all[p.Stack].depth() {
		return model.Node{}, errors.New("the place belongs to another tree")
	}
	t.work.Lock()
	defer t.work.Unlock()
	var id, box model.NodeID
	for depth := t.rootFrames; depth < int(p.Depth); depth++ {
		if err := ctx.Err(); err != nil {
			return model.Node{}, err
		}
		frame := t.step(&t.all[p.Stack], depth) &^ view.Inlined
		for id, _ = t.expand(&t.expanders[0], id); t.nodes[id].frame != frame; {
			id++
		}
		box = t.boxOf(&t.expanders[0], id)
	}
	return t.export(box), nil
}
