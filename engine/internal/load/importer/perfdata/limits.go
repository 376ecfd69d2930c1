package perfdata

import "proflens/engine/internal/load/limits"

var (
	spoolSize      = limits.Limit{Max: 64 << 30, What: "bytes of piped or gzipped perf.data"}
	sectionSize    = limits.Limit{Max: 64 << 20, What: "bytes in one part of the header"}
	eventIDs       = limits.Limit{Max: 8_000_000, What: "counters"}
	changes        = limits.Limit{Max: 4_000_000, What: "forks, renames and mappings of code"}
	schedulerSteps = limits.Limit{Max: 200_000_000, What: "samples, switches and wakeups in a recording of waits"}
	inflation      = limits.Limit{Max: 5_000, What: "times that compressed records may inflate"}
)
