package builder

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
)

// A timing collects the events of a builder.
type timing struct {
	recorder events.Recorder
	// clock is set where the times given are already those of a tag.
	clock events.Clock

	// open is the event that takes values until the next one starts.
	open      events.Piece
	lastTrack events.Track
	// sizes are the sums of the events' absolute values, by sample type. No range can weigh more.
	sizes []uint64

	// types are the sample types that DropUnusedTypes kept, by their old positions.
	types []int
	table *events.Table
	// rows has the row of each of the table's samples.
	rows []uint32
}

// SampleAt is Sample for one taken at a time, in nanoseconds from any fixed
// moment. Events may come in any order. Add its values before the next one.
func (b *Builder) SampleAt(stack []uint32, labels Labels, nanos int64) Row {
	return b.EventOf(b.Stack(stack), labels, nanos, 0)
}

// SampleDuring is SampleAt for an event that lasts a number of nanoseconds.
func (b *Builder) SampleDuring(stack []uint32, labels Labels, nanos, duration int64) Row {
	return b.EventOf(b.Stack(stack), labels, nanos, duration)
}

// EventOf is SampleDuring for a stored stack.
func (b *Builder) EventOf(stack Stack, labels Labels, nanos, duration int64) Row {
	row := b.TimedSampleOf(stack, labels)
	b.StartEvent(row, nanos, duration)
	return row
}

// TimedSampleOf is the first half of EventOf, and StartEvent the second.
func (b *Builder) TimedSampleOf(stack Stack, labels Labels) Row { return b.row(stack, labels, true) }

// StartEvent starts an event of a row that TimedSampleOf returned.
func (b *Builder) StartEvent(row Row, nanos, duration int64) {
	b.endEvent()
	open := &b.timing.open
	open.Sample, open.Time, open.Duration = uint32(row), nanos, duration
}

// OnTrack says whose the event is that was started last. Spans and wakeups need that, to find their events.
func (b *Builder) OnTrack(track events.Track) {
	b.timing.open.Track, b.timing.lastTrack = track, max(b.timing.lastTrack, track)
}

func (b *Builder) endEvent() {
	t := &b.timing
	t.recorder.Add(&t.open)
	t.open.Track, t.open.Weights = events.NoTrack, t.open.Weights[:0]
	b.check(limits.Events, int64(t.recorder.Len()))
	b.checkMemory(&b.eventGauge, ofEvent*int64(t.recorder.Len()))
}

func (b *Builder) addToEvent(sampleType int, value int64) {
	t := &b.timing
	for len(t.open.Weights) <= sampleType {
		t.open.Weights = append(t.open.Weights, 0)
	}
	for len(t.sizes) <= sampleType {
		t.sizes = append(t.sizes, 0)
	}
	t.open.Weights[sampleType] += value
	t.sizes[sampleType] += uint64(max(value, -value))
	if t.sizes[sampleType] > math.MaxInt64 {
		b.overflow(sampleType)
	}
}

// KeepClock says that times are given as a tag has them, and are not to be counted
// from the earliest. It returns the clock in use: the first one given, in the finest unit.
func (b *Builder) KeepClock(clock events.Clock) events.Clock {
	switch kept := &b.timing.clock; {
	case kept.Key == "":
		*kept = clock
	case clock.Tick < kept.Tick:
		kept.Unit, kept.Tick = clock.Unit, clock.Tick
	}
	return b.timing.clock
}

// Events returns the table that belongs beside what Bytes returned, or nil if nothing has a time.
func (b *Builder) Events() *events.Table { return b.timing.table }

// finishEvents makes the table, for the samples that are written, or returns Err.
func (b *Builder) finishEvents() error {
	b.endEvent()
	t := &b.timing
	if t.recorder.Len() == 0 || t.table != nil || b.Err() != nil {
		return b.Err()
	}
	plan := events.Unchanged(0, len(b.SampleTypes))
	if t.types != nil {
		plan.Types = t.types
	}
	for row := range b.samples {
		if b.written(row) {
			plan.Samples = append(plan.Samples, uint32(row))
		}
	}
	t.rows = plan.Samples
	t.table = t.recorder.Table(cmp.Or(t.clock, events.Standard), plan)
	t.table.Marks = b.marks.finish(t.table.Clock.Origin, plan.Samples)
	if t.clock.Key == "" {
		t.table.Clock.Origin = 0
	}
	return nil
}

// timeLabels are a table, and the strings of the labels that its times are written as.
type timeLabels struct {
	*events.Table
	key, unit, spanKey, spanUnit uint64
}

func (t *timeLabels) len() int {
	if t == nil {
		return 0
	}
	return t.Len()
}

// EncodeWithTimes is Encode for a file that leaves the engine. It writes each
// event as a sample, with its time in a label. The Size leaves those out.
func (b *Builder) EncodeWithTimes(ctx context.Context) (*Encoder, error) {
	e, err := b.Encode(ctx)
	if err != nil || b.Events() == nil {
		return e, err
	}
	table := b.Events()
	e.times = &timeLabels{Table: table, key: b.text(table.Clock.Key), unit: b.text(table.Clock.Unit)}
	if table.Durations != nil {
		e.times.spanKey, e.times.spanUnit = b.text(events.SpanKey), b.text(events.Standard.Unit)
	}
	return e, nil
}

func (e *Encoder) writeEvent(event int) {
	b, t := e.b, e.times
	sample := t.Samples[event]
	b.part = b.part[:0]
	for i := range t.Weights {
		b.part = binary.AppendUvarint(b.part, uint64(t.Weights[i].Of(event, sample)))
	}
	r := e.sampleRecord(int(b.timing.rows[sample]))
	r = b.appendLabel(r, t.key, 0, t.Clock.Tag(t.Times[event]), t.unit)
	if duration := t.Duration(event); duration > 0 {
		r = b.appendLabel(r, t.spanKey, 0, duration, t.spanUnit)
	}
	e.out, b.record = appendRecord(e.out, 2, r), r
}
