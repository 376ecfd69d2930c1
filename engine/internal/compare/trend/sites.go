package trend

import (
	"context"
	"slices"
	"strings"
	"sync"

	"proflens/engine/internal/compare/sampling"
	"proflens/engine/internal/query/owners"
	"proflens/engine/internal/query/view"
	"proflens/internal/snapshot"
	"proflens/model"
)

// A costSeries is the value of some of a frame's samples at each point.
type costSeries struct {
	values []int64
	// allocated is what their stacks have allocated, and unfreed is the part of the values that is in
	// stacks which have freed hardly anything. Both are all zero unless the profiles record allocations.
	allocated, unfreed []int64
	// sum and samples are over all points. Their ratio is the value of a sample, which in a heap depends on the objects' size.
	sum, samples float64
}

func newCostSeries(points int) costSeries {
	return costSeries{values: make([]int64, points), allocated: make([]int64, points), unfreed: make([]int64, points)}
}

func (h *costSeries) add(point int, value, allocated int64, samples float64) {
	h.values[point] += value
	h.allocated[point] += allocated
	if allocated > 0 && float64(value) >= (1-maxFreedShare)*float64(allocated) {
		h.unfreed[point] += value
	}
	h.sum, h.samples = h.sum+float64(value), h.samples+samples
}

func (h *costSeries) weight() float64 { return max(1, h.sum) / max(1, h.samples) }

// A trackedFrame is a frame that is large enough to be tested.
type trackedFrame struct {
	model.Frame
	role owners.Role
	// site has the samples for which siteOf returns this frame, so no two sites share a sample.
	// cum has all samples that pass through it.
	site, cum costSeries
	flat      []int64
	// stack lists the tracked frames of its heaviest stack, from the root down, and heaviest is that stack's value.
	stack    []*trackedFrame
	heaviest int64
	// fillReadings holds, by run, the number of readings before every cache in its cum is full.
	fillReadings []int
}

func (h *trackedFrame) isOwn() bool { return h.role == owners.Program }

func (h *trackedFrame) part(c claim) *costSeries {
	if c == siteClaimed {
		return &h.site
	}
	return &h.cum
}

// A claim says which of a frame's samples belong to a finding, and so are left out of later passes.
type claim uint8

const (
	unclaimed claim = iota
	siteClaimed
	cumClaimed
)

// An aggregator adds up snapshots by tracked frame.
type aggregator struct {
	tracked []*trackedFrame
	// byStart is set for goroutines and threads. One that has no frame of the program is
	// attributed to the function that it started in.
	byStart bool

	mu sync.Mutex
	// These are indexed by the views' frame numbers. trackedOf is nil for a frame that is too small to track.
	trackedOf []*trackedFrame
	roles     []owners.Role
	claims    []claim
}

// aggregate adds up the given points, leaving out the claimed samples. If allocations is
// set, it adds up what was allocated and not what is in use.
func (s *search) aggregate(ctx context.Context, points []int, claims map[string]claim, allocations bool) ([]*trackedFrame, error) {
	c := &aggregator{byStart: snapshot.IsCensus(s.Type.Name)}
	n := len(s.Points)
	for _, row := range s.Rows {
		if s.isTested(row.Cum, s.minSampleValue) {
			c.tracked = append(c.tracked, &trackedFrame{Frame: row.Frame, flat: make([]int64, n), site: newCostSeries(n), cum: newCostSeries(n)})
		}
	}
	var once sync.Once
	err := s.views(points, func(point int, v *view.View) (err error) {
		classifier, err := v.Classifier(ctx)
		if err != nil {
			return err
		}
		once.Do(func() { c.indexFrames(v, classifier, claims) })
		allocated := allocatedColumn(v.Catalog.Index, v.Column.Position)
		if allocations && allocated >= 0 {
			if v, err = view.New(ctx, v.Catalog, v.Query, view.Column{Position: allocated, Factor: v.Column.Factor}); err != nil {
				return err
			}
		}
		return c.read(ctx, point, v, allocated)
	})
	return c.tracked, err
}

