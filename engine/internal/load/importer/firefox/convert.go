package firefox

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
)

// The positions of the sample types. The first that is used is the default.
const (
	samplesType = iota
	timeType
	spaceType
	cpuType
	cyclesType
	jsAllocType
	mallocType
	freeType
)

var sampleTypes = []builder.ValueType{
	samplesType: {Type: "samples", Unit: "count"},
	timeType:    {Type: "time", Unit: "nanoseconds"},
	spaceType:   {Type: "space", Unit: "bytes"},
	cpuType:     {Type: "cpu", Unit: "nanoseconds"},
	cyclesType:  {Type: "cycles", Unit: "count"},
	jsAllocType: {Type: "alloc_space", Unit: "bytes"},
	mallocType:  {Type: "malloc_space", Unit: "bytes"},
	freeType:    {Type: "freed_space", Unit: "bytes"},
}

// A measure is the sample type of a column, and how many of its units make one of the column's.
type measure struct {
	sampleType int
	factor     float64
}

const millisecond = 1e6

var (
	weightTypes = map[string]measure{"": {samplesType, 1}, "samples": {samplesType, 1}, "tracing-ms": {timeType, millisecond}, "bytes": {spaceType, 1}}
	cpuUnits    = map[string]measure{"ns": {cpuType, 1}, "µs": {cpuType, 1e3}, "variable CPU cycles": {cyclesType, 1}}
)

func (d *document) convert() (*builder.Builder, error) {
	b := builder.New(slices.Clone(sampleTypes)...)
	shared := newStacks(b, &d.shared, d)
	for _, t := range d.threads {
		c := converter{document: d, b: b, stacks: shared, labels: t.labels(b)}
		if len(t.stackFrame) > 0 {
			c.stacks = newStacks(b, &t.tables, d)
		}
		weight, known := weightTypes[t.samples.weightType]
		if !known {
			return nil, fmt.Errorf("the samples of thread %.80q have the unknown weight type %.40q", t.name, t.samples.weightType)
		}
		err := cmp.Or(c.add(&t.samples, weight), c.add(&t.jsAllocations, measure{jsAllocType, 1}), c.add(&t.nativeAllocations, measure{mallocType, 1}))
		if err != nil {
			return nil, fmt.Errorf("thread %.80q: %w", t.name, err)
		}
	}
	b.DropUnusedTypes()
	b.DefaultType = b.SampleTypes[0].Type
	b.PeriodType, b.Period = builder.ValueType{Type: "wall", Unit: "nanoseconds"}, nanos(d.meta.Interval)
	b.TimeNanos = nanos(d.meta.StartTime)
	return b, nil
}

func (t *thread) labels(b *builder.Builder) builder.Labels {
	name := t.name
	if name == "GeckoMain" { // as the main thread of every process is called
		name = cmp.Or(t.processName, name)
	}
	return b.Labels(nonEmpty(builder.Label{Key: "thread", Text: string(name)}, builder.Label{Key: "tid", Text: string(t.tid)},
		builder.Label{Key: "process", Text: string(t.processName)}, builder.Label{Key: "pid", Text: string(t.pid)})...)
}

// A converter adds the samples of one thread.
type converter struct {
	*document
	b      *builder.Builder
	stacks *stacks
	labels builder.Labels
}

func (c *converter) add(s *samples, weight measure) error {
	for _, values := range [][]float64{s.time, s.timeDeltas, s.weight, s.used} {
		if len(values) > 0 && len(values) != len(s.stack) {
			return fmt.Errorf("it has %d samples, but a column of %d", len(s.stack), len(values))
		}
	}
	cpu, hasCPU := cpuUnits[c.meta.SampleUnits.ThreadCPUDelta]
	if len(s.used) > 0 && !hasCPU {
		c.unused.Add("CPU times in an unknown unit", int64(len(s.used)))
	}
	timed := c.meta.SampleUnits.Time != "bytes" && len(s.time)+len(s.timeDeltas) > 0
	var at int64
	var weights, used rounder
	for i, leaf := range s.stack {
		stack, err := c.stacks.at(leaf)
		if err != nil {
			return err
		}
		if len(s.time) > 0 {
			at = nanos(s.time[i])
		} else if timed {
			at += nanos(s.timeDeltas[i])
		}
		var row builder.Row
		if timed {
			row = c.b.EventOf(stack, c.labels, at, 0)
		} else {
			row = c.b.SampleOf(stack, c.labels)
		}
		value := int64(weight.factor)
		if len(s.weight) > 0 {
			value = weights.round(s.weight[i] * weight.factor)
		}
		if weight.sampleType == mallocType && value < 0 {
			c.b.Add(row, freeType, -value)
		} else {
			c.b.Add(row, weight.sampleType, value)
		}
		if len(s.used) > 0 && hasCPU {
			c.b.Add(row, cpu.sampleType, used.round(s.used[i]*cpu.factor))
		}
	}
	return cmp.Or(weights.err, used.err, c.b.Err())
}

// A rounder carries over what it rounds away, so that totals stay right.
type rounder struct {
	carry float64
	err   error
}

func (r *rounder) round(value float64) int64 {
	if !(math.Abs(value) < math.MaxInt64/2) {
		r.err = fmt.Errorf("the weight %v is more than a 64-bit integer holds", value)
		return 0
	}
	whole := math.Round(value + r.carry)
	r.carry += value - whole
	return int64(whole)
}

func nanos(milliseconds float64) int64 {
	const most = 1 << 62
	return int64(math.Round(min(max(milliseconds*millisecond, -most), most)))
}
