// Package events holds when a profile's samples were taken.
//
// An event is one occurrence of a sample, at an instant or lasting a while. The
// sample holds the stack, the labels and the sum of its events' values, so a
// stack is stored once however often it recurs.
package events

import (
	"math/bits"
	"slices"
)

// The labels that carry times in the pprof files that we write.
const (
	TimeKey = "time"
	// SpanKey holds how long an event lasts, in nanoseconds.
	SpanKey = "time_span"
)

// A Clock says how a time is written as a tag: Origin plus the time, in Unit.
type Clock struct {
	Key, Unit string
	// Tick is the length of Unit. It and Origin are in nanoseconds.
	Tick, Origin int64
}

// Standard is the clock of imported recordings: nanoseconds since the first sample.
var Standard = Clock{Key: TimeKey, Unit: "nanoseconds", Tick: 1}

// Tag returns the value of the tag for a time.
func (c Clock) Tag(time int64) int64 {
	if c.Tick == 1 {
		return c.Origin + time
	}
	return (c.Origin + time) / c.Tick
}

// A Summary is all of a Table but its columns.
type Summary struct {
	Clock Clock
	// End is when the last event is over, and Longest is the greatest duration.
	End, Longest int64
	// InBytes is set where the pristine bytes hold the times too, as labels.
	InBytes bool
	// The events from GapFrom up to GapTo do not count. Read a table with a gap through a Selection.
	GapFrom, GapTo int64
}

// A Table lists events in order of time, in nanoseconds since the first.
// Nothing may change one after it is made.
type Table struct {
	Summary
	Times   []int64
	Samples []uint32
	// Durations is nil where no event lasts.
	Durations []int64
	// Weights are the events' values, by sample type.
	Weights []Weights
	// Counts has the number of events of each sample. A sample with none has no time.
	Counts []uint32
	// Tracks says whose each event is. It is nil where the recording does not tell.
	Tracks []Track
	Marks  Marks
}

// Weights are the values of one sample type. Mostly all events of a sample weigh
// the same, and BySample has that weight. Otherwise ByEvent is set instead.
type Weights struct {
	BySample, ByEvent []int64
	// Lasting is set where events weigh their duration, as waits do. Then ByEvent is the
	// table's Durations, and BySample is 1 for the samples of this type and 0 for the rest.
	Lasting bool
}

// Of returns the weight of an event of a sample.
func (w *Weights) Of(event int, sample uint32) int64 {
	if w.Lasting {
		return w.BySample[sample] * w.ByEvent[event]
	}
	if w.ByEvent != nil {
		return w.ByEvent[event]
	}
	return w.BySample[sample]
}

// Len returns the number of events.
func (t *Table) Len() int { return len(t.Times) }

// Counted returns the number of events outside the gap.
func (t *Table) Counted() int { return t.Len() - (t.Before(t.GapTo) - t.Before(t.GapFrom)) }

// Duration returns how long an event lasts, which is 0 for an instant.
func (t *Table) Duration(event int) int64 {
	if t.Durations == nil {
		return 0
	}
	return t.Durations[event]
}

// Track returns whose an event is.
func (t *Table) Track(event int) Track {
	if t.Tracks == nil {
		return NoTrack
	}
	return t.Tracks[event]
}

// Before returns how many events start before a time.
func (t *Table) Before(time int64) int {
	n, _ := slices.BinarySearch(t.Times, time)
	return n
}

// Near returns a run of events that holds all those with a part from one time up to another.
func (t *Table) Near(from, to int64) (first, end int) {
	return t.Before(max(from, 0) - t.Longest), t.Before(to)
}

// Part returns how much of an event's weight lies from one time up to another.
// The parts in adjoining ranges add up exactly.
func (t *Table) Part(event int, weight, from, to int64) int64 {
	start, duration := t.Times[event], t.Duration(event)
	return spent(weight, start, duration, to) - spent(weight, start, duration, from)
}

// spent returns how much of a weight lies before a time. It rounds away from
// zero, so that a count of one falls at the event's start.
func spent(weight, start, duration, time int64) int64 {
	if time <= start {
		return 0
	}
	elapsed := time - start
	switch {
	case elapsed >= duration:
		return weight
	case weight == duration:
		return elapsed
	case weight < 0:
		return -spent(-weight, start, duration, time)
	}
	high, low := bits.Mul64(uint64(weight), uint64(elapsed))
	part, rest := bits.Div64(high, low, uint64(duration))
	return int64(part + min(rest, 1))
}

// Clone returns a table whose columns are its own.
func (t *Table) Clone() *Table {
	clone := &Table{
		Summary: t.Summary, Times: slices.Clone(t.Times), Samples: slices.Clone(t.Samples),
		Durations: slices.Clone(t.Durations), Counts: slices.Clone(t.Counts), Tracks: slices.Clone(t.Tracks), Marks: t.Marks.Clone(),
	}
	for _, w := range t.Weights {
		w.BySample = slices.Clone(w.BySample)
		if w.Lasting {
			w.ByEvent = clone.Durations
		} else {
			w.ByEvent = slices.Clone(w.ByEvent)
		}
		clone.Weights = append(clone.Weights, w)
	}
	return clone
}

// Memory returns the size of the columns.
func (t *Table) Memory() int64 {
	all := size(t.Times) + size(t.Durations) + size(t.Samples) + size(t.Counts) + size(t.Tracks) + t.Marks.Memory()
	for _, w := range t.Weights {
		all += size(w.BySample)
		if !w.Lasting {
			all += size(w.ByEvent)
		}
	}
	return all
}
