package chrome

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strings"

	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/store/events"
)

// isCollection knows V8's spans around a pause of the garbage collector.
func isCollection(name jsonfile.Text) bool { return name == "MinorGC" || name == "MajorGC" }

func (w *sweep) collectionsOf(all []span) (pauses []events.Pause) {
	for _, s := range all {
		if isCollection(s.name) && !s.unended {
			pauses = append(pauses, events.Pause{Start: int64(s.start), Duration: int64(s.end - s.start), Name: w.b.MarkText(string(s.name)), Kind: events.GCPause})
		}
	}
	return pauses
}

// A heapSize is that of one thread. Each page and each worker has a heap of its own.
type heapSize struct {
	at     micros
	bytes  int64
	thread *thread
}

// readHeap takes the sizes that an event has, and reports whether there are any.
func (r *reader) readHeap(e *event) bool {
	var args struct {
		UsedHeapSizeBefore, UsedHeapSizeAfter int64
		Data                                  struct{ JSHeapSizeUsed int64 }
	}
	_ = jsonfile.Unmarshal(e.Args, &args) // other producers have other things there
	t, before := r.threads.of(e.Pid, e.Tid), len(r.heap)
	for _, size := range [...]heapSize{{e.Ts, args.UsedHeapSizeBefore, t}, {e.Ts + e.Dur.micros, args.UsedHeapSizeAfter, t}, {e.Ts, args.Data.JSHeapSizeUsed, t}} {
		if size.bytes > 0 {
			r.heap = append(r.heap, size)
		}
	}
	return len(r.heap) > before
}

// addHeap adds up the latest sizes of all threads.
func (r *reader) addHeap() {
	slices.SortStableFunc(r.heap, func(a, b heapSize) int { return cmp.Compare(a.at, b.at) })
	var sum int64
	for _, size := range r.heap {
		sum, size.thread.heap = sum+size.bytes-size.thread.heap, size.bytes
		r.b.AddHeapSize(events.HeapSize{Time: int64(size.at), Bytes: sum})
	}
}

// A message is what a program wrote at an instant.
type message struct {
	at   micros
	text events.Text
	used bool
}

// readMessage takes a mark, or an instant with a message such as console.timeStamp, and reports whether the event is one.
func (r *reader) readMessage(e *event) bool {
	var args struct {
		Message string
		Data    struct{ Message string }
	}
	if bytes.Contains(e.Args, []byte(`"message"`)) {
		_ = jsonfile.Unmarshal(e.Args, &args) // what is no text is no message
	}
	text := cmp.Or(args.Message, args.Data.Message)
	if text == "" && e.Ph != "R" && strings.Contains(string(e.Cat), "user_timing") { // R are the browser's own marks
		text = string(e.Name)
	}
	if text != "" {
		t := r.threads.of(e.Pid, e.Tid)
		t.messages = append(t.messages, message{at: e.Ts, text: r.b.MarkText(text)})
	}
	return text != ""
}

// addMessages gives a span the first messages that its thread wrote during it.
func (w *sweep) addMessages(s span, position uint32) {
	const most = 20 // every span around a message gets it
	all := w.thread.messages
	first := sort.Search(len(all), func(i int) bool { return all[i].at >= s.start })
	for i := first; i < min(len(all), first+most) && all[i].at < s.end; i++ {
		all[i].used = true
		w.b.AddLog(events.Log{Time: int64(all[i].at), Span: position, Message: all[i].text})
	}
}

func (r *reader) countUnusedMessages() {
	for _, t := range r.threads.all {
		for _, m := range t.messages {
			if !m.used {
				r.unused.Add(instants, 1)
			}
		}
	}
}
