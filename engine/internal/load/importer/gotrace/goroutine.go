package gotrace

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
)

// A stretch is a time in which a goroutine does one thing.
type stretch struct {
	sampleType int
	state      string
	from, to   trace.Time
	stack      *stack
	scope      *scope
	// spare is set in a short run with a CPU sample: see spareTime.
	spare time.Duration
}

type goroutine struct {
	id      trace.GoID
	current stretch
	hasRun  bool
	// at is where it last stopped, if that is known.
	at *stack
	// thread is nil until a stack has shown the starting function.
	thread *thread
	// held are the stretches that wait for the thread, or for the first run.
	held []stretch
	// samples are those of the current run.
	samples []cpuSample

	task    *task
	regions []region
}

// setAside takes a wait that `go tool trace` does not count out of the sample type that it shares with that tool.
func (s *stretch) setAside(g *goroutine, why string) {
	s.sampleType, s.state, s.stack = otherWait, s.state+" ("+why+")", g.at
}

func (f *follower) transition(e *trace.Event) {
	t := e.StateTransition()
	if t.Resource.Kind != trace.ResourceGoroutine {
		f.unused[trace.EventStateTransition]++
		return
	}
	from, to := t.Goroutine()
	id, own := t.Resource.Goroutine(), f.stacks.of(t.Stack)
	g := f.goroutines[id]
	switch {
	case g == nil:
		g = f.meet(id, e, from, to, own)
		f.name(g, own)
	case from == to: // each generation states it again
		f.name(g, own)
		g.at = cmp.Or(g.at, own)
		return
	default:
		f.name(g, own)
		f.endStretch(g)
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
}

// meet adds a goroutine that is new, or that the trace has not mentioned yet.
func (f *follower) meet(id trace.GoID, e *trace.Event, from, to trace.GoState, at *stack) *goroutine {
	g := &goroutine{id: id}
	f.goroutines[id] = g
	if from != trace.GoNotExist {
		before := stretch{sampleType: otherWait, state: "unknown", from: f.start, to: f.now, stack: at}
		if to == trace.GoRunning {
			before.sampleType, before.state, before.stack = running, "running", nil
		}
		g.held = append(g.held, before)
	} else if creator := f.goroutines[e.Goroutine()]; creator != nil {
		g.task = creator.currentTask()
		f.rescope(g)
	}
	return g
}

// startStretch gives waits the kinds and stacks that `go tool trace -pprof` does.
func (f *follower) startStretch(g *goroutine, state trace.GoState, reason string, e *trace.Event) {
	if g.task != nil && g.task.ended {
		f.rescope(g)
	}
	s := stretch{sampleType: otherWait, state: cmp.Or(reason, "unknown"), from: f.now, stack: g.at, scope: g.current.scope}
	switch {
	case state == trace.GoRunning:
		s.sampleType, s.state = running, "running"
	case state == trace.GoRunnable: // the stack is that of whoever woke it
		s.sampleType, s.state, s.stack = schedWait, "runnable", f.stacks.of(e.Stack())
	case state == trace.GoSyscall:
		s.sampleType, s.state = syscallWait, "syscall"
	case reason == "network":
		s.sampleType = netWait
	case strings.Contains(reason, "chan") || strings.Contains(reason, "sync") || strings.Contains(reason, "select"):
		s.sampleType = syncWait
	}
	g.current = s
}

// endStretch records what a goroutine did until now.
func (f *follower) endStretch(g *goroutine) {
	s := g.current
	s.to = f.now
	if s.sampleType == running {
		f.endRun(g, s)
	} else {
		f.record(g, s)
	}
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
	if g.thread == nil && own != nil {
		g.thread = f.tags.thread(g.id, f.stacks.root(own))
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
		f.name(g, f.stacks.unknown)
	}
	for _, s := range g.held {
		f.writeOf(g.thread, s)
	}
	g.held = nil
}

func (f *follower) writeOf(t *thread, s stretch) {
	labels, kind := f.tags.labels(t, s.scope, s.state), runKind{t.pool, s.scope}
	switch {
	case s.stack == nil && s.sampleType == running && !f.unsampled.noSamples:
		f.holdRun(kind, heldRun{labels, s.from, s.to})
		return
	case s.stack == nil && (s.sampleType == running || s.sampleType == otherWait):
		s.stack = t.pool.start
	case s.spare > 0:
		similar := f.unsampled.of(kind)
		similar.spares = append(similar.spares, spareTime{s.stack, s.spare})
	}
	f.write(s, labels)
}

func (f *follower) write(s stretch, labels builder.Labels) {
	var stored builder.Stack
	if s.stack != nil {
		stored = s.stack.stored
	}
	duration := max(int64(s.to.Sub(s.from)), 0)
	row := f.b.EventOf(stored, labels, int64(s.from.Sub(f.start)), duration)
	if s.sampleType == cpuSamples {
		f.b.Add(row, cpuSamples, 1)
	} else {
		f.b.Add(row, s.sampleType, duration)
	}
}

func (f *follower) retire(g *goroutine) {
	f.release(g)
	g.thread.free()
	delete(f.goroutines, g.id)
}
