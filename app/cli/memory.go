package cli

import (
	"runtime"

	"proflens/app/internal/pace"
	"proflens/engine"
)

// heapGrowth is the percentage by which the heap may grow between two collections.
const heapGrowth = 25

func paceForLoading() { pace.Set(heapGrowth, pace.UsualRoom) }

// paceForReporting puts the next collection off, where memory allows. A report's tables are full of
// names, which are slow to scan, and most reports are written before they have left much garbage.
func paceForReporting() {
	runtime.GC() // the heap has few pointers so far, so this is quick, and the report can reuse the memory that it frees
	const room = 256 << 20
	if engine.HasRoom(2 * room) {
		pace.Set(heapGrowth, room)
	}
}
