package gotrace

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/importer/workers"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// A stretch is a time in which a goroutine does one thing.
type stretch struct {
	sampleType int
	state      string
	status     model.Status
	track      events.Track
	from, to   trace.Time
	// stack is the one that the sample type has. While a goroutine is ready, that is its waker's, and waitsAt its own.
	stack, waitsAt *stack
	scope          *scope
	// open is set if the trace lacks the start or the end.
	open bool
	// place is set in a wait that may turn out to be one for work.
	place *workers.Place
	// spare is set in a short run with a CPU sample: see spareTime.
	spare time.Duration
}

type goroutine struct {
	id      trace.GoID
	track   events.Track
	creator events.Track
	current stretch
	// reason is the runtime's word for why it waits.
	reason string
	hasRun bool
	// assists is set while it helps the collector to mark, as the price of allocating.
	assists bool
	// at is where it last stopped, if that is known.
	at *stack
	// thread is nil until a stack has shown the starting function.
	thread *thread
	start  *stack
	// since is when its first stretch begins.
	since trace.Time
	// held are the stretches that wait for the thread, or for the first run.
	held []stretch
	// samples are those of the current run.
	samples []cpuSample

	task    *task
	regions []region
	// worksFor is the task that it has worked for since a time.
	worksFor     *task
	workingSince trace.Time
}

// setAside takes a wait that `go tool trace` does not count out of the sample type that it shares with that tool.
func (s *stretch) setAside(g *goroutine, why string) {
	s.sampleType, s.state, s.stack = otherWait, s.state+" ("+why+")", g.at
}

func (f *follower) transition(e *trace.Event) {
	t := e.StateTransition()
	if t.Resource.Kind != trace.ResourceGoroutine {
		f.unused[trace.EventStateTransition]++
		f.processorTransition(t)
		return
	}
	from, to := t.Goroutine()
	id, own := t.Resource.Goroutine(), f.stacks.of(t.Stack)
	g := f.goroutines[id]
	switch {
	case g == nil:
		g = f.meet(id, e, from)
		f.name(g, own)
	case from == to: // each generation states it again
		f.name(g, own)
		g.at = cmp.Or(g.at, own)
		return
	default:
		f.name(g, own)
		f.endStretch(g, f.noteWakeup(g, e, from, own))
	}
	if to == trace.GoNotExist {
		f.retire(g)
		return
	}
	if own != nil || from == trace.GoRunning {
		g.at = own
	}
	if to == trace.GoRunning && !g.hasRun {
		f.firstRun(g)
	}
	f.startStretch(g, to, t.Reason, e)
	if from == trace.GoUndetermined {
		f.addTimeBefore(g)
	}
}

// meet adds a goroutine that is new, or that the trace has not mentioned yet.
func (f *follower) meet(id trace.GoID, e *trace.Event, from trace.GoState) *goroutine {
	f.lastTrack++
	g := &goroutine{id: id, track: f.lastTrack, since: f.start}
	if from == trace.GoNotExist {
		g.since = f.now
	}
	creator := f.goroutines[e.Goroutine()]
	f.goroutines[id] = g
	if from == trace.GoNotExist && creator != nil {
		g.task, g.creator = creator.currentTask(), creator.track
		f.rescope(g)
		f.addWakeup(events.Started, g, creator.track, f.stacks.of(e.Stack()))
	}
	return g
}

// addTimeBefore records that a goroutine did from the start of the trace what it is first seen to do.
func (f *follower) addTimeBefore(g *goroutine) {
	g.current.open = true
	before := g.current
	before.from, before.to, before.stack = f.start, f.now, nil
	if before.sampleType != running {
		before.sampleType, before.state, before.stack = otherWait, "unknown", g.at
		before.place = f.placeOf(g, nil)
	}
	g.held = append(g.held, before)
}

// startStretch gives waits the kinds and stacks that `go tool trace -pprof` does.
func (f *follower) startStretch(g *goroutine, state trace.GoState, reason string, e *trace.Event) {
	if g.task != nil && g.task.ended {
		f.rescope(g)
	}
	s := stretch{sampleType: otherWait, state: cmp.Or(reason, "unknown"), track: g.track, from: f.now, stack: g.at, scope: g.current.scope}
	switch {
	case state == trace.GoRunning:
		s.sampleType, s.state = running, "running"
	case state == trace.GoRunnable: // the stack is that of whoever woke it
		s.sampleType, s.state, s.stack, s.waitsAt = schedWait, "runnable", f.stacks.of(e.Stack()), g.at
	case state == trace.GoSyscall:
		s.sampleType, s.state = syscallWait, "syscall"
	case reason == "network":
		s.sampleType = netWait
	case strings.Contains(reason, "chan") || strings.Contains(reason, "sync") || strings.Contains(reason, "select"):
		s.sampleType = syncWait
	}
	s.status = statusOf(g, state, reason)
	g.current, g.reason = s, reason
}

// endStretch records what a goroutine did until now. The waker may be nil.
func (f *follower) endStretch(g, waker *goroutine) {
	s := g.current
	s.to = f.now
	if s.sampleType == running {
		f.endRun(g, s)
		return
	}
	s.place = f.placeOf(g, waker)
	f.record(g, s)
}

// firstRun sets aside the waits so far, as `go tool trace` does for every goroutine that runs.
func (f *follower) firstRun(g *goroutine) {
	g.hasRun = true
	for i := range g.held {
		if s := &g.held[i]; s.sampleType != running && s.sampleType != otherWait && s.sampleType != cpuSamples {
			s.setAside(g, "before its first run")
		}
	}
}

func (f *follower) name(g *goroutine, own *stack) {
	if g.thread != nil || own == nil {
		return
	}
	if g.start = f.stacks.root(own); !slices.Contains(launchers, g.start.leaf()) {
		g.thread = f.tags.thread(g)
	}
}

func (f *follower) record(g *goroutine, s stretch) {
	const mostHeld = 64
	ready := g.thread != nil && g.hasRun
	if ready && len(g.held) == 0 {
		f.writeOf(g.thread, s)
		return
	}
	g.held = append(g.held, s)
	if ready || len(g.held) > mostHeld {
		f.release(g)
	}
}

func (f *follower) release(g *goroutine) {
	if g.thread == nil {
		g.start = cmp.Or(g.start, f.stacks.unknown)
		g.thread = f.tags.thread(g)
	}
	for _, s := range g.held {
		f.writeOf(g.thread, s)
	}
	g.held = nil
}

func (f *follower) retire(g *goroutine) {
	f.release(g)
	f.workFor(g, nil)
	g.thread.free(f.now)
	delete(f.goroutines, g.id)
}
