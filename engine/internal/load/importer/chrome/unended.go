package chrome

import (
	"slices"

	"proflens/engine/internal/load/jsonfile"
)

// endTheRest gives an end to the spans whose own was lost, or came after the recording. They are in order of start.
//
// Such a span ends with the one around it. An outermost one lasts until the trace ends, unless it is one
// of a series that the thread runs in turn, like the tasks of an event loop: then the next of those ends it.
func (ss *spans) endTheRest(all []span) {
	series, next := seriesOf(all), nextOfSameName(all)
	var around []micros // the ends of the spans that have started
	seen := map[jsonfile.Text]bool{}
	for i := range all {
		s := &all[i]
		for len(around) > 0 && around[len(around)-1] <= s.start {
			around = around[:len(around)-1]
		}
		// A span that ends within the producer's rounding of this one's start came before it.
		for s.end == forever && len(around) > 0 && around[len(around)-1] <= s.start+rounding && around[len(around)-1] < ss.last {
			around = around[:len(around)-1]
		}
		if s.end == forever {
			s.spanKind = &spanKind{kindID: s.kindID, unended: true}
		}
		switch {
		case s.end != forever:
			seen[s.name] = true
		case len(around) > 0 && around[len(around)-1] < ss.last:
			s.end = around[len(around)-1]
			ss.flaws.Add("spans that never end stop with the one around them", 1)
		case seen[s.name] && series[s.name] && next[i] > 0:
			s.end = all[next[i]].start
			ss.flaws.Add("spans that never end stop at the next of their name", 1)
		default:
			s.end = ss.last
			ss.flaws.Add("spans that never end last until the trace does", 1)
		}
		around = append(around, s.end)
	}
}

// seriesOf returns the names whose ended spans nearly all lie in no other ended span.
func seriesOf(all []span) map[jsonfile.Text]bool {
	const outermostPerNested = 10
	votes, busyUntil := map[jsonfile.Text]int{}, -forever
	for _, s := range all {
		switch {
		case s.end == forever:
		case s.end <= busyUntil:
			votes[s.name] -= outermostPerNested
		default:
			votes[s.name]++
			busyUntil = s.end
		}
	}
	series := map[jsonfile.Text]bool{}
	for name, n := range votes {
		series[name] = n > 0
	}
	return series
}

// nextOfSameName returns the position of the next span with each one's name, or 0.
func nextOfSameName(all []span) []int {
	next, latest := make([]int, len(all)), map[jsonfile.Text]int{}
	for i, s := range slices.Backward(all) {
		next[i], latest[s.name] = latest[s.name], i
	}
	return next
}
