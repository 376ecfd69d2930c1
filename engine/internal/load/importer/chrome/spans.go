package chrome

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
)

// A span is a named stretch of time. Until its end is found, one that a "B" event began lasts for ever.
type span struct {
	start, end micros
	*spanKind
}

const (
	forever = micros(math.MaxInt64)
	// closing is the end of what only stands for an "E" event. A flag would make each span a third larger.
	closing = -forever
)

func (s span) closes() bool { return s.end == closing }

// A spanKind is what many spans have in common.
type spanKind struct {
	kindID
	// resolved holds for the thread resolvedFor, on which the kind was last put on a stack.
	resolved    resolvedKind
	resolvedFor *thread
}

type kindID struct {
	name, detail, category jsonfile.Text
	// thread is nil where the track has one. Threads then share their kinds, which stay few enough for the processor's cache.
	thread *thread
}

// A track holds spans that may nest: those of one thread, or of one asynchronous operation.
type track struct {
	// thread is nil for an asynchronous operation, which may move between threads.
	thread *thread
	// The spans lie in full pages and a last one, so that growing copies few of them.
	full [][]span
	last []span
}

func (t *track) add(s span) {
	const pageSize = 4096
	if len(t.last) >= pageSize {
		t.full, t.last = append(t.full, t.last), make([]span, 0, pageSize)
	}
	t.last = append(t.last, s)
}

// take empties the track, and returns its spans in the order of the file.
func (t *track) take() []span {
	all := t.last
	if t.full != nil {
		all = slices.Concat(append(t.full, t.last)...)
	}
	t.full, t.last = nil, nil
	return all
}

func (t *track) async() bool { return t.thread == nil }

// A trackID names an asynchronous operation.
type trackID struct{ pid, category, scope, id jsonfile.Text }

type spans struct {
	flaws format.Tally
	kinds map[kindID]*spanKind
	// latestKinds has the kind of the latest span of each name.
	latestKinds map[jsonfile.Text]*spanKind
	byID        map[trackID]*track
	tracks      []*track
	count       int64
	last        micros
}

func newSpans(flaws format.Tally) spans {
	return spans{flaws: flaws, kinds: map[kindID]*spanKind{}, latestKinds: map[jsonfile.Text]*spanKind{}, byID: map[trackID]*track{}, last: -forever}
}

func (ss *spans) add(e *event, t *thread) {
	s := span{start: e.Ts, end: forever}
	ss.last = max(ss.last, e.Ts)
	switch e.Ph {
	case "E", "e", "F":
		s.end = closing
	case "X":
		duration := cmp.Or(e.Dur, e.Tdur)
		if !duration.given || duration.micros < 0 {
			ss.flaws.Add("spans without a duration were left out", 1)
			return
		}
		s.end = e.Ts + duration.micros
		ss.last = max(ss.last, s.end)
	}
	into, id := ss.trackOf(e, t), kindID{name: e.Name, detail: detailOf(e), category: e.Cat}
	if into.async() {
		id.thread = t
	}
	s.spanKind = ss.kindOf(id)
	into.add(s)
	ss.count++
}

func (ss *spans) kindOf(id kindID) *spanKind {
	// The name nearly always decides, and is much quicker to look up.
	kind := ss.latestKinds[id.name]
	if kind != nil && kind.kindID == id {
		return kind
	}
	if kind = ss.kinds[id]; kind == nil {
		kind = &spanKind{kindID: id}
		ss.kinds[id] = kind
	}
	ss.latestKinds[id.name] = kind
	return kind
}

func (ss *spans) trackOf(e *event, t *thread) *track {
	id := trackID{category: e.Cat, scope: e.Scope, id: cmp.Or(e.ID, e.ID2.Local, e.ID2.Global)}
	switch e.Ph {
	case "b", "e":
	case "S", "F": // the older form does not nest
		id.scope = e.Name
	default:
		if t.track == nil {
			t.track = &track{thread: t}
			ss.tracks = append(ss.tracks, t.track)
		}
		return t.track
	}
	if e.ID == "" && e.ID2.Global == "" {
		id.pid = e.Pid
	}
	known := ss.byID[id]
	if known == nil {
		known = &track{}
		ss.byID[id], ss.tracks = known, append(ss.tracks, known)
	}
	return known
}

// pair gives each begun span its end, and returns those that last, with the outer before the inner.
func (ss *spans) pair(all []span) []span {
	slices.SortStableFunc(all, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var open unclosed
	for i := range all {
		switch s := &all[i]; {
		case s.closes() && !open.close(s.name, s.start):
			ss.flaws.Add("ends of spans that never began were left out", 1)
		case s.end == forever:
			open.add(s)
		}
	}
	all = slices.DeleteFunc(all, func(s span) bool { return s.closes() })
	if slices.ContainsFunc(all, func(s span) bool { return s.end == forever }) {
		ss.endTheRest(all)
	}
	afterTheWork(all)
	all = slices.DeleteFunc(all, func(s span) bool { return s.end == s.start })
	slices.SortStableFunc(all, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	return all
}

// unclosed holds the spans that have begun, in that order. One that has ended stays in a list until it is the last.
type unclosed struct {
	all []*span
	// byName has the first of all, as many as indexed. Spans that nest never need it.
	byName  map[jsonfile.Text][]*span
	indexed int
}

func (u *unclosed) add(s *span) { u.all = append(u.all, s) }

// close ends the innermost open span of a name, and is false if none is open.
// An end need not have a name, and then closes the innermost of all.
func (u *unclosed) close(name jsonfile.Text, end micros) bool {
	u.all = withoutEnded(u.all)
	u.indexed = min(u.indexed, len(u.all))
	if len(u.all) == 0 {
		return false
	}
	closed := u.all[len(u.all)-1]
	if closed.name != name && name != "" {
		closed = cmp.Or(u.innermost(name), closed)
	}
	closed.end = end
	return true
}

func (u *unclosed) innermost(name jsonfile.Text) *span {
	if u.byName == nil {
		u.byName = map[jsonfile.Text][]*span{}
	}
	for _, s := range u.all[u.indexed:] {
		u.byName[s.name] = append(u.byName[s.name], s)
	}
	u.indexed = len(u.all)
	named := withoutEnded(u.byName[name])
	u.byName[name] = named
	if len(named) == 0 {
		return nil
	}
	return named[len(named)-1]
}

func withoutEnded(list []*span) []*span {
	for len(list) > 0 && list[len(list)-1].end != forever {
		list = list[:len(list)-1]
	}
	return list
}
