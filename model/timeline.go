package model

import (
	"slices"
	"time"
)

// Times in these reports count from the profile's first sample, and samples that
// have none are left out. In a comparison the reports describe the new side.

// Activity is the cost over a whole recording, whatever range the query has.
type Activity struct {
	Header
	// Span is what the buckets share evenly. It ends just after the last sample.
	Span time.Duration
	// Matched is the part of each total with a matching frame. It is nil without a search.
	Totals, Matched []int64
}

// A Timeline is the cost in a query's range by lane and by time. Bucket i starts at Start + i×Step.
type Timeline struct {
	Header
	Start, Step time.Duration
	Buckets     int
	// Lanes come busiest first, and each sample is in one.
	Lanes   []LaneTotals
	Runtime RuntimeFigures
}

// LaneTotals are one lane of a Timeline.
type LaneTotals struct {
	Name   string
	Total  int64
	Totals []int64
}

// The names of lanes that stand for no value of the tag.
const (
	// AllLane is the only lane where no sample has the tag.
	AllLane = "(all)"
	// UntaggedLane has the samples that lack it.
	UntaggedLane = "(untagged)"
)

// A LaneID is a position in a list of lanes.
type LaneID int32

// NoLane is the parent of the lanes at the top.
const NoLane LaneID = -1

// A Lane is the samples with one value of a tag. A threadpool opens into its
// threads, or first into groups of them, such as pool-2-thread-%d.
type Lane struct {
	ID, Parent  LaneID
	Depth       int
	HasChildren bool
	Name        string
	// Total is the cost over the whole recording.
	Total int64
	// ByStatus splits Total where the lanes are of wall time by status. Otherwise it is nil.
	ByStatus StatusTotals
	// Filters keep the lane's samples, when added to a query.
	Filters []Filter
}

// Busy returns the lane's total without its idle time.
func (l Lane) Busy() int64 { return l.Total - l.ByStatus.Of(Idle) }

// StatusTotals have a figure for each of Statuses, in that order.
type StatusTotals []int64

// Of returns the figure of a status, or 0 if there are none.
func (t StatusTotals) Of(s Status) int64 {
	if t == nil {
		return 0
	}
	return t[slices.Index(Statuses, s)]
}

// A LaneWindow is the part of the lanes that is in sight.
type LaneWindow struct {
	Lanes    []LaneID
	From, To time.Duration
	// Pixels is how many buckets share that time evenly.
	Pixels int
	// Search picks the frames to light up, unless its Text is empty.
	Search Search
}

// A LaneRow is one lane within a LaneWindow.
type LaneRow struct {
	// Totals has the cost in each pixel, and Matched the part of it that a search found, or is nil.
	Totals, Matched []int64
	// ByStatus splits Totals where the lanes are of wall time by status. It has a row for each of Statuses, which is nil
	// if the lane never has it. There, a sample taken at an instant lasts for the time that it stands for.
	ByStatus [][]int64
	// Events lists the single samples in order of time, where they are few enough to tell apart and ByStatus is nil. Otherwise it is nil.
	Events []Event
	// Previous is the last event that began before the window. Its Value is 0 where there is none.
	Previous Event
}

// An Event is a single sample.
type Event struct {
	// Duration is 0 for one that was taken at an instant.
	Time, Duration time.Duration
	Value          int64
	// Matched is set if the search found a frame in its stack.
	Matched bool
}

// A Probe asks what a lane did at a time, or within reach of that.
type Probe struct {
	Lane        LaneID
	Time, Reach time.Duration
	// Status, unless it is empty, picks among the samples of lanes that are split by status.
	Status Status
}

// A Moment is what a lane did at one time.
type Moment struct {
	// Found is false where it did nothing.
	Found bool
	Event
	// Lane is the innermost that the event is in, such as its thread.
	Lane LaneID
	// Stack runs from the root to the leaf.
	Stack []Frame
	// Status is empty unless the lanes are split by status.
	Status Status
	Waker  Waker
}

// A Waker is the thread that ended a wait.
type Waker struct {
	// Found is false where the recording does not say.
	Found bool
	Time  time.Duration
	// Lane is its innermost at that time, or NoLane if the filters leave it none.
	Lane LaneID
	// Function is the innermost of the program's own on its stack, or else the leaf. It or Thread may be empty.
	Thread, Function string
	// Yielded is set if it only left the CPU that the other needed.
	Yielded bool
}
