package events

import (
	"math"
	"slices"
)

// Forever is the end of a range that has none.
const Forever = math.MaxInt64

// A Selection is some of a table's events, cut to a range of time.
type Selection struct {
	*Table
	From, To int64
	// Keep, unless it is nil, picks among the events by their sample and their start.
	Keep func(sample uint32, time int64) bool
}

// All selects every event.
func (t *Table) All() Selection { return Selection{Table: t, To: Forever} }

// Keeps reports whether an event is outside the gap, and Keep lets it pass.
func (s *Selection) Keeps(event int) bool {
	time := s.Times[event]
	return (time >= s.GapTo || time < s.GapFrom) && (s.Keep == nil || s.Keep(s.Samples[event], time))
}

// Weight returns how much of an event's value of a sample type is selected.
// The event must be one of those Near the range.
func (s *Selection) Weight(event, sampleType int) int64 {
	weight := s.Weights[sampleType].Of(event, s.Samples[event])
	switch {
	case weight == 0 || !s.Keeps(event):
		return 0
	case s.Durations == nil:
		return weight
	}
	return s.Part(event, weight, s.From, s.To)
}

// Sums returns, by sample, the selected values of each sample type, and how many
// selected events have a value of the counted one.
func (s *Selection) Sums(counted int) (values [][]int64, counts []uint32) {
	first, end := s.Near(s.From, s.To)
	plain := s.Keep == nil && s.Durations == nil
	var occurrences []uint32
	if plain {
		occurrences = make([]uint32, len(s.Counts))
		for _, sample := range s.Samples[first:end] {
			occurrences[sample]++
		}
		from, to := max(first, s.Before(s.GapFrom)), min(end, s.Before(s.GapTo))
		for event := from; event < to; event++ {
			occurrences[s.Samples[event]]--
		}
	}
	for t, w := range s.Weights {
		sums, n := make([]int64, len(s.Counts)), occurrences
		if plain && w.ByEvent == nil {
			for sample, count := range occurrences {
				sums[sample] = int64(count) * w.BySample[sample]
			}
		} else {
			n = make([]uint32, len(s.Counts))
			for event := first; event < end; event++ {
				if weight := s.Weight(event, t); weight != 0 {
					sums[s.Samples[event]] += weight
					n[s.Samples[event]]++
				}
			}
		}
		values = append(values, sums)
		if t == counted {
			counts = n
		}
	}
	return values, counts
}

// A Piece is an event, or the selected part of one.
type Piece struct {
	Sample         uint32
	Track          Track
	Time, Duration int64
	// Weights are by sample type.
	Weights []int64
}

// Each calls read with every piece that has a value. The piece is valid during the call.
func (s *Selection) Each(read func(*Piece)) {
	p := Piece{Weights: make([]int64, len(s.Weights))}
	first, end := s.Near(s.From, s.To)
	for event := first; event < end; event++ {
		if s.piece(event, &p) {
			read(&p)
		}
	}
}

// piece sets p to the selected part of an event, and reports whether that has a value.
func (s *Selection) piece(event int, p *Piece) bool {
	var bits int64
	for t := range p.Weights {
		p.Weights[t] = s.Weight(event, t)
		bits |= p.Weights[t]
	}
	p.Sample, p.Track, p.Time = s.Samples[event], s.Track(event), max(s.Times[event], s.From)
	p.Duration = min(s.Times[event]+s.Duration(event), s.To) - p.Time
	return bits != 0
}

// Cut returns a table of the selected events without the marks, or nil if there are none. Its
// times count from its own first event, and its tags are as they were.
func (s *Selection) Cut() *Table { return s.cut(*s) }

func (t *Table) cut(ranges ...Selection) *Table {
	var r Recorder
	for _, s := range ranges {
		s.Each(func(p *Piece) {
			p.Time += t.Clock.Origin
			r.Add(p)
		})
	}
	return r.Table(t.Clock, Unchanged(len(t.Counts), len(t.Weights)))
}

// Parts returns a table of the parts of events that list adds, or nil if none has a value. It keeps t's clock, end and marks.
func (t *Table) Parts(list func(add func(event int, from, to int64))) *Table {
	var r Recorder
	p := Piece{Weights: make([]int64, len(t.Weights))}
	list(func(event int, from, to int64) {
		s := Selection{Table: t, From: from, To: to}
		if s.piece(event, &p) {
			r.Add(&p)
		}
	})
	if r.Len() == 0 {
		return nil
	}
	r.earliest, r.end = 0, t.End
	parts := r.Table(t.Clock, Unchanged(len(t.Counts), len(t.Weights)))
	parts.Clock, parts.Marks = t.Clock, t.Marks
	return parts
}

// Without returns a table of all that a range leaves, or nil if that is nothing. That is
// mostly the greater part, so it shares the columns unless events have to be cut in two.
func (t *Table) Without(from, to int64) *Table {
	if t.Durations != nil || t.GapTo > 0 {
		return t.cut(Selection{Table: t, To: from}, Selection{Table: t, From: to, To: Forever})
	}
	rest := *t
	rest.Marks = Marks{}
	rest.GapFrom, rest.GapTo, rest.InBytes, rest.Counts = from, to, false, slices.Clone(t.Counts)
	for _, sample := range t.Samples[t.Before(from):t.Before(to)] {
		rest.Counts[sample]--
	}
	if rest.Counted() == 0 {
		return nil
	}
	return &rest
}

// Unchanged returns the plan that keeps all samples and sample types.
func Unchanged(samples, types int) Plan {
	p := Plan{Samples: make([]uint32, samples), Types: make([]int, types)}
	for i := range p.Samples {
		p.Samples[i] = uint32(i)
	}
	for i := range p.Types {
		p.Types[i] = i
	}
	return p
}
