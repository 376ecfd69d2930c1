package view

// A Numbering gives some of a view's frames numbers of the caller's choice, and leaves the others out.
type Numbering struct {
	// numbers has them in place of the frames.
	numbers layout
}

// Unnumbered marks a frame that a Numbering leaves out.
const Unnumbered = -1

// Number makes a Numbering from the number of each frame.
func (v *View) Number(byFrame []int32) Numbering {
	l := v.layout()
	n := layout{starts: make([]uint32, 1, len(l.starts)), frames: make([]uint32, 0, len(l.frames))}
	for location := range v.spans {
		for _, frame := range l.frames[l.starts[location]:l.starts[location+1]] {
			if number := byFrame[frame&^Inlined]; number != Unnumbered {
				n.frames = append(n.frames, uint32(number))
			}
		}
		n.starts = append(n.starts, uint32(len(n.frames)))
	}
	n.frames = append(n.frames, make([]uint32, burst)...)
	return Numbering{n}
}

// Numbers returns the numbers of the stack's frames, leaf first.
func (c *Cursor) Numbers(n Numbering) []uint32 { return c.of(c.stack, n.numbers) }
