package perfdata

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"proflens/engine/internal/load/builder"
	timed "proflens/engine/internal/store/events"
)

// A schedule collects what happened to each thread, in a recording that shows waiting. Records
// are not in order of time, so the threads' runs and waits are only worked out at the end.
type schedule struct {
	fields schedFields
	// has says which roles the events have, and hasSwitchRecords is set for --switch-events.
	has              [offCPU + 1]bool
	hasSwitchRecords bool
	// hasWaitStacks is set if the event that tells of waits has call chains, and byFramePointers if the kernel followed them.
	hasWaitStacks, byFramePointers bool

	tasks map[int32]*task
	// Tracepoints name threads by the kernel's own ids, which in a container are not those of the samples.
	// mentions has their steps until byKernelID is complete.
	mentions   map[int32][]step
	byKernelID map[int32]*task
	steps      int64
	start, end int64
	// launched is set if the recording began with its program. Otherwise forks and exits are recorded before all else is.
	launched bool

	// stacks has those of the steps, and starts with an empty one.
	stacks    []storedStack
	positions map[builder.Stack]stackID
	// sums are the waits that --off-cpu added up, without a time.
	sums []summedWait
}

// A task is a thread, as the scheduler sees it.
type task struct {
	pid, tid int32
	steps    []step
	parent   *task
	track    timed.Track
}

type stackID uint32

type storedStack struct {
	builder.Stack
	locations []uint32
}

// A step is something that happened to a task.
type step struct {
	time  int64
	stack stackID
	// waker is the tid of the one who woke or started it, or 0. For a sample, span is about how many nanoseconds it stands for.
	waker int32
	span  uint32
	kind  stepKind
	state taskState
}

// A stepKind also orders the steps of one time.
type stepKind uint8

const (
	created stepKind = iota
	woken
	switchedIn
	seen
	sampled
	// leaving has the stack and the state for the switchedOut that follows.
	leaving
	switchedOut
	exited
)

type summedWait struct {
	task     *task
	stack    stackID
	duration int64
}

// newSchedule returns nil for a recording that shows no waiting.
func newSchedule(h *header) *schedule {
	s := &schedule{start: math.MaxInt64}
	var cpu *event
	for _, e := range h.list {
		e.role = roleOf(e)
		if e.role == measuresCPU {
			// Kinds of core share a column.
			if cpu = cmp.Or(cpu, e); cpu.column != e.column {
				e.role = inPassing
			}
		}
		s.has[e.role] = true
		s.launched = s.launched || e.startsAtExec && e.role != inPassing
		s.hasSwitchRecords = s.hasSwitchRecords || e.recordsSwitches
	}
	if !s.hasSwitchRecords && !s.has[switches] && !s.has[offCPU] || !h.timed() {
		return nil
	}
	s.dropRedundantEvents(h.list)
	s.fields = parseSchedFields(h.tracing)
	s.tasks, s.mentions, s.byKernelID = map[int32]*task{}, map[int32][]step{}, map[int32]*task{}
	s.stacks, s.positions = []storedStack{{}}, map[builder.Stack]stackID{{}: 0}
	return s
}

// dropRedundantEvents keeps one kind of event for waits and one for wakeups, so that none counts twice.
func (s *schedule) dropRedundantEvents(list []*event) {
	s.has[offCPU] = s.has[offCPU] && !s.has[switches]
	s.hasSwitchRecords = s.hasSwitchRecords && !s.has[offCPU]
	s.has[countsSwitches] = s.has[countsSwitches] && s.hasSwitchRecords && !s.has[switches]
	s.has[wakesLate] = s.has[wakesLate] && !s.has[wakes]
	for _, e := range list {
		if !s.has[e.role] {
			e.role = ignored
		}
		if e.role == offCPU || (e.role == switches || e.role == countsSwitches) && e.layout.has(hasChain) {
			s.hasWaitStacks, s.byFramePointers = true, !e.layout.has(hasUserStack)
		}
	}
}

// task returns nil for the idle loop, and for a thread that has lost its id as it ended.
func (s *schedule) task(pid, tid int32) *task {
	if tid <= 0 {
		return nil
	}
	t := s.tasks[tid]
	if t == nil {
		t = &task{pid: pid, tid: tid}
		s.tasks[tid] = t
	}
	return t
}

func (s *schedule) add(t *task, st step) {
	if t != nil {
		t.steps = append(t.steps, st)
		s.steps++
	}
}

func (s *schedule) mention(kernelID uint32, st step) {
	if kernelID != 0 {
		s.mentions[int32(kernelID)] = append(s.mentions[int32(kernelID)], st)
		s.steps++
	}
}

// at takes the time of a record that is only written while the recording is on.
func (s *schedule) at(nanos uint64) int64 {
	t := int64(min(nanos, timed.Furthest))
	s.start, s.end = min(s.start, t), max(s.end, t)
	return t
}

// tracked takes the time of a fork or an exit.
func (s *schedule) tracked(nanos uint64) int64 {
	if s.launched {
		return s.at(nanos)
	}
	return int64(min(nanos, timed.Furthest))
}

func (s *schedule) store(b *builder.Builder, locations []uint32) stackID {
	stack := b.Stack(locations)
	id, known := s.positions[stack]
	if !known {
		id = stackID(len(s.stacks))
		s.positions[stack], s.stacks = id, append(s.stacks, storedStack{stack, slices.Clone(locations)})
	}
	return id
}

