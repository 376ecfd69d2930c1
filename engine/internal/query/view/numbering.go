package view

import "slices"

// A Numbering gives some of a view's frames numbers of the caller's choice, and leaves the others out.
type Numbering struct {
	// listOf gives each location a position in lists. There lie a count and that many numbers, outermost first.
	// Locations with one number or none share their lists, so that most lookups stay in the processor's cache.
	listOf []uint32
	lists  []int32
}

// Unnumbered marks a frame that a Numbering leaves out.
const Unnumbered = -1

// Number makes a Numbering from the number of each frame.
func (v *View) Number(byFrame []int32) Numbering {
	n := Numbering{listOf: make([]uint32, len(v.spans)), lists: []int32{0}}
	for number := range slices.Max(byFrame) + 1 {
		n.lists = append(n.lists, 1, number)
	}
	l := v.layout()
	var numbers []int32
	for location := range n.listOf {
		numbers = numbers[:0]
		for _, frame := range slices.Backward(l.frames[l.starts[location]:l.starts[location+1]]) {
			if number := byFrame[frame&^Inlined]; number != Unnumbered {
				numbers = append(numbers, number)
			}
		}
		switch {
		case len(numbers) == 1:
			n.listOf[location] = 1 + 2*uint32(numbers[0])
		case len(numbers) > 1:
			n.listOf[location] = uint32(len(n.lists))
			n.lists = append(append(n.lists, int32(len(numbers))), numbers...)
		}
	}
	n.lists = append(n.lists, make([]int32, burst)...)
	return n
}

// Numbers writes the numbers of the stack's frames into a buffer, from the root down.
func (c *Cursor) Numbers(n Numbering, buffer []int32) []int32 {
	// In a loop of their own, these lookups need not wait for each other's cache misses.
	c.frames = slices.Grow(c.frames[:0], len(c.stack))
	places, total := c.frames[:len(c.stack)], 0
	for i, location := range c.stack {
		at := n.listOf[location]
		places[i], total = at, total+int(n.lists[at])
	}
	numbers, end := slices.Grow(buffer[:0], total+burst)[:total+burst], 0
	for _, at := range slices.Backward(places) {
		list := n.lists[at : at+1+burst]
		count := int(list[0])
		*(*[burst]int32)(numbers[end : end+burst]) = [burst]int32(list[1:])
		if count > burst {
			copy(numbers[end:], n.lists[at+1:][:count])
		}
		end += count
	}
	return numbers[:total]
}
