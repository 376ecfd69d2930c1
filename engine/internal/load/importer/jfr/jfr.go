// Package jfr imports the recordings of JDK Flight Recorder and async-profiler, a chunk at a time.
package jfr

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types"
	"github.com/grafana/jfr-parser/parser/types/def"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
)

// A kind of event has two sample types: a count at this position, and a weight at the next.
type kind int

const (
	cpu kind = 2 * iota
	wall
	alloc
	live
	malloc
	lock
	park
)

var sampleTypes = []builder.ValueType{
	cpu: {Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"},
	wall: {Type: "wall_samples", Unit: "count"}, {Type: "wall", Unit: "nanoseconds"},
	alloc: {Type: "alloc_samples", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"},
	live: {Type: "live_samples", Unit: "count"}, {Type: "live_space", Unit: "bytes"},
	malloc: {Type: "malloc_samples", Unit: "count"}, {Type: "malloc_space", Unit: "bytes"},
	lock: {Type: "lock_count", Unit: "count"}, {Type: "lock_time", Unit: "nanoseconds"},
	park: {Type: "park_count", Unit: "count"}, {Type: "park_time", Unit: "nanoseconds"},
}

// async-profiler's periods, when a recording states none.
const (
	usualPeriod     = int64(10 * time.Millisecond)
	usualWallPeriod = int64(50 * time.Millisecond)
)

// Recognizes reports whether data starts like a recording.
func Recognizes(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Read converts the events that have a stack and a cost, with the tags thread, class and time.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	var warnings []string
	r := reader{b: builder.New(slices.Clone(sampleTypes)...)}
	for number := 1; ; number++ {
		chunk, err := readChunk(input.Stream)
		if errors.Is(err, io.EOF) {
			break
		}
		if errors.Is(err, errCutOff) && number > 1 {
			warnings = append(warnings, fmt.Sprintf("JFR chunk %d was skipped: %v", number, err))
			break
		}
		if err == nil {
			err = r.readChunk(chunk)
		}
		if err != nil {
			return format.Output{}, fmt.Errorf("JFR chunk %d: %w", number, err)
		}
	}
	if !r.any {
		return format.Output{}, errors.New("the JFR recording has no CPU, allocation or lock events; record with settings=profile")
	}
	r.b.DropUnusedTypes()
	r.b.DefaultType = r.b.SampleTypes[min(1, len(r.b.SampleTypes)-1)].Type
	if r.b.DefaultType == "cpu" {
		r.b.PeriodType, r.b.Period = sampleTypes[cpu+1], r.cpuPeriod()
	}
	return format.Output{Builder: r.b, Warnings: warnings}, nil
}

type reader struct {
	b   *builder.Builder
	any bool
	// Settings last until a later chunk changes them.
	period, wallPeriod int64
	event              string // async-profiler's

	// References hold within one chunk.
	p         *parser.Parser
	header    parser.ChunkHeader
	stacks    map[types.StackTraceRef][]uint32
	locations map[types.StackFrame]uint32
	labels    map[origin]builder.Labels
}

// An origin is the thread of an event, and the class that it allocated or waited for.
type origin struct {
	thread types.ThreadRef
	class  types.ClassRef
}

func (r *reader) readChunk(chunk []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	r.p, err = openChunk(chunk)
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	r.stacks, r.locations, r.labels = map[types.StackTraceRef][]uint32{}, map[types.StackFrame]uint32{}, map[origin]builder.Labels{}
	for r.b.Err() == nil {
		id, err := r.p.ParseEvent()
		r.header = r.p.ChunkHeader()
		if errors.Is(err, io.EOF) {
			r.b.TimeNanos = cmp.Or(r.b.TimeNanos, int64(r.header.StartNanos))
			r.b.DurationNanos += int64(r.header.DurationNanos)
			return nil
		}
		if err != nil {
			return fmt.Errorf("it is damaged: %.200q", err.Error())
		}
		r.readEvent(id)
	}
	return r.b.Err()
}

func (r *reader) readEvent(id def.TypeID) {
	switch p, t := r.p, &r.p.TypeMap; id {
	case t.T_ACTIVE_SETTING:
		r.readSetting(&p.ActiveSetting)
	case t.T_EXECUTION_SAMPLE:
		r.readExecution(&p.ExecutionSample)
	case t.T_WALL_CLOCK_SAMPLE:
		e := &p.WallClockSample
		r.add(wall, e.StartTime, e.StackTrace, origin{thread: e.SampledThread}, int64(e.Samples), r.wallClockPeriod())
	case t.T_ALLOC_IN_NEW_TLAB:
		// The object that needs a new buffer stands for all that fill it.
		e := &p.ObjectAllocationInNewTLAB
		r.add(alloc, e.StartTime, e.StackTrace, origin{e.EventThread, e.ObjectClass}, 1, int64(e.TlabSize))
	case t.T_ALLOC_OUTSIDE_TLAB:
		e := &p.ObjectAllocationOutsideTLAB
		r.add(alloc, e.StartTime, e.StackTrace, origin{e.EventThread, e.ObjectClass}, 1, int64(e.AllocationSize))
	case t.T_ALLOC_SAMPLE:
		e := &p.ObjectAllocationSample
		r.add(alloc, e.StartTime, e.StackTrace, origin{e.EventThread, e.ObjectClass}, 1, int64(e.Weight))
	case t.T_LIVE_OBJECT:
		e := &p.LiveObject
		r.add(live, e.StartTime, e.StackTrace, origin{e.EventThread, e.ObjectClass}, 1, int64(e.AllocationSize))
	case t.T_MALLOC:
		e := &p.Malloc
		r.add(malloc, e.StartTime, e.StackTrace, origin{thread: e.EventThread}, 1, int64(e.Size))
	case t.T_MONITOR_ENTER:
		e := &p.JavaMonitorEnter
		r.add(lock, e.StartTime, e.StackTrace, origin{e.EventThread, e.MonitorClass}, 1, r.nanos(e.Duration))
	case t.T_THREAD_PARK:
		e := &p.ThreadPark
		r.add(park, e.StartTime, e.StackTrace, origin{e.EventThread, e.ParkedClass}, 1, r.nanos(e.Duration))
	}
}

// readExecution follows async-profiler, which writes wall-clock samples as this event too.
func (r *reader) readExecution(e *types.ExecutionSample) {
	state := r.p.GetThreadState(e.State)
	if r.event == "wall" || state != nil && state.Name == "STATE_SLEEPING" {
		r.add(wall, e.StartTime, e.StackTrace, origin{thread: e.SampledThread}, 1, r.wallClockPeriod())
	} else {
		r.add(cpu, e.StartTime, e.StackTrace, origin{thread: e.SampledThread}, 1, r.cpuPeriod())
	}
}

// readSetting takes the JDK's "period" of "20 ms", and async-profiler's periods in nanoseconds.
func (r *reader) readSetting(s *types.ActiveSetting) {
	nanos, _ := strconv.ParseInt(s.Value, 10, 64) // 0 is the default
	switch sampler := def.TypeID(s.Id) == r.p.TypeMap.T_EXECUTION_SAMPLE; {
	case sampler && s.Name == "period":
		if period, err := time.ParseDuration(strings.ReplaceAll(s.Value, " ", "")); err == nil && period > 0 {
			r.period = int64(period)
		}
	case sampler && s.Name == "interval":
		r.period = max(nanos, 0)
	case s.Name == "wall":
		r.wallPeriod = max(nanos, 0)
	case s.Name == "event":
		r.event = strings.Clone(s.Value)
	}
}

func (r *reader) cpuPeriod() int64 { return cmp.Or(r.period, usualPeriod) }

func (r *reader) wallClockPeriod() int64 {
	if r.event == "wall" {
		return cmp.Or(r.wallPeriod, r.period, usualWallPeriod)
	}
	return cmp.Or(r.wallPeriod, usualWallPeriod)
}

func (r *reader) nanos(ticks uint64) int64 {
	return int64(float64(int64(ticks)) * 1e9 / float64(max(r.header.TicksPerSecond, 1)))
}

func (r *reader) add(k kind, ticks uint64, trace types.StackTraceRef, from origin, count, each int64) {
	at := int64(r.header.StartNanos) + r.nanos(ticks-r.header.StartTicks)
	row := r.b.SampleAt(r.stack(trace), r.labelsOf(from), at)
	r.b.Add(row, int(k), count)
	r.b.AddTimes(row, int(k)+1, each, max(count, 1))
	r.any = true
}

func (r *reader) stack(ref types.StackTraceRef) []uint32 {
	stack, ok := r.stacks[ref]
	if trace := r.p.GetStacktrace(ref); !ok && trace != nil {
		for _, frame := range trace.Frames {
			stack = append(stack, r.location(frame))
		}
		r.stacks[ref] = stack
	}
	return stack
}

func (r *reader) location(frame types.StackFrame) uint32 {
	location, ok := r.locations[frame]
	if ok {
		return location
	}
	if method := r.p.GetMethod(frame.Method); method == nil {
		location = r.b.Location(builder.Location{})
	} else {
		// async-profiler gives native code its library for a class, or none.
		name := strings.TrimPrefix(r.className(method.Type)+"."+r.p.GetSymbolString(method.Name), ".")
		location = r.b.Frame(builder.Function{Name: name}, int64(max(int32(frame.LineNumber), 0)))
	}
	r.locations[frame] = location
	return location
}

func (r *reader) className(ref types.ClassRef) string {
	if class := r.p.GetClass(ref); class != nil {
		return r.p.GetSymbolString(class.Name)
	}
	return ""
}

func (r *reader) labelsOf(from origin) builder.Labels {
	labels, ok := r.labels[from]
	if ok {
		return labels
	}
	var list []builder.Label
	if i, ok := r.p.Threads.IDMap[from.thread]; ok {
		thread := r.p.Threads.Thread[i]
		if name := cmp.Or(thread.JavaName, thread.OsName); name != "" {
			list = append(list, builder.Label{Key: "thread", Text: name})
		}
	}
	if name := r.className(from.class); name != "" && from.class != 0 {
		list = append(list, builder.Label{Key: "class", Text: name})
	}
	r.labels[from] = r.b.Labels(list...)
	return r.labels[from]
}
