package model

import "time"

// A Pause is a time in which the runtime stopped the program, or collected garbage beside it.
type Pause struct {
	// Start may lie before the first sample.
	Start, Duration time.Duration
	// Name is the runtime's own, such as "GC mark termination".
	Name string
}

// PauseFigures sum up the pauses of one kind that reach into a range of time.
type PauseFigures struct {
	Count int
	// Total is the part of them that lies in the range. Longest is given whole.
	Total   time.Duration
	Longest Pause
}

// A HeapRange is the least and the most bytes of the heap that were in use during some time.
type HeapRange struct {
	Known    bool
	Min, Max int64
}

// RuntimeFigures are what a recording says of its runtime in a range of time. No filter applies to them.
// A range that is open at one end takes in what was recorded beyond the samples there.
type RuntimeFigures struct {
	// Pauses stopped the program, and GCPauses are those of them that were for the garbage collector.
	Pauses, GCPauses PauseFigures
	// Collections ran beside the program.
	Collections PauseFigures
	Heap        HeapRange
}

// Bands hold, for each pixel, the nanoseconds of pauses and of concurrent collections. Each is nil where there are none at all.
type Bands struct{ Pauses, Collections []int64 }

// RuntimeRows are the pauses and the heap within a LaneWindow.
type RuntimeRows struct {
	Bands
	// ByLane has the part of the bands that concerns each lane of the window. Lanes may share their slices.
	ByLane []Bands
	// Heap has a range for each pixel, or is nil.
	Heap []HeapRange
}
