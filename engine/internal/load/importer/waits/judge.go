package waits

import (
	"proflens/engine/internal/load/importer/workers"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// A Thread is what a recording says of one, besides its waits.
type Thread struct {
	Track   events.Track
	Process string
	// Main is set for the first thread of a process.
	Main bool
	// Life is the time that it ran or waited, in the unit of its waits.
	Life int64
}

// A Wait is one time that a thread was blocked.
type Wait struct {
	Site     *Site
	Duration int64
	// Open is set if it was under way when the recording began or ended.
	Open bool
	// Waker and WakerSite are zero where they are not known. ByChild is set if the thread had started its waker.
	Waker     events.Track
	WakerSite *Site
	ByChild   bool
}

// A Judge gives waits their status, once it has seen all threads. The zero value is ready to use.
type Judge struct {
	places workers.Places
	// candidates are where a thread may have waited for work.
	candidates map[threadSite]*workers.Place
}

type threadSite struct {
	track events.Track
	site  *Site
}

// dormantShare is how much of its life a thread must spend at one site for that to be taken for
// its loop, however deep it lies. Threads that queue for something also hold it for a part of theirs.
const dormantShare = 0.97

// usage is what one thread did at one site.
type usage struct {
	total           int64
	open, signalled bool
}

// Add takes all the waits of a thread.
func (j *Judge) Add(t Thread, waits []Wait) {
	if j.candidates == nil {
		j.candidates = map[threadSite]*workers.Place{}
	}
	// Without a whole stack, the main thread's wait for its workers looks like theirs for work.
	pool := t.Process + " "
	if t.Main {
		pool += "main "
	}
	usages := map[*Site]usage{}
	for _, w := range waits {
		u := usages[w.Site]
		usages[w.Site] = usage{u.total + w.Duration, u.open || w.Open, u.signalled || w.WakerSite != nil && w.WakerSite.kind == signal}
	}
	for _, w := range waits {
		s, u := w.Site, usages[w.Site]
		// The main thread of a program that does one thing spends its life in that thing's wait.
		dormant := float64(u.total) >= dormantShare*float64(t.Life) && (!t.Main || s.start == "")
		if !s.mayBeForWork(u, dormant) {
			continue
		}
		described := workers.Wait{
			Pool: pool + s.start, Stack: s.Stack, Depth: s.depth,
			Track: t.Track, Waker: w.Waker, ByChild: w.ByChild, Open: w.Open || dormant,
		}
		if dormant {
			described.Depth = min(s.depth, workers.MaxDepth)
		}
		if place := j.places.Add(described); place != nil {
			j.candidates[threadSite{t.Track, s}] = place
		}
	}
}

func (s *Site) mayBeForWork(u usage, dormant bool) bool {
	switch s.kind {
	case condition:
		return s.start != "" || dormant || u.signalled
	case timedFutex:
		return dormant || u.signalled
	case poll:
		return u.open // a client polls for its reply in a loop too, but then it ends
	}
	return false
}

// Status says what a thread waited for at a site.
func (j *Judge) Status(t Thread, s *Site) model.Status {
	if place := j.candidates[threadSite{t.Track, s}]; place != nil && place.ForWork() || s.kind == child && t.Main {
		return model.Idle
	}
	return s.kind.status()
}
