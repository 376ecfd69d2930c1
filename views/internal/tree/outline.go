package tree

import (
	"context"
	"maps"
	"slices"

	"proflens/model"
)

// An outline is the part of a tree that has been opened: the children of each open node.
// One that the panel shows is never changed, so that work in the background can start from it.
type outline map[model.NodeID][]model.Node

// opening returns the outline with more nodes open.
func (o outline) opening(ctx context.Context, tree model.Tree, nodes ...model.Node) (outline, error) {
	more := maps.Clone(o)
	for _, n := range nodes {
		if _, open := more[n.ID]; open || !n.HasChildren {
			continue
		}
		children, err := tree.Children(ctx, n.ID)
		if err != nil {
			return nil, err
		}
		more[n.ID] = children
	}
	return more, nil
}

// closing returns the outline with a node closed. What was open below it opens with it again.
func (o outline) closing(id model.NodeID) outline {
	less := maps.Clone(o)
	delete(less, id)
	return less
}

// detached returns the little that carriedTo needs of the outline.
func (o outline) detached() outline {
	bare := outline{}
	for id, children := range o {
		bare[id] = []model.Node{}
		for _, n := range children {
			if o[n.ID] != nil {
				bare[id] = append(bare[id], model.Node{ID: n.ID, Frame: model.Frame{Name: n.Name}})
			}
		}
	}
	return bare
}

// carriedTo returns the outline of another tree in which the same paths of names are open.
func (o outline) carriedTo(ctx context.Context, tree model.Tree) (outline, error) {
	type pair struct{ old, next model.NodeID }
	carried := outline{}
	for todo := []pair{{}}; len(todo) > 0; todo = todo[1:] {
		children, err := tree.Children(ctx, todo[0].next)
		if err != nil {
			return nil, err
		}
		carried[todo[0].next] = children
		open := map[string]model.NodeID{}
		for _, n := range o[todo[0].old] {
			if o[n.ID] != nil {
				open[n.Name] = n.ID
			}
		}
		for _, n := range children {
			if old, ok := open[n.Name]; ok && n.HasChildren {
				todo = append(todo, pair{old, n.ID})
			}
		}
	}
	return carried, nil
}

// rows lists the nodes in sight below the root. Siblings are in the order of compare, or heaviest first with nil.
func (o outline) rows(compare func(a, b *model.Node) int) []*model.Node {
	var rows, todo []*model.Node
	push := func(children []model.Node) {
		start := len(todo)
		for i := range children {
			todo = append(todo, &children[i])
		}
		if compare != nil {
			slices.SortStableFunc(todo[start:], compare)
		}
		slices.Reverse(todo[start:])
	}
	for push(o[0]); len(todo) > 0; {
		n := todo[len(todo)-1]
		rows, todo = append(rows, n), todo[:len(todo)-1]
		push(o[n.ID])
	}
	return rows
}
