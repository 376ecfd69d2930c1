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

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types/def"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/memory"
	"proflens/model"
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
	native // has only a count
)

var sampleTypes = []builder.ValueType{
	cpu: {Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"},
	wall: {Type: "wall_samples", Unit: "count"}, {Type: "wall", Unit: "nanoseconds"},
	alloc: {Type: "alloc_samples", Unit: "count"}, {Type: "alloc_space", Unit: "bytes"},
	live: {Type: "live_samples", Unit: "count"}, {Type: "live_space", Unit: "bytes"},
	malloc: {Type: "malloc_samples", Unit: "count"}, {Type: "malloc_space", Unit: "bytes"},
	lock: {Type: "lock_count", Unit: "count"}, {Type: "lock_time", Unit: "nanoseconds"},
	park: {Type: "park_count", Unit: "count"}, {Type: "park_time", Unit: "nanoseconds"},
	native: {Type: "native_samples", Unit: "count"},
}

// The events of which a recording may hold two that measure the same cost.
const (
	executionSample  = "jdk.ExecutionSample"
	cpuTimeSample    = "jdk.CPUTimeSample"
	inNewTLAB        = "jdk.ObjectAllocationInNewTLAB"
	outsideTLAB      = "jdk.ObjectAllocationOutsideTLAB"
	allocationSample = "jdk.ObjectAllocationSample"
)

// The events that give the CPU time of native code.
const (
	nativeSample  = "jdk.NativeMethodSample"
	threadCPULoad = "jdk.ThreadCPULoad"
)

// Recognizes reports whether data starts like a recording.
func Recognizes(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Read converts the events that have a stack and a cost, with their times and the tags thread, tid, class and status.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	r := reader{b: builder.New(slices.Clone(sampleTypes)...), roles: roles{}}
	r.left = omissions{unused: format.Tally{}, stackless: format.Tally{}, doubled: format.Tally{}}
	r.wallClock.loops = map[builder.Row]sampledLoop{}
	var warnings []string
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
	if r.left.used == 0 {
		const none = "the JFR recording has no CPU, allocation or lock events that Proflens reads; record with settings=profile"
		return format.Output{}, errors.New(cmp.Or(append(r.left.unused.Note(none+". It has"), none)...))
	}
	r.settleJVM()
	r.addWall()
	r.markIdleLoops()
	r.describe()
	return format.Output{Builder: r.b, Warnings: append(warnings, r.left.warnings(&r.settings)...)}, nil
}

type reader struct {
	b        *builder.Builder
	settings settings
	left     omissions
	jvm      *jvm
	gauge    memory.Gauge
	// period is that of the last sample of cpu, or of counter: what async-profiler counted in place of time.
	period  int64
	counter builder.ValueType

	roles     roles
	processes []*process
	lastTrack events.Track
	// held counts what the processes hold.
	held int64
	// hasWallClock is set once async-profiler has sampled wall time.
	hasWallClock bool
	wallClock    wallClock

	// These hold within one chunk.
	header    parser.ChunkHeader
	constants *constants
	*contents
}

// describe chooses the default sample type: the first weight, or else the first count. Wall time that is made of waits comes last.
func (r *reader) describe() {
	b := r.b
	b.Comments = append(b.Comments, r.left.stackless.Note("Events without a stack, which a profile does not show")...)
	b.DropUnusedTypes()
	first := slices.IndexFunc(b.SampleTypes, func(t builder.ValueType) bool {
		return t.Unit != "count" && (t.Type != model.WallType || r.hasWallClock)
	})
	chosen := cmp.Or(r.counter, b.SampleTypes[max(first, 0)])
	b.DefaultType = chosen.Type
	if chosen == r.counter || chosen.Type == "cpu" {
		b.PeriodType, b.Period = chosen, r.period
	}
}

func (r *reader) readChunk(chunk []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged: %v", cause)
		}
	}()
	p, found, err := openChunk(chunk)
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	for {
		_, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return fmt.Errorf("it is damaged: %.200q", err.Error())
		}
		r.settings.read(&p.ActiveSetting, &p.TypeMap)
	}
	r.header, r.contents, r.constants = p.ChunkHeader(), found, newConstants(r.b, p, r.settings.depth)
	r.b.TimeNanos = cmp.Or(r.b.TimeNanos, int64(r.header.StartNanos))
	r.b.DurationNanos += int64(r.header.DurationNanos)
	r.continueJVM(int64(r.header.StartNanos), int64(r.header.DurationNanos))
	return r.readEvents(chunk[headerSize:], &p.TypeMap)
}

func (r *reader) readEvents(data []byte, types *def.TypeMap) error {
	var fields record
	return eachEvent(data, func(e *event) error {
		class := types.IDMap[e.kind]
		if e.kind <= checkpointEvent || e.kind == types.T_ACTIVE_SETTING {
			return nil
		}
		if class == nil {
			r.left.unused.Add("of no declared kind", 1)
			return nil
		}
		fields.read(&e.body, class, types)
		if e.body.err != nil {
			r.left.unused.Add("damaged "+class.Name, 1)
			return nil
		}
		r.readEvent(class.Name, &fields)
		const bytesOfEntry = 128
		held := max(r.jvm.entries, r.held) + int64(len(r.jvm.allocators))
		return cmp.Or(r.b.Err(), limits.SampleTypes.Check(int64(len(r.b.SampleTypes))), limits.Events.Check(held), r.gauge.Check(bytesOfEntry*held))
	})
}

