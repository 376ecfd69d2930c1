package model

// In a recording that shows waiting, the sample type WallType holds every moment
// of each thread at its stack, and the tag StatusKey says what the thread was doing.
const (
	WallType  = "wall"
	StatusKey = "status"
)

// A Status is a value of the tag StatusKey.
type Status string

// The statuses.
const (
	Running Status = "running"
	Ready   Status = "ready" // able to run, but without a CPU
	Sync    Status = "sync"  // waiting for a lock, a channel or a condition
	Network Status = "network"
	IO      Status = "io"
	Sleep   Status = "sleep"
	GC      Status = "gc"   // collecting garbage, or stopped for that
	Idle    Status = "idle" // waiting for work
	Other   Status = "other"
)

// Statuses lists them in the order of a legend.
var Statuses = []Status{Running, GC, Ready, Sync, Network, IO, Sleep, Other, Idle}

// A StatusCost is the wall time of the samples with one status.
type StatusCost struct {
	Status Status
	Total  int64
}
