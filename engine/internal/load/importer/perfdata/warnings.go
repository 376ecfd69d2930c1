package perfdata

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"proflens/engine/internal/load/importer/perfscript"
	"proflens/internal/units"
)

// A tally counts the samples, and all that a profile cannot show.
type tally struct {
	samples, unreadable int64
	// overflowed is what the kernel reported as it found a buffer full, and summed is perf's total of the
	// same at the end. dropped is what the hardware could not deliver.
	overflowed, summed, dropped int64
	throttles, traces           int64
	atMaxStack, untimedWaits    int64
	// uncheckedLeaves counts the stacks of arm64 whose link register could not be used, for want of a binary.
	uncheckedLeaves int64
	// The stacks that are unfinished, by cause. Those that lack a binary are counted there.
	outOfStack, noRule, otherMachine, deferred int64
	// One of these is set if the recording has the switches away from threads, but not those back to them.
	switchesInEstimated, switchesInUnknown bool
	waitsLackStacks                        bool
}

func (t *tally) take(r record, es *events) {
	const filteredOut = 1 << 15
	f := fields{rest: r.body}
	count := func() int64 { return int64(min(f.u64(), math.MaxUint32)) }
	switch r.kind {
	case recordLost:
		f.u64()
		t.overflowed += count()
	case recordLostSamples:
		switch {
		case r.misc&filteredOut != 0:
		case es.timeOf(r.body) == 0:
			t.summed += count()
		default:
			t.dropped += count()
		}
	case recordThrottle:
		t.throttles++
	case recordAuxtrace:
		t.traces++
	}
}

func (r *recording) warnings() []string {
	var list []string
	warn := func(when bool, format string, args ...any) {
		if when {
			list = append(list, fmt.Sprintf(format, args...))
		}
	}
	t := &r.tally
	warn(r.header.unfinished, "The recording was cut short, so its last samples and its list of build ids may be missing")
	warn(r.header.damagedTables, "The recording's symbol tables are damaged, so some names are missing")
	for _, d := range r.damages {
		warn(true, "%s, and is read up to there", d)
	}
	lost := max(t.overflowed, t.summed) + t.dropped
	warn(lost > 0, "perf lost %s while it recorded; a larger buffer (-m) or a lower rate (-F) helps", share(lost, lost+t.samples))
	warn(t.throttles > 0, "The kernel paused the sampling %s because its rate was too high, so totals are too low", units.Counted(t.throttles, "time"))
	warn(t.unreadable > 0, "Left out as damaged or of an unknown event: %s", share(t.unreadable, t.unreadable+t.samples))
	warn(t.traces > 0, "The hardware trace in the recording is left out")
	warn(t.atMaxStack > 0, "In %s the stack is as deep as the kernel follows it (kernel.perf_event_max_stack), so outer callers may be missing", share(t.atMaxStack, t.samples))
	warn(t.uncheckedLeaves > 0, "In %s the caller of the innermost function may be missing: on arm64 it can only be found with that function's binary", share(t.uncheckedLeaves, t.samples))
	warn(t.switchesInEstimated, "The ends of waits are estimated from the CPU samples; record with --switch-events to have them exactly")
	warn(t.switchesInUnknown, "The recording says when waits began, but not when they ended; record with --switch-events to have wall time")
	warn(t.waitsLackStacks, "The sample type wall has the threads' waits, but not where they waited; record with -e sched:sched_switch -g for that")
	list = append(list, perfscript.UntimedWaits(t.untimedWaits)...)
	unfinished, causes := r.unfinishedStacks()
	warn(unfinished > 0, "In %s the stack could not be followed to its start, and stands under %s: %s",
		share(unfinished, t.samples), Unfinished, strings.Join(causes, "; "))
	return list
}

func (r *recording) unfinishedStacks() (total int64, causes []string) {
	add := func(n int64, cause string) {
		if n > 0 {
			total += n
			causes = append(causes, units.Count(n)+" "+cause)
		}
	}
	const mostNamed = 3
	lacking := slices.DeleteFunc(slices.Clone(r.binaries.list), func(b *binary) bool { return b.stopped == 0 })
	slices.SortStableFunc(lacking, func(a, b *binary) int { return cmp.Compare(b.stopped, a.stopped) })
	var others int64
	for i, b := range lacking {
		if i < mostNamed {
			add(b.stopped, fmt.Sprintf("for want of %s (%v)", b.path, b.lack))
		} else {
			others += b.stopped
		}
	}
	add(others, "for want of other binaries")
	t := &r.tally
	add(t.outOfStack, "deeper than perf's copy of the stack (--call-graph dwarf,65528 takes the most)")
	add(t.noRule, "in code without unwinding rules")
	add(t.otherMachine, "in code that is not x86-64 or arm64")
	add(t.deferred, "with a deferred call chain, which is not read")
	return total, causes
}

// share is such as "12 of 400 samples (3.0%)".
func share(part, whole int64) string {
	return fmt.Sprintf("%s of %s (%s)", units.Count(part), units.Counted(whole, "sample"), units.Percent(units.Share(part, whole)))
}
