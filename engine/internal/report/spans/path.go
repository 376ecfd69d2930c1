package spans

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// A place is where a span spends time. A lack of CPU and a pause strike wherever a span
// happens to be, so their places have no function, and all their time adds up.
type place struct {
	status   model.Status
	function uint32
	// pause names a stop of the world that is no collection.
	pause events.Text
}

// A charge is some of a span's time.
type charge struct {
	place
	// in is the function that the span was in, and waitsFor the one that kept it waiting, or noFrame.
	in, waitsFor uint32
	lock         bool
	// stalled is the part of nanos in which the whole program may have stood still.
	nanos, stalled int64
}

// A path is the critical path of one span: at each moment, the one thing that its end was waiting for.
type path struct {
	*recording
	start int64
	// own has the times in which tracks worked for the span.
	own     map[events.Track][]tracks.Window
	charges []charge
}

// maxDepth bounds how many tracks in a row a wait is followed through. It is also the longest queue at a lock.
const maxDepth = 10_000

// pathOf walks back from the end of a span to its start.
func (r *recording) pathOf(span uint32) []charge {
	s := r.Marks.Spans[span]
	p := path{recording: r, start: s.Start, own: map[events.Track][]tracks.Window{}}
	for _, w := range r.Windows(span) {
		p.own[w.Track] = append(p.own[w.Track], w)
	}
	p.walk(tracks.Window{Track: s.Track, From: s.Start, To: s.Start + s.Duration}, noFrame, 0)
	return p.charges
}

// A step is the part of an event that lies in a window.
type step struct {
	tracks.Window
	event  int
	status model.Status
	stack  stack
}

func (s *step) nanos() int64 { return s.To - s.From }

// steps yields what a track did in a window, the latest first. Where a recording has several
// events for one time, such as one for each sample type, only one of them has a status.
func (r *recording) steps(w tracks.Window) iter.Seq[step] {
	return func(yield func(step) bool) {
		hasStatus := false
		for event := range r.Backward(w) {
			if hasStatus = r.statusOf(event) != ""; hasStatus {
				break
			}
		}
		for event := range r.Backward(w) {
			s := step{Window: w, event: event, status: r.statusOf(event)}
			if s.From, s.To = max(w.From, r.Times[event]), min(w.To, r.EndOf(event)); s.To <= s.From || hasStatus && s.status == "" {
				continue
			}
			s.status, s.stack = cmp.Or(s.status, r.presumedStatus(event)), r.stack(r.Samples[event])
			if !yield(s) {
				return
			}
		}
	}
}

// walk charges a window of a track that works for the span. If a function waits for that track, onBehalfOf is it.
func (p *path) walk(w tracks.Window, onBehalfOf uint32, depth int) {
	if depth > maxDepth {
		return
	}
	for s := range p.steps(w) {
		s.stack, _ = p.bestStack(s)
		in := p.function(s.stack, onBehalfOf)
		wakeup, woken := p.wakeup(s, events.Unblocked)
		if s.status == model.Idle && !woken && depth > 0 {
			s.status = model.Network // a connection's reader, whose wait is the span's own now
		}
		// A wait for the network has a waker where a library's goroutine reads the connection.
		if woken && (s.status == model.Network || p.worksForSpan(wakeup)) {
			p.walk(tracks.Window{Track: wakeup.Waker, From: s.From, To: s.To}, in, depth+1)
		} else {
			p.chargeStep(s, in)
		}
	}
	if started, ok := p.Start(w.Track); ok && started.Time > w.From {
		p.walk(tracks.Window{Track: started.Waker, From: w.From, To: min(started.Time, w.To)}, onBehalfOf, depth+1)
	}
}

// wakeup returns what ended a step's event, if that was a wakeup of a kind.
func (r *recording) wakeup(s step, kind events.WakeupKind) (events.Wakeup, bool) {
	return r.LastWakeup(tracks.Window{Track: s.Track, From: r.Times[s.event], To: r.EndOf(s.event)}, kind)
}

func (p *path) worksForSpan(w events.Wakeup) bool {
	// A goroutine often ends its region first, and then tells whoever waits for it.
	return slices.ContainsFunc(p.own[w.Waker], func(own tracks.Window) bool { return own.From <= w.Time && w.Time <= own.To+int64(handOver) })
}

// handOver is how long after one thing another may come, and still be taken to follow from it.
const handOver = time.Millisecond

// bestStack finds the function of a run that has only its goroutine's starting function, without a line, as in a
// trace without CPU samples. A preemption shows where it was. Otherwise the callers that the stops around it share do.
func (r *recording) bestStack(run step) (_ stack, known bool) {
	x := r.view.Catalog.Index
	locations := x.Stack(int(r.Samples[run.event]))
	if run.status != model.Running || len(locations) == 0 || x.LinesOf(locations[0])[0].Line != 0 {
		return run.stack, true
	}
	after, preemptedAfter := r.nextStop(run, +1)
	before, preemptedBefore := r.nextStop(run, -1)
	switch {
	case preemptedAfter:
		return after, true
	case preemptedBefore:
		return before, true
	}
	if shared := before.shared(after); len(shared) > len(run.stack) {
		return shared, false
	}
	return run.stack, false
}

// nextStop returns the stack at which a track stopped last before a run, or first after it.
func (r *recording) nextStop(run step, direction int) (at stack, preempted bool) {
	const mostSkipped = 32
	all := r.Events(run.Track)
	i, _ := slices.BinarySearch(all, uint32(run.event))
	for range mostSkipped {
		if i += direction; i < 0 || i >= len(all) {
			break
		}
		switch event := int(all[i]); r.statusOf(event) {
		case "", model.GC:
		case model.Running:
			if at != nil {
				return at, true // it was ready between two runs
			}
		case model.Ready:
			at = r.stack(r.Samples[event])
		default:
			return r.stack(r.Samples[event]), false
		}
	}
	return at, false
}
