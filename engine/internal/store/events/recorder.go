package events

import (
	"context"
	"encoding/binary"
	"math"
	"runtime/debug"
	"slices"

	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/parallel"
)

// A Recorder collects events in any order. Until their number is known it keeps
// them in a log of a few bytes each, so that the columns are allocated once.
type Recorder struct {
	// An entry of the log is the time since the entry before, the sample, and what
	// its flags announce. None is split between chunks.
	log   []chunk
	entry []byte

	count                  int
	previous               int64
	earliest, end, longest int64
	unordered, tracked     bool
	counts                 []uint32
	first                  [][]int64 // by sample type, the weight of each sample's first event
	varies                 []bool    // by sample type
}

// A chunk of the log can be read by itself.
type chunk struct {
	entries []byte
	// before counts the events of earlier chunks, and previous is the time of the last of them.
	before   int
	previous int64
}

// The flags of an entry, in the low bits of its sample.
const (
	hasDuration = 1 << iota
	hasWeights  // that differ from those of the sample's first event
	hasTrack
	flagBits = iota
)

// itsDuration stands in first for a weight that equals its event's duration.
const itsDuration = math.MinInt64

func encoded(weight, duration int64) int64 {
	if weight == duration && duration > 0 {
		return itsDuration
	}
	return weight
}

// Furthest bounds times and durations at 146 years, so that their sums and differences cannot overflow.
const Furthest = math.MaxInt64 / 2

// Len returns the number of events so far.
func (r *Recorder) Len() int { return r.count }

// Has reports whether a sample has an event.
func (r *Recorder) Has(sample int) bool { return sample < len(r.counts) && r.counts[sample] > 0 }

// Add records an event, unless all its weights are 0. Sample types that come
// after the last of the weights count as 0.
func (r *Recorder) Add(p *Piece) {
	sample, time, duration, weights := p.Sample, p.Time, p.Duration, p.Weights
	if !slices.ContainsFunc(weights, func(w int64) bool { return w != 0 }) {
		return
	}
	time = min(max(time, -Furthest/2), Furthest)
	duration = min(max(duration, 0), Furthest/4)
	if r.count == 0 {
		r.earliest, r.end = time, time
	} else if time < r.previous {
		r.unordered = true
	}
	head := uint64(sample) << flagBits
	if duration > 0 {
		head |= hasDuration
	}
	if !r.weighsAsFirst(sample, weights, duration) {
		head |= hasWeights
	}
	if p.Track != NoTrack {
		head, r.tracked = head|hasTrack, true
	}
	entry := binary.AppendUvarint(binary.AppendVarint(r.entry[:0], time-r.previous), head)
	if duration > 0 {
		entry = binary.AppendVarint(entry, duration)
	}
	if p.Track != NoTrack {
		entry = binary.AppendUvarint(entry, uint64(p.Track))
	}
	if head&hasWeights != 0 {
		entry = binary.AppendUvarint(entry, uint64(len(weights)))
		for _, w := range weights {
			entry = binary.AppendVarint(entry, w)
		}
	}
	r.write(entry)
	r.entry, r.previous = entry, time
	r.earliest, r.end, r.longest = min(r.earliest, time), max(r.end, time+duration), max(r.longest, duration)
	r.count++
}

// weighsAsFirst counts an event of a sample, and compares it with the sample's first.
func (r *Recorder) weighsAsFirst(sample uint32, weights []int64, duration int64) bool {
	r.counts = extend(r.counts, int(sample)+1)
	r.first, r.varies = extend(r.first, len(weights)), extend(r.varies, len(weights))
	r.counts[sample]++
	if r.counts[sample] == 1 {
		for t, w := range weights {
			if w != 0 {
				r.first[t] = extend(r.first[t], int(sample)+1)
				r.first[t][sample] = encoded(w, duration)
			}
		}
		return true
	}
	same := true
	for t, first := range r.first {
		if at(first, int(sample)) != encoded(at(weights, t), duration) {
			r.varies[t], same = true, false
		}
	}
	return same
}

func (r *Recorder) write(entry []byte) {
	last := len(r.log) - 1
	if last < 0 || len(r.log[last].entries)+len(entry) > cap(r.log[last].entries) {
		last++
		r.log = append(r.log, chunk{make([]byte, 0, 4096<<min(last, 8)), r.count, r.previous})
	}
	r.log[last].entries = append(r.log[last].entries, entry...)
}

func extend[T any](column []T, length int) []T {
	if len(column) >= length {
		return column
	}
	return append(column, make([]T, length-len(column))...)
}

func at(column []int64, i int) int64 {
	if i < len(column) {
		return column[i]
	}
	return 0
}

// A Plan says what becomes of the samples and sample types that a Recorder was given.
type Plan struct {
	// Samples has the old number of each sample that stays, and Types of each sample type.
	Samples []uint32
	Types   []int
}

