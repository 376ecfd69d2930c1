package stackprof

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/internal/units"
)

const microsecond = int64(time.Microsecond)

// maxMicros keeps times within a range whose nanoseconds can be subtracted.
const maxMicros = math.MaxInt64 / 2 / microsecond

// samplesType is the only one. The timer of mode cpu ticks no faster than the kernel's,
// whatever interval was asked for, so a count times the interval can be far from the time.
var samplesType = builder.ValueType{Type: "samples", Unit: "count"}

func (d *dump) convert(ctx context.Context) (format.Output, error) {
	build := d.fromStacks
	if len(d.raw) == 0 {
		build = d.fromGraph
	}
	b, total, err := build(ctx)
	if err != nil {
		return format.Output{}, err
	}
	d.describe(&b.Header)
	if d.samples > total {
		b.Add(b.Sample(nil, 0), 0, d.samples-total) // only the header counts the samples that found no frame
	}
	return format.Output{Builder: b}, nil
}

func (d *dump) fromStacks(context.Context) (b *builder.Builder, total int64, err error) {
	total, err = d.countSamples()
	if err != nil {
		return nil, 0, err
	}
	b = builder.New(samplesType)
	return b, total, d.addSamples(b, d.times(total))
}

func (d *dump) describe(h *builder.Header) {
	switch {
	case d.interval <= 0 || d.interval > maxMicros:
	case d.mode == "wall" || d.mode == "cpu":
		h.PeriodType, h.Period = builder.ValueType{Type: d.mode, Unit: "nanoseconds"}, d.interval*microsecond
	case d.mode == "object":
		h.PeriodType, h.Period = builder.ValueType{Type: "objects", Unit: "count"}, d.interval
	}
	if d.mode != "" {
		h.Comments = append(h.Comments, fmt.Sprintf("stackprof's mode: %.40s", d.mode))
	}
	if d.missed > 0 {
		h.Comments = append(h.Comments, "samples that stackprof missed: "+units.Count(d.missed))
	}
}

// countSamples checks that raw is a list of whole runs, and adds up their samples.
func (d *dump) countSamples() (total int64, err error) {
	for rest := d.raw; len(rest) > 0; {
		depth := rest[0]
		if depth < 0 || depth > int64(len(rest))-2 {
			return 0, fmt.Errorf("a stack in stackprof's raw samples has the depth %d, but %d values follow", depth, len(rest)-1)
		}
		count := rest[depth+1]
		if count < 0 || count > math.MaxInt64-total {
			return 0, fmt.Errorf("a stack in stackprof's raw samples has the count %d", count)
		}
		total, rest = total+count, rest[depth+2:]
	}
	return total, nil
}

// times returns the time of each sample in microseconds, or nil unless all have one.
func (d *dump) times(samples int64) []int64 {
	if int64(len(d.deltas)) != samples {
		return nil
	}
	stamped := len(d.timestamps) == len(d.deltas)
	times := make([]int64, samples)
	var now int64
	for i, delta := range d.deltas {
		// The samples of one garbage collection all have the timestamp of its start.
		if stamped && (i == 0 || d.timestamps[i] != d.timestamps[i-1]) {
			now = d.timestamps[i]
		} else {
			now += max(delta, 0)
		}
		if now < 0 || now > maxMicros {
			return nil
		}
		times[i] = now
	}
	return times
}

func (d *dump) addSamples(b *builder.Builder, times []int64) error {
	type place struct{ frame, line int64 }
	locations := map[place]uint32{}
	var stack []uint32
	for at := 0; at < len(d.raw) && b.Err() == nil; {
		end := at + 1 + int(d.raw[at])
		stack = stack[:0]
		for i := end - 1; i > at; i-- {
			p := place{frame: d.raw[i]}
			if len(d.lines) == len(d.raw) {
				p.line = d.lines[i]
			}
			if locations[p] == 0 {
				f, ok := d.frames[p.frame]
				if !ok {
					return fmt.Errorf("a stack in stackprof's raw samples has the frame %d, which is not among its frames", p.frame)
				}
				locations[p] = b.Frame(f.function(), p.line)
			}
			stack = append(stack, locations[p])
		}
		count := d.raw[end]
		if times == nil {
			b.Add(b.Sample(stack, 0), 0, count)
		} else {
			row := b.TimedSampleOf(b.Stack(stack), 0)
			for _, micros := range times[:count] {
				b.StartEvent(row, micros*microsecond, 0)
				b.Add(row, 0, 1)
			}
			times = times[count:]
		}
		at = end + 1
	}
	return b.Err()
}

func (f frame) function() builder.Function {
	name := cmp.Or(f.name, "(unknown)")
	if f.file == "<cfunc>" {
		f.file = "" // a method written in C
	}
	return builder.Function{Name: name, SystemName: name, File: f.file, StartLine: f.line}
}
