package spans

import (
	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// chargeStep shares a step among the pauses that struck it, whatever took its CPU, and its own place.
func (p *path) chargeStep(s step, in uint32) {
	left := s.nanos()
	add := func(c charge, nanos int64) {
		if c.in, c.nanos = in, min(nanos, left); c.nanos > 0 {
			p.charges, left = append(p.charges, c), left-c.nanos
		}
	}
	anywhere := func(status model.Status) charge {
		return charge{place: place{status: status, function: noFrame}, waitsFor: noFrame}
	}
	wakeup, woken := p.wakeup(s, events.Unblocked)
	// A sleep or a read that goes on after a pause would have taken as long without it.
	endsByItself := !woken && s.status != model.Running && s.status != model.Ready && s.status != model.GC
	for _, stop := range p.stops.during(s.Window) {
		c := anywhere(model.GC)
		if stop.Kind == events.OtherPause {
			c.status, c.pause = model.Other, stop.Name
		}
		if !endsByItself || s.endsWith(stop) {
			add(c, overlap(stop, s.Window))
		}
	}
	if yield, ok := p.wakeup(s, events.Yielded); ok {
		ran, collected, at := p.lastRun(tracks.Window{Track: yield.Waker, From: s.From, To: min(yield.Time, s.To)})
		c := anywhere(model.GC)
		if 2*collected < ran {
			c.status, c.waitsFor = model.Ready, p.function(at, noFrame)
		}
		if s.status == model.Ready {
			ran = left // others had the CPU before that one
		}
		add(c, ran)
	}
	c := charge{place: place{status: s.status, function: in}, waitsFor: noFrame}
	switch {
	case s.status == model.Ready:
		for _, collection := range p.collections.during(s.Window) {
			add(anywhere(model.GC), overlap(collection, s.Window))
		}
		c = anywhere(model.Ready)
	case s.status == model.GC:
		c = anywhere(model.GC)
	case woken:
		c.waitsFor, c.status = p.holder(s, wakeup)
		c.lock = p.waitsForLock(s.stack)
	}
	for _, stall := range p.stalls().during(s.Window) {
		if s.endsWith(stall) {
			c.stalled = min(c.stalled+overlap(stall, s.Window), left)
		}
	}
	add(c, left)
}

func (s *step) endsWith(p events.Pause) bool { return s.To <= p.Start+p.Duration+int64(handOver) }

func overlap(p events.Pause, w tracks.Window) int64 {
	return min(p.Start+p.Duration, w.To) - max(p.Start, w.From)
}

// lastRun returns for how long a track last ran without a break in a window, how much of that was for the collector, and where it ran last.
func (r *recording) lastRun(w tracks.Window) (ran, collected int64, at stack) {
	for s := range r.steps(w) {
		switch {
		case s.status == model.GC:
			ran, collected = ran+s.nanos(), collected+s.nanos()
		case s.status == model.Running:
			if ran += s.nanos(); at == nil {
				at, _ = r.bestStack(s)
			}
		case ran > 0:
			return ran, collected, at
		}
	}
	return ran, collected, at
}

// holder returns the function that a wait was for: of those that held a lock or a slot meanwhile, the one that held it longest.
// It also returns the wait's status, which is network if it was for a library that reads a connection on the program's behalf.
func (r *recording) holder(wait step, by events.Wakeup) (function uint32, status model.Status) {
	h := holders{recording: r, waitsAt: wait.stack, held: map[uint32]int64{}}
	h.follow(wait.Window, by, 0)
	if 2*h.network > wait.nanos() {
		return noFrame, model.Network
	}
	if function, nanos := largest(h.held); nanos > 0 {
		return function, wait.status
	}
	return r.function(r.stack(by.Sample), noFrame), wait.status
}

// holders add up who held what one wait was for.
type holders struct {
	*recording
	waitsAt stack
	held    map[uint32]int64
	network int64
}

// follow goes through what a waker did during a wait. Mostly that is just the waiter
// ahead in the queue, and for as long as it waited too, its own waker is to blame.
func (h *holders) follow(w tracks.Window, by events.Wakeup, depth int) {
	release := h.stack(by.Sample)
	w.Track, w.To = by.Waker, min(w.To, by.Time)
	for s := range h.steps(w) {
		next, woken := h.wakeup(s, events.Unblocked)
		queued := s.status == model.Sync && (s.stack.leaf() == h.waitsAt.leaf() || h.waitsForLock(s.stack) && h.waitsForLock(h.waitsAt))
		switch {
		case queued && woken && depth < maxDepth:
			h.follow(s.Window, next, depth+1)
		case s.status == model.Idle:
		case s.status == model.Network && h.ownFunction(release) == noFrame:
			h.network += s.nanos()
		default:
			h.held[h.holding(release, s)] += s.nanos()
		}
	}
}

// holding names the function that held on to something through a step, given the stack at which that was released.
func (h *holders) holding(release stack, s step) uint32 {
	during, known := h.bestStack(s)
	// The release is often in a helper, and the work in another. Their common caller is the one that held on.
	shared := release.shared(during)
	holder := h.ownFunction(shared)
	if holder == noFrame || !known {
		return h.function(release, noFrame)
	}
	// A worker answers from its loop, and the job says more than that.
	if inLoop := h.ownFunction(shared[:max(len(shared)-1, 0)]) == noFrame; inLoop && !h.waitsForLock(h.waitsAt) {
		return h.ownFunction(during)
	}
	return holder
}

// largest returns the function with the most time. Of equals it takes the first by name, so that results repeat.
func largest(times map[uint32]int64) (function uint32, nanos int64) {
	function = noFrame
	for f, t := range times {
		if t > nanos || t == nanos && f < function {
			function, nanos = f, t
		}
	}
	return function, nanos
}
