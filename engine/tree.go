package engine

import (
	"context"
	"fmt"

	"proflens/engine/internal/compare/verdict"
	"proflens/engine/internal/report"
	"proflens/engine/internal/report/tree"
	"proflens/model"
)

// Tree returns the call tree under a query.
func (a *Analysis) Tree(ctx context.Context, q model.Query, options model.TreeOptions) (model.Tree, error) {
	t, err := a.callTree(ctx, q, options)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (a *Analysis) callTree(ctx context.Context, q model.Query, options model.TreeOptions) (*tree.Tree, error) {
	var calibration *verdict.Calibration
	if a.comparison != nil {
		var err error
		calibration, err = a.comparison.Calibration(ctx, q)
		if err != nil {
			return nil, err
		}
	}
	// Someone who asks for a function's callers and callees wants those that each side recorded.
	aligned := calibration != nil && options.Around == ""
	stacks, err := a.stacks.Get(ctx, fmt.Sprint(q.Key(), aligned), func() (*tree.Stacks, error) {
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
