// Package workers tells threads that wait for work from those that are kept from their work.
//
// A recording says that a thread waited for a channel or a condition, but not why. A worker waits
// in its outermost loop, comes back there after each job, and gets its jobs from somebody else.
package workers

import (
	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
)

// MaxDepth is how many calls below a thread's starting function its loop may wait: the
// starting function is often a wrapper of the loop, and the loop often calls a queue.
const MaxDepth = 2

// A Wait is one for a channel, a condition or a queue, outside of any request. A wait for a mutex is never one for work.
type Wait struct {
	// Pool names the threads that run the same code.
	Pool  string
	Stack builder.Stack
	// Depth counts the calls from the thread's starting function to the one that called the library's wait.
	Depth int
	// Waker is events.NoTrack where it is not known.
	Track, Waker events.Track
	// ByChild is set if the waiting thread had started its waker.
	ByChild bool
	// Open is set if it was under way when the recording began or ended.
	Open bool
}

// A Place is where the threads of one pool wait.
type Place struct {
	pool  *pool
	depth int
	// waits counts them by who waited, and wakeups by who ended them.
	waits, wakeups map[events.Track]int
	// recurring counts those that are open, or not a thread's first here.
	all, byChild, recurring int
}

type pool struct{ outermost int }

type placeKey struct {
	pool  string
	stack builder.Stack
}

// Places collects the waits of a recording. The zero value is ready to use.
type Places struct {
	pools  map[string]*pool
	places map[placeKey]*Place
}

// Add counts a wait, and returns its place. That is nil if the wait lies too deep to be one for work.
func (ps *Places) Add(w Wait) *Place {
	if w.Depth > MaxDepth {
		return nil
	}
	p := ps.placeOf(w)
	p.all++
	p.waits[w.Track]++
	if w.Open || p.waits[w.Track] > 1 {
		p.recurring++
	}
	if w.ByChild {
		p.byChild++
	} else if w.Waker != events.NoTrack {
		p.wakeups[w.Waker]++
	}
	return p
}

func (ps *Places) placeOf(w Wait) *Place {
	key := placeKey{w.Pool, w.Stack}
	if known := ps.places[key]; known != nil {
		return known
	}
	if ps.places == nil {
		ps.pools, ps.places = map[string]*pool{}, map[placeKey]*Place{}
	}
	of := ps.pools[w.Pool]
	if of == nil {
		of = &pool{outermost: w.Depth}
		ps.pools[w.Pool] = of
	}
	of.outermost = min(of.outermost, w.Depth)
	p := &Place{pool: of, depth: w.Depth, waits: map[events.Track]int{}, wakeups: map[events.Track]int{}}
	ps.places[key] = p
	return p
}

// ForWork reports whether threads wait here for work. Ask once all waits have been added.
func (p *Place) ForWork() bool {
	// Threads that wake one another share a resource, and one that its children wake collects their results.
	noWork := p.byChild
	for waker, count := range p.wakeups {
		if p.waits[waker] > 0 {
			noWork += count
		}
	}
	return 2*p.recurring >= p.all && p.depth == p.pool.outermost && 4*noWork < p.all
}
