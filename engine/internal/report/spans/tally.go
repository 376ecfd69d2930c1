package spans

import (
	"context"
	"time"
)

// A tally adds up the critical paths of a number of spans.
type tally struct {
	spans  int
	places map[place]*spending
	// stalled is the time in which the whole program may have stood still, summed over all places.
	stalled int64
}

// A spending is the time of some spans at one place.
type spending struct {
	// bySpan has an entry for each span that was there, and latest is the number of the last of them.
	bySpan         []int64
	latest         int
	total, stalled int64
	// These split the total by the charges' fields of the same names.
	in, waitsFor map[uint32]int64
	lock         int64
}

// tally walks spans, or an even choice of them.
func (r *recording) tally(ctx context.Context, spans []timed) tally {
	t := tally{spans: min(len(spans), mostWalked), places: map[place]*spending{}}
	for i := 0; i < t.spans && ctx.Err() == nil; i++ {
		for _, c := range r.pathOf(spans[i*len(spans)/t.spans].position) {
			s := t.places[c.place]
			if s == nil {
				s = &spending{latest: -1, in: map[uint32]int64{}, waitsFor: map[uint32]int64{}}
				t.places[c.place] = s
			}
			if s.latest != i {
				s.bySpan, s.latest = append(s.bySpan, 0), i
			}
			s.bySpan[len(s.bySpan)-1] += c.nanos
			s.total, s.stalled, t.stalled = s.total+c.nanos, s.stalled+c.stalled, t.stalled+c.stalled
			s.in[c.in] += c.nanos
			s.waitsFor[c.waitsFor] += c.nanos
			if c.lock {
				s.lock += c.nanos
			}
		}
	}
	return t
}

// mean returns how long a span spends at a place on average, and how much of that the program stood still.
func (t tally) mean(at place) (nanos, stalled time.Duration) {
	if s := t.places[at]; s != nil {
		return t.perSpan(s.total), t.perSpan(s.stalled)
	}
	return 0, 0
}

func (t tally) perSpan(nanos int64) time.Duration { return time.Duration(nanos / int64(t.spans)) }

// shares reports whether most spans spend time at a place.
func (t tally) shares(at place) bool {
	return t.places[at] != nil && 2*len(t.places[at].bySpan) >= t.spans
}
