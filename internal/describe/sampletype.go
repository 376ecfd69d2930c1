package describe

import (
	"cmp"
	"slices"
	"strings"

	"proflens/internal/units"
	"proflens/model"
)

// A measure is what kind of thing a sample type counts.
type measure int

const (
	otherMeasure measure = iota
	cpuTime
	waitingTime
	allocated
	inUse
)

type knownType struct {
	title   string
	measure measure
}

// knownTypes has the sample types of the usual profilers, by their names with an underscore for any dash.
var knownTypes = map[string]knownType{
	"cpu": {"CPU time", cpuTime}, "cpu_time": {"CPU time", cpuTime}, "cpu_clock": {"CPU time", cpuTime}, "task_clock": {"CPU time", cpuTime},
	"running": {"Running time", cpuTime}, "busy_time": {"Busy time", cpuTime},
	"samples": {title: "Samples"}, "sample": {title: "Samples"}, "cpu_samples": {title: "CPU samples"}, "wall_samples": {title: "Wall-clock samples"},
	"wall": {title: "Wall-clock time"}, "wall_time": {title: "Wall-clock time"}, "time": {title: "Time"},
	"span_time": {title: "Time in spans"}, "async_time": {title: "Time in asynchronous spans"},

	"delay": {"Time blocked", waitingTime}, "contentions": {title: "Blocking calls"},
	"lock_time": {"Time waiting for locks", waitingTime}, "lock_acquire_wait": {"Time waiting for locks", waitingTime}, "lock_count": {title: "Waits for locks"},
	"park_time": {"Time parked", waitingTime}, "park_count": {title: "Parkings"}, "off_cpu": {"Time off the CPU", waitingTime},
	"sched": {"Time waiting for a CPU", waitingTime}, "sync": {"Time waiting for locks and channels", waitingTime},
	"other_wait": {"Time in other waits", waitingTime},
	"syscall":    {"Time in system calls", waitingTime}, "net": {"Time waiting for the network", waitingTime},

	"alloc_space": {"Memory allocated", allocated}, "alloc_size": {"Memory allocated", allocated}, "alloc_in_new_tlab_bytes": {"Memory allocated", allocated},
	"alloc_objects": {"Objects allocated", allocated}, "alloc_in_new_tlab_objects": {"Objects allocated", allocated},
	"alloc_samples": {title: "Allocation samples"},
	"inuse_space":   {"Memory in use", inUse}, "heap_space": {"Memory in use", inUse}, "inuse_objects": {"Objects in use", inUse},
	"space": {title: "Memory"}, "objects": {title: "Objects"},

	"goroutine": {title: "Goroutines"}, "goroutineleak": {title: "Leaked goroutines"}, "threadcreate": {title: "Threads created"},
	"thread": {title: "Threads"}, "threads": {title: "Threads"}, "exception": {title: "Exceptions"}, "calls": {title: "Calls"},
	"cycles": {title: "CPU cycles"}, "cpu_cycles": {title: "CPU cycles"}, "instructions": {title: "Instructions"}, "Ir": {title: "Instructions"},
	"cache_misses": {title: "Cache misses"}, "branch_misses": {title: "Mispredicted branches"}, "page_faults": {title: "Page faults"},
}

func isTime(t model.SampleType) bool { return units.Parse(t.Unit).Dimension == units.Time }

func known(t model.SampleType) knownType {
	k := knownTypes[strings.ReplaceAll(t.Name, "-", "_")]
	switch {
	case k.measure == cpuTime && !isTime(t):
		return knownTypes["cpu_samples"]
	case k.measure == waitingTime && !isTime(t):
		return knownType{}
	}
	return k
}

// TypeTitle returns a plain name for a sample type, such as "Memory in use", or else its own name.
func TypeTitle(t model.SampleType) string { return cmp.Or(known(t).title, t.Name) }

// TypeLabel returns a sample type's title, the name by which flags know it, and its total: "Memory in use (inuse_space) · 12.0 MB".
func TypeLabel(t model.SampleType, total int64) string {
	label := TypeTitle(t)
	if !strings.EqualFold(label, t.Name) {
		label += " (" + t.Name + ")"
	}
	return label + " · " + units.Format(total, t.Unit)
}

// amountOf writes a value with what it counts: "1.50 s of CPU time", "828 goroutines".
func amountOf(value int64, t model.SampleType) string {
	title := TypeTitle(t)
	if known(t).title != "" && !strings.HasPrefix(title, "CPU") {
		title = strings.ToLower(title[:1]) + title[1:]
	}
	switch {
	case value == 0:
		return "No " + title
	case units.Parse(t.Unit).Dimension != units.None:
		return units.Format(value, t.Unit) + " of " + title
	case value == 1:
		return TypeTitle(t) + ": 1"
	}
	return units.Format(value, t.Unit) + " " + title
}

// TypeTotals returns the total of each sample type of what is open, before filters. In a comparison they are those of the new side.
func TypeTotals(c model.Contents) []int64 {
	totals := make([]int64, len(c.SampleTypes))
	for _, run := range c.New {
		// Two types may share a name, and then pair up in order.
		taken := make([]bool, len(run.SampleTypes))
		for i, t := range c.SampleTypes {
			for at, own := range run.SampleTypes {
				if _, alike := units.Finest(own.Unit, t.Unit); alike && own.Name == t.Name && !taken[at] {
					totals[i] += run.Totals[at] * units.Ratio(own.Unit, t.Unit)
					taken[at] = true
					break
				}
			}
		}
	}
	return totals
}

// SubstituteType returns the position of the sample type to show where the default one has
// no values on either side: the first that has some, if possible in the same unit.
func SubstituteType(c model.Contents) (position int, found bool) {
	c.New = slices.Concat(c.New, c.Base)
	totals := TypeTotals(c)
	if len(totals) == 0 || totals[c.DefaultType] != 0 {
		return 0, false
	}
	for i, t := range c.SampleTypes {
		if totals[i] != 0 && t.Unit == c.SampleTypes[c.DefaultType].Unit {
			return i, true
		}
	}
	position = slices.IndexFunc(totals, func(total int64) bool { return total != 0 })
	return position, position >= 0
}

// EmptyDefault says why another sample type is shown or advised.
func EmptyDefault(c model.Contents) string {
	return "The default sample type, " + c.SampleTypes[c.DefaultType].Name + ", has no values"
}
