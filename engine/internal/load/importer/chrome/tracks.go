package chrome

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// The sample types that follow those of V8, and their positions.
var (
	spanTime  = builder.ValueType{Type: "span_time", Unit: "nanoseconds"}
	asyncTime = builder.ValueType{Type: model.AsyncType, Unit: "nanoseconds"}
	busyTime  = builder.ValueType{Type: "busy_time", Unit: "nanoseconds"}
)

const (
	spanType = v8.WallType + 1 + iota
	asyncType
	busyType
)

// addThreads adds all that each thread did. Its tracks are numbered in a row, so that its pauses can name them.
func (r *reader) addThreads(ctx context.Context) error {
	r.b.SampleTypes = append(r.b.SampleTypes, spanTime, asyncTime, busyTime)
	r.b.ReserveSpans(int(r.spans.begun))
	r.spans.kinds = nil // a compiler's trace has nearly as many kinds as spans
	joins := slices.ContainsFunc(r.threads.all, func(t *thread) bool { return len(t.profiles) > 0 && len(t.spans) > 0 })
	w := &sweep{reader: r}
	w.charges = parallel.NewRelay(w.addCharges)
	if err := r.sortSpans(ctx); err != nil {
		return err
	}
	var strays [][]span
	for _, t := range r.threads.all {
		first := w.lastTrack + 1
		pauses, err := w.addThread(t, joins)
		if err != nil {
			return err
		}
		for spans := range r.spans.async.of(t) {
			if spans[0].thread.pid != t.pid {
				strays = append(strays, slices.Clone(spans))
			} else if err := w.addOperation(spans); err != nil {
				return err
			}
		}
		for _, p := range pauses {
			p.Name, p.First, p.Last = cmp.Or(p.Name, r.b.MarkText(v8.CollectorName)), first, w.lastTrack
			r.b.AddPause(p)
		}
	}
	w.thread, w.joined, w.tasks = nil, events.NoTrack, nil
	for _, spans := range strays {
		if err := w.addOperation(spans); err != nil {
			return err
		}
	}
	r.addHeap()
	r.countUnusedMessages()
	if r.spans.count > 0 && !r.llvm {
		r.b.Comments = append(r.b.Comments, "The arguments of spans are not kept.")
	}
	return r.b.Err()
}

// sortSpans puts each thread's spans in order of their start. It is the one step in which threads share nothing.
func (r *reader) sortSpans(ctx context.Context) error {
	return parallel.Queue(ctx, len(r.threads.all), func(i int) error {
		t := r.threads.all[i]
		t.sorted, t.spans = slices.Concat(t.spans...), nil
		slices.SortStableFunc(t.sorted, byStart)
		return nil
	})
}

// addThread adds the samples and the synchronous spans of a thread, and returns its collections.
func (w *sweep) addThread(t *thread, joins bool) ([]events.Pause, error) {
	all := t.sorted
	w.thread, w.sampleType, w.joined, w.tasks, t.sorted = t, spanType, events.NoTrack, nil, nil
	slices.SortStableFunc(t.messages, func(a, b message) int { return cmp.Compare(a.at, b.at) })
	lasting, empty := w.spans.pair(all)
	var sampled events.Track
	if len(t.profiles) > 0 {
		sampled = w.newTrack()
	}
	ticks, collections, err := w.addCPUProfiles(t, sampled)
	if err != nil {
		return nil, err
	}
	if joins && sampled != events.NoTrack {
		j := joiner{sweep: w, track: sampled, ticks: ticks}
		if !areConcurrent(lasting) {
			w.joined, j.spans = sampled, nested(lasting)
			w.tasks = outermost(j.spans)
		}
		if err := j.run(); err != nil {
			return nil, err
		}
	}
	if exact := w.collectionsOf(lasting); len(exact) > 0 {
		collections = exact
	}
	return collections, w.addAll(lasting, empty)
}

func (w *sweep) addOperation(spans []span) error {
	if w.llvm {
		spans = joinAdjacent(spans)
		slices.Reverse(spans) // it writes a span after those in it, which matters where they take the same time
	}
	w.sampleType = asyncType
	return w.addAll(w.spans.pair(spans))
}

func (w *sweep) addAll(lasting, empty []span) error {
	if len(empty) > 0 {
		track := w.newTrack()
		for _, s := range empty {
			w.addSpan(s, track)
		}
	}
	return w.run(lasting)
}

func (w *sweep) newTrack() events.Track {
	w.lastTrack++
	return w.lastTrack
}

// addSpan adds the mark of a span whose own events are on a track.
func (w *sweep) addSpan(s span, own events.Track) {
	if s.text == 0 {
		if format.IsThreadState(string(s.name)) {
			return
		}
		s.text = w.b.MarkText(string(s.name))
	}
	mark := events.Span{Start: int64(s.start), Duration: int64(s.end - s.start), Name: s.text, Track: own}
	if s.unended {
		mark.Track = events.NoTrack
		w.b.AddSpan(mark)
		return
	}
	position := w.b.AddSpan(mark)
	if w.llvm && s.detail != "" {
		w.b.AddLog(events.Log{Time: mark.Start, Span: position, Message: w.b.MarkText(string(s.detail))})
	}
	if s.thread != nil && !w.isSynchronous(s) {
		return
	}
	w.addMessages(s, position)
	if w.joined != events.NoTrack {
		// The joined stacks explain its time. Its own track is a part too, so that picking it narrows every sample type.
		w.b.Span(position).Track = w.joined
		for _, track := range [...]events.Track{w.joined, own} {
			w.b.AddPart(events.Part{From: int64(s.start), To: int64(s.end), Span: position, Track: track})
		}
	}
}

// isSynchronous reports whether an asynchronous span lies within one task of its thread, as a performance.measure around
// some code does. All that the thread did meanwhile was then done for it. A longer one may have waited for anything.
func (w *sweep) isSynchronous(s span) bool {
	const coarseClock = 200 * rounding // browsers round the times that a page sees
	i := sort.Search(len(w.tasks), func(i int) bool { return w.tasks[i].end >= s.start+(s.end-s.start)/2 })
	return s.thread == w.thread && i < len(w.tasks) && w.tasks[i].start <= s.start+coarseClock && s.end <= w.tasks[i].end+coarseClock
}
