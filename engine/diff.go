package engine

import (
	"context"
	"errors"

	"proflens/engine/internal/report"
	"proflens/model"
)

// Diff returns the table and the verdict of a comparison.
func (a *Analysis) Diff(ctx context.Context, q model.Query) (model.Diff, error) {
	if len(a.sides) == 1 {
		return model.Diff{}, errors.New("a diff needs two sides")
	}
	return withSides(ctx, a, q, report.Diff)
}
