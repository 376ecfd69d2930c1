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

// A layout lists the frames of each location, innermost first, for the innermost loop of every report.
// That loop's speed is that of the processor's cache, so the tables are kept small.
type layout struct {
	// extents gives each location its list in frames.
	extents []extent
	// frames begins with each frame at its own position, which is the list of every location that has
	// only that frame. The other lists follow, and then a burst of padding.
	frames []uint32
}

// An extent is the position of a list, and in its low bits the length. A long list has its length in the entry before it.
type extent uint32

const (
	lengthBits = 4
	longList   = 1<<lengthBits - 1
)

// burst is how many frames are copied for every location, whether it has them or
// not. How many it has is a branch that the processor could not predict.
const burst = 4

// makeLayout takes how many distinct frames and locations there are, and a function that appends the frames of a location.
func makeLayout(frames, locations int, appendFrames func(to []uint32, location int) []uint32) layout {
	l := layout{extents: make([]extent, locations), frames: make([]uint32, frames, frames+locations)}
	for frame := range l.frames {
		l.frames[frame] = uint32(frame)
	}
	for location := range l.extents {
		at := len(l.frames)
		l.frames = appendFrames(l.frames, location)
		length := len(l.frames) - at
		switch {
		case length == 0:
			at = 0
		case length == 1 && l.frames[at]&Inlined == 0:
			at, l.frames = int(l.frames[at]), l.frames[:at]
		case length >= longList:
			at, l.frames = at+1, slices.Insert(l.frames, at, uint32(length))
		}
		l.extents[location] = extent(at<<lengthBits | min(length, longList))
	}
	l.frames = append(l.frames, make([]uint32, burst)...)
	return l
}

// of returns the frames of a location.
func (l layout) of(location uint32) []uint32 {
	at, length := l.extents[location]>>lengthBits, uint32(l.extents[location]&longList)
	if length == longList {
		length = l.frames[at-1]
	}
	return l.frames[at:][:length]
}

// expand writes the frames of a stack into a buffer, leaf first.
func (l layout) expand(buffer, stack []uint32) []uint32 {
	extents, frames, n := l.extents, l.frames, 0
	buffer = slices.Grow(buffer[:0], burst*len(stack))
	for i, location := range stack {
		at, length := int(extents[location]>>lengthBits), int(extents[location]&longList)
		if length > burst {
			// The rest of the stack needs its room again.
			buffer = slices.Grow(append(buffer[:n], l.of(location)...), burst*(len(stack)-i))
			n = len(buffer)
			continue
		}
		*(*[burst]uint32)(buffer[n : n+burst : n+burst]) = [burst]uint32(frames[at : at+burst : at+burst])
		n += length
	}
	return buffer[:n]
}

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
	return makeLayout(len(v.Frames), len(v.spans), func(frames []uint32, location int) []uint32 {
		s := v.spans[location]
		for at := s.from; at < s.to; at++ {
			frames = append(frames, v.frameOf[v.line(at)]|Joined)
		}
		if s.to > s.from {
			frames[len(frames)-1] &^= Joined
			if v.lostOutermost(location) {
				frames[len(frames)-1] |= orphaned
			}
		}
		return frames
	})
}

// lostOutermost reports whether filters took the line that a location's others are inlined into.
func (v *View) lostOutermost(location int) bool {
	x := v.Catalog.Index
	return !v.Query.NoInlines && location < len(x.Locations) && v.line(v.spans[location].to-1) != x.LineStarts[location+1]-1
}

func (l layout) appendUpTo(frames, stack []uint32, marks []bool) []uint32 {
	for _, location := range stack {
		for _, frame := range l.of(location) {
			if frames = append(frames, frame); marks[frame&^Inlined] {
				return frames
			}
		}
	}
	return frames
}
