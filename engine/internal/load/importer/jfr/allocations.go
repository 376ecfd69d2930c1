package jfr

import (
	"maps"
	"slices"

	"proflens/engine/internal/load/builder"
)

// An allocation sample weighs all that its thread allocated since the one before. For a thread's
// first, that reaches back before the recording, so it is held until the rest of the thread is known.
type firstAllocations map[uint64]*allocator

type allocator struct {
	first allocation
	// later and laterBytes are the number and the weight of its other samples.
	later, laterBytes float64
	// isNew is set for a thread that began during the recording.
	isNew bool
	// counted is how many bytes the thread had ever allocated at countedAt, the earliest count of it, or 0.
	counted, countedAt int64
}

type allocation struct {
	row        builder.Row
	at, weight int64
	exists     bool
}

func (f firstAllocations) of(thread uint64) *allocator {
	if f[thread] == nil {
		f[thread] = &allocator{}
	}
	return f[thread]
}

// add returns the later of a sample and the one held so far. A chunk's events are not in order of time.
func (a *allocator) add(sample allocation) (later allocation) {
	if !a.first.exists || sample.at < a.first.at {
		a.first, sample = sample, a.first
	}
	if sample.exists {
		a.later, a.laterBytes = a.later+1, a.laterBytes+float64(sample.weight)
	}
	return sample
}

func (a *allocator) count(at, bytes int64) {
	if a.countedAt == 0 || at < a.countedAt {
		a.counted, a.countedAt = bytes, at
	}
}

// settle calls charge for each first sample, without the bytes from before the recording.
func (f firstAllocations) settle(charge func(allocation)) {
	for _, thread := range slices.Sorted(maps.Keys(f)) {
		a := f[thread]
		switch {
		case a.isNew:
		case a.countedAt != 0 && a.countedAt <= a.first.at && a.counted <= a.first.weight:
			a.first.weight -= a.counted
		default: // how many those are is not known, so it weighs no more than the thread's usual sample
			a.first.weight = min(a.first.weight, int64(a.laterBytes/max(a.later, 1)))
		}
		charge(a.first)
	}
}
