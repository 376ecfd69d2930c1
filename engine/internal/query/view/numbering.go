package view

import "slices"

// A Numbering gives some of a view's frames numbers of the caller's choice, and leaves the others out.
type Numbering struct {
	// heads has, by location, the number of its only such frame, or Unnumbered. A lower
	// value -2-i stands for lists[i], which has the numbers of several, outermost first.
	heads []int32
	lists [][]int32
}

// Unnumbered marks a frame that a Numbering leaves out.
const Unnumbered = -1

// Number makes a Numbering from the number of each frame.
func (v *View) Number(byFrame []int32) Numbering {
	l, n := v.layout(), Numbering{heads: make([]int32, len(v.spans))}
	var numbers []int32
	for location := range n.heads {
		start := len(numbers)
		for _, frame := range slices.Backward(l.frames[l.starts[location]:l.starts[location+1]]) {
			if number := byFrame[frame&^Inlined]; number != Unnumbered {
				numbers = append(numbers, number)
			}
		}
		switch len(numbers) - start {
		case 0:
			n.heads[location] = Unnumbered
		case 1:
			n.heads[location], numbers = numbers[start], numbers[:start]
		default:
			n.heads[location], n.lists = int32(-2-len(n.lists)), append(n.lists, numbers[start:])
		}
	}
	return n
}

// AppendNumbers appends the numbers of the stack's frames, from the root down.
func (c *Cursor) AppendNumbers(to []int32, n Numbering) []int32 {
	to = slices.Grow(to, len(c.stack))
	for i := len(c.stack) - 1; i >= 0; i-- {
		head := n.heads[c.stack[i]]
		if head < Unnumbered {
			to = slices.Grow(append(to, n.lists[-2-head]...), i)
			continue
		}
		// Whether a frame has a number is a branch that the processor could not predict, so it is written either way.
		to = append(to, head)[:len(to)+1+int(head>>31)]
	}
	return to
}
