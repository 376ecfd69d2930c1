package sampling

import (
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/store/index"
)

// OfLasting returns the counts behind events that have a measured duration, such as waits and spans. Each record
// gets its effective sample size, so a record that is dominated by one long wait counts as about one sample.
func OfLasting(x *index.Index, s *events.Selection, position int) (Counts, bool) {
	values := x.Values[position]
	if s == nil || !s.Weights[position].Lasting || len(s.Counts) != len(values) {
		return Counts{}, false
	}
	sums, squares := make([]int64, len(values)), make([]float64, len(values))
	first, end := s.Near(s.From, s.To)
	for event := first; event < end; event++ {
		w, record := s.Weight(event, position), s.Samples[event]
		sums[record] += w
		squares[record] += float64(w) * float64(w)
	}
	for record, v := range values {
		if sums[record] != v {
			return Counts{}, false
		}
	}
	return countsByRecord(values, func(i int) float64 { return float64(values[i]) * float64(values[i]) / squares[i] }), true
}
