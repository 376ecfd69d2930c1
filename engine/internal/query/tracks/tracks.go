// Package tracks looks up a recording's events and marks by the thread or the span that they belong to.
package tracks

import (
	"iter"
	"sort"
	"sync"

	"proflens/engine/internal/store/events"
)

// An Index groups the columns of a table. Each grouping is made when it is first needed. It is safe for concurrent use.
type Index struct {
	*events.Table
	eventsOf, wakeupsOf, startedBy, partsOf, logsOf func() groups
}

// groups lists, for each key, the positions that have it, in their order.
type groups struct{ starts, members []uint32 }

func grouped(n int, key func(position int) uint32) func() groups {
	return sync.OnceValue(func() groups {
		var last uint32
		for i := range n {
			last = max(last, key(i))
		}
		// Counting two places further on lets the filling below leave each start where it belongs.
		g := groups{starts: make([]uint32, int(last)+3), members: make([]uint32, n)}
		for i := range n {
			g.starts[key(i)+2]++
		}
		for k := 1; k < len(g.starts); k++ {
			g.starts[k] += g.starts[k-1]
		}
		for i := range n {
			next := &g.starts[key(i)+1]
			g.members[*next] = uint32(i)
			*next++
		}
		return g
	})
}

func (g groups) of(key uint32) []uint32 {
	if int(key)+1 >= len(g.starts) {
		return nil
	}
	return g.members[g.starts[key]:g.starts[key+1]]
}

// New returns the index of a table.
func New(t *events.Table) *Index {
	m := &t.Marks
	return &Index{
		Table:     t,
		eventsOf:  grouped(len(t.Tracks), func(i int) uint32 { return uint32(t.Tracks[i]) }),
		wakeupsOf: grouped(len(m.Wakeups), func(i int) uint32 { return uint32(m.Wakeups[i].Woken) }),
		partsOf:   grouped(len(m.Parts), func(i int) uint32 { return m.Parts[i].Span }),
		logsOf:    grouped(len(m.Logs), func(i int) uint32 { return m.Logs[i].Span }),
		startedBy: grouped(len(m.Wakeups), func(i int) uint32 {
			if w := &m.Wakeups[i]; w.Kind == events.Started {
				return uint32(w.Waker)
			}
			return uint32(events.NoTrack)
		}),
	}
}

// A Window is a stretch of one track's time.
type Window struct {
	Track    events.Track
	From, To int64
}

// EndOf returns when an event is over.
func (x *Index) EndOf(event int) int64 { return x.Times[event] + x.Duration(event) }

// Events returns the events of a track, in order of time.
func (x *Index) Events(track events.Track) []uint32 {
	if track == events.NoTrack {
		return nil
	}
	return x.eventsOf().of(uint32(track))
}

// Backward yields the events that have a part in a window, the latest first.
func (x *Index) Backward(w Window) iter.Seq[int] {
	return func(yield func(int) bool) {
		all := x.Events(w.Track)
		for i := sort.Search(len(all), func(i int) bool { return x.Times[all[i]] >= w.To }) - 1; i >= 0; i-- {
			switch event := int(all[i]); {
			case x.Times[event] >= w.From || x.EndOf(event) > w.From:
				if !yield(event) {
					return
				}
			case x.Duration(event) > 0: // an instant may lie within an event that began before it
				return
			}
		}
	}
}

// LastWakeup returns the last wakeup of a kind that a track got in a window, which includes its end.
func (x *Index) LastWakeup(w Window, kind events.WakeupKind) (events.Wakeup, bool) {
	wakeups, own := x.Marks.Wakeups, x.wakeupsOf().of(uint32(w.Track))
	for i := sort.Search(len(own), func(i int) bool { return wakeups[own[i]].Time > w.To }) - 1; i >= 0 && wakeups[own[i]].Time > w.From; i-- {
		if wakeups[own[i]].Kind == kind {
			return wakeups[own[i]], true
		}
	}
	return events.Wakeup{}, false
}

// Start returns the wakeup by which a track was started.
func (x *Index) Start(track events.Track) (events.Wakeup, bool) {
	if own := x.wakeupsOf().of(uint32(track)); len(own) > 0 && x.Marks.Wakeups[own[0]].Kind == events.Started {
		return x.Marks.Wakeups[own[0]], true
	}
	return events.Wakeup{}, false
}

// Logs returns the messages of a span, in order of time.
func (x *Index) Logs(span uint32) (logs []events.Log) {
	for _, position := range x.logsOf().of(span) {
		logs = append(logs, x.Marks.Logs[position])
	}
	return logs
}
