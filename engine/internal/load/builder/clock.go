package builder

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"proflens/engine/internal/store/events"
)

// TimeKey is the numeric tag that holds a sample's time since the earliest one.
const TimeKey = "time"

// Samples that differ only in their time cannot share a record, so exact times
// would make the profile grow with the input, however often its stacks recur.
// Times are therefore rounded more coarsely whenever the repeats pass a budget.
const (
	timedBudget = 6_000_000 // frames
	sampleCost  = 32        // what a sample and its labels weigh, in frames
	fewestTicks = 50        // that a recording keeps, for its histogram

	untimed = math.MinInt64
)

// A clock counts ticks of equal length, in nanoseconds, from the first time that it is given.
type clock struct {
	origin, step     int64
	earliest, latest int64 // since origin
}

// SampleAt is Sample for one taken at a time, in nanoseconds from any fixed moment.
func (b *Builder) SampleAt(stack []uint32, labels Labels, nanos int64) Row {
	return b.SampleDuring(stack, labels, nanos, 0)
}

// SampleDuring is SampleAt for an event that lasts a number of nanoseconds.
func (b *Builder) SampleDuring(stack []uint32, labels Labels, nanos, duration int64) Row {
	return b.EventOf(b.Stack(stack), labels, nanos, duration)
}

// Events returns the table that belongs beside what Bytes returned, or nil.
func (b *Builder) Events() *events.Table { return nil }

// EventOf is SampleDuring for a stored stack.
func (b *Builder) EventOf(stack Stack, labels Labels, nanos, _ int64) Row {
	c := &b.clock
	if c.step == 0 {
		c.origin, c.step = nanos, int64(time.Microsecond)
	}
	const century = 100 * 365 * 24 * int64(time.Hour) // keeps damaged times from overflowing
	since := min(max(nanos-c.origin, -century), century)
	c.earliest, c.latest = min(c.earliest, since), max(c.latest, since)
	for b.repeats > timedBudget && c.span()/c.step >= fewestTicks*c.nextFactor() {
		b.coarsen(c.nextFactor())
	}
	return b.row(stack, labels, floorDiv(since, c.step))
}

func (c *clock) span() int64 { return c.latest - c.earliest }

// nextFactor leads through round steps, each a multiple of the last: 1, 5, 10, 50.
func (c *clock) nextFactor() int64 {
	step := c.step
	for step%10 == 0 {
		step /= 10
	}
	if step == 1 {
		return 5
	}
	return 2
}

// coarsen lengthens the tick, and joins the samples that then fall together.
func (b *Builder) coarsen(factor int64) {
	b.clock.step *= factor
	samples, values := b.samples, b.values
	b.samples, b.values, b.frames, b.stackBytes, b.repeats = samples[:0], nil, 0, 0, 0
	b.rows.Clear()
	for old, s := range samples {
		if s.tick != untimed {
			s.tick = floorDiv(s.tick, factor)
		}
		row, ok := b.find(s.key)
		if !ok {
			row = b.addRow(s)
		}
		for sampleType, column := range values {
			if old < len(column) {
				b.Add(row, sampleType, column[old])
			}
		}
	}
}

// nanos returns the value of the time tag for a tick.
func (c *clock) nanos(tick int64) int64 {
	return (tick - floorDiv(c.earliest, c.step)) * c.step
}

// describe gives a header the duration that it lacks, and says how times were rounded.
func (c *clock) describe(h Header) Header {
	h.DurationNanos = cmp.Or(h.DurationNanos, c.span())
	if step := time.Duration(c.step); step > time.Microsecond {
		h.Comments = append(h.Comments, fmt.Sprintf("The %s tag is rounded down to steps of %v.", TimeKey, step))
	}
	return h
}

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}
