package builder

import (
	"slices"
	"unsafe"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/intern"
	"proflens/engine/internal/support/memory"
)

// marks collects the events.Marks of a builder. Their times are on the same clock as the events', and
// may come in any order. One goroutine adds them, and they are lost if no event has a value.
type marks struct {
	events.Marks
	texts intern.Bytes
	// wakers are the rows that hold the stacks of wakeups. They are written although they may have no value.
	wakers map[Row]bool
	gauge  memory.Gauge
}

// MarkText stores the name of a span or a pause, or a message.
func (b *Builder) MarkText(text string) events.Text {
	m := &b.marks
	if m.texts.Len() == 0 {
		m.texts.Add(nil)
	}
	number, _ := m.texts.Add(unsafe.Slice(unsafe.StringData(text), len(text)))
	b.check(limits.MarkTexts, m.texts.Size())
	return events.Text(number)
}

// ReserveSpans makes room for a number of spans, so that millions of them are not copied as they come.
func (b *Builder) ReserveSpans(count int) {
	b.marks.Spans = memory.Grow(b.marks.Spans, len(b.marks.Spans)+count)
}

// AddSpan adds a span, and returns its position for Span, Part.Span and Log.Span.
func (b *Builder) AddSpan(s events.Span) uint32 {
	addMark(b, &b.marks.Spans, s)
	return uint32(len(b.marks.Spans) - 1)
}

// Span returns a span to be changed, such as when it ends. It is valid until the next span is added.
func (b *Builder) Span(position uint32) *events.Span { return &b.marks.Spans[position] }

// AddPart says that a track worked for a span.
func (b *Builder) AddPart(p events.Part) { addMark(b, &b.marks.Parts, p) }

// AddLog adds a message to a span.
func (b *Builder) AddLog(l events.Log) { addMark(b, &b.marks.Logs, l) }

// AddPause adds a pause or a collection.
func (b *Builder) AddPause(p events.Pause) { addMark(b, &b.marks.Pauses, p) }

// AddHeapSize adds a point to the curve of the heap's size.
func (b *Builder) AddHeapSize(h events.HeapSize) { addMark(b, &b.marks.Heap, h) }

// AddWakeup adds a wakeup. Its Sample is what WakerSample returned, or events.NoSample.
func (b *Builder) AddWakeup(w events.Wakeup) { addMark(b, &b.marks.Wakeups, w) }

// WakerSample returns a sample that holds a stack for wakeups.
func (b *Builder) WakerSample(stack Stack) uint32 {
	row := b.SampleOf(stack, 0)
	b.keepWaker(row)
	return uint32(row)
}

func (b *Builder) keepWaker(row Row) {
	if b.marks.wakers == nil {
		b.marks.wakers = map[Row]bool{}
	}
	b.marks.wakers[row] = true
}

// LastTrack returns the highest track that an event has so far.
func (b *Builder) LastTrack() events.Track { return b.timing.lastTrack }

// CopyMarks adds the marks of another profile. Their times become later by shift, and their
// tracks follow afterTrack. The stacks of their wakeups are in the rows that rowOf gives.
func (b *Builder) CopyMarks(from *events.Marks, shift int64, afterTrack events.Track, rowOf func(sample uint32) Row) {
	m := from.Clone()
	m.Shift(shift)
	firstSpan := uint32(len(b.marks.Spans))
	text := func(t events.Text) events.Text { return b.MarkText(m.Text(t)) }
	track := func(t events.Track) events.Track {
		if t == events.NoTrack {
			return t
		}
		b.timing.lastTrack = max(b.timing.lastTrack, afterTrack+t)
		return afterTrack + t
	}
	for _, s := range m.Spans {
		s.Name, s.Track = text(s.Name), track(s.Track)
		b.AddSpan(s)
	}
	for _, p := range m.Parts {
		p.Span, p.Track = firstSpan+p.Span, track(p.Track)
		b.AddPart(p)
	}
	for _, l := range m.Logs {
		l.Span, l.Message = firstSpan+l.Span, text(l.Message)
		b.AddLog(l)
	}
	for _, w := range m.Wakeups {
		w.Woken, w.Waker = track(w.Woken), track(w.Waker)
		if w.Sample != events.NoSample {
			w.Sample = uint32(rowOf(w.Sample))
			b.keepWaker(Row(w.Sample))
		}
		b.AddWakeup(w)
	}
	for _, p := range m.Pauses {
		p.Name, p.First, p.Last = text(p.Name), track(p.First), track(p.Last)
		if p.Last == events.NoTrack && b.LastTrack() > afterTrack {
			p.First, p.Last = afterTrack+1, b.LastTrack()
		}
		b.AddPause(p)
	}
	for _, h := range m.Heap {
		b.AddHeapSize(h)
	}
}

func addMark[T any](b *Builder, column *[]T, mark T) {
	if len(*column) == cap(*column) {
		b.check(limits.Marks, int64(len(*column)))
		b.checkMemory(&b.marks.gauge, b.marks.Memory())
		*column = memory.Grow(*column, len(*column)*3/2+16)
	}
	*column = append(*column, mark)
}

// finish returns the marks with their times counted from an origin. Rows has the row of each sample that is written.
func (m *marks) finish(origin int64, rows []uint32) events.Marks {
	done := m.Marks
	m.Marks = events.Marks{}
	done.Shift(-origin)
	for i := range done.Spans {
		done.Spans[i].Duration = min(max(done.Spans[i].Duration, 0), events.Furthest/4)
	}
	done.Sort()
	for i := range done.Wakeups {
		if w := &done.Wakeups[i]; w.Sample != events.NoSample {
			sample, _ := slices.BinarySearch(rows, w.Sample)
			w.Sample = uint32(sample)
		}
	}
	for text := range uint32(m.texts.Len()) {
		done.Texts = append(done.Texts, m.texts.At(text)...)
		done.TextEnds = append(done.TextEnds, uint32(len(done.Texts)))
	}
	return done
}
