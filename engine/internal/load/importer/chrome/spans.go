package chrome

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonstream"
	"proflens/engine/internal/load/limits"
)

// A span is a named stretch of time. Until its end is found, one that a "B" event began lasts for ever.
type span struct {
	start, end micros
	*spanKind
	// closes is set on what only stands for an "E" event.
	closes bool
}

const forever = micros(math.MaxInt64)

// A spanKind is what many spans have in common.
type spanKind struct {
	name, category jsonstream.Text
	thread         *thread
}

// A track holds spans that nest: those of one thread, or of one asynchronous operation.
type track struct {
	async bool
	spans []span
}

type trackID struct {
	thread                   *thread
	pid, category, scope, id jsonstream.Text
}

type spans struct {
	flaws  format.Tally
	kinds  map[spanKind]*spanKind
	byID   map[trackID]*track
	tracks []*track
	count  int64
	last   micros
}

func newSpans(flaws format.Tally) spans {
	return spans{flaws: flaws, kinds: map[spanKind]*spanKind{}, byID: map[trackID]*track{}, last: -forever}
}

func (ss *spans) add(e *event, t *thread) {
	s := span{start: e.Ts, end: forever, closes: e.Ph == "E" || e.Ph == "e" || e.Ph == "F"}
	ss.last = max(ss.last, e.Ts)
	if e.Ph == "X" {
		duration := cmp.Or(e.Dur, e.Tdur)
		if duration == nil || *duration < 0 {
			ss.flaws.Add("spans without a duration were left out", 1)
			return
		}
		s.end = e.Ts + *duration
		ss.last = max(ss.last, s.end)
	}
	kind := spanKind{e.Name, e.Cat, t}
	s.spanKind = ss.kinds[kind]
	if s.spanKind == nil {
		s.spanKind = new(kind)
		ss.kinds[kind] = s.spanKind
	}
	into := ss.trackOf(e, t)
	into.spans = append(into.spans, s)
	ss.count++
}

func (ss *spans) trackOf(e *event, t *thread) *track {
	id := trackID{thread: t}
	switch e.Ph {
	case "b", "e":
		id = trackID{category: e.Cat, scope: e.Scope, id: cmp.Or(e.ID, e.ID2.Local, e.ID2.Global)}
	case "S", "F": // the older form does not nest
		id = trackID{category: e.Cat, scope: e.Name, id: cmp.Or(e.ID, e.ID2.Local, e.ID2.Global)}
	}
	if id.thread == nil && e.ID2.Global == "" {
		id.pid = e.Pid
	}
	known := ss.byID[id]
	if known == nil {
		known = &track{async: id.thread == nil}
		ss.byID[id], ss.tracks = known, append(ss.tracks, known)
	}
	return known
}

// pair gives each begun span its end, and returns those that last, with the outer before the inner.
func (ss *spans) pair(all []span) ([]span, error) {
	slices.SortStableFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var open []*span
	for i := range all {
		switch s := &all[i]; {
		case s.closes && len(open) == 0:
			ss.flaws.Add("ends of spans that never began were left out", 1)
		case s.closes:
			at := toClose(open, s.name)
			open[at].end = s.start
			open = slices.Delete(open, at, at+1)
		case s.end == forever:
			open = append(open, s)
		}
		if err := limits.OpenSpans.Check(int64(len(open))); err != nil {
			return nil, err
		}
	}
	for _, s := range open {
		s.end = ss.last
		ss.flaws.Add("spans that never end last until the trace does", 1)
	}
	all = slices.DeleteFunc(all, func(s span) bool { return s.closes || s.end == s.start })
	slices.SortStableFunc(all, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	return all, nil
}

// toClose finds the innermost open span of a name. An end need not have one, and then closes the innermost of all.
func toClose(open []*span, name jsonstream.Text) int {
	for at, s := range slices.Backward(open) {
		if s.name == name {
			return at
		}
	}
	return len(open) - 1
}

// A sweep turns spans into stacks: each moment goes to the spans that are open in it.
type sweep struct {
	*reader
	sampleType int
	resolved   map[*spanKind]resolvedKind
	open       []span
	now        micros
	stack      []uint32
}

type resolvedKind struct {
	location uint32
	labels   builder.Labels
}

func (r *reader) addSpans() error {
	first := len(r.b.SampleTypes)
	r.b.SampleTypes = append(r.b.SampleTypes, builder.ValueType{Type: "span_time", Unit: "nanoseconds"}, builder.ValueType{Type: "async_time", Unit: "nanoseconds"})
	w := sweep{reader: r, resolved: map[*spanKind]resolvedKind{}}
	for _, t := range r.spans.tracks {
		w.sampleType = first
		if t.async {
			w.sampleType++
		}
		paired, err := r.spans.pair(t.spans)
		t.spans = nil
		if err := cmp.Or(err, w.run(paired)); err != nil {
			return err
		}
	}
	if r.spans.count > 0 {
		r.b.Comments = append(r.b.Comments, "The arguments of spans are not kept.")
	}
	return r.b.Err()
}

func (w *sweep) run(all []span) error {
	const rounding = 1000 // producers round a start and a duration to microseconds, each by itself
	for _, s := range all {
		w.advance(s.start)
		if n := len(w.open); n > 0 && s.end-w.open[n-1].end > rounding && w.open[n-1].end-s.start > rounding {
			w.flaws.Add("spans outlast the one in which they start", 1)
		}
		w.open = append(w.open, s)
		frames, _ := w.b.Frames()
		if err := cmp.Or(w.b.Err(), limits.OpenSpans.Check(int64(len(w.open))), limits.Frames.Check(frames)); err != nil {
			return err
		}
	}
	w.advance(forever)
	return nil
}

func (w *sweep) advance(to micros) {
	for len(w.open) > 0 && w.now < to {
		next := to
		for _, s := range w.open {
			next = min(next, s.end)
		}
		w.charge(next - w.now)
		w.now = next
		w.open = slices.DeleteFunc(w.open, func(s span) bool { return s.end == next })
	}
	w.now = to
}

func (w *sweep) charge(duration micros) {
	w.stack = w.stack[:0]
	for _, s := range slices.Backward(w.open) {
		w.stack = append(w.stack, w.resolve(s.spanKind).location)
	}
	labels := w.resolve(w.open[len(w.open)-1].spanKind).labels
	w.b.Add(w.b.SampleDuring(w.stack, labels, int64(w.now), int64(duration)), w.sampleType, int64(duration))
}

func (w *sweep) resolve(kind *spanKind) resolvedKind {
	r, ok := w.resolved[kind]
	if !ok {
		r.location = w.b.Frame(builder.Function{Name: string(cmp.Or(kind.name, "(unnamed)"))}, 0)
		r.labels = w.threads.labels(w.b, kind.thread, kind.category)
		w.resolved[kind] = r
	}
	return r
}
