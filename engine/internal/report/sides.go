// Package report computes tables from views. Every report is a pure function.
package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// The positions of the sides in Sides.Views.
const (
	New = iota
	Base
)

// Sides are the views that a report reads: one, or two in a comparison.
type Sides struct {
	Type  model.SampleType
	Views []*view.View
	Notes []string
	// Estimated is as in model.Header.
	Estimated bool
}

// Compared reports whether there is a base side.
func (s Sides) Compared() bool { return len(s.Views) > Base }

// Each reads the sides at once, and makes a header of the totals that read returns.
func (s Sides) Each(read func(side int, v *view.View) (model.Totals, error)) (model.Header, error) {
	var totals [2]model.Totals
	err := parallel.Do(len(s.Views), func(side int) (err error) {
		totals[side], err = read(side, s.Views[side])
		return err
	})
	h := model.Header{Type: s.Type, Totals: totals[New], Compared: s.Compared(), Base: totals[Base], Notes: slices.Clone(s.Notes), Estimated: s.Estimated}
	for _, f := range s.Views[New].Unmatched {
		if !s.Compared() || slices.Contains(s.Views[Base].Unmatched, f) {
			h.Notes = append(h.Notes, fmt.Sprintf("%s %q matches nothing", f.Kind, cmp.Or(f.Text, f.Key)))
		}
	}
	return h, err
}

// Header returns the totals alone.
func Header(ctx context.Context, s Sides) (model.Header, error) {
	return s.Each(func(_ int, v *view.View) (model.Totals, error) { return totalsOf(ctx, v) })
}

func totalsOf(ctx context.Context, v *view.View) (model.Totals, error) {
	return v.Scan(ctx, func(_ int, c *view.Cursor) {
		for c.Next() { //nolint:revive // the cursor does the counting
		}
	})
}

// larger orders by absolute value, descending.
func larger(a, b int64) int { return cmp.Compare(view.Abs(b), view.Abs(a)) }
