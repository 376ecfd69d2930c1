package chrome

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/store/events"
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
	// text is its name among the marks, once a span has been added.
	text events.Text
	// unended is set on the copy of a kind that a span gets whose end is not in the trace.
	unended bool
}

type kindID struct {
	name, detail, category jsonfile.Text
	// thread is set only for asynchronous spans. Threads share the other kinds, which so stay few enough for the processor's cache.
	thread *thread
}

// A spanList holds spans in pages, so that growing copies few of them.
type spanList [][]span

const pageSize = 4096

func (l *spanList) add(s span) {
	if n := len(*l); n == 0 {
		*l = spanList{nil} // many threads have few spans
	} else if len((*l)[n-1]) == pageSize {
		*l = append(*l, make([]span, 0, pageSize))
	}
	last := &(*l)[len(*l)-1]
	*last = append(*last, s)
}

func byStart(a, b span) int { return cmp.Compare(a.start, b.start) }

func (l spanList) at(i uint32) span { return l[i/pageSize][i%pageSize] }

type spans struct {
	flaws format.Tally
	kinds map[kindID]*spanKind
	// latestKinds has the kind of the latest span of each name.
	latestKinds map[jsonfile.Text]*spanKind
	async       operations
	// count is that of all events, and begun of those that start a span.
	count, begun int64
	last         micros
}

func newSpans(flaws format.Tally) spans {
	return spans{flaws: flaws, kinds: map[kindID]*spanKind{}, latestKinds: map[jsonfile.Text]*spanKind{}, last: -forever}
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
	ss.count++
	if !s.closes() {
		ss.begun++
	}
	id := kindID{name: e.Name, detail: detailOf(e), category: e.Cat}
	if e.isAsync() {
		id.thread = t
		s.spanKind = ss.kindOf(id)
		ss.async.add(e, s)
		return
	}
	s.spanKind = ss.kindOf(id)
	t.spans.add(s)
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

// pair gives each begun span its end, and returns those that last, with the outer before the inner, and those that do not.
func (ss *spans) pair(all []span) (lasting, empty []span) {
	slices.SortStableFunc(all, byStart)
	var open unclosed
	for i := range all {
		switch s := &all[i]; {
		case s.closes() && !open.close(s.name, s.start):
			ss.flaws.Add("ends of spans that never began were left out", 1)
		case s.end == forever:
			open.add(s)
		}
	}
	all = slices.DeleteFunc(all, span.closes)
	if slices.ContainsFunc(all, func(s span) bool { return s.end == forever }) {
		ss.endTheRest(all)
	}
	afterTheWork(all)
	all = slices.DeleteFunc(all, func(s span) bool {
		if s.end == s.start {
			empty = append(empty, s)
		}
		return s.end == s.start
	})
	slices.SortStableFunc(all, func(a, b span) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	return all, empty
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
