package snapshot

import "strings"

// MayCountFromStart reports whether a sample type usually holds all that has happened since its process
// started, as Go's allocations and lock delays do. A profile that was taken for a duration does not.
func MayCountFromStart(sampleType string) bool {
	return strings.HasPrefix(sampleType, "alloc_") || sampleType == "contentions" || sampleType == "delay"
}
