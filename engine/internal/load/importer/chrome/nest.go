package chrome

import (
	"cmp"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/parallel"
)

// rounding is by how much spans that nest may seem to cross: producers round
// a start and a duration to microseconds, each by itself.
const rounding micros = 1000

// A sweep turns the spans of a thread or an operation into stacks. A span is called by the innermost one that holds it
// from start to end. One that only overlaps another ran beside it, and starts a stack of its own.
// Either way, the cum of a span is its duration.
type sweep struct {
	*reader
	// thread is that of the spans whose kind has none.
	thread     *thread
	sampleType int
	locations  []uint32
	// lastTrack is the highest so far. joined is the thread's track in busy_time, or NoTrack.
	lastTrack, joined events.Track
	// tasks are the outermost spans of a thread that has that track.
	tasks []span
	// charges are added to the builder on another core, which has finished whenever run returns.
	charges *parallel.Relay[[]charge]
}

type resolvedKind struct {
	// location is 0 for a span that is a state of its thread, and no frame.
	location uint32
	labels   builder.Labels
}

// A stack holds open spans, outermost first. Each ends no later than the one before.
type stack struct {
	open []openSpan
	// now is the time up to which they have been charged.
	now   micros
	track events.Track
}

type openSpan struct {
	resolvedKind
	end micros
	// stack runs down to this span. It is set once that has been charged.
	stack    builder.Stack
	hasStack bool
}

// A charge is a stretch of time in which a span is the innermost.
type charge struct {
	stack           builder.Stack
	labels          builder.Labels
	start, duration micros
	track           events.Track
}

// run takes spans in order of start, with the outer before the inner.
func (w *sweep) run(all []span) (err error) {
	defer func() { err = cmp.Or(w.charges.Drain(), err) }()
	if areConcurrent(all) {
		w.flaws.Add("spans lie where many overlap, so none is taken for the caller of another", int64(len(all)))
		var alone stack
		for _, s := range all {
			alone.track = w.newTrack()
			w.push(&alone, s)
			w.advance(&alone, forever)
			if err := w.b.Err(); err != nil {
				return err
			}
		}
		return nil
	}
	var stacks []*stack
	for _, s := range all {
		var into *stack
		stacks, into = w.stackFor(stacks, s)
		w.push(into, s)
		frames, _ := w.b.Frames()
		if err := cmp.Or(w.b.Err(), limits.OpenSpans.Check(int64(len(into.open))), limits.Frames.Check(frames)); err != nil {
			return err
		}
	}
	for _, rest := range stacks {
		w.advance(rest, forever)
	}
	return nil
}

// areConcurrent reports whether so many spans overlap that they are requests or jobs
// which share a thread. Where one of those lies within another, it does so by chance.
func areConcurrent(all []span) bool {
	var ends []micros
	crossing := 0
	for _, s := range all {
		for len(ends) > 0 && endsBefore(ends[len(ends)-1], s) {
			ends = ends[:len(ends)-1]
		}
		switch n := len(ends); {
		case n == 0:
			ends = append(ends, s.end)
		case holds(ends[n-1], s):
			ends = append(ends, min(s.end, ends[n-1]))
		default:
			crossing++
		}
	}
	return crossing > max(1, len(all)/4)
}

// endsBefore reports whether an open span with an end is over when another starts, but for rounding.
func endsBefore(end micros, s span) bool { return end-s.start <= max(0, min(rounding, s.end-end)) }

// holds reports whether an open span with an end lasts as long as another, but for rounding.
func holds(end micros, s span) bool { return s.end-end <= rounding }

// stackFor returns the stack that a span belongs on, and the stacks that are still open with it.
func (w *sweep) stackFor(stacks []*stack, s span) (open []*stack, into *stack) {
	// Trying only the latest stacks keeps the time for a span constant.
	const mostTried = 8
	oldest := max(0, len(stacks)-mostTried)
	for i := len(stacks) - 1; i >= oldest; i-- {
		tried := stacks[i]
		w.advance(tried, s.start)
		for len(tried.open) > 0 && endsBefore(tried.top().end, s) {
			tried.open = tried.open[:len(tried.open)-1]
		}
		if len(tried.open) == 0 {
			stacks, into = slices.Delete(stacks, i, i+1), tried
		} else if holds(tried.top().end, s) {
			return stacks, tried
		}
	}
	if len(stacks) > oldest {
		w.flaws.Add("spans outlast the one in which they start, and stand by themselves", 1)
	}
	if into == nil {
		into = &stack{track: w.newTrack()}
	}
	return append(stacks, into), into
}

func (st *stack) top() *openSpan { return &st.open[len(st.open)-1] }

func (w *sweep) push(st *stack, s span) {
	w.addSpan(s, st.track)
	if len(st.open) > 0 {
		s.end = min(s.end, st.top().end)
	}
	st.open, st.now = append(st.open, openSpan{resolvedKind: w.resolve(s.spanKind), end: s.end}), s.start
}

// advance gives each moment before a time to the innermost span that is open in it.
func (w *sweep) advance(st *stack, to micros) {
	for len(st.open) > 0 {
		end := st.top().end
		if next := min(end, to); next > st.now {
			w.charge(st, next-st.now)
			st.now = next
		}
		if end > to {
			return
		}
		st.open = st.open[:len(st.open)-1]
	}
}

func (w *sweep) charge(st *stack, duration micros) {
	top := st.top()
	if !top.hasStack {
		w.locations = w.locations[:0]
		for _, s := range slices.Backward(st.open) {
			if s.location != 0 {
				w.locations = append(w.locations, s.location)
			}
		}
		top.stack, top.hasStack = w.b.Stack(w.locations), true
	}
	const atOnce = 8192
	batch := w.charges.Filling
	if *batch = append(*batch, charge{top.stack, top.labels, st.now, duration, st.track}); len(*batch) == atOnce {
		_ = w.charges.HandOver() // run reports an error
	}
}

func (w *sweep) addCharges(batch *[]charge) error {
	b, sampleType := w.b, w.sampleType
	for _, c := range *batch {
		row := b.EventOf(c.stack, c.labels, int64(c.start), int64(c.duration))
		b.OnTrack(c.track)
		b.Add(row, sampleType, int64(c.duration))
	}
	*batch = (*batch)[:0]
	return nil
}

func (w *sweep) resolve(kind *spanKind) resolvedKind {
	if t := cmp.Or(kind.thread, w.thread); kind.resolvedFor != t {
		var r resolvedKind
		name, state := string(cmp.Or(kind.name, "(unnamed)")), ""
		if w.llvm && kind.detail != "" {
			name += ": " + string(kind.detail)
		}
		if format.IsThreadState(name) {
			state = name
		} else {
			r.location = w.b.Frame(builder.Function{Name: name}, 0)
		}
		r.labels = w.threads.labels(w.b, t, builder.Label{Key: "category", Text: string(kind.category)}, builder.Label{Key: "state", Text: state})
		kind.resolved, kind.resolvedFor = r, t
	}
	return kind.resolved
}