// isDoubled reports whether the chunk has a better measure of what an event measures.
func (r *reader) isDoubled(name string) bool {
	switch name {
	case executionSample: // it misses native code, and threads beyond the first few
		return r.present[cpuTimeSample]
	case allocationSample: // it is a throttled choice of the other two
		return r.present[inNewTLAB]
	case outsideTLAB: // alone, it is only a part
		return r.present[allocationSample] && !r.present[inNewTLAB]
	}
	return false
}

func (r *reader) readEvent(name string, e *record) {
	if r.isDoubled(name) {
		r.left.doubled.Add(name, 1)
		return
	}
	if kind, waits := waitKinds[name]; waits {
		r.readWait(kind, e)
		return
	}
	if r.readCollection(name, e) {
		return
	}
	switch name {
	case executionSample:
		r.readExecution(e)
	case cpuTimeSample:
		r.readCPUTime(e)
	case "jdk.CPUTimeSamplesLost":
		r.left.lost += int64(uint32(e.samples))
	case nativeSample:
		r.holdSample(e, r.constants.nativeActivity(e.stack), cmp.Or(r.settings.nativePeriod, usualNativePeriod))
	case threadCPULoad:
		r.readLoad(e)
	case "profiler.WallClockSample":
		r.readWallClock(e)
	case inNewTLAB: // the object that needs a new buffer stands for all that fill it
		r.add(alloc, e, int64(e.tlabSize))
	case outsideTLAB:
		r.add(alloc, e, int64(e.size))
	case allocationSample:
		r.holdAllocation(e)
	case "profiler.LiveObject":
		r.add(live, e, int64(e.size))
	case "profiler.Malloc":
		r.add(malloc, e, int64(e.size))
	default:
		r.readFact(name, e)
		if e.stack != 0 {
			r.left.unused.Add(name, 1)
		} else {
			r.left.stackless.Add(name, 1)
		}
	}
}

// readExecution follows async-profiler, which writes this event for the wall clock and for counters too.
func (r *reader) readExecution(e *record) {
	s := &r.settings
	// Since version 3 only the wall clock's samples have a state; before, the others are all runnable.
	state := r.constants.state(e.state)
	byWallClock := state == "STATE_SLEEPING" || s.wallToo && state == "STATE_RUNNABLE" && r.constants.hasState("STATE_DEFAULT")
	switch {
	case s.event == "wall" || byWallClock:
		r.readWallClock(e)
	case s.counts():
		r.counter, r.period = builder.ValueType{Type: s.event, Unit: "count"}, s.countPeriod()
		if !slices.Contains(r.b.SampleTypes, r.counter) {
			r.b.SampleTypes = append(r.b.SampleTypes, r.counter)
		}
		row := r.row(e)
		r.b.Add(row, int(cpu), 1)
		r.b.Add(row, slices.Index(r.b.SampleTypes, r.counter), r.period)
	default:
		r.left.periodAssumed = r.left.periodAssumed || !s.stated
		r.period = s.cpuPeriod()
		if s.event != "" { // async-profiler samples by each thread's own CPU time
			r.add(cpu, e, r.period)
		} else {
			r.holdSample(e, inJava, r.period)
		}
	}
}

func (r *reader) readCPUTime(e *record) {
	r.period = r.nanos(e.period)
	r.add(cpu, e, r.period)
	s := cpuSample{at: r.timeOf(e), thread: r.threadOf(e.thread), stack: r.constants.stack(e.stack).stored}
	s.sight(r.period)
	r.held++
}

// longestEvent keeps damaged times, and their sums and differences, from overflowing.
const longestEvent = 1 << 60

func (r *reader) nanos(ticks uint64) int64 {
	return int64(float64(int64(ticks)) * 1e9 / float64(max(r.header.TicksPerSecond, 1)))
}

func (r *reader) add(k kind, e *record, weight int64) {
	row := r.row(e)
	r.b.Add(row, int(k), 1)
	r.b.Add(row, int(k)+1, weight)
}

// row starts the event of a record.
func (r *reader) row(e *record) builder.Row {
	row := r.rowOf(e, "")
	r.b.StartEvent(row, r.timeOf(e), r.lengthOf(e))
	return row
}

// rowOf returns the sample for a record, and counts the record as used.
func (r *reader) rowOf(e *record, status model.Status) builder.Row {
	return r.b.TimedSampleOf(r.use(e), r.constants.labelsOf(origin{e.thread, e.class, status}))
}

// use counts a record as used, and returns its stack.
func (r *reader) use(e *record) builder.Stack {
	s := r.constants.stack(e.stack)
	r.left.used++
	if s.truncated {
		r.left.truncated++
	}
	return s.stored
}

func (r *reader) lengthOf(e *record) int64 { return min(max(r.nanos(e.duration), 0), longestEvent) }

func (r *reader) timeOf(e *record) int64 {
	return min(max(int64(r.header.StartNanos)+r.nanos(e.start-r.header.StartTicks), -longestEvent), 4*longestEvent)
}
