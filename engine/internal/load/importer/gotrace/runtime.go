package gotrace

import (
	"cmp"
	"math"
	"strings"
	"time"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/store/events"
)

// longRun is how long a goroutine must have kept a processor to be named for another's lack of one.
const longRun = time.Millisecond

// runtimeState is what the scheduler and the garbage collector are doing.
type runtimeState struct {
	processors     map[trace.ProcID]*processor
	busy, maxProcs int
	// allBusySince is 0 while a processor is idle.
	allBusySince trace.Time

	// stop and collection are under way, unless their Name is 0.
	stop, collection events.Pause
	// stops are the collector's stops of the world. The last has no end while it is under way.
	stops []interval
	// heap is the latest size, and heapWritten the latest that the builder has.
	heap, heapWritten events.HeapSize
}

type interval struct{ from, to trace.Time }

// A processor is a P of the runtime, with the run that it has or last had.
type processor struct {
	busy  bool
	run   interval
	track events.Track
	// stoppedAt is where that run ended.
	stoppedAt *stack
}

func (r *runtimeState) processor(id trace.ProcID) *processor {
	p := r.processors[id]
	if p == nil {
		p = &processor{}
		r.processors[id] = p
	}
	return p
}

func (f *follower) processorTransition(t trace.StateTransition) {
	if t.Resource.Kind != trace.ResourceProc {
		return
	}
	r := &f.runtime
	_, to := t.Proc()
	switch p := r.processor(t.Resource.Proc()); {
	case to == trace.ProcRunning && !p.busy:
		p.busy, r.busy = true, r.busy+1
		if r.busy >= r.maxProcs {
			r.allBusySince = f.now
		}
	case to != trace.ProcRunning && p.busy:
		p.busy, r.busy, r.allBusySince = false, r.busy-1, 0
	}
}

// noteWakeup records who let a goroutine leave a state, and returns the goroutine that ended its wait, if any did.
func (f *follower) noteWakeup(g *goroutine, e *trace.Event, from trace.GoState, own *stack) (waker *goroutine) {
	p := f.runtime.processor(e.Proc())
	switch from {
	case trace.GoRunning:
		if p.track == g.track {
			p.run.to, p.stoppedAt = f.now, own
		}
		return nil
	case trace.GoWaiting:
		// Timers and the network's poller run on whichever goroutine is at hand.
		if waker = f.goroutines[e.Goroutine()]; waker != nil && waker != g && g.reason != "network" && g.reason != "sleep" {
			f.addWakeup(events.Unblocked, g, waker.track, f.stacks.of(e.Stack()))
			return waker
		}
		f.noteYield(g, p)
		if e.Proc() == trace.NoProc {
			f.noteLatePoll(g)
		}
	case trace.GoRunnable:
		f.noteYield(g, p)
		fallthrough
	default:
		p.run, p.track = interval{from: f.now}, g.track
	}
	return nil
}

// noteYield records that a goroutine could go on only now that another has left a processor. That
// holds for the end of a sleep too: a timer fires late while every processor runs a goroutine.
func (f *follower) noteYield(g *goroutine, p *processor) {
	const handOver = 200 * time.Microsecond
	allBusy := f.runtime.allBusySince != 0 && f.now.Sub(f.runtime.allBusySince) >= longRun
	if allBusy && p.track != g.track && f.now.Sub(p.run.to) < handOver && p.run.to.Sub(max(p.run.from, g.current.from)) >= longRun {
		f.addWakeup(events.Yielded, g, p.track, p.stoppedAt)
	}
}

// noteLatePoll is noteYield for a wait that the runtime's monitor has ended. That
// polls the network only when no processor has had the time for some milliseconds.
func (f *follower) noteLatePoll(g *goroutine) {
	longest := &processor{run: interval{from: f.now}}
	for _, p := range f.runtime.processors {
		if p.busy && p.run.to == 0 && p.track != events.NoTrack && cmp.Or(cmp.Compare(p.run.from, longest.run.from), cmp.Compare(p.track, longest.track)) < 0 {
			longest = p
		}
	}
	if f.runtime.allBusySince != 0 && f.now.Sub(max(longest.run.from, f.runtime.allBusySince, g.current.from)) >= longRun {
		f.addWakeup(events.Yielded, g, longest.track, nil)
	}
}

