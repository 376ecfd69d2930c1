package tree

import (
	"context"
	"slices"
	"sync/atomic"

	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Layout returns the boxes that show in a viewport, and expands no other node.
func (t *Tree) Layout(ctx context.Context, port model.Viewport) (model.Flame, error) {
	t.work.Lock()
	defer t.work.Unlock()
	// Rows are taken one by one until one is wide enough to share out between the
	// cores. That expands all below it, and the remaining rows are only read.
	var boxes []model.NodeID
	shared := false
	for row := []model.NodeID{0}; len(row) > 0; {
		if !shared && len(row) >= 4*len(t.expanders) {
			shared = true
			if err := t.expandBelow(ctx, row, port); err != nil {
				return model.Flame{}, err
			}
		}
		if err := ctx.Err(); err != nil {
			return model.Flame{}, err
		}
		start := len(boxes)
		boxes, row = append(boxes, row...), row[:0]
		for _, id := range boxes[start:] {
			row = t.appendVisible(row, &t.expanders[0], id, port)
		}
	}
	flame := model.Flame{Boxes: make([]model.Node, len(boxes))}
	for i, id := range boxes {
		flame.Boxes[i] = t.export(id)
	}
	flame.Depth = flame.Boxes[len(boxes)-1].Depth
	return flame, nil
}

// expandBelow goes depth first, which keeps a small subtree's stacks in the processor's cache.
func (t *Tree) expandBelow(ctx context.Context, row []model.NodeID, port model.Viewport) error {
	var taken atomic.Int64
	return parallel.Do(len(t.expanders), func(core int) error {
		var pending []model.NodeID
		for next := taken.Add(1) - 1; int(next) < len(row); next = taken.Add(1) - 1 {
			for pending = append(pending, row[next]); len(pending) > 0; {
				if err := ctx.Err(); err != nil {
					return err
				}
				last := len(pending) - 1
				pending = t.appendVisible(pending[:last], &t.expanders[core], pending[last], port)
			}
		}
		return nil
	})
}

// appendVisible appends the children of a node that show in a viewport, from left to right.
func (t *Tree) appendVisible(to []model.NodeID, e *expander, id model.NodeID, port model.Viewport) []model.NodeID {
	if n := t.node(id); port.MaxDepth > 0 && t.rowOf(&n) == port.MaxDepth {
		return to
	}
	pixel := (port.To - port.From) / float64(max(1, port.Pixels))
	return t.appendChildren(to, e, id, func(n *node) bool {
		return n.to-n.from >= pixel && n.to > port.From && n.from < port.To && n.to > n.from
	})
}

// appendChildren appends the wanted children of a node, from left to right. A folded child gives way to its own.
func (t *Tree) appendChildren(to []model.NodeID, e *expander, id model.NodeID, wanted func(*node) bool) []model.NodeID {
	if !t.options.FoldChains {
		return t.appendCallees(to, e, id, wanted)
	}
	for pending := []model.NodeID{id}; len(pending) > 0; {
		last := len(pending) - 1
		next := pending[last]
		if pending = pending[:last]; next != id && t.boxOf(e, next) == next {
			to = append(to, next)
			continue
		}
		pending = t.appendCallees(pending, e, next, wanted)
		slices.Reverse(pending[last:])
	}
	return to
}

// appendCallees is appendChildren as if nothing were folded.
func (t *Tree) appendCallees(to []model.NodeID, e *expander, id model.NodeID, wanted func(*node) bool) []model.NodeID {
	first, end := t.expand(e, id)
	t.mu.RLock()
	defer t.mu.RUnlock()
	for child := first; child < end; child++ {
		if wanted(&t.nodes[child]) {
			to = append(to, child)
		}
	}
	return to
}
