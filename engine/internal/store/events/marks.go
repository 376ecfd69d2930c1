package events

import (
	"cmp"
	"slices"
	"unsafe"
)

// A Track does one thing at a time: it is a thread, a goroutine or an asynchronous operation.
// Tracks are numbered from 1, without large gaps.
type Track uint32

// NoTrack stands for a track that is not known.
const NoTrack Track = 0

// Marks are what a recording says beside its samples. Their times are on the clock of
// its events, and may lie before the first. As in a Table, no column holds a pointer.
type Marks struct {
	// Spans are in the order given, since other marks refer to them by position. All other marks are in order of time.
	Spans   []Span
	Parts   []Part
	Logs    []Log
	Wakeups []Wakeup
	Pauses  []Pause
	Heap    []HeapSize
	// Text t is Texts[TextEnds[t-1]:TextEnds[t]]. Text 0 is empty.
	Texts    []byte
	TextEnds []uint32
}

// A Text is a name or a message among the marks.
type Text uint32

// A Span is a request, a task or another named piece of work.
type Span struct {
	Start, Duration int64
	Name            Text
	// Track is the one that ended it. It is NoTrack for a span that never ended, whose Duration means nothing.
	Track Track
}

// A Part is a time in which a track worked for a span. A span without parts has its own track from start to end.
type Part struct {
	From, To int64
	Span     uint32
	Track    Track
}

// A Log is a message that was written for a span.
type Log struct {
	Time    int64
	Span    uint32
	Message Text
}

// A Wakeup says which track let another go on.
type Wakeup struct {
	Time         int64
	Woken, Waker Track
	// Sample has the waker's stack at that time, or is NoSample.
	Sample uint32
	Kind   WakeupKind
}

// NoSample stands for a stack that is not known.
const NoSample = ^uint32(0)

// A WakeupKind says what a waker did.
type WakeupKind uint32

// The kinds of wakeup.
const (
	Unblocked WakeupKind = iota // ended the other's wait, as by releasing a lock
	Started                     // created the other
	Yielded                     // left the CPU that the other needed, after a long run
)

// A Pause is a time in which the runtime stopped the program, or collected garbage beside it.
type Pause struct {
	Start, Duration int64
	// Name is the runtime's own, such as "GC mark termination".
	Name Text
	Kind PauseKind
	// It concerns the tracks from First to Last, or all of them if both are NoTrack.
	First, Last Track
}

// Concerns reports whether a track belongs to what was paused.
func (p *Pause) Concerns(t Track) bool { return p.Last == NoTrack || p.First <= t && t <= p.Last }

// A PauseKind says whether the program was stopped, and what for.
type PauseKind uint32

// The kinds of pause.
const (
	GCPause      PauseKind = iota // stopped for the garbage collector
	OtherPause                    // stopped for anything else
	ConcurrentGC                  // a collection while the program runs
)

// A HeapSize is how many bytes of the heap were in use at a time.
type HeapSize struct{ Time, Bytes int64 }

// Text returns a copy of a text.
func (m *Marks) Text(t Text) string {
	if t == 0 {
		return ""
	}
	return string(m.Texts[m.TextEnds[t-1]:m.TextEnds[t]])
}

// Shift moves every mark later by a time.
func (m *Marks) Shift(by int64) {
	for i := range m.Spans {
		m.Spans[i].Start += by
	}
	for i := range m.Parts {
		m.Parts[i].From += by
		m.Parts[i].To += by
	}
	for i := range m.Logs {
		m.Logs[i].Time += by
	}
	for i := range m.Wakeups {
		m.Wakeups[i].Time += by
	}
	for i := range m.Pauses {
		m.Pauses[i].Start += by
	}
	for i := range m.Heap {
		m.Heap[i].Time += by
	}
}

// Sort puts the marks in order of time.
func (m *Marks) Sort() {
	sortByTime(m.Parts, func(p Part) int64 { return p.From })
	sortByTime(m.Logs, func(l Log) int64 { return l.Time })
	sortByTime(m.Wakeups, func(w Wakeup) int64 { return w.Time })
	sortByTime(m.Pauses, func(p Pause) int64 { return p.Start })
	sortByTime(m.Heap, func(h HeapSize) int64 { return h.Time })
}

func sortByTime[T any](marks []T, time func(T) int64) {
	compare := func(a, b T) int { return cmp.Compare(time(a), time(b)) }
	if !slices.IsSortedFunc(marks, compare) {
		slices.SortStableFunc(marks, compare)
	}
}

// Clone returns marks whose columns are their own.
func (m *Marks) Clone() Marks {
	return Marks{
		Spans: slices.Clone(m.Spans), Parts: slices.Clone(m.Parts), Logs: slices.Clone(m.Logs), Wakeups: slices.Clone(m.Wakeups),
		Pauses: slices.Clone(m.Pauses), Heap: slices.Clone(m.Heap), Texts: slices.Clone(m.Texts), TextEnds: slices.Clone(m.TextEnds),
	}
}

// Memory returns the size of the columns.
func (m *Marks) Memory() int64 {
	return size(m.Spans) + size(m.Parts) + size(m.Logs) + size(m.Wakeups) + size(m.Pauses) + size(m.Heap) + size(m.Texts) + size(m.TextEnds)
}

func size[T any](column []T) int64 {
	var element T
	return int64(len(column)) * int64(unsafe.Sizeof(element))
}
