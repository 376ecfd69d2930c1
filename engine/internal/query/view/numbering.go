package view

import "slices"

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
	return Numbering{makeLayout(int(slices.Max(byFrame))+1, len(v.spans), func(numbers []uint32, location int) []uint32 {
		for _, frame := range l.of(uint32(location)) {
			if number := byFrame[frame&^Inlined]; number != Unnumbered {
				numbers = append(numbers, uint32(number))
			}
		}
		return numbers
	})}
}

// Numbers returns the numbers of the stack's frames, leaf first.
func (c *Cursor) Numbers(n Numbering) []uint32 {
	c.frames = n.numbers.expand(c.frames, c.stack)
	return c.frames
}
