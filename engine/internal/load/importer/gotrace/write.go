package gotrace

import (
	"cmp"

	"proflens/engine/internal/load/builder"
	"proflens/model"
)

// writeOf writes a stretch of a goroutine whose thread is known, or holds it for the CPU samples.
func (f *follower) writeOf(t *thread, s stretch) {
	if s.status == model.Running && t.pool.collects {
		s.status = model.GC
	}
	s.stack, s.waitsAt = f.stacks.outsideParking(s.stack), f.stacks.outsideParking(s.waitsAt)
	tags := set{t, s.scope, s.state, s.status}
	labels, kind := f.tags.labels(tags), runKind{t.pool, s.scope, s.status}
	switch {
	case s.stack == nil && s.sampleType == running && !f.unsampled.noSamples:
		f.holdRun(kind, heldRun{labels, s.track, s.from, s.to})
		return
	case s.stack == nil && (s.sampleType == running || s.sampleType == otherWait):
		s.stack = t.pool.start
	case s.spare > 0:
		similar := f.unsampled.of(kind)
		similar.spares = append(similar.spares, spareTime{s.stack, s.spare})
	}
	if s.status == model.Ready {
		f.writeReady(tags, s)
	} else {
		f.noteWait(f.write(s, labels), tags, s)
	}
}

// write adds a stretch to its sample type and to wall time. The wall time of a wait for a CPU is left to writeReady.
func (f *follower) write(s stretch, labels builder.Labels) builder.Row {
	var stored builder.Stack
	if s.stack != nil {
		stored = s.stack.stored
	}
	duration := max(int64(s.to.Sub(s.from)), 0)
	row := f.b.EventOf(stored, labels, f.since(s.from), duration)
	f.b.OnTrack(s.track)
	if s.sampleType == cpuSamples {
		f.b.Add(row, cpuSamples, 1)
		return row
	}
	f.b.Add(row, s.sampleType, duration)
	if s.sampleType != wall && s.status != model.Ready {
		f.b.Add(row, wall, duration)
	}
	return row
}

// writeReady writes a wait for a CPU. Its own sample type has the waker's stack. Its wall time
// lies at the goroutine's own, and is the collector's for as long as that had stopped the world.
func (f *follower) writeReady(tags set, s stretch) {
	withStatus := func(status model.Status) builder.Labels {
		tags.status = status
		return f.tags.labels(tags)
	}
	f.write(s, withStatus(""))
	end := s.to
	s.sampleType, s.stack = wall, cmp.Or(s.waitsAt, tags.thread.pool.start)
	for _, stop := range f.runtime.stopsDuring(s.from, end) {
		s.to = max(s.from, stop.from)
		f.write(s, withStatus(model.Ready))
		s.from, s.to = s.to, min(end, stop.to)
		f.write(s, withStatus(model.GC))
		s.from = s.to
	}
	s.to = end
	f.write(s, withStatus(model.Ready))
}
