package jfr

import (
	"cmp"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/workers"
	"proflens/model"
)

// A wallClock holds the samples of async-profiler that may prove to be waits for work.
type wallClock struct {
	places workers.Places
	loops  map[builder.Row]sampledLoop
}

type sampledLoop struct {
	place  *workers.Place
	asIdle builder.Labels
}

// statusOf says what the thread of a wall-clock sample was doing.
func (r *reader) statusOf(e *record) model.Status {
	state := r.constants.state(e.state)
	if state == "STATE_RUNNABLE" {
		return model.Running
	}
	switch at := r.constants.site(e.stack, r.roles); {
	case r.threadOf(e.thread).isIdleAt(at):
		return model.Idle
	case at.status != "":
		return at.status
	}
	return model.Other
}

// readWallClock spreads a batch, which async-profiler makes of a sleeping thread's samples, over the time that they cover.
func (r *reader) readWallClock(e *record) {
	r.hasWallClock = true
	status := r.statusOf(e)
	row, count, period := r.rowOf(e, status), max(int64(uint32(e.samples)), 1), r.settings.wallClockPeriod()
	if status == model.Sync {
		r.noteLoop(row, e)
	}
	var duration int64
	if count > 1 {
		// The span runs from the first sample to the last. Older versions do not record it.
		step := cmp.Or(max(r.nanos(e.span), 0)/(count-1), period)
		duration = min(step, longestEvent/count) * count
	}
	r.b.StartEvent(row, r.timeOf(e), duration)
	r.b.Add(row, int(wall), count)
	r.b.AddTimes(row, int(wall)+1, period, count)
}

// noteLoop remembers a sample that lies in a thread's own loop on a queue or a condition.
func (r *reader) noteLoop(row builder.Row, e *record) {
	at, t := r.constants.site(e.stack, r.roles), r.threadOf(e.thread)
	if _, known := r.wallClock.loops[row]; known || at.start == "" || t.isMain() {
		return
	}
	if place := r.wallClock.places.Add(workers.Wait{Pool: at.start, Stack: at.stack, Depth: at.depth, Track: t.track, Open: true}); place != nil {
		r.wallClock.loops[row] = sampledLoop{place, r.constants.labelsOf(origin{e.thread, e.class, model.Idle})}
	}
}

// markIdleLoops comes after the last sample.
func (r *reader) markIdleLoops() {
	for row, loop := range r.wallClock.loops {
		if loop.place.ForWork() {
			r.b.Relabel(row, loop.asIdle)
		}
	}
}