func (f *follower) addWakeup(kind events.WakeupKind, woken *goroutine, waker events.Track, at *stack) {
	w := events.Wakeup{Time: f.since(f.now), Woken: woken.track, Waker: waker, Kind: kind, Sample: events.NoSample}
	if at != nil {
		if at.wakerSample == 0 {
			at.wakerSample = f.b.WakerSample(at.stored) + 1
		}
		w.Sample = at.wakerSample - 1
	}
	f.b.AddWakeup(w)
}

func (f *follower) metric(m trace.Metric) {
	switch m.Name {
	case "/sched/gomaxprocs:threads":
		f.runtime.maxProcs = int(m.Value.Uint64())
	case "/memory/classes/heap/objects:bytes":
		f.heapSize(events.HeapSize{Time: f.since(f.now), Bytes: int64(m.Value.Uint64())})
	default:
		f.unused[trace.EventMetric]++
	}
}

// heapSize thins the runtime's sizes, of which there is one for every few kilobytes. It keeps every peak and trough.
func (f *follower) heapSize(next events.HeapSize) {
	const step = time.Millisecond
	r := &f.runtime
	collected := next.Bytes < r.heap.Bytes-r.heap.Bytes/16
	if collected && r.heap != r.heapWritten {
		f.b.AddHeapSize(r.heap)
	}
	r.heap = next
	if collected || r.heapWritten == (events.HeapSize{}) || next.Time-r.heapWritten.Time >= int64(step) {
		f.b.AddHeapSize(next)
		r.heapWritten = next
	}
}

// runtimeRange takes the start or the end of a phase of the runtime.
func (f *follower) runtimeRange(phase trace.Range, kind trace.EventKind) {
	r, ends := &f.runtime, kind == trace.EventRangeEnd
	why, stopsWorld := strings.CutPrefix(strings.TrimSuffix(phase.Name, ")"), "stop-the-world (")
	switch {
	case stopsWorld && strings.HasPrefix(why, "GC "):
		if last := len(r.stops) - 1; last >= 0 {
			r.stops[last].to = min(r.stops[last].to, f.now)
		}
		if !ends {
			r.stops = append(r.stops, interval{f.now, math.MaxInt64})
		}
		f.pause(&r.stop, events.GCPause, why, ends)
	case stopsWorld:
		if why != "start trace" { // which the program would not have had otherwise
			f.pause(&r.stop, events.OtherPause, why, ends)
		}
	case phase.Name == "GC concurrent mark phase":
		f.pause(&r.collection, events.ConcurrentGC, phase.Name, ends)
	case phase.Name == "GC mark assist":
		f.assist(f.goroutines[phase.Scope.Goroutine()], !ends)
	case kind == trace.EventRangeBegin:
		f.unused[kind]++
	}
}

// pause starts or ends the pause that is under way. Each generation states it again.
func (f *follower) pause(current *events.Pause, kind events.PauseKind, name string, ends bool) {
	switch {
	case ends && current.Name != 0:
		current.Duration = f.since(f.now) - current.Start
		f.b.AddPause(*current)
		*current = events.Pause{}
	case !ends && current.Name == 0:
		*current = events.Pause{Start: f.since(f.now), Kind: kind, Name: f.b.MarkText(name)}
	}
}

// assist cuts a goroutine's run where it starts or stops to help the collector.
func (f *follower) assist(g *goroutine, starts bool) {
	if g == nil || g.assists == starts {
		return
	}
	g.assists = starts
	if g.current.sampleType == running {
		f.endStretch(g, nil)
		g.current.from, g.current.status = f.now, statusOf(g, trace.GoRunning, "")
	}
}

// stopsDuring returns the collector's stops of the world that overlap a stretch of time.
func (r *runtimeState) stopsDuring(from, to trace.Time) []interval {
	end := len(r.stops)
	for end > 0 && r.stops[end-1].from >= to {
		end--
	}
	first := end
	for first > 0 && r.stops[first-1].to > from {
		first--
	}
	return r.stops[first:end]
}

func (f *follower) finishRuntime() {
	r := &f.runtime
	f.pause(&r.collection, events.ConcurrentGC, "", true)
	if r.heap != r.heapWritten {
		f.b.AddHeapSize(r.heap)
	}
}
