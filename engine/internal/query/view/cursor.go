package view

import (
	"context"
	"slices"

	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// sampleGrain is how many samples are worth a goroutine.
const sampleGrain = 4096

// A Cursor steps through the samples that have a value and pass the filters.
// The slices that it returns are valid until the next step, and are not to be changed.
type Cursor struct {
	// Sample is the position in the index, and Value the sample's value.
	Sample int
	Value  int64

	v      *View
	ctx    context.Context //nolint:containedctx // a cursor lives within one call of Scan
	end    int
	totals model.Totals

	// stack still holds the locations whose lines are all hidden.
	stack, scratch, visible, frames []uint32

	warmedUntil int
	touched     uint32 // keeps the compiler from dropping the reads of warmLeaves

	// Cursors run side by side, and must not share a cache line.
	_ [64]byte
}

// Parts returns how many cursors Scan uses.
func (v *View) Parts() int { return parallel.Parts(len(v.Values), sampleGrain) }

// Scan calls read once for each part, all at once, with a cursor over that part
// of the samples. Parts are consecutive, and read must exhaust its cursor.
func (v *View) Scan(ctx context.Context, read func(part int, c *Cursor)) (model.Totals, error) {
	return v.scan(ctx, v.Parts(), read)
}

// ScanInOrder is Scan with a single cursor over all samples.
func (v *View) ScanInOrder(ctx context.Context, read func(c *Cursor)) (model.Totals, error) {
	return v.scan(ctx, 1, func(_ int, c *Cursor) { read(c) })
}

func (v *View) scan(ctx context.Context, parts int, read func(part int, c *Cursor)) (model.Totals, error) {
	cursors := make([]Cursor, parts)
	err := parallel.Do(parts, func(i int) error {
		cursors[i] = Cursor{v: v, ctx: ctx, Sample: i*len(v.Values)/parts - 1, end: (i + 1) * len(v.Values) / parts}
		read(i, &cursors[i])
		return ctx.Err()
	})
	totals := model.Totals{Total: v.Total, Idle: v.idle, SavedNew: v.savedNew}
	for i := range cursors {
		totals.Kept += cursors[i].totals.Kept
		totals.Negative += cursors[i].totals.Negative
		totals.Samples += cursors[i].totals.Samples
	}
	return totals, err
}

// Next moves to the next sample, and reports whether there is one.
func (c *Cursor) Next() bool {
	v := c.v
	for c.Sample++; c.Sample < c.end; c.Sample++ {
		if c.Sample%1024 == 0 && c.ctx.Err() != nil {
			return false
		}
		c.Value = v.Values[c.Sample]
		if c.Value != 0 && (v.sets == nil || v.sets[c.Set()]) && c.filter() {
			c.totals.Kept += Abs(c.Value)
			c.totals.Negative -= min(c.Value, 0)
			c.totals.Samples += c.records()
			return true
		}
	}
	return false
}

// records counts each of the sample's events as one.
func (c *Cursor) records() int {
	if c.v.counts == nil {
		return 1
	}
	return max(1, int(c.v.counts[c.Sample]))
}

// Set returns the sample's label set.
func (c *Cursor) Set() uint32 { return c.v.Catalog.Index.LabelSets[c.Sample] }

// Locations returns the sample's stack after the filters, leaf first. It is never empty.
func (c *Cursor) Locations() []uint32 {
	if c.v.lines == nil {
		return c.stack
	}
	c.visible = c.visible[:0]
	for _, location := range c.stack {
		if s := c.v.spans[location]; s.to > s.from {
			c.visible = append(c.visible, location)
		}
	}
	return c.visible
}

// Frames returns the stack as positions in View.Frames, leaf first, with the Inlined bit.
func (c *Cursor) Frames() []uint32 {
	c.frames = c.v.layout().expand(c.frames, c.stack)
	return c.v.withRunsJoined(c.frames)
}

// FramesUpTo is Frames up to and including the innermost marked frame.
func (c *Cursor) FramesUpTo(marks []bool) []uint32 {
	l := c.v.layout()
	if c.Sample >= c.warmedUntil {
		c.warmLeaves(l)
	}
	c.frames = l.appendUpTo(c.frames[:0], c.stack, marks)
	return c.v.withRunsJoined(c.frames)
}

// warmLeaves brings the leaves of the next samples into the processor's cache. A reader that
// skips most of each stack would wait for three misses in a row at each; here they all overlap.
func (c *Cursor) warmLeaves(l layout) {
	const atOnce = 64
	c.warmedUntil = min(c.Sample+atOnce, c.end)
	for sample := c.Sample; sample < c.warmedUntil; sample++ {
		if stack := c.v.Catalog.Index.Stack(sample); len(stack) > 0 {
			c.touched += l.frames[l.extents[stack[0]]>>lengthBits]
		}
	}
}

// filter sets the stack, and reports whether the sample passes the name filters.
func (c *Cursor) filter() bool {
	v := c.v
	stack := c.unfiltered()
	if v.hidden != nil && shown(stack, v.hidden) < 0 {
		return false
	}
	if v.foreign != nil && (v.focus != nil || v.ignore != nil) {
		stack = c.withStandIn(stack) // so that its row can be focused on or ignored
	}
	for _, marks := range v.focus {
		if innermost(stack, marks) < 0 {
			return false
		}
	}
	if v.ignore != nil && innermost(stack, v.ignore) >= 0 {
		return false
	}
	for _, marks := range v.showFrom {
		for len(stack) > 0 && !marks[stack[len(stack)-1]] {
			stack = stack[:len(stack)-1]
		}
		if len(stack) == 0 {
			return false
		}
	}
	for _, marks := range v.pruneFrom {
		stack = stack[max(0, innermost(stack, marks)):]
	}
	if v.foreign != nil {
		stack = c.withStandIn(stack)
	}
	c.stack = stack
	return true
}

// unfiltered returns the stack after drop_frames, between its tag leaves and roots.
func (c *Cursor) unfiltered() []uint32 {
	v := c.v
	stack := v.Catalog.Index.Stack(c.Sample)
	if v.lost != nil {
		stack = stack[v.lost[c.Sample]:]
	}
	switch {
	case v.tagFrames != nil:
		leaves := len(v.Query.TagLeaves)
		keys := leaves + len(v.Query.TagRoots)
		tags := v.tagFrames[int(c.Set())*keys:][:keys]
		c.scratch = append(append(append(c.scratch[:0], tags[:leaves]...), stack...), tags[leaves:]...)
	case len(stack) == 0:
		c.scratch = append(c.scratch[:0], v.madeLocation(noStackPlace))
	default:
		return stack
	}
	return c.scratch
}

func innermost(stack []uint32, marks []bool) int {
	for i, location := range stack {
		if marks[location] {
			return i
		}
	}
	return -1
}

// shown returns the position of the innermost location that has a line left, or -1.
func shown(stack []uint32, emptied []bool) int {
	return slices.IndexFunc(stack, func(location uint32) bool { return !emptied[location] })
}
