package jfr

import (
	"slices"
	"time"
)

// rates give the CPU time of a sample as a multiple of its period, by activity.
type rates [activities]float64

// nominal are the rates where no load is known.
var nominal = rates{inJava: 1}

// totals are the sums of some samples, by activity.
type totals struct{ periods, elapsed [activities]float64 }

func sum(samples []cpuSample) (t totals) {
	for _, s := range samples {
		t.periods[s.activity] += float64(s.period)
		t.elapsed[s.activity] += s.elapsed
	}
	return t
}

// share divides a thread's CPU time among its samples. Those in Java are known to be work, and
// come first. Native ones may be blocked, so they get only what is left. No sample gets more than
// twice its elapsed time, since the JVM also works where it takes no samples, such as to load classes.
func (t totals) share(user, system float64) rates {
	var got rates
	left := user + system
	give := func(to activity, upTo float64) {
		more := max(min(left, upTo-got[to]), 0)
		got[to], left = got[to]+more, left-more
	}
	give(inJava, t.periods[inJava])
	give(inNative, t.elapsed[inNative])
	give(inSyscall, min(t.elapsed[inSyscall], system))
	give(inJava, 2*t.elapsed[inJava])
	give(inNative, 2*t.elapsed[inNative])
	r := nominal
	for a, periods := range t.periods {
		if periods > 0 {
			r[a] = got[a] / periods
		}
	}
	return r
}

// ratesOf returns the rates for each of a thread's loads.
func (l *ledger) ratesOf(a *account, processors float64) []rates {
	all := make([]rates, len(a.loads))
	for i, load := range a.loads {
		available := processors * float64(load.to-load.from)
		all[i] = sum(a.during(load)).share(load.user*available, load.system*available)
	}
	if len(all) == 0 || a.loads[0].from != l.start {
		return all
	}
	// The first load of a thread that is older than the recording is the mean of its whole life.
	const young = int64(5 * time.Second)
	switch age := l.start - l.jvmStart; {
	case l.jvmStart != 0 && age < young:
	case l.jvmStart != 0 && len(all) > 1:
		all[0] = all[1]
	default:
		all[0][inJava] = max(all[0][inJava], 1)
	}
	return all
}

// settle charges a thread's samples at the rates of its loads. Those after the last round go by the last load.
func (a *account) settle(byLoad []rates, rounds []int64, charge func(cpuSample, int64)) (unmeasured int64) {
	// A native sample is charged only once its activity has earned a period, so that samples of blocked calls do not count as work.
	var earned [activities]float64
	next := 0
	for _, s := range a.samples {
		if s.doubled {
			charge(s, 0)
			continue
		}
		for next < len(a.loads) && a.loads[next].to < s.at {
			next++
		}
		r := nominal
		switch later, _ := slices.BinarySearch(rounds, s.at); {
		case next < len(a.loads) && a.loads[next].from < s.at:
			r = byLoad[next]
		case later < len(rounds): // that round found the thread idle
		case next > 0 && (later == 0 || a.loads[next-1].to >= rounds[later-1]):
			r = byLoad[next-1]
		case s.activity == inNative:
			unmeasured++
		}
		earned[s.activity] += r[s.activity] * float64(s.period)
		var cpu int64
		if s.activity == inJava || earned[s.activity] >= float64(s.period) {
			cpu, earned[s.activity] = max(int64(earned[s.activity]), 1), 0
		}
		charge(s, cpu)
	}
	return unmeasured
}
