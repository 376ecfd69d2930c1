package jfr

import (
	"bytes"
	"math"
	"time"

	"proflens/model"
)

// A jvm holds the samples of one process whose weights depend on other events, which may come in later chunks.
type jvm struct {
	ledger
	allocators firstAllocations
	process    *process
	// end is where its last chunk ended.
	end int64
}

// continueJVM settles the process so far, unless a chunk carries on from its last. Recordings may be joined with cat.
func (r *reader) continueJVM(start, duration int64) {
	const slack = int64(time.Second)
	if r.jvm == nil || start < r.jvm.end-slack || start > r.jvm.end+slack {
		r.settleJVM()
		r.jvm = &jvm{ledger: ledger{accounts: map[uint64]*account{}, start: start}, allocators: firstAllocations{}}
		r.jvm.process = &process{start: start, byRef: map[uint64]*thread{}, collectors: map[uint64]string{}}
		r.processes = append(r.processes, r.jvm.process)
	}
	r.jvm.end = start + duration
	r.jvm.process.byAsyncProfiler = r.settings.depth > 0 || r.settings.event != ""
}

func (r *reader) settleJVM() {
	if r.jvm == nil {
		return
	}
	r.jvm.allocators.settle(r.addAllocation)
	r.left.unmeasured += r.jvm.settle(func(s cpuSample, nanos int64) {
		r.b.StartEvent(s.row, s.at, 0)
		if s.activity != inJava {
			r.b.Add(s.row, int(native), 1)
		}
		if nanos > 0 {
			r.b.Add(s.row, int(cpu), 1)
			r.b.Add(s.row, int(cpu)+1, nanos)
		}
		s.sight(nanos)
	})
}

// sight lets a sample with a CPU time stand for some of its thread's wall time.
func (s *cpuSample) sight(cpu int64) {
	seen := sighting{at: s.at, length: min(max(int64(s.elapsed), cpu), longestSighting), stack: s.stack, status: s.status}
	switch {
	case s.status != "":
	case s.doubled:
		return
	case cpu > 0:
		seen.status = model.Running
	default: // native code that is not known to have used a CPU
		seen.status = model.Other
	}
	s.thread.sightings = append(s.thread.sightings, seen)
}

// longestSighting keeps the times of a damaged recording from overflowing.
const longestSighting = int64(time.Hour)

func (r *reader) holdSample(e *record, doing activity, period int64) {
	a := r.jvm.account(e.thread)
	s := cpuSample{at: r.timeOf(e), period: period, row: r.rowOf(e, ""), activity: doing, doubled: r.present[cpuTimeSample]}
	s.thread, s.stack = r.threadOf(e.thread), r.constants.stack(e.stack).stored
	if doing != inJava {
		s.status = r.constants.site(e.stack, r.roles).status
	}
	a.samples = append(a.samples, s)
	if !s.doubled {
		r.left.held++
	}
	r.held++
}

func (r *reader) holdAllocation(e *record) {
	r.addAllocation(r.jvm.allocators.of(e.thread).add(allocation{r.rowOf(e, ""), r.timeOf(e), int64(e.weight), true}))
}

func (r *reader) addAllocation(a allocation) {
	if a.exists {
		r.b.StartEvent(a.row, a.at, 0)
		r.b.Add(a.row, int(alloc), 1)
		r.b.Add(a.row, int(alloc)+1, a.weight)
	}
}

func (r *reader) readLoad(e *record) {
	user, system := float64(math.Float32frombits(uint32(e.user))), float64(math.Float32frombits(uint32(e.system)))
	if !(user >= 0 && system >= 0 && user+system <= 1.001) { // also for NaN
		r.left.unused.Add("damaged "+threadCPULoad, 1)
		return
	}
	a := r.jvm.account(e.thread)
	a.loads = append(a.loads, load{to: r.timeOf(e), user: user, system: system})
}

// readFact takes what the weights of samples depend on from an event that is no cost itself.
func (r *reader) readFact(name string, e *record) {
	j, count := r.jvm, int64(max(int32(e.count), 0))
	switch name {
	case "jdk.ThreadStart":
		// The JVM reports the start of its main thread late, after a recording from the command line has begun.
		if t := r.threadOf(e.subject); t.name != mainThread {
			j.account(e.subject).started, j.allocators.of(e.subject).isNew = r.timeOf(e), true
			t.began, t.parent = r.timeOf(e), r.threadOf(e.waker)
		}
	case "jdk.ThreadEnd":
		r.threadOf(e.subject).ended = r.timeOf(e)
	case "jdk.ThreadAllocationStatistics":
		j.allocators.of(e.subject).count(r.timeOf(e), max(int64(e.size), 0))
	case "jdk.JVMInformation":
		j.jvmStart = int64(e.jvmStart) * int64(time.Millisecond)
	case "jdk.CPUInformation":
		j.inMachine = count
	case "jdk.ContainerConfiguration":
		j.inContainer = count
	case "jdk.IntFlag":
		if bytes.Contains(e.encoded, []byte("ActiveProcessorCount")) {
			j.byFlag = count
		}
	}
}
