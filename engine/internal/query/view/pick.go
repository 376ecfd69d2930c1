package view

import (
	"context"
	"slices"
)

// Marks returns, by sample, the union of the marks of the frames in its stack.
// A sample that fails the filters has none.
func (v *View) Marks(ctx context.Context, byFrame []uint32) ([]uint32, error) {
	byLocation := make([]uint32, len(v.spans))
	for location, s := range v.spans {
		var marks uint32
		for at := s.from; at < s.to; at++ {
			marks |= byFrame[v.frameOf[v.line(at)]]
		}
		byLocation[location] = marks
	}
	bySample := make([]uint32, len(v.Values))
	_, err := v.Scan(ctx, func(_ int, c *Cursor) {
		for c.Next() {
			var marks uint32
			for _, location := range c.stack {
				marks |= byLocation[location]
			}
			bySample[c.Sample] = marks
		}
	})
	return bySample, err
}

// Stacks returns a function that gives the Cursor.Frames of a sample which passes
// the filters. They are valid until its next call.
func (v *View) Stacks() func(sample int) []uint32 {
	c := &Cursor{v: v}
	return func(sample int) []uint32 {
		c.Sample = sample
		c.filter()
		return c.Frames()
	}
}

// Matching returns, by sample, whether it passes the filters, even if it has no value of the view's sample type.
func (v *View) Matching(ctx context.Context) ([]bool, error) {
	all := *v
	all.Values = slices.Repeat([]int64{1}, len(v.Values))
	passing, _, err := all.Passing(ctx)
	return passing, err
}

// WholeStack returns the frames of any sample, leaf first, whether or not it passes the filters. Only hidden frames are left out.
func (v *View) WholeStack(sample int) []uint32 {
	c := &Cursor{v: v, Sample: sample}
	c.stack = c.unfiltered()
	return c.Frames()
}
