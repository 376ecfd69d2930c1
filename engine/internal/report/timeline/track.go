package timeline

import (
	"sort"

	"proflens/engine/internal/store/events"
)

// A track is the events of one lane, or of one status in it, as positions in the table.
type track struct {
	// byEnd is nil where no event lasts.
	byStart, byEnd []uint32
	// serial is set where each event ends before the next starts, as those of one thread do. Then byEnd is byStart.
	serial bool
}

// orderEnds fills in byEnd and serial.
func (t *track) orderEnds(r *recording) {
	t.serial = true
	for i := 1; i < len(t.byStart) && t.serial; i++ {
		t.serial = r.last(t.byStart[i-1]) < r.Times[t.byStart[i]]
	}
	if t.serial {
		t.byEnd = t.byStart
		return
	}
	t.byEnd = events.Order(len(t.byStart), r.End, func(i uint32) int64 { return r.last(t.byStart[i]) })
	for at, i := range t.byEnd {
		t.byEnd[at] = t.byStart[i]
	}
}

// stride is how many events lie between two stored sums. Fewer would take more
// memory, and more would each be a miss of the processor's cache.
const stride = 8

// A curve tells how much a track has cost up to any time, in a few steps.
//
// An event that lasts grows at a steady rate. Those under way at a time have started
// and not ended, so their part is the difference of two running sums. These wrap
// around harmlessly, since that difference fits.
type curve struct {
	*track
	r *recording
	// counted marks the samples that count, unless all do.
	counted []uint32
	// shift is the number of binary places that rates have.
	shift int
	// Entry i of each is the sum of the first i×stride events. Weights go by end where events last. A serial track needs no others.
	weights        []int64
	started, ended []growth
}

// A growth is a sum of rates, and of each rate times its event's start.
type growth struct{ rate, offset int64 }

func (c *curve) weight(event uint32) int64 {
	if c.counted != nil && c.counted[c.r.Samples[event]] == 0 {
		return 0
	}
	return c.r.weight(event)
}

func (c *curve) grow(g growth, some []uint32) growth {
	for _, event := range some {
		if duration := c.r.Durations[event]; duration > 0 {
			rate := c.weight(event) << c.shift / duration
			g.rate, g.offset = g.rate+rate, g.offset+rate*c.r.Times[event]
		}
	}
	return g
}

func (c *curve) weigh(sum int64, some []uint32) int64 {
	for _, event := range some {
		sum += c.weight(event)
	}
	return sum
}

// sum fills in the stored sums.
func (c *curve) sum() {
	if c.byEnd == nil || c.serial {
		c.weights = runningSums(c.byStart, c.weigh)
		return
	}
	c.weights, c.started, c.ended = runningSums(c.byEnd, c.weigh), runningSums(c.byStart, c.grow), runningSums(c.byEnd, c.grow)
}

func runningSums[T any](order []uint32, add func(T, []uint32) T) []T {
	sums := make([]T, len(order)/stride+1)
	for i := 1; i < len(sums); i++ {
		sums[i] = add(sums[i-1], order[(i-1)*stride:i*stride])
	}
	return sums
}

// A walk reads one running sum at positions that never go back.
type walk[T any] struct {
	order []uint32
	sums  []T
	add   func(T, []uint32) T
	at    int
	sum   T
}

func (w *walk[T]) to(position int) T {
	if stored := position / stride; stored*stride > w.at {
		w.at, w.sum = stored*stride, w.sums[stored]
	}
	if position > w.at {
		w.at, w.sum = position, w.add(w.sum, w.order[w.at:position])
	}
	return w.sum
}

// An edge is a time, and how many events of the table start before it.
type edge struct {
	time   int64
	before uint32
}

// between returns the cost between each edge and the next.
func (c *curve) between(edges []edge) []int64 {
	costs := make([]int64, len(edges))
	weights := walk[int64]{order: c.byStart, sums: c.weights, add: c.weigh}
	started := walk[growth]{order: c.byStart, sums: c.started, add: c.grow}
	ended := walk[growth]{order: c.byEnd, sums: c.ended, add: c.grow}
	if c.byEnd != nil {
		weights.order = c.byEnd
	}
	var starts int
	for i, e := range edges {
		starts = gallop(c.byStart, starts, func(event uint32) bool { return event < e.before })
		if c.byEnd == nil {
			costs[i] = weights.to(starts)
			continue
		}
		// Few events are under way at once, and each look at one's end is a miss of the cache. So count back from the starts.
		ends := gallopBack(c.byEnd[:starts], func(event uint32) bool { return c.r.last(event) < e.time })
		var up, down growth
		switch {
		case ends == starts:
		case c.serial:
			up = c.grow(up, c.byStart[ends:starts])
		default:
			up, down = started.to(starts), ended.to(ends)
		}
		costs[i] = weights.to(ends) + (e.time*(up.rate-down.rate)-(up.offset-down.offset))>>c.shift
	}
	return differences(costs)
}

// differences turns running sums into the steps between them, in place.
func differences(sums []int64) []int64 {
	for i := range len(sums) - 1 {
		sums[i] = sums[i+1] - sums[i]
	}
	return sums[:len(sums)-1]
}

// plus returns the sums of two rows, of which the first may be nil. It changes neither, but may return the second.
func plus(a, b []int64) []int64 {
	if a == nil {
		return b
	}
	sums := make([]int64, len(a))
	for i := range sums {
		sums[i] = a[i] + b[i]
	}
	return sums
}

// last returns the last nanosecond that an event takes up.
func (r *recording) last(event uint32) int64 {
	return r.Times[event] + max(r.Duration(int(event)), 1) - 1
}

// gallop returns the first position from a given one whose event is not early. It is quick where that is near.
func gallop(order []uint32, from int, early func(event uint32) bool) int {
	leap := 1
	for from+leap <= len(order) && early(order[from+leap-1]) {
		from, leap = from+leap, 2*leap
	}
	return from + sort.Search(min(leap-1, len(order)-from), func(i int) bool { return !early(order[from+i]) })
}

// gallopBack returns the first position whose event is not early. It is quick where that is near the end.
func gallopBack(order []uint32, early func(event uint32) bool) int {
	end, leap := len(order), 1
	for end >= leap && !early(order[end-leap]) {
		end, leap = end-leap, 2*leap
	}
	from := max(end-leap+1, 0)
	return from + sort.Search(end-from, func(i int) bool { return !early(order[from+i]) })
}
