package jfr

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/model"
)

// A ledger decides how much CPU time each of the JDK's samples stands for.
//
// Samples alone do not say. In each period the JDK samples at most five threads in Java and one in
// native code, whether they have a processor or not, and it drops stacks that it cannot walk. But it
// also measures each thread's CPU load, in rounds about ten seconds apart and when the thread ends.
// The ledger holds the samples until those loads are known, and shares each among its thread's samples.
type ledger struct {
	accounts map[uint64]*account
	// start is when the recording began, and jvmStart when the JVM did, or 0.
	start, jvmStart int64
	// The JVM's processors are the first of these that is not 0.
	byFlag, inContainer, inMachine int64
	// entries counts what the accounts hold.
	entries int64
}

// An account is what is known of one thread. Its lists are sorted by time before they are used.
type account struct {
	samples []cpuSample
	loads   []load
	// started is when the thread began, if that was during the recording.
	started int64
}

type cpuSample struct {
	at, period int64
	// elapsed is how long the sample stands for: longer than the period where threads take turns to be sampled.
	elapsed  float64
	row      builder.Row
	activity activity
	// doubled is set if other samples have its CPU time.
	doubled bool
	// These are for wall time. The status is empty unless it is one of waiting.
	thread *thread
	stack  builder.Stack
	status model.Status
}

// A load is a thread's share of all processors during a span of time.
type load struct {
	from, to     int64
	user, system float64
}

func (l load) perProcessor() float64 { return (l.user + l.system) * float64(l.to-l.from) }

// account returns the account of a thread, for one more entry.
func (l *ledger) account(thread uint64) *account {
	l.entries++
	if l.accounts[thread] == nil {
		l.accounts[thread] = &account{}
	}
	return l.accounts[thread]
}

// settle calls charge for each sample, with its CPU time. It returns how many samples in native code have no load to go by.
func (l *ledger) settle(charge func(s cpuSample, cpu int64)) (unmeasured int64) {
	var accounts []*account
	for _, thread := range slices.Sorted(maps.Keys(l.accounts)) {
		a := l.accounts[thread]
		slices.SortStableFunc(a.samples, func(a, b cpuSample) int { return cmp.Compare(a.at, b.at) })
		slices.SortStableFunc(a.loads, func(a, b load) int { return cmp.Compare(a.to, b.to) })
		accounts = append(accounts, a)
	}
	setElapsed(accounts, 5, func(s *cpuSample) bool { return s.activity == inJava })
	setElapsed(accounts, 1, func(s *cpuSample) bool { return s.activity != inJava })
	rounds := findRounds(accounts)
	for _, a := range accounts {
		a.setSpans(l.start, rounds)
	}
	processors := l.processors(accounts)
	for _, a := range accounts {
		unmeasured += a.settle(l.ratesOf(a, processors), rounds, charge)
	}
	return unmeasured
}

// setElapsed takes a thread to have shared its turns with those that were sampled since its own last sample.
func setElapsed(accounts []*account, perPeriod float64, include func(*cpuSample) bool) {
	type turn struct {
		sample *cpuSample
		of     *account
	}
	var turns []turn
	for _, a := range accounts {
		for i := range a.samples {
			if include(&a.samples[i]) {
				turns = append(turns, turn{&a.samples[i], a})
			}
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.sample.at, b.sample.at) })
	const mostThreads = 1000
	var recent []*account // the latest comes first
	for _, t := range turns {
		others := slices.Index(recent, t.of)
		t.sample.elapsed = float64(t.sample.period) * max(float64(others+1)/perPeriod, 1)
		if others < 0 {
			recent = append(recent[:min(len(recent), mostThreads-1)], t.of)
			others = len(recent) - 1
		}
		copy(recent[1:], recent[:others])
		recent[0] = t.of
	}
}

// findRounds returns the times at which all threads were measured. A thread's last load may be that of its end.
func findRounds(accounts []*account) (rounds []int64) {
	seen := map[int64]bool{}
	for _, a := range accounts {
		for i, l := range a.loads {
			if seen[l.to] || i < len(a.loads)-1 {
				rounds = append(rounds, l.to)
			}
			seen[l.to] = true
		}
	}
	slices.Sort(rounds)
	return slices.Compact(rounds)
}

// setSpans starts each load at the round before. A thread that was idle in a round is measured, but has no event.
func (a *account) setSpans(start int64, rounds []int64) {
	for i := range a.loads {
		l := &a.loads[i]
		l.from = max(start, a.started)
		if before, _ := slices.BinarySearch(rounds, l.to); before > 0 {
			l.from = max(l.from, rounds[before-1])
		}
		l.from = min(l.from, l.to)
	}
}

// during returns the samples of a load's span.
func (a *account) during(l load) []cpuSample {
	after := func(at int64) int {
		i, _ := slices.BinarySearchFunc(a.samples, at, func(s cpuSample, at int64) int { return cmp.Or(cmp.Compare(s.at, at), -1) })
		return i
	}
	return a.samples[after(l.from):after(l.to)]
}

// processors returns the number that the loads were divided by. A recording may not state it, or may
// state the machine's where the JVM was confined to fewer; but no thread uses more than one processor.
func (l *ledger) processors(accounts []*account) float64 {
	count := float64(cmp.Or(l.byFlag, l.inContainer, l.inMachine))
	if count == 0 {
		count = estimateProcessors(accounts)
	}
	for _, a := range accounts {
		for _, l := range a.loads {
			const rounding = 1.001
			count = min(count, math.Floor(rounding/(l.user+l.system)))
		}
	}
	return max(count, 1)
}

// estimateProcessors returns the number at which loads and samples agree: the median, weighted by load.
func estimateProcessors(accounts []*account) float64 {
	type estimate struct{ processors, weight float64 }
	var estimates []estimate
	var total float64
	for _, a := range accounts {
		for _, l := range a.loads {
			elapsed := sum(a.during(l)).elapsed
			if busy := elapsed[inJava] + elapsed[inNative]; busy > 0 && l.perProcessor() > 0 {
				estimates, total = append(estimates, estimate{busy / l.perProcessor(), l.perProcessor()}), total+l.perProcessor()
			}
		}
	}
	slices.SortFunc(estimates, func(a, b estimate) int { return cmp.Compare(a.processors, b.processors) })
	var below float64
	for _, e := range estimates {
		if below += e.weight; 2*below >= total {
			return math.Round(e.processors)
		}
	}
	return 1
}
