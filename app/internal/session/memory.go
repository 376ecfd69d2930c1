package session

import (
	"runtime/debug"
	"slices"
	"time"

	"proflens/app/internal/pace"
)

// tuneGC collects early while a profile is open. The heap is then mostly its columns, which hold
// no pointers: collecting is cheap, and doubling them would not be. The first load runs at the usual pace,
// and so does its first frame, which a collection would delay.
func (p *Program) tuneGC() {
	if p.tighten != nil {
		p.tighten.Stop()
	}
	if slices.ContainsFunc(p.sessions, func(s *session) bool { return s.doc != nil }) {
		const firstFrame = 250 * time.Millisecond
		p.tighten = time.AfterFunc(firstFrame, func() { pace.Set(10, pace.UsualRoom) })
	} else {
		pace.Set(100, pace.UsualRoom)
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
