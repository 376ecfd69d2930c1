package timeline

import (
	"context"
	"slices"
	"sort"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// latestWakeup is how long after the end of a wait its wakeup may be recorded. JFR notes the two on different threads.
const latestWakeup = int64(time.Millisecond)

// waker returns whoever ended an event that is a wait.
func (l *Lanes) waker(ctx context.Context, event uint32) (model.Waker, error) {
	w, found := l.wakeupOf(int(event))
	if !found {
		return model.Waker{}, nil
	}
	out := model.Waker{Time: time.Duration(w.Time), Lane: model.NoLane, Yielded: w.Kind == events.Yielded}
	if nearest := l.nearestOn(w.Waker, w.Time, func(int) bool { return true }); nearest >= 0 {
		out.Thread = l.threadName(l.Samples[nearest])
	}
	if shown := l.nearestOn(w.Waker, w.Time, func(event int) bool { return l.shows(uint32(event)) }); shown >= 0 {
		out.Lane = model.LaneID(l.laneOf[l.Samples[shown]])
	}
	if w.Sample != events.NoSample {
		origins, err := l.frameOrigins(ctx)
		if err != nil {
			return model.Waker{}, err
		}
		stack := l.view.WholeStack(int(w.Sample))
		own := slices.IndexFunc(stack, func(frame uint32) bool { return origins.Of(frame&^view.Inlined).Owner == model.Program })
		if len(stack) > 0 {
			out.Function = l.view.Frames[stack[max(own, 0)]&^view.Inlined].Function
		}
	}
	out.Found = out.Lane != model.NoLane || out.Thread != "" || out.Function != ""
	return out, nil
}

func (l *Lanes) threadName(sample uint32) string {
	table := l.view.Tags()
	key := table.Find(table.ThreadKey)
	for _, id := range table.Of(l.view.Catalog.Index.LabelSets[sample]) {
		if value := table.Values[id]; value.Key == key {
			return value.String()
		}
	}
	return ""
}

// wakeupOf returns the wakeup of an event's track that lies nearest to the end of its wait.
func (l *Lanes) wakeupOf(event int) (best events.Wakeup, found bool) {
	track, start, wakeups := l.Track(event), l.Times[event], l.Marks.Wakeups
	status := l.status(l.Samples[event])
	if track == events.NoTrack || l.Duration(event) == 0 || status == model.Running || len(wakeups) == 0 {
		return best, false
	}
	kind, end := events.Unblocked, l.endOfWait(event)
	if status == model.Ready {
		kind = events.Yielded
	}
	// One in the first half is taken for a late one of the wait before.
	first := sort.Search(len(wakeups), func(i int) bool { return wakeups[i].Time > start+(end-start)/2 })
	for _, w := range wakeups[first:] {
		if w.Time > end+latestWakeup || w.Time > end && found {
			break
		}
		if w.Woken != track || w.Kind != kind {
			continue
		}
		if w.Time > end {
			return w, !l.waitsAgain(track, end, w.Time)
		}
		best, found = w, true
	}
	return best, found
}

// endOfWait follows a wait that was recorded in pieces to the end of the last.
func (l *Lanes) endOfWait(event int) int64 {
	end := l.Times[event] + l.Duration(event)
	for next := l.Before(end); next < l.Len() && l.Times[next] == end; next++ {
		if l.Samples[next] == l.Samples[event] && l.Track(next) == l.Track(event) && l.Duration(next) > 0 && !l.wokenAt(l.Track(event), end) {
			end += l.Duration(next)
			next = l.Before(end) - 1
		}
	}
	return end
}

func (l *Lanes) wokenAt(track events.Track, time int64) bool {
	wakeups := l.Marks.Wakeups
	for i := sort.Search(len(wakeups), func(i int) bool { return wakeups[i].Time >= time }); i < len(wakeups) && wakeups[i].Time == time; i++ {
		if wakeups[i].Woken == track {
			return true
		}
	}
	return false
}

// waitsAgain reports whether a track begins another wait from one time up to another.
func (l *Lanes) waitsAgain(track events.Track, from, to int64) bool {
	for event := l.Before(from); event < l.Len() && l.Times[event] < to; event++ {
		if l.Track(event) == track && l.Duration(event) > 0 && l.status(l.Samples[event]) != model.Running {
			return true
		}
	}
	return false
}

// nearestOn returns the last event of a track that starts before a time and passes a test, or else the first after it, or -1.
func (l *Lanes) nearestOn(track events.Track, time int64, test func(event int) bool) int {
	if track == events.NoTrack {
		return -1
	}
	at := l.Before(time)
	for event := at - 1; event >= 0; event-- {
		if l.Tracks[event] == track && test(event) {
			return event
		}
	}
	for event := at; event < l.Len(); event++ {
		if l.Tracks[event] == track && test(event) {
			return event
		}
	}
	return -1
}
