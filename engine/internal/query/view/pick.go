package view

import "context"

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

// Visit calls read with a cursor at each sample that has a mark, going by what Marks returned.
func (v *View) Visit(ctx context.Context, bySample []uint32, mark uint32, read func(c *Cursor)) error {
	c := Cursor{v: v, ctx: ctx}
	for sample, marks := range bySample {
		if marks&mark == 0 {
			continue
		}
		c.Sample, c.end = sample-1, sample+1
		if !c.Next() {
			break // only a cancelled context stops a sample that has passed before
		}
		read(&c)
	}
	return ctx.Err()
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
