package index

import (
	"slices"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
)

// Pristine reports whether Bytes say all that the columns say about the samples.
func (x *Index) Pristine() bool { return !x.revalued && (x.Events == nil || x.Events.InBytes) }

// FramesRead counts the frames of all records in Bytes.
func (x *Index) FramesRead() int64 {
	if x.Events == nil || !x.Events.InBytes {
		return int64(len(x.Stacks))
	}
	var frames int64
	for sample, count := range x.Events.Counts {
		frames += int64(max(count, 1)) * int64(len(x.Stack(sample)))
	}
	return frames
}

// Timed reports whether a sample has events.
func (x *Index) Timed(sample int) bool { return x.Events != nil && x.Events.Counts[sample] > 0 }

// Records returns the number of samples, counting each event as one. Those without a value do not count
// after WithValues, nor where they only hold the stacks of wakeups.
func (x *Index) Records() int {
	if x.Events == nil && !x.revalued {
		return x.Samples()
	}
	records, countsAll := 0, !x.revalued && len(x.Events.Marks.Wakeups) == 0
	for sample := range x.Samples() {
		switch {
		case x.Timed(sample):
			records += int(x.Events.Counts[sample])
		case countsAll || slices.ContainsFunc(x.Values, func(column []int64) bool { return column[sample] != 0 }):
			records++
		}
	}
	return records
}

// WithValues returns an index of the same stacks with other values, and no events.
// The sums of their sizes must not overflow.
func (x *Index) WithValues(values [][]int64) *Index {
	other := *x
	other.Values, other.Totals, other.Events, other.revalued = values, make([]int64, len(values)), nil, true
	for t, column := range values {
		for _, value := range column {
			other.Totals[t] += max(value, -value)
		}
	}
	return &other
}

// WithRows is WithValues for other samples, each of which has the stack and labels of one of x's.
func (x *Index) WithRows(rows []uint32, values [][]int64) *Index {
	other := x.WithValues(values)
	other.Rows, other.LabelSets = rows, make([]uint32, len(rows))
	for sample, row := range rows {
		other.LabelSets[sample] = x.LabelSets[row]
	}
	return other
}

// During returns the samples of a range of time as an index with that duration, and no events.
// Counts says how many events of each sample have a value of the counted sample type.
func (x *Index) During(s events.Selection, counted int) (during *Index, counts []uint32) {
	values, counts := s.Sums(counted)
	during = x.WithValues(values)
	during.DurationNanos = min(s.To, s.End) - min(s.From, s.End)
	return during, counts
}

// Outside returns all that During leaves, among it the samples that have no time.
func (x *Index) Outside(s events.Selection) *Index {
	during, _ := x.During(s, 0)
	for t, column := range during.Values {
		for sample := range column {
			column[sample] = x.Values[t][sample] - column[sample]
		}
	}
	rest := x.WithValues(during.Values)
	rest.DurationNanos = s.End - during.DurationNanos
	return rest
}

// SpelledOut returns an index with a sample for each selected event, which has
// its time as an ordinary label, and with the samples of x that have no time.
func (x *Index) SpelledOut(s events.Selection) (*Index, error) {
	var frames int64
	s.Each(func(p *events.Piece) { frames += int64(len(x.Stack(int(p.Sample)))) })
	if err := limits.Frames.Check(frames + int64(len(x.Stacks))); err != nil {
		return nil, err
	}
	j := joiner{Index: *x.WithValues(make([][]int64, len(x.Values)))}
	j.StackStarts, j.Stacks, j.LabelSets, j.Rows = []uint32{0}, make([]uint32, 0, frames), nil, nil
	j.LabelStarts, j.Labels = slices.Clip(x.LabelStarts), slices.Clip(x.Labels)
	key := StringID(len(x.Strings) + len(x.Extra))
	j.Extra = append(slices.Clip(x.Extra), s.Clock.Key, s.Clock.Unit, events.SpanKey, events.Standard.Unit)
	s.Each(func(p *events.Piece) {
		j.Labels = append(room(j.Labels, int(limits.SampleLabels.Max)), x.LabelsOf(x.LabelSets[p.Sample])...)
		j.Labels = append(j.Labels, Label{Key: key, Unit: key + 1, Value: s.Clock.Tag(p.Time)})
		if p.Duration > 0 {
			j.Labels = append(j.Labels, Label{Key: key + 2, Unit: key + 3, Value: p.Duration})
		}
		j.LabelStarts = append(j.LabelStarts, uint32(len(j.Labels)))
		j.add(x.Stack(int(p.Sample)), uint32(j.Sets()-1), p.Weights)
	})
	values := make([]int64, len(x.Values))
	for sample, count := range s.Counts {
		if count == 0 {
			for t := range values {
				values[t] = x.Values[t][sample]
			}
			j.add(x.Stack(sample), x.LabelSets[sample], values)
		}
	}
	return j.WithValues(j.Values), nil
}
