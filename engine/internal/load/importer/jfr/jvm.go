package jfr

import (
	"bytes"
	"math"
	"time"
)

// A jvm holds the samples of one process whose weights depend on other events, which may come in later chunks.
type jvm struct {
	ledger
	allocators firstAllocations
	// end is where its last chunk ended.
	end int64
}

// continueJVM settles the process so far, unless a chunk carries on from its last. Recordings may be joined with cat.
func (r *reader) continueJVM(start, duration int64) {
	const slack = int64(time.Second)
	if r.jvm == nil || start < r.jvm.end-slack || start > r.jvm.end+slack {
		r.settleJVM()
		r.jvm = &jvm{ledger: ledger{accounts: map[uint64]*account{}, start: start}, allocators: firstAllocations{}}
	}
	r.jvm.end = start + duration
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
	})
}

func (r *reader) holdSample(e *record, doing activity, period int64) {
	a := r.jvm.account(e.thread)
	a.samples = append(a.samples, cpuSample{at: r.timeOf(e), period: period, row: r.rowOf(e), activity: doing})
	r.left.held++
}

func (r *reader) holdAllocation(e *record) {
	r.addAllocation(r.jvm.allocators.of(e.thread).add(allocation{r.rowOf(e), r.timeOf(e), int64(e.weight), true}))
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
		if thread, _ := r.constants.thread(e.subject); thread != "main" {
			j.account(e.subject).started, j.allocators.of(e.subject).isNew = r.timeOf(e), true
		}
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