// takeRecord reads a record that is not a sample.
func (s *schedule) takeRecord(r record, es *events) error {
	const out, whileRunnable = flagBit, 1 << 14
	f := fields{rest: r.body}
	switch r.kind {
	case recordSwitch, recordSwitchCPUWide:
		if !s.hasSwitchRecords {
			break
		}
		st := step{time: s.at(es.timeOf(r.body)), kind: switchedIn}
		if r.misc&out != 0 {
			st.kind = switchedOut
		}
		if r.misc&whileRunnable != 0 {
			st.state = preempted
		}
		if r.kind == recordSwitchCPUWide {
			f.u64() // the other thread, which has a record of its own
		}
		s.add(s.task(f.i32(), f.i32()), st)
	case recordFork, recordExit:
		pid, parentPID, tid, parentTID := f.i32(), f.i32(), f.i32(), f.i32()
		t, nanos := s.task(pid, tid), es.timeOf(r.body)
		switch {
		case t == nil || nanos == 0: // perf lists the threads that were there before
		case r.kind == recordExit:
			s.add(t, step{time: s.tracked(nanos), kind: exited})
		default:
			t.parent = s.task(parentPID, parentTID)
			s.add(t, step{time: s.tracked(nanos), kind: created, waker: parentTID})
		}
	case recordComm:
		if t, nanos := s.task(f.i32(), f.i32()), es.timeOf(r.body); nanos != 0 && s.launched {
			s.add(t, step{time: s.at(nanos), kind: seen})
		}
	}
	return schedulerSteps.Check(s.steps)
}

// takeSample reads a sample that has been located.
func (s *schedule) takeSample(b *builder.Builder, sm *sample, locations []uint32) error {
	t, role := s.task(sm.pid, sm.tid), sm.event.role
	if role == ignored {
		return nil
	}
	if role == offCPU {
		s.takeWait(t, sm, s.store(b, locations))
		return schedulerSteps.Check(s.steps)
	}
	st := step{time: s.at(sm.time), kind: seen}
	if self := sm.field(s.fields.self); role >= switches && t != nil {
		s.byKernelID[int32(self)] = t
	}
	switch role {
	case measuresCPU:
		st.kind, st.stack, st.span = sampled, s.store(b, locations), sm.span()
	case switches, countsSwitches:
		st.kind = leaving
		if sm.event.layout.has(hasChain) {
			st.stack = s.store(b, locations)
		}
		if role == switches {
			st.state = s.fields.stateOf(sm)
		}
		if !s.hasSwitchRecords {
			st.kind = switchedOut
			s.mention(sm.field(s.fields.next), step{time: st.time, kind: switchedIn})
		}
		if t == nil && role == switches {
			s.mention(sm.field(s.fields.self), st)
		}
	case wakes, wakesLate, wakesNew:
		wake := step{time: st.time, kind: woken}
		if t != nil && !s.fields.inInterrupt(sm) {
			wake.waker = t.tid
			if sm.event.layout.has(hasChain) {
				wake.stack = s.store(b, locations)
			}
		}
		s.mention(sm.field(s.fields.woken), wake)
	}
	s.add(t, st)
	return schedulerSteps.Check(s.steps)
}

func (s *schedule) takeWait(t *task, sm *sample, stack stackID) {
	switch {
	case t == nil:
	case sm.time >= placeholderTime:
		s.sums = append(s.sums, summedWait{t, stack, int64(min(sm.period, timed.Furthest))})
		s.steps++
	default:
		s.add(t, step{time: s.at(sm.time - min(sm.period, sm.time)), kind: switchedOut, stack: stack})
		s.add(t, step{time: s.at(sm.time), kind: switchedIn})
	}
}

// span returns about how much running time a sample stands for, or 0 if that is not known.
func (s *sample) span() uint32 {
	const software = 1
	switch e := s.event; {
	case e.kind == software:
		return uint32(min(s.period, math.MaxUint32))
	case e.frequency > 0:
		return uint32(uint64(time.Second) / e.frequency)
	}
	return 0
}

// sorted returns the tasks in order of id, each with its steps in order of time.
func (s *schedule) sorted() []*task {
	// perf also lists processes that it does not record, such as the command that sets the length of a recording.
	recorded := map[int32]bool{}
	for _, t := range s.tasks {
		recorded[t.pid] = recorded[t.pid] || len(t.steps) > 0
	}
	for _, sum := range s.sums {
		recorded[sum.task.pid] = true
	}
	maps.DeleteFunc(s.tasks, func(_ int32, t *task) bool { return !recorded[t.pid] })
	sameIDs := true
	for kernelID, t := range s.byKernelID {
		sameIDs = sameIDs && kernelID == t.tid
	}
	if sameIDs {
		s.byKernelID = s.tasks // which also has the threads that no tracepoint was hit in
	}
	for kernelID, steps := range s.mentions {
		if t := s.byKernelID[kernelID]; t != nil {
			t.steps = append(t.steps, steps...)
		}
	}
	s.mentions = nil
	tasks := slices.SortedFunc(maps.Values(s.tasks), func(a, b *task) int { return cmp.Compare(a.tid, b.tid) })
	for i, t := range tasks {
		t.track = timed.Track(i + 1)
		slices.SortStableFunc(t.steps, func(a, b step) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.kind, b.kind)) })
	}
	return tasks
}

// seesSwitchesIn reports whether the recording says when threads got a CPU. Without --switch-events,
// only the thread that made way tells that, and a recording of some processes mostly lacks that one.
func (s *schedule) seesSwitchesIn(tasks []*task) bool {
	var ins, outs int
	for _, t := range tasks {
		for _, st := range t.steps {
			switch st.kind {
			case switchedIn:
				ins++
			case switchedOut:
				outs++
			}
		}
	}
	return s.hasSwitchRecords || 10*ins >= 9*outs
}
