package model

import "slices"

// EstimatedPaths is the comment that marks a profile whose stacks were made from a call graph.
// As a comment, it survives merging, the cache and an export to pprof.
const EstimatedPaths = "Call paths are estimated: the profiler recorded each function's callers, not whole stacks"

// CallCounts is the sample type in which such a profile counts calls. Each stack is a caller and its callee.
var CallCounts = SampleType{Name: "calls", Unit: "count"}

// HasEstimatedPaths reports whether any of the profile's stacks were made from a call graph.
func (i Info) HasEstimatedPaths() bool { return slices.Contains(i.Comments, EstimatedPaths) }
