package spans

import (
	"slices"
	"time"

	"proflens/engine/internal/query/tracks"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// findStalls returns the times in which the whole program may have stood still, as on a busy machine. A trace does
// not record that. What shows is a silence on all tracks, after which several sleeps that were overdue end at once.
func (r *recording) findStalls() (found pauses) {
	const shortest, atOnce = 2 * time.Millisecond, 500 * time.Microsecond
	for next := 1; next < r.Len() && r.statuses != nil; next++ {
		from, to := r.Times[next-1], r.Times[next]
		if to-from < int64(shortest) {
			continue
		}
		sleepers := 0
		for event := next; event < r.Len() && r.Times[event] < to+int64(atOnce) && sleepers < 2; event++ {
			if r.followsSleepSince(event, from) {
				sleepers++
			}
		}
		if sleepers == 2 {
			found.add(events.Pause{Start: from, Duration: to - from})
		}
	}
	return found
}

// followsSleepSince reports whether an event is the first after a sleep that was under way at a time.
// A sleep that had to wait for another goroutine to leave the CPU does not count.
func (r *recording) followsSleepSince(event int, since int64) bool {
	own := r.Events(r.Track(event))
	at, _ := slices.BinarySearch(own, uint32(event))
	if at == 0 || r.statusOf(int(own[at-1])) != model.Sleep || r.Times[own[at-1]] > since {
		return false
	}
	_, yielded := r.LastWakeup(tracks.Window{Track: r.Track(event), From: since, To: r.Times[event]}, events.Yielded)
	return !yielded
}
