package model

import (
	"slices"
	"time"
)

// Info describes a loaded profile.
type Info struct {
	// Name is for titles. Path is the file or address; empty when there is none to reread.
	Name, Path string
	// Format is what the input was, such as "pprof, gzip".
	Format      string
	SampleTypes []SampleType
	// Totals has the sum of absolute values for each sample type.
	Totals []int64
	// DefaultType is a position in SampleTypes.
	DefaultType int
	PeriodType  SampleType
	Period      int64
	// Time and Duration are zero when the profile does not record them.
	Time                   time.Time
	Duration               time.Duration
	Comments               []string
	DropFrames, KeepFrames string
	Mappings               []Mapping
	// TagKeys are sorted. They include PoolKey where it can be derived, and leave out Times.Key.
	TagKeys  []string
	Warnings []string
	// Statuses split the total of WallType, where its samples have a status.
	Statuses []StatusCost
	// Times is zero unless the profile records when its samples were taken.
	Times Times

	Samples, Locations, Functions int
	// Lineless is set when no frame has a line number, and Addressless when none has an address.
	Lineless, Addressless bool
	// FramesRead counts the frames of all samples in the input, and
	// FramesStored those left after equal stacks were shared.
	FramesRead, FramesStored int64
	// Size is that of the uncompressed pprof bytes. Memory adds the index.
	Size, Memory int64
	FromCache    bool
	Phases       []Phase
}

// AllTagKeys returns TagKeys together with Times.Key.
func (i Info) AllTagKeys() []string {
	if i.Times.Key == "" {
		return i.TagKeys
	}
	return slices.Compact(slices.Sorted(slices.Values(append([]string{i.Times.Key}, i.TagKeys...))))
}

// Times describes the times of a profile's samples.
type Times struct {
	// Events counts the samples that have a time.
	Events int
	// Spans counts the requests, tasks and other pieces of work that have a name and a duration.
	Spans int
	// Span runs from the first of them to the end of the last.
	Span time.Duration
	// Key is the tag that holds the times, such as "time". Filters and tag roots can name it, but
	// it has a value for nearly every sample, so lists of tags leave it out.
	Key string
}

// A Mapping is a binary as it lay in the profiled process.
type Mapping struct {
	File, BuildID        string
	Start, Limit, Offset uint64
}

// A Phase is one step of loading, and how long it took.
type Phase struct {
	Name string
	Took time.Duration
}

// Progress reports on a load. Size is 0 when it is not known.
type Progress struct {
	Done, Size int64
}

// Symbols is the outcome of looking for a profile's binaries.
type Symbols struct {
	// Lacking is the share of the total whose stacks still hold a bare address,
	// and Inside the share whose stacks end in one.
	Lacking, Inside float64
	// Binaries are those whose addresses needed names.
	Binaries []Binary
}

// A Binary says where the symbols of one mapped file came from.
type Binary struct {
	File string
	// Source is the file that gave the symbols; empty when none did.
	Source string
	// Problem says why there are no symbols, such as a build id that does not match.
	Problem string
	// Mismatch is set when a file was passed over for being of another build.
	Mismatch bool
	// Doubt says how Source contradicts the profile. Such a file is used only because the user gave it.
	Doubt string
}
