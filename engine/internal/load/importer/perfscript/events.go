package perfscript

import (
	"fmt"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/internal/lazy"
	"proflens/internal/units"
)

// OffCPUEvent is the event of `perf record --off-cpu`. Its period is the length of a wait, and its time the wait's end.
const OffCPUEvent = "offcpu-time"

// CoreKey is the tag that says on which kind of core a sample was taken.
const CoreKey = "core"

var (
	clockEvent = lazy.Regexp(`^(?:cpu-clock|task-clock|offcpu-time)\b`)
	modifiers  = lazy.Regexp(`:[ukhIGHpPSDWebR]+$`)
	// coreEvent matches CORE/EVENT,TERMS/MODIFIERS for the cores of Intel, Arm and Apple. Some versions of perf put the modifiers inside.
	coreEvent = lazy.Regexp(`^(cpu_[a-z]+|armv\d_\w+|apple_[a-z]+_pmu)/([\w.-]+)(?::([a-zA-Z]+))?(?:,([^/]*))?/:?([a-zA-Z]*)$`)
	rawCode   = lazy.Regexp(`^r(?:0x)?[[:xdigit:]]+$`)
)

// SplitCore takes the kind of core out of an event's name: cpu_atom/cycles/P is cycles:P on cpu_atom.
// An event that is given by its code stays whole, since a code means something else on each kind.
func SplitCore(name string) (event, core string) {
	m := coreEvent().FindStringSubmatch(name)
	if m == nil || rawCode().MatchString(m[2]) {
		return name, ""
	}
	core, event = m[1], m[2]
	if terms := m[4]; terms != "" {
		event += "/" + terms + "/"
	}
	return strings.TrimSuffix(event+":"+m[3]+m[5], ":"), core
}

// EventType is the sample type that holds an event's periods.
func EventType(name string) builder.ValueType {
	if clockEvent().MatchString(name) {
		return builder.ValueType{Type: name, Unit: "nanoseconds"}
	}
	return builder.ValueType{Type: name, Unit: "count"}
}

// NameEvents takes the sample types "samples" and then the events, and makes the first event the default.
// It drops modifiers, so that a recording of cycles:P compares with one
// of cycles:ppp, unless they tell two events of this recording apart.
func NameEvents(b *builder.Builder) {
	uses := map[string]int{}
	for _, t := range b.SampleTypes {
		uses[modifiers().ReplaceAllString(t.Type, "")]++
	}
	for i, t := range b.SampleTypes {
		if name := modifiers().ReplaceAllString(t.Type, ""); uses[name] == 1 {
			b.SampleTypes[i].Type = name
		}
	}
	first := b.SampleTypes[min(1, len(b.SampleTypes)-1)]
	b.DefaultType, b.PeriodType = first.Type, first
}

// UntimedWaits is the warning for samples of OffCPUEvent that perf wrote as it ended, each the sum of many waits.
func UntimedWaits(samples int64) []string {
	if samples == 0 {
		return nil
	}
	return []string{fmt.Sprintf("perf recorded no time for %s of the samples of %s, so the timeline and ranges of time leave those out", units.Count(samples), OffCPUEvent)}
}
