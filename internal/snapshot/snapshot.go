// Package snapshot knows the sample types that measure what exists at one
// moment, such as memory in use, and not a cost that adds up over a run.
package snapshot

import (
	"slices"
	"strings"
)

// Is reports whether the sample type of this name is a snapshot.
func Is(sampleType string) bool {
	return IsCensus(sampleType) || sampleType == "space" || sampleType == "objects" ||
		strings.HasPrefix(sampleType, "inuse") || strings.HasPrefix(sampleType, "live")
}

// IsCensus reports whether a sample type is a snapshot that counts everything, and samples nothing.
func IsCensus(sampleType string) bool {
	return slices.Contains([]string{"goroutine", "goroutines", "goroutineleak", "threadcreate", "thread", "threads"}, sampleType)
}

// CountsWaiting reports whether a sample type is about threads that wait, so that its stacks end where they were parked.
func CountsWaiting(sampleType string) bool {
	return IsCensus(sampleType) || slices.Contains([]string{"delay", "contentions", "sync", "sched", "net", "off_cpu"}, sampleType)
}
