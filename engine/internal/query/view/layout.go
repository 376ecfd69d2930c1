package view

import "slices"

// The bits that say how a frame of a stack was inlined.
const (
	// Joined is set on a frame that is inlined into the next one of its stack.
	Joined = 1 << 31
	// orphaned is set instead where filters took all the frames that it is inlined into.
	orphaned = 1 << 30
	// Inlined has both bits: a frame was inlined if it has either.
	Inlined = Joined | orphaned
)

// A layout lists the frames of each location, for the innermost loop of every report.
type layout struct {
	// Location l has frames[starts[l]:starts[l+1]]. A burst of padding ends frames.
	starts, frames []uint32
	// heads has, by location, its frame if it has just one. Otherwise it has the
	// listed bit, and the position in lists of a count and that many frames, which is 0 for none.
	heads, lists []uint32
}

const listed = 1 << 31

// burst is how many frames are copied for every location, whether it has them or
// not. How many it has is a branch that the processor could not predict.
const burst = 4

// keepsFrames reports whether the query leaves the stack of every sample that it keeps as it is.
func (v *View) keepsFrames() bool {
	return v.lines == nil && v.showFrom == nil && v.pruneFrom == nil && v.tagFrames == nil && !v.Query.NoInlines && !v.regrouped
}

// sharedLayout takes the catalog's layout where it can.
func (v *View) sharedLayout() layout {
	if !v.keepsFrames() {
		return v.newLayout()
	}
	return v.Catalog.layouts.Quick(v.framing, v.newLayout)
}

func (v *View) newLayout() layout {
	l := layout{starts: make([]uint32, 1, len(v.spans)+1), frames: make([]uint32, 0, len(v.frameOf)+burst+1)}
	for location, s := range v.spans {
		for at := s.from; at < s.to; at++ {
			l.frames = append(l.frames, v.frameOf[v.line(at)]|Joined)
		}
		if s.to > s.from {
			l.frames[len(l.frames)-1] &^= Joined
			if v.lostOutermost(location) {
				l.frames[len(l.frames)-1] |= orphaned
			}
		}
		l.starts = append(l.starts, uint32(len(l.frames)))
	}
	l.frames = append(l.frames, make([]uint32, burst)...)
	l.addHeads()
	return l
}

func (l *layout) addHeads() {
	l.heads, l.lists = make([]uint32, len(l.starts)-1), make([]uint32, 1, len(l.frames)+burst)
	for location := range l.heads {
		switch frames := l.frames[l.starts[location]:l.starts[location+1]]; len(frames) {
		case 0:
			l.heads[location] = listed
		case 1:
			l.heads[location] = frames[0] &^ Inlined
		default:
			l.heads[location] = listed | uint32(len(l.lists))
			l.lists = append(l.lists, uint32(len(frames)))
			for _, frame := range frames {
				l.lists = append(l.lists, frame&^Inlined)
			}
		}
	}
	l.lists = append(l.lists, make([]uint32, burst)...)
}

// lostOutermost reports whether filters took the line that a location's others are inlined into.
func (v *View) lostOutermost(location int) bool {
	x := v.Catalog.Index
	return !v.Query.NoInlines && location < len(x.Locations) && v.line(v.spans[location].to-1) != x.LineStarts[location+1]-1
}

func (l layout) appendUpTo(frames, stack []uint32, marks []bool) []uint32 {
	for _, location := range stack {
		for _, frame := range l.frames[l.starts[location]:l.starts[location+1]] {
			if frames = append(frames, frame); marks[frame&^Inlined] {
				return frames
			}
		}
	}
	return frames
}

// An expansion holds the frames of one stack at a time.
type expansion struct {
	spans  []span
	frames []uint32
}

func (e *expansion) of(stack []uint32, l layout) []uint32 {
	// Both lookups miss the cache. Apart, neither loop has to wait for its own misses.
	e.spans = slices.Grow(e.spans[:0], len(stack))
	spans, total := e.spans[:len(stack)], 0
	for i, location := range stack {
		s := span{l.starts[location], l.starts[location+1]}
		spans[i], total = s, total+int(s.to-s.from)
	}
	e.frames = slices.Grow(e.frames[:0], total+burst)
	frames, n := e.frames[:total+burst], 0
	for _, s := range spans {
		from, count := int(s.from), int(s.to-s.from)
		*(*[burst]uint32)(frames[n : n+burst]) = [burst]uint32(l.frames[from : from+burst])
		if count > burst {
			copy(frames[n:], l.frames[from:from+count])
		}
		n += count
	}
	return frames[:total]
}

// A jumble is an expansion in no order and without the Inlined bits. Most locations cost it one lookup, not two.
type jumble struct{ frames, lists []uint32 }

func (j *jumble) of(stack []uint32, l layout) []uint32 {
	j.frames, j.lists = slices.Grow(j.frames[:0], len(stack)), slices.Grow(j.lists[:0], len(stack))
	frames, lists := j.frames[:len(stack)], j.lists[:len(stack)]
	for i, location := range stack {
		frames[i] = l.heads[location]
	}
	// Each head is written to both, and stays in the one that it belongs to.
	var n, many uint32
	for _, head := range frames {
		frames[n], lists[many] = head, head&^listed
		n, many = n+1-head/listed, many+head/listed
	}
	total := n
	for _, at := range lists[:many] {
		total += l.lists[at]
	}
	j.frames = slices.Grow(frames[:n], int(total-n)+burst)
	frames = j.frames[:total+burst]
	for _, at := range lists[:many] {
		count := l.lists[at]
		*(*[burst]uint32)(frames[n : n+burst]) = [burst]uint32(l.lists[at+1 : at+1+burst])
		if count > burst {
			copy(frames[n:], l.lists[at+1:at+1+count])
		}
		n += count
	}
	return frames[:total]
}
