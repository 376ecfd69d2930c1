package perfdata

import "time"

// A stretch is a time in which a task did one thing.
type stretch struct {
	from, to int64
	activity activity
	state    taskState
	// stack is that of a CPU sample while it ran, and otherwise that at which it left the CPU. It may be 0.
	stack stackID
	// open is set for a wait that was under way when the recording began or ended.
	open bool
	// wake is the step that ended a wait or made a new thread, if there is one.
	wake *step
}

type activity uint8

const (
	absent activity = iota // not started yet, or ended
	running
	waiting
	// runnable follows waiting, or the loss of the CPU.
	runnable
	starting
)

// A replay turns the steps of a task into stretches that do not overlap.
type replay struct {
	*schedule
	// exact is set if every switch to a task is recorded.
	exact bool

	done []stretch
	now  stretch
	// unsampled are the positions in done of the runs since the last CPU sample, and last is that sample.
	unsampled []int
	last      *step
	leaving   *step
	exited    bool
}

// switchTime is how long after its record a switch may still be under way, and be sampled.
const switchTime = int64(50 * time.Microsecond)

// of returns stretches that are valid until the next call.
func (r *replay) of(t *task) []stretch {
	*r = replay{schedule: r.schedule, exact: r.exact, done: r.done[:0], unsampled: r.unsampled[:0]}
	if r.has[offCPU] {
		return r.ofSamples(t)
	}
	steps := t.steps
	for ; len(steps) > 0 && steps[0].time < r.start; steps = steps[1:] {
		r.exited = steps[0].kind == exited
	}
	r.now = stretch{from: r.start, activity: r.atStart(steps), open: true}
	for i := 0; i < len(steps) && steps[i].time <= r.end; i++ {
		r.take(&steps[i])
	}
	if r.now.open = true; !r.exited {
		r.begin(r.end, stretch{})
	}
	if r.last != nil {
		r.settle(r.last.stack)
	}
	return r.done
}

// atStart tells from a task's steps what it was doing when the recording began.
func (r *replay) atStart(steps []step) activity {
	const longestUnsampled = int64(100 * time.Millisecond)
	switch {
	case r.exited, len(steps) > 0 && steps[0].kind == created:
		return absent
	case len(steps) == 0 && !r.has[measuresCPU]:
		return absent // it may as well have run all the time
	case len(steps) == 0, steps[0].kind == woken, steps[0].kind == switchedIn, !r.exact:
		return waiting
	case r.has[measuresCPU] && steps[0].time-int64(steps[0].span) > r.start+longestUnsampled:
		return waiting
	}
	return running
}

// begin ends the present stretch.
func (r *replay) begin(at int64, next stretch) {
	at = max(at, r.now.from)
	if r.now.to = at; r.now.activity != absent && (at > r.now.from || r.now.wake != nil) {
		if r.now.activity == running {
			r.unsampled = append(r.unsampled, len(r.done))
		}
		r.done = append(r.done, r.now)
	}
	r.now, r.now.from = next, at
}

func (r *replay) take(st *step) {
	switch st.kind {
	case created:
		if r.exited {
			r.now.activity, r.exited = absent, false
		}
		r.begin(st.time, stretch{activity: starting, wake: st})
	case woken:
		r.wake(st)
	case switchedIn:
		r.run(st.time)
	case seen:
		r.sight(st)
	case sampled:
		if r.sight(st); r.now.activity == running {
			r.begin(st.time, stretch{activity: running})
			r.settle(st.stack)
			r.last = st
		}
	case leaving:
		r.leaving = st
	case switchedOut:
		r.leave(st)
	case exited:
		r.run(st.time)
		r.stop(st.time, stretch{})
		r.exited = true
	}
}

func (r *replay) wake(st *step) {
	switch r.now.activity {
	case starting:
		r.now.wake = st // which has the stack that the record of the fork lacks
	case waiting:
		r.now.wake = st
		r.begin(st.time, stretch{activity: runnable, stack: r.now.stack, state: r.now.state})
	}
}

func (r *replay) run(at int64) {
	if r.now.activity != running {
		r.begin(at, stretch{activity: running})
	}
}

// sight takes a sample as proof that the task runs, where the switch to it was not recorded or was lost.
func (r *replay) sight(st *step) {
	if !r.exact {
		r.run(st.time - int64(st.span))
	} else if st.time > r.now.from+switchTime {
		r.run(st.time)
	}
}

func (r *replay) leave(st *step) {
	next := stretch{activity: waiting, stack: st.stack, state: st.state}
	if r.leaving != nil {
		next.stack = r.leaving.stack
		if r.has[switches] {
			next.state = r.leaving.state
		}
		r.leaving = nil
	}
	r.run(st.time)
	switch next.state {
	case preempted:
		next.activity = runnable
	case dead:
		next.activity, r.exited = absent, true
	}
	r.stop(st.time, next)
}

// stop ends a run. What follows the last CPU sample of a run belongs to that sample.
func (r *replay) stop(at int64, next stretch) {
	if n := len(r.done) - 1; n >= 0 && r.done[n].activity == running && r.done[n].to == r.now.from && len(r.unsampled) == 0 {
		r.now.from = max(at, r.now.from)
		r.done[n].to = r.now.from
	}
	r.begin(at, next)
}

// settle gives a sample's stack to all runs since the sample before, including those too short to be sampled.
// The stack at which such a run ended is no use: it would charge all work between two waits to the function that waits.
func (r *replay) settle(stack stackID) {
	for _, i := range r.unsampled {
		r.done[i].stack = stack
	}
	r.unsampled = r.unsampled[:0]
}

// ofSamples is for --off-cpu, which gives only the long waits a time. A task is known to have run only where it was sampled.
func (r *replay) ofSamples(t *task) []stretch {
	for _, st := range t.steps {
		switch st.kind {
		case sampled:
			if r.now.activity == absent {
				r.begin(st.time, stretch{activity: running, stack: st.stack})
				r.begin(st.time+int64(st.span), stretch{})
			}
		case switchedOut:
			if n := len(r.done) - 1; n >= 0 && r.done[n].activity == running && r.done[n].to > st.time {
				r.done[n].to = max(st.time, r.done[n].from)
				r.now.from = r.done[n].to
			}
			r.begin(st.time, stretch{activity: waiting, stack: st.stack})
		case switchedIn:
			r.begin(st.time, stretch{})
		}
	}
	return r.done
}
