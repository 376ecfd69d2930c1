package session

import (
	"os"
	"runtime/debug"
	"slices"
	"time"
)

// tuneGC collects early while a profile is open. The heap is then mostly its columns, which hold
// no pointers: collecting is cheap, and doubling them would not be. The first load runs at the usual pace.
func (p *Program) tuneGC() {
	switch {
	case os.Getenv("GOGC") != "":
	case slices.ContainsFunc(p.sessions, func(s *session) bool { return s.doc != nil }):
		debug.SetGCPercent(10)
	default:
		debug.SetGCPercent(100)
	}
}

// trimSoon returns free memory to the system once the work has paused. The runtime
// would take minutes, and meanwhile each panel's scratch space would add to the last.
func (p *Program) trimSoon() {
	const pause = 700 * time.Millisecond
	if p.trim == nil {
		p.trim = time.AfterFunc(pause, debug.FreeOSMemory)
	}
	p.trim.Reset(pause)
}