func (c *aggregator) indexFrames(v *view.View, classifier *owners.Classifier, claims map[string]claim) {
	byName := map[string]*trackedFrame{}
	for _, h := range c.tracked {
		byName[h.Name] = h
	}
	tags := slices.Concat(v.Query.TagRoots, v.Query.TagLeaves)
	for _, frame := range v.Frames {
		role, h := classifier.Role(frame), byName[frame.Name]
		if slices.Contains(tags, frame.File) { // a frame that stands for a tag's value must not be named as a site
			role = owners.Runtime
		}
		if h != nil {
			h.role = role
		}
		c.trackedOf, c.roles, c.claims = append(c.trackedOf, h), append(c.roles, role), append(c.claims, claims[frame.Name])
	}
}

// read adds one point. The argument allocated is the position of its column of allocations, or -1.
func (c *aggregator) read(ctx context.Context, point int, v *view.View, allocated int) error {
	x := v.Catalog.Index
	counts := sampling.Of(x, v.Column.Position)
	c.mu.Lock()
	defer c.mu.Unlock()
	var frames []uint32
	var stack []*trackedFrame
	_, err := v.ScanInOrder(ctx, func(cursor *view.Cursor) {
		for cursor.Next() {
			frames = frames[:0]
			for _, frame := range cursor.Frames() {
				frames = append(frames, frame&^view.Inlined)
			}
			if len(frames) == 0 {
				continue
			}
			site := c.siteOf(frames)
			if c.claims[site] == siteClaimed || slices.ContainsFunc(frames, func(f uint32) bool { return c.claims[f] == cumClaimed }) {
				continue
			}
			samples := float64(x.Values[v.Column.Position][cursor.Sample]) / counts.Weight
			if counts.ByRecord != nil {
				samples = float64(counts.ByRecord[cursor.Sample])
			}
			var allocatedValue int64
			if allocated >= 0 {
				allocatedValue = x.Values[allocated][cursor.Sample] * v.Column.Factor
			}
			stack = stack[:0]
			for _, frame := range slices.Backward(frames) {
				if h := c.trackedOf[frame]; h != nil && !slices.Contains(stack, h) {
					stack = append(stack, h)
				}
			}
			for _, h := range stack {
				h.cum.add(point, cursor.Value, allocatedValue, samples)
				h.keepIfHeaviest(stack, cursor.Value)
			}
			if h := c.trackedOf[site]; h != nil {
				h.site.add(point, cursor.Value, allocatedValue, samples)
			}
			if h := c.trackedOf[frames[0]]; h != nil {
				h.flat[point] += cursor.Value
			}
		}
	})
	return err
}

// keepIfHeaviest records a stack if it is the heaviest so far. Names break ties, so that the
// result does not depend on the order of the points.
func (h *trackedFrame) keepIfHeaviest(stack []*trackedFrame, value int64) {
	byName := func(a, b *trackedFrame) int { return strings.Compare(a.Name, b.Name) }
	if value > h.heaviest || value == h.heaviest && slices.CompareFunc(stack, h.stack, byName) < 0 {
		h.stack, h.heaviest = append(h.stack[:0], stack...), value
	}
}

// siteOf returns the frame that a stack is attributed to: the innermost frame of the
// program, or else of a library. The stack is leaf first.
func (c *aggregator) siteOf(frames []uint32) uint32 {
	innermost := func(wanted func(owners.Role) bool) int {
		return slices.IndexFunc(frames, func(f uint32) bool { return wanted(c.roles[f]) })
	}
	if at := innermost(func(r owners.Role) bool { return r == owners.Program }); at >= 0 {
		return frames[at]
	}
	if c.byStart {
		for _, frame := range slices.Backward(frames) {
			if c.roles[frame].Changeable() {
				return frame
			}
		}
	}
	if at := innermost(owners.Role.Changeable); at >= 0 {
		return frames[at]
	}
	return frames[max(0, innermost(func(r owners.Role) bool { return r != owners.Allocator }))]
}
