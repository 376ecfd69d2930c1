package index

import (
	"slices"

	"github.com/zeebo/xxh3"

	"proflens/engine/internal/store/cache"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/intern"
	"proflens/internal/units"
)

// timeKeys are the labels that say when a sample was taken: our own, Datadog's,
// and that of Google's converter for perf.data. The first that a profile has counts.
var timeKeys = []string{events.TimeKey, "end_timestamp_ns", "timestamp_ns"}

// A timeLabel is the value of one key in each label set.
type timeLabel struct {
	clock events.Clock
	// at holds, by set, the label's position in Labels, or None.
	at []uint32
}

// findTimes returns a key's labels, if they all are times in one unit, and no sample has two.
func (x *Index) findTimes(key string) (found timeLabel, ok bool) {
	var unit StringID
	for set := range uint32(x.Sets()) {
		for i := x.LabelStarts[set]; i < x.LabelStarts[set+1]; i++ {
			l := x.Labels[i]
			if x.Borrow(l.Key) != key || l.Unit == 0 && l.Value == 0 {
				continue
			}
			if l.Unit == TextUnit {
				return found, false
			}
			if found.at == nil {
				unit, found.at = l.Unit, slices.Repeat([]uint32{None}, x.Sets())
				found.clock = events.Clock{Key: key, Unit: x.String(unit), Tick: tickOf(key, x.String(unit))}
			}
			tick := found.clock.Tick
			if tick == 0 || l.Unit != unit || found.at[set] != None || l.Value < -events.Furthest/2/tick || l.Value > events.Furthest/tick {
				return found, false
			}
			found.at[set] = i
		}
	}
	return found, found.at != nil
}

// numericKeys returns the keys of the labels that are no text.
func (x *Index) numericKeys() map[string]bool {
	keys, seen := map[string]bool{}, make([]bool, len(x.Strings))
	for _, l := range x.Labels {
		if l.Unit != TextUnit && !seen[l.Key] {
			keys[x.String(l.Key)], seen[l.Key] = true, true
		}
	}
	return keys
}

// tickOf returns the length of a time label's unit in nanoseconds, or 0 if it is not one of time.
func tickOf(key, unit string) int64 {
	if u := units.Parse(unit); u.Dimension == units.Time {
		return int64(u.Factor)
	}
	if unit == "" && key != events.TimeKey && key != events.SpanKey {
		return 1 // the key ends in _ns
	}
	return 0
}

// nanos returns the time in a label set, or 0.
func (t timeLabel) nanos(x *Index, set uint32) int64 {
	if t.at == nil || t.at[set] == None {
		return 0
	}
	return x.Labels[t.at[set]].Value * t.clock.Tick
}

// addEvents gives the index the table that came with its bytes. Failing that, it turns
// a time label into events, and joins the samples that differ only in it.
func (d *decoder) addEvents() {
	x := &d.x
	if d.events != nil || d.timeless {
		x.Events = d.events
		return
	}
	numeric := x.numericKeys()
	for _, key := range timeKeys {
		if !numeric[key] {
			continue
		}
		times, ok := x.findTimes(key)
		if !ok {
			continue
		}
		spans, ok := x.findTimes(events.SpanKey)
		if !ok {
			spans = timeLabel{}
		}
		*x = x.lifted(times, spans)
		return
	}
}

func (x *Index) lifted(times, spans timeLabel) Index {
	j := joiner{Index: *x}
	j.StackStarts, j.Stacks, j.LabelSets, j.Values = []uint32{0}, nil, nil, make([][]int64, len(x.Values))
	j.LabelStarts, j.Labels = []uint32{0, 0}, nil
	var recorder events.Recorder
	var sets labelSets
	var labels []Label
	weights := make([]int64, len(x.Values))
	for record, set := range x.LabelSets {
		timed := times.at[set] != None
		labels = labels[:0]
		for i := x.LabelStarts[set]; i < x.LabelStarts[set+1]; i++ {
			if !timed || i != times.at[set] && (spans.at == nil || i != spans.at[set]) {
				labels = append(labels, x.Labels[i])
			}
		}
		for t := range weights {
			weights[t] = x.Values[t][record]
		}
		withoutTimes, isNew := sets.number(cache.Bytes(labels))
		if isNew {
			j.addSet(labels)
		}
		if timed {
			sample := j.join(x.Stack(record), withoutTimes, weights)
			recorder.Add(&events.Piece{Sample: sample, Time: times.nanos(x, set), Duration: spans.nanos(x, set), Weights: weights})
		} else {
			j.add(x.Stack(record), withoutTimes, weights)
		}
	}
	j.Events = recorder.Table(times.clock, events.Unchanged(j.Samples(), len(x.Values)))
	if j.Events == nil {
		return *x
	}
	j.Events.InBytes = true
	return j.Index
}

// A joiner makes the sample columns of an index.
type joiner struct {
	Index
	timed intern.Index // of the samples that events share
}

// join adds values to the sample with this stack and set. Values of opposite signs
// stay apart, since a total counts each record by its size.
func (j *joiner) join(stack []uint32, set uint32, values []int64) uint32 {
	hash := xxh3.HashSeed(cache.Bytes(stack), uint64(set))
	sample, ok := j.timed.Find(hash, func(sample uint32) bool {
		for t, value := range values {
			if sum := j.Values[t][sample]; sum < 0 && value > 0 || sum > 0 && value < 0 {
				return false
			}
		}
		return j.LabelSets[sample] == set && slices.Equal(j.Stack(int(sample)), stack)
	})
	if !ok {
		sample = j.add(stack, set, values)
		j.timed.Add(hash, sample)
		return sample
	}
	for t, value := range values {
		j.Values[t][sample] += value
	}
	return sample
}

func (j *joiner) add(stack []uint32, set uint32, values []int64) uint32 {
	j.Stacks = append(room(j.Stacks, len(stack)), stack...)
	j.StackStarts, j.LabelSets = append(j.StackStarts, uint32(len(j.Stacks))), append(j.LabelSets, set)
	for t, value := range values {
		j.Values[t] = append(j.Values[t], value)
	}
	return uint32(j.Samples() - 1)
}
