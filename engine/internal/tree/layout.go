package tree

import (
	"context"

	"proflens/model"
)

// Layout returns the boxes that show in a viewport, and expands no other node.
func (t *Tree) Layout(ctx context.Context, port model.Viewport) (model.Flame, error) {
	t.work.Lock()
	defer t.work.Unlock()
	pixel := (port.To - port.From) / float64(max(1, port.Pixels))
	// Going depth first keeps a small subtree's stacks in the processor's cache.
	var rows [][]model.NodeID
	boxes := 0
	for pending := []model.NodeID{0}; len(pending) > 0; boxes++ {
		if err := ctx.Err(); err != nil {
			return model.Flame{}, err
		}
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		depth := int(t.nodes[id].depth)
		if depth == len(rows) {
			rows = append(rows, nil)
		}
		if rows[depth] = append(rows[depth], id); port.MaxDepth > 0 && depth == port.MaxDepth {
			continue
		}
		first, end := t.expand(id)
		for child := end - 1; child >= first; child-- {
			if n := &t.nodes[child]; n.to-n.from >= pixel && n.to > port.From && n.from < port.To && n.to > n.from {
				pending = append(pending, child)
			}
		}
	}
	flame := model.Flame{Boxes: make([]model.Node, 0, boxes), Depth: len(rows) - 1}
	for _, row := range rows {
		for _, id := range row {
			flame.Boxes = append(flame.Boxes, t.export(id))
		}
	}
	return flame, nil
}
