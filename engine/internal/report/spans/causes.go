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
	// minExtra is the least time that a cause costs.
	minExtra = 250 * time.Microsecond
	// A busy machine adds schedulerNoise to any run or wait, and worstNoise to one or two of them.
	schedulerNoise, worstNoise = 5 * time.Millisecond, 20 * time.Millisecond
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
	e := model.Explanation{Outcome: model.OnlyNoise, Slow: len(slow), SlowFrom: time.Duration(slow[0].duration), Extra: time.Duration(meanDuration(slow) - usual)}
	if e.Extra < minExtra || float64(e.Extra) < minSlowdown*float64(usual) {
		return e
	}
	inTypical, inSlow := r.tally(ctx, typical), r.tally(ctx, slow)
	stood := inSlow.perSpan(inSlow.stalled) - inTypical.perSpan(inTypical.stalled)
	for at := range inSlow.places {
		c := r.cause(at, inSlow, inTypical)
		matters := float64(c.Extra) >= minShare*float64(e.Extra) && float64(c.Spans) >= minAffected*float64(inSlow.spans)
		if matters && c.Extra >= noiseAt(at, c, inSlow, inTypical, stood) {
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
	case e.Extra > schedulerNoise && 3*stood > e.Extra:
		e.Outcome = model.Stalled
	case e.Extra > worstNoise:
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

// cause describes how much more slow spans spend at a place than typical ones.
func (r *recording) cause(at place, slow, typical tally) model.Cause {
	spent := slow.places[at]
	usual, _ := typical.mean(at)
	in, _ := largest(spent.in)
	c := model.Cause{Name: r.name(in), Status: at.status, Extra: slow.perSpan(spent.total) - usual, Pause: r.Marks.Text(at.pause), Lock: 2*spent.lock > spent.total}
	if holder, nanos := largest(spent.waitsFor); 2*nanos > spent.total {
		c.WaitsFor = r.name(holder)
	}
	for _, nanos := range spent.bySpan {
		if 2*(time.Duration(nanos)-usual) >= c.Extra {
			c.Spans++
		}
	}
	return c
}

// noiseAt returns how much extra time at a place is no more than noise. A busy machine suspends threads, which lengthens runs,
// the waits that every span has, and the queues behind those threads. Stood is how much longer the whole program
// stood still in a slow span than in a typical one.
func noiseAt(at place, c model.Cause, slow, typical tally, stood time.Duration) time.Duration {
	const few = 3
	if !typical.shares(at) && at.status != model.Running && at.status != model.Ready && c.WaitsFor != c.Name {
		return minExtra
	}
	_, stalled := slow.mean(at)
	usual, usuallyStalled := typical.mean(at)
	noise := max(schedulerNoise, stood, usual)
	if c.Spans < few {
		noise = max(noise, worstNoise)
	}
	return noise + max(stalled-usuallyStalled, 0)
}
