// Package limits states how much input the engine takes. Each limit is checked
// while streaming, so that a small file cannot inflate into all of memory.
package limits

import (
	"fmt"

	"proflens/internal/units"
)

// A Limit is the most of something that an input may hold.
type Limit struct {
	Max int64
	// What is the thing counted, in the plural.
	What string
}

// The limits on pprof data, whether read or converted.
var (
	Size         = Limit{4 << 30, "bytes of uncompressed pprof data"}
	Record       = Limit{64 << 20, "bytes in one record"}
	Samples      = Limit{64_000_000, "samples"}
	Events       = Limit{500_000_000, "events with a time"}
	Marks        = Limit{200_000_000, "spans, wakeups, pauses or log messages"}
	MarkTexts    = Limit{1 << 30, "bytes in the names of spans and in log messages"}
	EmptySamples = Limit{8_000_000, "samples without a stack or of under 16 bytes"}
	EmptyStrings = Limit{8_000_000, "empty strings"}
	Frames       = Limit{2_000_000_000, "frames in all stacks"}
	Depth        = Limit{1_000_000, "frames in one stack"}
	Entries      = Limit{32_000_000, "locations, lines, functions or strings"}
	Labels       = Limit{256_000_000, "labels in distinct sets"}
	SampleLabels = Limit{1_000, "labels on one sample"}
	Metadata     = Limit{1_000_000, "mappings, comments or unknown records"}
	SampleTypes  = Limit{1_000, "sample types"}
	Padding      = Limit{4 << 20, "bytes of zeros or padding"}
	Wrappers     = Limit{4, "layers of compression"}
)

// Check returns an error that names the limit when n is over it.
func (l Limit) Check(n int64) error {
	if n <= l.Max {
		return nil
	}
	return Error{l}
}

// An Error is an input that went over a limit.
type Error struct{ Limit }

func (e Error) Error() string {
	return fmt.Sprintf("over the limit of %s %s", units.Count(e.Max), e.What)
}
