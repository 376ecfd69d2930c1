package spans

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"time"

	"proflens/model"
)

// What makes spans slow, and a place their cause.
const (
	// fewestSpans must have one name before some can be called typical.
	fewestSpans = 5
	// slowShare of them are the slowest, but at least fewestSlow or a tenth.
	slowShare  = 0.02
	fewestSlow = 5
	// mostWalked bounds how many slow spans are looked at, and how many typical ones.
	mostWalked = 500

	// minSlowdown is how much longer than typical spans the slow ones must take, as a share of the former.
	minSlowdown = 0.2
	// A cause holds minShare of that difference, and delays minAffected of the slow spans.
	minShare, minAffected = 0.15, 0.25
	// schedulerNoise is what a busy machine adds to any run or wait. Where only slow spans wait, minExtra is enough.
	schedulerNoise = 5 * time.Millisecond
	minExtra       = 250 * time.Microsecond
)

// explainSlowest explains the slowest of the spans of one name, which are in order of duration.
func (r *recording) explainSlowest(ctx context.Context, all []timed) model.Explanation {
	if len(all) < fewestSpans {
		return model.Explanation{Outcome: model.TooFewSpans}
	}
	count := max(int(slowShare*float64(len(all))+0.5), min(fewestSlow, len(all)/10), 1)
	slow, median := all[len(all)-count:], all[len(all)/2].duration
	// Where fewer than that are slow at all, the rest would only water the cause down.
	least := median + (meanDuration(slow)-median)/5
	return r.explain(ctx, slow[sort.Search(count, func(i int) bool { return slow[i].duration >= least }):], all)
}

// explain compares some spans with the faster half of all that have their name.
func (r *recording) explain(ctx context.Context, slow, all []timed) model.Explanation {
	if len(all) < fewestSpans {
		return model.Explanation{Outcome: model.TooFewSpans}
	}
	typical := all[:(len(all)+1)/2]
	usual := meanDuration(typical)
	e := model.Explanation{Outcome: model.OnlyNoise, Slow: len(slow), Extra: time.Duration(meanDuration(slow) - usual)}
	if e.Extra < minExtra || float64(e.Extra) < minSlowdown*float64(usual) {
		return e
	}
	inTypical, inSlow := r.tally(ctx, typical), r.tally(ctx, slow)
	for at, spent := range inSlow.places {
		c, isNoise := r.cause(at, spent, inSlow.spans, inTypical)
		if !isNoise && float64(c.Extra) >= minShare*float64(e.Extra) && float64(c.Spans) >= minAffected*float64(inSlow.spans) {
			c.Spans = c.Spans * len(slow) / inSlow.spans
			e.Causes = append(e.Causes, c)
		}
	}
	slices.SortFunc(e.Causes, func(a, b model.Cause) int {
		return cmp.Or(cmp.Compare(b.Extra, a.Extra), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Status, b.Status))
	})
	switch {
	case len(e.Causes) > 0:
		e.Outcome = model.Explained
	case e.Extra > 4*schedulerNoise:
		e.Outcome = model.NoSingleCause
	}
	return e
}

func meanDuration(spans []timed) int64 {
	var sum float64
	for _, s := range spans {
		sum += float64(s.duration)
	}
	return int64(sum / float64(len(spans)))
}

// A tally adds up the critical paths of a number of spans.
type tally struct {
	spans  int
	places map[place]*spending
}

// A spending is the time of some spans at one place.
type spending struct {
	// bySpan has an entry for each span that was there, and latest is the number of the last of them.
	bySpan []int64
	latest int
	total  int64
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
			s.total += c.nanos
			s.in[c.in] += c.nanos
			s.waitsFor[c.waitsFor] += c.nanos
			if c.lock {
				s.lock += c.nanos
			}
		}
	}
	return t
}

// cause describes how much more a number of slow spans spend at a place than typical ones.
func (r *recording) cause(at place, slow *spending, spans int, typical tally) (c model.Cause, isNoise bool) {
	var usual int64
	shared := false
	if s := typical.places[at]; s != nil {
		usual, shared = s.total/int64(typical.spans), 2*len(s.bySpan) >= typical.spans
	}
	in, _ := largest(slow.in)
	extra := slow.total/int64(spans) - usual
	c = model.Cause{Name: r.name(in), Status: at.status, Extra: time.Duration(extra), Pause: r.Marks.Text(at.pause), Lock: 2*slow.lock > slow.total}
	if holder, nanos := largest(slow.waitsFor); 2*nanos > slow.total {
		c.WaitsFor = r.name(holder)
	}
	for _, nanos := range slow.bySpan {
		if 2*(nanos-usual) >= extra {
			c.Spans++
		}
	}
	// When the machine takes a thread away, runs and waits grow that every span has, and others queue behind that thread.
	if shared || at.status == model.Running || at.status == model.Ready || c.WaitsFor == c.Name {
		return c, c.Extra < schedulerNoise || extra < usual
	}
	return c, c.Extra < minExtra
}
