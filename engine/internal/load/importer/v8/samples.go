package v8

import (
	"fmt"
	"math"
	"sort"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
)

// The positions of the sample types. Samples of (idle) count only in the last two.
const (
	samplesType = iota
	cpuType
	WallSamplesType
	WallType
)

// NewBuilder returns a builder with the sample types that AddSamples fills. More can be appended.
func NewBuilder() *builder.Builder {
	cpu := builder.ValueType{Type: "cpu", Unit: "nanoseconds"}
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"}, cpu,
		builder.ValueType{Type: "wall_samples", Unit: "count"}, builder.ValueType{Type: "wall", Unit: "nanoseconds"})
	b.DefaultType, b.PeriodType = cpu.Type, cpu
	return b
}

// Samples are those of one thread. Times are in microseconds.
type Samples struct {
	Start, End float64
	// Nodes holds each sample's node, and Deltas the time since the one before, or since Start.
	Nodes  []int64
	Deltas []float64
	// Lines, which only traces have, holds each sample's line. It is 0 where unknown.
	Lines  []int64
	Labels builder.Labels
	Track  events.Track
	// Each, unless it is nil, is told the position of each sample and the time that it got, in nanoseconds.
	Each func(sample int, from, to int64)
}

// A dealer hands out a node's lines to its samples. V8 does not say which sample
// fell on which line, so each line gets its share, spread evenly over time.
type dealer struct {
	parts         []part
	n, at, stride int64
	depth         int64
	state         State
	blocked       bool
}

func (t *Tree) newDealer(id, n int64) (*dealer, error) {
	parts, err := t.split(id, n)
	if err != nil {
		return nil, err
	}
	// A stride without a factor of n visits every place once.
	stride := int64(float64(n) / math.Phi)
	for gcd(stride, n) != 1 {
		stride++
	}
	return &dealer{parts: parts, n: n, stride: stride, depth: int64(len(t.stack)), state: t.State(id), blocked: t.inBlockingCall(id)}, nil
}

func (d *dealer) next() builder.Stack {
	d.at = (d.at + d.stride) % d.n
	return d.parts[sort.Search(len(d.parts), func(i int) bool { return d.parts[i].end > d.at })].stack
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// AddSamples gives each sample the time until the next, as DevTools does. V8's clock
// can step back; such a sample gets no time. It returns the frames of all samples.
func (t *Tree) AddSamples(s Samples) (frames int64, err error) {
	if len(s.Deltas) != len(s.Nodes) {
		return 0, fmt.Errorf("the V8 profile has %d samples but %d time deltas", len(s.Nodes), len(s.Deltas))
	}
	counts, dealers := map[int64]int64{}, map[int64]*dealer{}
	for _, id := range s.Nodes {
		counts[id]++
	}
	var clock float64
	var at int64
	for i, id := range s.Nodes {
		if i == 0 {
			clock = s.Deltas[0]
			at = nanos(clock)
		}
		if i+1 < len(s.Deltas) {
			clock += s.Deltas[i+1]
		} else {
			clock = s.End - s.Start
		}
		d := dealers[id]
		if d == nil {
			d, err = t.newDealer(id, counts[id])
			if err != nil {
				return 0, err
			}
			dealers[id] = d
		}
		stack := d.next()
		if i < len(s.Lines) && s.Lines[i] > 0 {
			stack, err = t.onLine(id, s.Lines[i])
			if err != nil {
				return 0, err
			}
		}
		next := max(nanos(clock), at)
		from := nanos(s.Start) + at
		t.add(t.b.EventOf(stack, s.Labels, from, 0), d.state == Idle, 1, next-at)
		t.b.OnTrack(s.Track)
		if s.Each != nil {
			s.Each(i, from, from+next-at)
		}
		if d.state != Idle {
			t.busy += next - at
		}
		if d.state == Collecting {
			t.collect(from, next-at)
		}
		if d.blocked {
			t.blocked += next - at
		}
		at, frames = next, frames+d.depth
	}
	return frames, t.b.Err()
}

func (t *Tree) collect(from, duration int64) {
	if n := len(t.Collections); n > 0 && t.Collections[n-1].Start+t.Collections[n-1].Duration == from {
		t.Collections[n-1].Duration += duration
	} else if duration > 0 {
		t.Collections = append(t.Collections, events.Pause{Start: from, Duration: duration, Kind: events.GCPause})
	}
}

// addHits shares the duration evenly, for a profile that has only counts.
func (t *Tree) addHits() error {
	var hits float64
	for _, c := range t.calls {
		hits += float64(max(c.hits, 0))
	}
	t.b.Period = int64(float64(t.b.DurationNanos) / max(hits, 1))
	for _, c := range t.calls {
		if c.hits <= 0 {
			continue
		}
		parts, err := t.split(c.id, c.hits)
		if err != nil {
			return err
		}
		var done int64
		for _, p := range parts {
			if p.end > done {
				t.add(t.b.SampleOf(p.stack, 0), c.state == Idle, p.end-done, t.b.Period)
				done = p.end
			}
		}
	}
	return t.b.Err()
}

func (t *Tree) add(row builder.Row, idle bool, count, each int64) {
	if !idle {
		t.b.Add(row, samplesType, count)
		t.b.AddTimes(row, cpuType, each, count)
	}
	t.b.Add(row, WallSamplesType, count)
	t.b.AddTimes(row, WallType, each, count)
}

func nanos(microseconds float64) int64 {
	const most = 1 << 61
	return int64(math.Round(min(max(microseconds*1e3, -most), most)))
}