// Table returns the events, or nil if there are none. The clock's origin is the earliest time given.
// It uses the log up, and so can be called only once.
func (r *Recorder) Table(clock Clock, plan Plan) *Table {
	if r.count == 0 {
		return nil
	}
	clock.Origin = r.earliest
	Release(r.count)
	times := memory.Make[int64](r.count)
	places := r.places(times)
	Release(r.count)
	t := &Table{
		Summary: Summary{Clock: clock, End: r.end - r.earliest, Longest: r.longest},
		Times:   times, Samples: memory.Make[uint32](r.count),
		Weights: make([]Weights, len(plan.Types)), Counts: make([]uint32, len(plan.Samples)),
	}
	if r.longest > 0 {
		t.Durations = memory.Make[int64](r.count)
	}
	if r.tracked {
		t.Tracks = memory.Make[Track](r.count)
	}
	renumbered := make([]uint32, len(r.counts))
	for sample, old := range plan.Samples {
		if r.Has(int(old)) {
			renumbered[old], t.Counts[sample] = uint32(sample), r.counts[old]
		}
	}
	for i, old := range plan.Types {
		t.Weights[i] = r.column(old, plan.Samples, t.Durations)
	}
	r.replay(true, func(event int, e *entry) {
		if event%manyEvents == manyEvents-1 {
			Release(r.count)
		}
		if places != nil {
			event = int(places[event])
		}
		t.Times[event], t.Samples[event] = e.time-r.earliest, renumbered[e.sample]
		if e.duration > 0 {
			t.Durations[event] = e.duration
		}
		if r.tracked {
			t.Tracks[event] = e.track
		}
		for i, old := range plan.Types {
			switch column := t.Weights[i].ByEvent; {
			case column == nil || t.Weights[i].Lasting:
			case len(e.weights) > 0:
				column[event] = at(e.weights, old)
			case at(r.first[old], int(e.sample)) == itsDuration:
				column[event] = e.duration
			default:
				column[event] = at(r.first[old], int(e.sample))
			}
		}
	})
	return t
}

// column makes the weights of a sample type, which are still to be filled in where they go by event.
func (r *Recorder) column(sampleType int, samples []uint32, durations []int64) Weights {
	if sampleType >= len(r.first) {
		return Weights{BySample: make([]int64, len(samples))}
	}
	if r.varies[sampleType] {
		return Weights{ByEvent: memory.Make[int64](r.count)}
	}
	weights := make([]int64, len(samples))
	for sample, old := range samples {
		weights[sample] = at(r.first[sampleType], int(old))
	}
	if !slices.Contains(weights, itsDuration) {
		return Weights{BySample: weights}
	}
	for sample, w := range weights {
		if w == itsDuration {
			weights[sample] = 1
		} else if w != 0 {
			return Weights{ByEvent: memory.Make[int64](r.count)}
		}
	}
	return Weights{BySample: weights, ByEvent: durations, Lasting: true}
}

// places returns where each entry belongs in order of time, or nil if they are in order.
func (r *Recorder) places(scratch []int64) []uint32 {
	if !r.unordered {
		return nil
	}
	r.replay(false, func(event int, e *entry) { scratch[event] = e.time - r.earliest })
	places := memory.Make[uint32](r.count)
	for place, event := range Order(r.count, r.end-r.earliest, func(event uint32) int64 { return scratch[event] }) {
		places[event] = uint32(place)
	}
	return places
}

type entry struct {
	sample         uint32
	track          Track
	time, duration int64
	weights        []int64 // empty if they are those of the sample's first event
}

// manyEvents take so much memory that it is worth a collection to give some back.
const manyEvents = 3_000_000

// Release gives unused memory back to the system, after a step of the work on a number of events.
// Their columns are allocated in one go, so the collector would come too late to make room for them.
func Release(events int) {
	if events >= manyEvents {
		debug.FreeOSMemory()
	}
}

// replay reads the log on all cores. The last reading lets go of each chunk that it has passed.
func (r *Recorder) replay(last bool, read func(event int, e *entry)) {
	parallel.Must(parallel.Queue(context.Background(), len(r.log), func(i int) error {
		r.log[i].replay(read)
		if last {
			r.log[i] = chunk{}
		}
		return nil
	}))
}

func (c chunk) replay(read func(event int, e *entry)) {
	e, rest := entry{time: c.previous}, c.entries
	unsigned := func() uint64 {
		value, n := binary.Uvarint(rest)
		rest = rest[n:]
		return value
	}
	signed := func() int64 {
		value, n := binary.Varint(rest)
		rest = rest[n:]
		return value
	}
	for event := c.before; len(rest) > 0; event++ {
		e.time += signed()
		head := unsigned()
		e.sample, e.track, e.duration, e.weights = uint32(head>>flagBits), NoTrack, 0, e.weights[:0]
		if head&hasDuration != 0 {
			e.duration = signed()
		}
		if head&hasTrack != 0 {
			e.track = Track(unsigned())
		}
		if head&hasWeights != 0 {
			for range unsigned() {
				e.weights = append(e.weights, signed())
			}
		}
		read(event, &e)
	}
}
