package live

import (
	"context"
	"fmt"
	"slices"
	"time"

	"proflens/app/internal/document"
)

// What a watch holds at most. Beyond either bound, it thins its history.
const (
	MaxWatchSize     = 256 << 20
	MaxWatchCaptures = 2000
)

const (
	// Thinning drops one capture in thinningShare. It rebuilds the series, which is too slow to do for each capture.
	thinningShare = 10
	// The latest one in latestShare are left at the full rate.
	latestShare = 20
)

// A history is what a watch has captured, and where it has failed to. It never changes: each method returns another.
//
// Failures in a row are one gap, which belongs to the capture that follows it. So gaps count
// towards no bound, and there is at most one more of them than there are captures.
type history struct {
	points []point
	// series has the points and their gaps. It lacks the outage, which is still growing.
	series document.WatchSeries
	outage outage
	// attempts counts the captures that were tried, failures those that failed, and thinned those that were dropped.
	attempts, failures, thinned int
}

// A point is one capture.
type point struct {
	input document.Reading
	// attempt counts the attempts before it. It stands for the time, since a clock can be set back.
	attempt   int
	gapBefore outage
}

// An outage is captures that failed with no kept capture between them. The zero outage has none.
type outage struct {
	count       int
	first, last time.Time
	// cause is why the last one failed.
	cause string
}

func (o outage) followedBy(next outage) outage {
	switch {
	case o.count == 0:
		return next
	case next.count == 0:
		return o
	}
	return outage{o.count + next.count, o.first, next.last, next.cause}
}

// addTo returns a series with a gap for the outage at its end, if there is one.
func (o outage) addTo(series document.WatchSeries) document.WatchSeries {
	switch o.count {
	case 0:
		return series
	case 1:
		return series.WithGap(o.first, o.cause)
	}
	return series.WithGap(o.first, fmt.Sprintf("%d captures failed, the last at %s: %s", o.count, o.last.Format(time.DateTime), o.cause))
}

func (h history) withFailure(at time.Time, cause error) history {
	h.outage = h.outage.followedBy(outage{1, at, at, cause.Error()})
	h.attempts++
	h.failures++
	return h
}

func (h history) withCapture(ctx context.Context, capture document.Reading) (history, error) {
	h, err := h.with(ctx, point{input: capture, attempt: h.attempts})
	h.attempts++
	return h, err
}

// with adds a point, which ends the outage.
func (h history) with(ctx context.Context, p point) (_ history, err error) {
	p.gapBefore, h.outage = h.outage, outage{}
	h.series, p.input, err = p.gapBefore.addTo(h.series).With(ctx, p.input)
	h.points = append(slices.Clip(h.points), p)
	return h, err
}

// bounds are the most bytes and captures of a history.
type bounds struct {
	size     int64
	captures int
}

// within thins the history until it keeps to the bounds, or has only its first and last capture left.
// Captures that are in sight go only when no others can.
func (h history) within(ctx context.Context, b bounds, inSight []*document.Taken) (_ history, err error) {
	for err == nil && len(h.points) > 2 && (len(h.points) > b.captures || h.series.Size > b.size) {
		count := len(h.points)
		attempts := make([]int, count)
		for i, p := range h.points {
			attempts[i] = p.attempt
		}
		remaining := count - max(count/thinningShare, 1)
		kept := thin(attempts, remaining, func(i int) bool {
			return i >= count-count/latestShare || slices.Contains(inSight, h.points[i].input.Taken())
		})
		if len(kept) == count {
			kept = thin(attempts, remaining, func(int) bool { return false })
		}
		h, err = h.only(ctx, kept)
	}
	return h, err
}

// only returns the history with the points at some ascending positions. Gaps that become neighbours are joined.
func (h history) only(ctx context.Context, kept []int) (_ history, err error) {
	next := h
	next.points, next.series, next.outage = nil, h.series.Emptied(), outage{}
	next.thinned += len(h.points) - len(kept)
	for i, p := range h.points {
		next.outage = next.outage.followedBy(p.gapBefore)
		if _, stays := slices.BinarySearch(kept, i); stays {
			if next, err = next.with(ctx, p); err != nil {
				return h, err
			}
		}
	}
	next.outage = next.outage.followedBy(h.outage)
	return next, nil
}

// captures lists what the points gave, the oldest first.
func (h history) captures() []*document.Taken {
	all := make([]*document.Taken, len(h.points))
	for i, p := range h.points {
		all[i] = p.input.Taken()
	}
	return all
}
