// Package pace says how early the garbage collector runs.
//
// A profile's columns hold no pointers, so collecting early costs little time and saves much
// memory. But a share of a small heap is next to nothing: while small files stream by,
// the collector would run for each of them, and double the time.
package pace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// UsualRoom is how much the heap may usually grow between two collections, however small it is.
const UsualRoom = 20 << 20

var (
	mu                 sync.Mutex
	percent, leastRoom uint64
	started            sync.Once
)

// Set lets the heap grow between two collections by a percentage or by so many bytes,
// whichever is more, unless the user has set GOGC.
func Set(growth, room uint64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	mu.Lock()
	percent, leastRoom = growth, room
	mu.Unlock()
	adjust()
	started.Do(adjustAfterCollection)
}

func adjust() {
	const leastHeap = 4 << 20 // the runtime's own
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	mu.Lock()
	defer mu.Unlock()
	debug.SetGCPercent(int(max(percent, 100*leastRoom/max(live[0].Value.Uint64(), leastHeap))))
}

func adjustAfterCollection() {
	// The next collection finds this object unused.
	runtime.AddCleanup(new(*int), func(struct{}) {
		adjust()
		adjustAfterCollection()
	}, struct{}{})
}
