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
	c.frames = slices.Grow(c.frames[:0], len(c.stack))
	return expandLists(buffer, findLists(c.frames[:len(c.stack)], c.stack, n.listOf), n.lists)
}

// findLists writes the places of the locations' lists into a buffer of the stack's length, and leaves the empty ones out.
// In a loop of their own and without a branch, these lookups need not wait for each other's cache misses.
func findLists(places, stack, listOf []uint32) []uint32 {
	n := 0
	for _, location := range stack {
		places[n] = listOf[location]
		n += int(min(places[n], 1))
	}
	return places[:n]
}

// expandLists writes the lists at some places into a buffer, the last one first.
func expandLists(buffer []int32, places []uint32, lists []int32) []int32 {
	buffer, n := buffer[:cap(buffer)], 0
	for _, place := range slices.Backward(places) {
		at := int(place)
		list := (*[1 + burst]int32)(lists[at : at+1+burst : at+1+burst])
		if count := int(list[0]); count <= burst && n+burst <= len(buffer) {
			*(*[burst]int32)(buffer[n : n+burst : n+burst]) = [burst]int32(list[1:])
		} else {
			buffer = append(buffer[:n], lists[at+1:][:count]...)
			buffer = buffer[:cap(buffer)]
		}
		n += int(list[0])
	}
	return buffer[:n]
}
