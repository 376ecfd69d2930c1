// Package memory refuses work before memory runs out. Go cannot recover from a failed
// allocation, and the kernel kills a process that passes its cap, with all that it has open.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"unsafe"

	"proflens/internal/units"
)

// A bound is one thing that limits the memory of this process.
type bound struct {
	// name follows the size in a message.
	name       string
	size, left int64
	// addresses is set where memory counts once it is allocated, and not only once it is written.
	addresses bool
	// granule is how much the runtime may take beyond a block, where that is more than the margin.
	granule int64
}

// An Error says which bound the work would have passed.
type Error struct{ bound bound }

func (e Error) Error() string {
	return fmt.Sprintf("not enough memory: it needs more than is left of the %s %s", units.Format(e.bound.size, "bytes"), e.bound.name)
}

// A heap is what the runtime has from the system. Free memory is still resident, and released memory only keeps its addresses.
type heap struct{ used, free, released int64 }

func readHeap() heap {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	total, free, released := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())
	return heap{total - free - released, free, released}
}

// A need is one block of memory, of which some is written at once.
type need struct{ size, written int64 }

// spare returns what a bound would have to spare after a need, and is negative if that does not fit.
func (b bound) spare(n need, h heap) int64 {
	// The margin is for what is allocated between two checks, and for the reports that follow a load.
	const leastMargin = 32 << 20
	margin := max(leastMargin, h.used/8)
	if !b.addresses {
		return b.left + h.free - n.written - margin
	}
	// The runtime never returns addresses, and those that it has idle lie in pieces.
	idle := h.free + h.released
	return min(b.left+idle-margin, max(b.left-max(b.granule, leastMargin), idle/4)) - n.size
}

// tightest returns the bound with the least to spare.
func tightest(bounds []bound, n need, h heap) (least bound, spare int64) {
	spare = math.MaxInt64
	for _, b := range bounds {
		if s := b.spare(n, h); s < spare {
			least, spare = b, s
		}
	}
	return least, spare
}

// check returns how much is to spare after a need, which may depend on what is in use.
func check(needed func(used int64) need) (spare int64, err error) {
	h := readHeap()
	if _, spare = tightest(bounds(h), needed(h.used), h); spare >= 0 {
		return spare, nil
	}
	debug.FreeOSMemory()
	h = readHeap()
	b, spare := tightest(bounds(h), needed(h.used), h)
	// With next to nothing to spare, the work would go on only by collecting all the time.
	if spare < h.used/32 {
		return 0, Error{b}
	}
	return spare, nil
}

// smallBlock is the size below which the margin covers an allocation.
const smallBlock = 4 << 20

// Reserve fails unless there is room for a block of so many bytes.
func Reserve(size int64) error {
	if size < smallBlock {
		return nil
	}
	_, err := check(func(int64) need { return need{size, size} })
	return err
}

// allocating keeps two goroutines from counting on the same room.
var allocating sync.Mutex

// Make is make for a slice that may be large. If there is no room
// for it, it panics with an Error, which parallel.Guard returns.
func Make[T any](length int) []T { return allocate[T](nil, length, length) }

// Grow returns a copy of a slice with a capacity, or panics as Make does. Unlike append, it does
// not touch the spare pages, so they cost no memory yet. Whoever fills them needs a Gauge.
func Grow[T any](s []T, capacity int) []T { return allocate(s, len(s), capacity) }

func allocate[T any](start []T, length, capacity int) []T {
	var element T
	size := int64(unsafe.Sizeof(element))
	if n := (need{size * int64(capacity), size * int64(length)}); n.size >= smallBlock {
		allocating.Lock()
		defer allocating.Unlock()
		if _, err := check(func(int64) need { return n }); err != nil {
			panic(err)
		}
	}
	s := make([]T, length, capacity)
	copy(s, start)
	return s
}
