package timeline

import (
	"context"
	"slices"
	"time"

	"proflens/engine/internal/query/view"
	"proflens/model"
)

// pixelsPerEvent is the least room, on average, at which single events can be told apart.
const pixelsPerEvent = 4

func (l *Lanes) event(event uint32, found []uint32) model.Event {
	return model.Event{
		Time: time.Duration(l.Times[event]), Duration: time.Duration(l.Duration(int(event))), Value: l.weight(event),
		Matched: found != nil && found[l.Samples[event]] != 0,
	}
}

// before returns how many events of a track start before a time, and how many of them are over by then.
func (l *Lanes) before(t *track, at edge) (started, ended int) {
	started, _ = slices.BinarySearch(t.byStart, at.before)
	if t.byEnd == nil {
		return started, started
	}
	return started, gallopBack(t.byEnd[:started], func(event uint32) bool { return l.last(event) < at.time })
}

// singles returns a track's events between two edges, or nil if there are too many.
func (l *Lanes) singles(t *track, from, to edge, most int, found []uint32) []model.Event {
	first, over := l.before(t, from)
	end, _ := l.before(t, to)
	if end-over > most {
		return nil
	}
	all := make([]model.Event, end-over)
	for i, event := range t.byStart[first:end] {
		all[first-over+i] = l.event(event, found)
	}
	// The rest began earlier, and are still under way.
	for missing, i := first-over, first-1; missing > 0; i-- {
		if event := t.byStart[i]; l.last(event) >= from.time {
			missing--
			all[missing] = l.event(event, found)
		}
	}
	return all
}

// around returns the events of a track that may be nearest to a time: the next to start, and then one under way or the last to end.
func (l *Lanes) around(t *track, now int64) (near []uint32) {
	started, ended := l.before(t, edge{now + 1, uint32(l.Before(now + 1))})
	if started < len(t.byStart) {
		near = append(near, t.byStart[started])
	}
	switch {
	case started > ended:
		for l.last(t.byStart[started-1]) <= now {
			started--
		}
		near = append(near, t.byStart[started-1])
	case ended > 0 && t.byEnd != nil:
		near = append(near, t.byEnd[ended-1])
	case ended > 0:
		near = append(near, t.byStart[ended-1])
	}
	return near
}

// At returns the event of a lane that is under way at a time, or else the nearest within reach. Of several statuses, idle comes last.
func (l *Lanes) At(ctx context.Context, p model.Probe) (model.Moment, error) {
	if err := l.check(p.Lane); err != nil {
		return model.Moment{}, err
	}
	var nearest uint32
	now, reach, found := int64(p.Time), int64(p.Reach), false
	for layer := range slices.Backward(l.layers[p.Lane]) {
		if l.layerOf != nil && p.Status != "" && p.Status != model.Statuses[layer] {
			continue
		}
		for _, event := range l.around(&l.layers[p.Lane][layer], now) {
			if distance := max(l.Times[event]-now, now-l.last(event), 0); distance <= reach {
				nearest, reach, found = event, distance, true
			}
		}
	}
	if !found {
		return model.Moment{}, nil
	}
	sample := l.Samples[nearest]
	m := model.Moment{Found: true, Event: l.event(nearest, nil), Lane: model.LaneID(l.laneOf[sample]), Status: l.status(sample)}
	for _, frame := range l.view.Stacks()(int(sample)) {
		m.Stack = append(m.Stack, l.view.Frames[frame&^view.Inlined])
	}
	slices.Reverse(m.Stack)
	var err error
	if m.Status != "" {
		m.Waker, err = l.waker(ctx, nearest)
	}
	return m, err
}
