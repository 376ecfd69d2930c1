package engine

import (
	"context"
	"fmt"

	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/model"
)

// A Tree is a call tree whose nodes are made as they are asked for.
type Tree struct{ tree nodes }

// nodes are those of a call tree or of a flame chart.
type nodes interface {
	Header() model.Header
	Node(model.NodeID) model.Node
	Path(model.NodeID) []model.Node
	Children(context.Context, model.NodeID) ([]model.Node, error)
	HotPath(context.Context, model.NodeID) ([]model.Node, error)
	Layout(context.Context, model.Viewport) (model.Flame, error)
	Search(context.Context, model.Search) (model.Matches, error)
	Reveal(context.Context, model.Place) (model.Node, error)
}

// Tree returns the call tree under a query.
func (a *Analysis) Tree(ctx context.Context, q model.Query, options model.TreeOptions) (*Tree, error) {
	t, err := a.callTree(ctx, q, options)
	if err != nil {
		return nil, err
	}
	return &Tree{t}, nil
}

func (a *Analysis) callTree(ctx context.Context, q model.Query, options model.TreeOptions) (*tree.Tree, error) {
	var calibration *verdict.Calibration
	if len(a.sides) > 1 {
		var err error
		calibration, err = a.calibration(ctx, q)
		if err != nil {
			return nil, err
		}
	}
	// Someone who asks for a function's callers and callees wants those that each side recorded.
	aligned := calibration != nil && options.Around == ""
	stacks, err := a.stacks.Get(ctx, fmt.Sprintf("%q %t", q.Args(), aligned), func() (*tree.Stacks, error) {
		var alignment tree.Alignment
		if aligned {
			alignment = calibration.Alignment()
		}
		return withSides(ctx, a, q, func(ctx context.Context, s report.Sides) (*tree.Stacks, error) {
			return tree.NewStacks(ctx, s, alignment)
		})
	})
	if err != nil {
		return nil, err
	}
	if calibration != nil {
		if judge := calibration.Judge(stacks.Header(), nil); judge != nil {
			return tree.New(stacks, options, judge.Path), nil
		}
	}
	return tree.New(stacks, options, nil), nil
}

// Header returns the totals.
func (t *Tree) Header() model.Header { return t.tree.Header() }

// Node returns one node, without waiting for other work on the tree.
func (t *Tree) Node(id model.NodeID) model.Node { return t.tree.Node(id) }

// Path returns the nodes from the root down to id, without waiting for other work on the tree.
func (t *Tree) Path(id model.NodeID) []model.Node { return t.tree.Path(id) }

// Children returns a node's children, heaviest first.
func (t *Tree) Children(ctx context.Context, id model.NodeID) ([]model.Node, error) {
	return t.tree.Children(ctx, id)
}

// HotPath returns the heaviest child of id, the heaviest child of that, and so on.
func (t *Tree) HotPath(ctx context.Context, id model.NodeID) ([]model.Node, error) {
	return t.tree.HotPath(ctx, id)
}

// Layout returns the flame graph's boxes in a viewport.
func (t *Tree) Layout(ctx context.Context, viewport model.Viewport) (model.Flame, error) {
	return t.tree.Layout(ctx, viewport)
}

// Search finds the frames that match, however small.
func (t *Tree) Search(ctx context.Context, s model.Search) (model.Matches, error) {
	return t.tree.Search(ctx, s)
}

// Reveal returns the node at a place that Search found.
func (t *Tree) Reveal(ctx context.Context, place model.Place) (model.Node, error) {
	return t.tree.Reveal(ctx, place)
}
