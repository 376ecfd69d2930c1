package trend

import (
	"context"
	"math"
	"slices"

	"proflens/internal/units"
)

// allocations are what each tracked frame had allocated by the end of each run.
type allocations struct {
	ends    []int // the last point of each run
	tracked []*trackedFrame
}

// isGarbage reports whether objects that await the next collection could explain a gain in a
// frame's memory in use at a point.
//
// Two conditions must hold. The frame must free nearly all that it allocates. The gain must also fit
// the garbage that the frame can have: a program allocates about as much between two collections as
// it has live, so that is at most the frame's share of the allocations times the rest of the heap.
func (s *search) isGarbage(ctx context.Context, name string, part claim, gain float64, point int) (bool, error) {
	if s.allocated[point] == 0 || s.counters[point] == nil {
		return false, nil
	}
	a := &s.allocations
	if a.ends == nil {
		for _, r := range s.runs {
			a.ends = append(a.ends, s.template[r.end-1].point)
		}
		var err error
		if a.tracked, err = s.aggregate(ctx, a.ends, nil, true); err != nil {
			return false, err
		}
	}
	run, _ := slices.BinarySearch(a.ends, point)
	end, at := a.ends[run], slices.IndexFunc(a.tracked, func(h *trackedFrame) bool { return h.Name == name })
	if at < 0 || s.allocated[end] == 0 || s.counters[end] == nil {
		return false, nil
	}
	allocated := float64(a.tracked[at].part(part).values[end])
	share := allocated / float64(s.allocated[end])
	// The bound is in bytes, and the gain may be in objects, so both are taken as fractions of what was allocated.
	held, heap := gain/allocated, units.Share(s.counters[point].inUse, s.counters[end].allocated)
	return held <= maxGarbageShare && held <= heap-share*held, nil
}

// withoutGarbage drops the steps and spikes that garbage could explain, since the amount of
// garbage jumps from one snapshot to the next.
func (s *search) withoutGarbage(ctx context.Context, changes []*change) (rest []*change, err error) {
	for _, c := range changes {
		highest := c.firstPoint()
		if c.slope < 0 {
			highest = c.readings[c.first-1].point
		}
		isGarbage, err := s.isGarbage(ctx, c.row.Name, cumClaimed, math.Abs(c.size()), highest)
		if err != nil {
			return nil, err
		}
		if !isGarbage {
			rest = append(rest, c)
		}
	}
	return rest, nil
}
