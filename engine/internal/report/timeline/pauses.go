package timeline

import (
	"math"
	"slices"
	"time"

	"proflens/engine/internal/store/events"
	"proflens/model"
)

// RuntimeIn sums up the pauses and the heap's sizes in a range.
func RuntimeIn(m *events.Marks, r model.TimeRange) model.RuntimeFigures {
	from, to := int64(r.From), int64(r.To)
	if from == 0 {
		from = math.MinInt64
	}
	if to == 0 {
		to = events.Forever
	}
	out := model.RuntimeFigures{Heap: heapIn(m.Heap, from, to)}
	for _, p := range m.Pauses {
		if p.Start >= to {
			break
		}
		if p.Start+max(p.Duration, 1) <= from {
			continue
		}
		add := func(f *model.PauseFigures) {
			f.Count++
			f.Total += time.Duration(min(p.Start+p.Duration, to) - max(p.Start, from))
			if f.Count == 1 || time.Duration(p.Duration) > f.Longest.Duration {
				f.Longest = model.Pause{Start: time.Duration(p.Start), Duration: time.Duration(p.Duration), Name: m.Text(p.Name)}
			}
		}
		switch p.Kind {
		case events.ConcurrentGC:
			add(&out.Collections)
		case events.GCPause:
			add(&out.GCPauses)
			add(&out.Pauses)
		default:
			add(&out.Pauses)
		}
	}
	return out
}

// A bandKey is what the pauses of a band have in common: whether they ran beside the program, and the tracks that they concern.
type bandKey struct {
	concurrent  bool
	first, last events.Track
}

// A band tells how long some pauses have lasted up to any time, in two binary searches.
type band struct{ starts, ends instants }

// instants are sorted times. Entry i of sums is the sum of the first i, which may wrap around harmlessly.
type instants struct{ times, sums []int64 }

func (s *instants) finish() {
	slices.Sort(s.times)
	s.sums = make([]int64, len(s.times)+1)
	for i, t := range s.times {
		s.sums[i+1] = s.sums[i] + t
	}
}

// elapsed returns the sum of the times that have passed since each instant before t.
func (s *instants) elapsed(t int64) int64 {
	n, _ := slices.BinarySearch(s.times, t)
	return int64(n)*t - s.sums[n]
}

func newBands(pauses []events.Pause) map[bandKey]*band {
	bands := map[bandKey]*band{}
	for _, p := range pauses {
		key := bandKey{p.Kind == events.ConcurrentGC, p.First, p.Last}
		b := bands[key]
		if b == nil {
			b = &band{}
			bands[key] = b
		}
		b.starts.times, b.ends.times = append(b.starts.times, p.Start), append(b.ends.times, p.Start+max(p.Duration, 1))
	}
	for _, b := range bands {
		b.starts.finish()
		b.ends.finish()
	}
	return bands
}

// between returns the length of the pauses between each edge and the next.
func (b *band) between(edges []int64) []int64 {
	lengths := make([]int64, len(edges))
	for i, t := range edges {
		lengths[i] = b.starts.elapsed(t) - b.ends.elapsed(t)
	}
	return differences(lengths)
}

// findThreads lists the tracks of each lane, if some pause concerns only part of the recording.
func (l *Lanes) findThreads() {
	if l.Tracks == nil || !slices.ContainsFunc(l.Marks.Pauses, func(p events.Pause) bool { return p.Last != events.NoTrack }) {
		return
	}
	l.threads = make([][]events.Track, len(l.list))
	for id, lane := range slices.Backward(l.list) {
		threads := l.threads[id]
		for _, t := range l.layers[id] {
			for i := 0; i < len(t.byStart) && !lane.HasChildren; i++ {
				if thread := l.Tracks[t.byStart[i]]; len(threads) == 0 || threads[len(threads)-1] != thread {
					threads = append(threads, thread)
				}
			}
		}
		slices.Sort(threads)
		l.threads[id] = slices.Clone(slices.Compact(threads))
		if lane.Parent != model.NoLane {
			l.threads[lane.Parent] = append(l.threads[lane.Parent], l.threads[id]...)
		}
	}
}

func (l *Lanes) concerns(key bandKey, lane model.LaneID) bool {
	if key.last == events.NoTrack || l.threads == nil {
		return true
	}
	threads := l.threads[lane]
	i, _ := slices.BinarySearch(threads, key.first)
	return i < len(threads) && threads[i] <= key.last
}

// Runtime sums up the pauses and the heap's sizes in a range.
func (l *Lanes) Runtime(r model.TimeRange) model.RuntimeFigures { return RuntimeIn(&l.Marks, r) }

// DrawRuntime returns the pauses and the heap's size in each pixel of a window.
func (l *Lanes) DrawRuntime(w model.LaneWindow) (model.RuntimeRows, error) {
	if err := l.checkWindow(w); err != nil {
		return model.RuntimeRows{}, err
	}
	edges := evenly(int64(w.From), int64(w.To), w.Pixels)
	out := model.RuntimeRows{ByLane: make([]model.Bands, len(w.Lanes)), Heap: l.heap.between(edges)}
	for key, b := range l.bands {
		lengths := b.between(edges)
		add := func(to *model.Bands) {
			if key.concurrent {
				to.Collections = plus(to.Collections, lengths)
			} else {
				to.Pauses = plus(to.Pauses, lengths)
			}
		}
		add(&out.Bands)
		for i, lane := range w.Lanes {
			if l.concerns(key, lane) {
				add(&out.ByLane[i])
			}
		}
	}
	return out, nil
}
