package jfr

import (
	"fmt"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/internal/units"
)

// omissions is the account of what the profile lacks, or had to assume.
type omissions struct {
	// unused events have a stack, stackless ones have none, and doubled ones measure what others do.
	unused, stackless, doubled format.Tally
	used, truncated, lost      int64
	periodAssumed              bool
	// A thread's first allocation sample also weighs what it allocated before the recording began.
	allocating                   map[uint64]bool
	allocations                  int
	allocated, allocatedByFirsts float64
}

func (o *omissions) noteAllocation(e *record) {
	o.allocations++
	o.allocated += float64(e.weight)
	if !o.allocating[e.thread] {
		o.allocating[e.thread] = true
		o.allocatedByFirsts += float64(e.weight)
	}
}

func (o *omissions) warnings(s *settings) []string {
	list := slices.Concat(
		o.doubled.Note("events were left out because others measure the same cost"),
		o.unused.Note("events of other kinds were left out"))
	if o.truncated > 0 {
		option := "-XX:FlightRecorderOptions:stackdepth=2048"
		if s.depth > 0 {
			option = "async-profiler's jstackdepth"
		}
		list = append(list, fmt.Sprintf("%s of %s stacks (%.3g%%) were cut at the depth limit and start at (truncated), so their outer callers lack that cost; raise the limit with %s",
			units.Count(o.truncated), units.Count(o.used), 100*float64(o.truncated)/float64(o.used), option))
	}
	if o.lost > 0 {
		list = append(list, fmt.Sprintf("the JVM lost %s CPU time samples, which cpu lacks; sample less often", units.Count(o.lost)))
	}
	if o.periodAssumed {
		list = append(list, "the recording does not state its sampling period, so cpu assumes 10 ms a sample; enable jdk.ActiveSetting")
	}
	// The firsts stand out when they weigh ten times their due, and a tenth of all.
	share := o.allocatedByFirsts / max(o.allocated, 1)
	if share > 0.1 && share*float64(o.allocations) > 10*float64(len(o.allocating)) {
		list = append(list, fmt.Sprintf("the first allocation sample of each thread holds %.0f%% of the sampled bytes; the JVM charges it with what the thread allocated before the recording began", 100*share))
	}
	return list
}
