package jfr

import (
	"math"
	"math/rand/v2"
	"testing"

	"proflens/engine/internal/load/builder"
)

const second, period = int64(1e9), int64(1e7)

// A worker does one thing all the time, and gets a share of a processor for it.
type worker struct {
	doing activity
	share float64
}

// simulate samples as the JDK does, for 25 s with rounds at 10 s and 20 s, and returns each worker's seconds of CPU.
func simulate(workers []worker, processors int64, stated bool) []float64 {
	l := ledger{accounts: map[uint64]*account{}, start: second, jvmStart: second}
	if stated {
		l.inMachine = processors
	}
	var java, native []uint64
	for i, w := range workers {
		if w.doing == inJava {
			java = append(java, uint64(i))
		} else {
			native = append(native, uint64(i))
		}
		for _, at := range []int64{11 * second, 21 * second} {
			if a := l.account(uint64(i)); w.share > 0 {
				a.loads = append(a.loads, load{to: at, user: w.share / float64(processors)})
			}
		}
	}
	takeTurns := func(threads []uint64, perPeriod int) {
		for turn, at := 0, second+period; at <= 26*second; at += period {
			for range min(perPeriod, len(threads)) {
				thread := threads[turn%len(threads)]
				a := l.account(thread)
				a.samples = append(a.samples, cpuSample{at: at, period: period, row: builder.Row(thread), activity: workers[thread].doing})
				turn++
			}
		}
	}
	takeTurns(java, 5)
	takeTurns(native, 1)
	seconds := make([]float64, len(workers))
	l.settle(func(s cpuSample, cpu int64) { seconds[s.row] += float64(cpu) / 1e9 })
	return seconds
}

func TestAnyMixOfThreadsGetsItsTrueCPUTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30 {
		workers := make([]worker, 1+random.IntN(24))
		for i := range workers {
			workers[i] = []worker{{inJava, 0.2 + 0.8*random.Float64()}, {inNative, random.Float64()}, {inNative, 0}, {waiting, 0}}[random.IntN(4)]
		}
		for i, got := range simulate(workers, 32, true) {
			if want := 25 * workers[i].share; math.Abs(got-want) > 0.02*want+0.02 {
				t.Fatalf("worker %d of %v gets %.2f s, want %.2f s", i, workers, got, want)
			}
		}
	}
}

func TestProcessorsThatAreNotStatedAreEstimated(t *testing.T) {
	if got := simulate([]worker{{inJava, 1}, {inNative, 0.5}}, 16, false); math.Abs(got[1]-12.5) > 0.1 {
		t.Errorf("half a processor for 25 s is %.2f s", got[1])
	}
}

func TestBlockedCallsDoNotGetTheTimeOfMissedSamples(t *testing.T) {
	var samples []cpuSample
	for method, count := range map[string]int{"": 10, "sun.nio.ch.EPoll.wait": 60, "sun.nio.ch.SocketDispatcher.read0": 20} {
		s := cpuSample{period: 1, elapsed: 1}
		if method != "" {
			s.activity = activityOf(method)
		}
		for range count {
			samples = append(samples, s)
		}
	}
	if got, want := sum(samples).share(15, 2), (rates{inJava: 1.5, inSyscall: 0.1}); got != want {
		t.Errorf("got the rates %v, want %v", got, want)
	}
}

func TestFirstAllocationSamples(t *testing.T) {
	for want, prepare := range map[int64]func(*allocator){
		1000: func(a *allocator) { a.isNew = true },
		30:   func(a *allocator) { a.count(9, 2000); a.count(1, 970) },
		15:   func(*allocator) {},
	} {
		firsts := firstAllocations{}
		a := firsts.of(1)
		prepare(a)
		for _, sample := range []allocation{{at: 6, weight: 10}, {at: 5, weight: 1000}, {at: 7, weight: 20}} {
			sample.exists = true
			a.add(sample)
		}
		firsts.settle(func(first allocation) {
			if first.at != 5 || first.weight != want {
				t.Errorf("got %+v, want the weight %d", first, want)
			}
		})
	}
}
