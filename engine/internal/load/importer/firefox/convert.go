package firefox

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/model"
)

// The positions of the sample types. The first that is used is the default, unless waits have stacks.
const (
	samplesType = iota
	timeType
	spaceType
	cpuType
	cyclesType
	jsAllocType
	mallocType
	freeType
	wallType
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
	wallType:    {Type: model.WallType, Unit: "nanoseconds"},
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

func (d *document) convert(ctx context.Context, place format.Place) (format.Output, error) {
	b := builder.New(slices.Clone(sampleTypes)...)
	d.shared.applyFlags()
	shared := newStacks(b, &d.shared, d)
	b.PeriodType, b.Period = builder.ValueType{Type: "wall", Unit: "nanoseconds"}, d.interval()
	w := wall{document: d, b: b}
	for _, t := range d.threads {
		// A saved comparison has a thread that repeats the samples of its two sides, the first negated.
		if t.processType == "comparison" && len(d.threads) > 1 {
			b.Comments = []string{"The thread of differences between the two compared threads is not counted."}
			continue
		}
		c := converter{document: d, b: b, stacks: shared, labels: b.Labels(t.labels()...), period: b.Period}
		if len(t.stackFrame) > 0 {
			c.stacks = newStacks(b, &t.tables, d)
		}
		weight, known := weightTypes[t.samples.weightType]
		if !known {
			return format.Output{}, fmt.Errorf("the samples of thread %.80q have the unknown weight type %.40q", t.name, t.samples.weightType)
		}
		err := cmp.Or(c.add(&t.samples, weight), c.add(&t.jsAllocations, measure{jsAllocType, 1}), c.add(&t.nativeAllocations, measure{mallocType, 1}))
		if err != nil {
			return format.Output{}, fmt.Errorf("thread %.80q: %w", t.name, err)
		}
		w.note(t, c.stacks)
	}
	needs, err := w.add(ctx, place)
	b.DropUnusedTypes()
	b.DefaultType = b.SampleTypes[0].Type
	if w.hasWaitStacks {
		b.DefaultType = b.SampleTypes[len(b.SampleTypes)-1].Type
	}
	b.TimeNanos = nanos(d.meta.StartTime)
	return format.Output{Builder: b, Needs: needs}, err
}

func (t *thread) labels() []builder.Label {
	name := t.name
	if name == "GeckoMain" { // as the main thread of every process is called
		name = cmp.Or(t.processName, name)
	}
	return builder.WithText([]builder.Label{
		{Key: "thread", Text: string(name)}, {Key: "tid", Text: string(t.tid)},
		{Key: "process", Text: string(t.processName)}, {Key: "pid", Text: string(t.pid)},
	})
}

// A converter adds the samples of one thread.
type converter struct {
	*document
	b      *builder.Builder
	stacks *stacks
	labels builder.Labels
	period int64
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
	times := c.times(s)
	var weights, used rounder
	for i, leaf := range s.stack {
		stack, err := c.stacks.at(leaf)
		if err != nil {
			return err
		}
		given := 1.0
		if len(s.weight) > 0 {
			given = s.weight[i]
		}
		var row builder.Row
		if times != nil {
			start, duration := c.covered(times, i, given, weight.sampleType)
			row = c.b.EventOf(stack, c.labels, start, duration)
		} else {
			row = c.b.SampleOf(stack, c.labels)
		}
		value := weights.round(given * weight.factor)
		if weight.sampleType == mallocType && value < 0 {
			c.b.Add(row, freeType, -value)
		} else {
			c.b.Add(row, weight.sampleType, value)
		}
		// A sample has the CPU time since the one before. The first may have all since its thread began.
		if len(s.used) > 0 && hasCPU && i > 0 {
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
