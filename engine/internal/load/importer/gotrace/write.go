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

// write adds a stretch to its sample type, and to wall time.
func (f *follower) write(s stretch, labels builder.Labels) builder.Row {
	row, duration := f.startEvent(s, labels)
	if s.sampleType == cpuSamples {
		f.b.Add(row, cpuSamples, 1)
		return row
	}
	f.b.OnTrack(s.track)
	f.b.Add(row, wall, duration)
	if s.sampleType != wall {
		f.b.Add(row, s.sampleType, duration)
	}
	return row
}

func (f *follower) startEvent(s stretch, labels builder.Labels) (row builder.Row, duration int64) {
	var stored builder.Stack
	if s.stack != nil {
		stored = s.stack.stored
	}
	duration = max(int64(s.to.Sub(s.from)), 0)
	return f.b.EventOf(stored, labels, f.since(s.from), duration), duration
}

// writeReady writes a wait for a CPU. Its wall time lies at the goroutine's own
// stack, and is the collector's for as long as that had stopped the world.
func (f *follower) writeReady(tags set, s stretch) {
	ready, own, stops := f.tags.labels(tags), cmp.Or(s.waitsAt, tags.thread.pool.start), f.runtime.stopsDuring(s.from, s.to)
	if own == s.stack && len(stops) == 0 {
		f.write(s, ready)
		return
	}
	row, duration := f.startEvent(s, ready)
	f.b.Add(row, s.sampleType, duration)

	end := s.to
	s.sampleType, s.stack, tags.status = wall, own, model.GC
	for _, stop := range stops {
		s.to = max(s.from, stop.from)
		f.write(s, ready)
		s.from, s.to = s.to, min(end, stop.to)
		f.write(s, f.tags.labels(tags))
		s.from = s.to
	}
	s.to = end
	f.write(s, ready)
}
