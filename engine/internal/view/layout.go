package view

import "slices"

// Inlined is set on a frame that is inlined into the next one of its stack.
const Inlined = 1 << 31

// A layout lists the frames of each location, for the innermost loop of every report.
type layout struct {
	// Location l has frames[starts[l]:starts[l+1]]. A burst of padding ends frames.
	starts, frames []uint32
}

// burst is how many frames are copied for every location, whether it has them or
// not. How many it has is a branch that the processor could not predict.
const burst = 4

// sharedLayout takes the source's layout where the query leaves every location as it is.
func (v *View) sharedLayout() layout {
	if v.lines != nil || v.showFrom != nil || v.pruneFrom != nil || v.tagFrames != nil || v.Query.NoInlines {
		return v.newLayout()
	}
	shared, _ := v.Source.layouts.Get(v.framing, func() (layout, error) { return v.newLayout(), nil })
	return shared
}

func (v *View) newLayout() layout {
	l := layout{make([]uint32, 1, len(v.spans)+1), make([]uint32, 0, len(v.frameOf)+burst+1)}
	for _, s := range v.spans {
		for at := s.from; at < s.to; at++ {
			l.frames = append(l.frames, v.frameOf[v.line(at)]|Inlined)
		}
		if s.to > s.from {
			l.frames[len(l.frames)-1] &^= Inlined
		}
		l.starts = append(l.starts, uint32(len(l.frames)))
	}
	l.frames = append(l.frames, make([]uint32, burst)...)
	return l
}

// expand returns the frames of a stack, in buffer if they fit.
func (l layout) expand(buffer, stack []uint32) []uint32 {
	buffer = slices.Grow(buffer[:0], burst*len(stack))
	buffer = buffer[:cap(buffer)]
	n := 0
	for i, location := range stack {
		from, to := int(l.starts[location]), int(l.starts[location+1])
		if to-from > burst {
			buffer = slices.Grow(append(buffer[:n], l.frames[from:to]...), burst*(len(stack)-i))
			buffer = buffer[:cap(buffer)]
		} else {
			*(*[burst]uint32)(buffer[n : n+burst]) = [burst]uint32(l.frames[from : from+burst])
		}
		n += to - from
	}
	return buffer[:n]
}
