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
	// held counts the JDK's samples of Java and native code, and unmeasured those native ones that no CPU load covers.
	held, unmeasured int64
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
	if o.unmeasured*20 > o.held {
		list = append(list, fmt.Sprintf("cpu lacks %s in native code, since no CPU load of their threads was recorded; see native_samples, or record for over 10 s with jdk.ThreadCPULoad",
			units.Counted(o.unmeasured, "sample")))
	}
	return list
}
