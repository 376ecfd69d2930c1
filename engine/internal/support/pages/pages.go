// Package pages makes large slices cheaper to touch for the first time.
package pages

import (
	"unsafe"

	"proflens/engine/internal/support/memory"
)

// Prefault has Linux provide all the pages of a block that is about to be filled. That is quicker than one at a time, and
// far quicker where the program or the garbage collector reads a page first: it then faults twice, and the second
// time interrupts every core. Prefault neither reads nor changes the block, so another goroutine may be writing to it.
func Prefault[T any](block []T) {
	const worthACall = 64 << 10
	var element T
	if size := len(block) * int(unsafe.Sizeof(element)); size >= worthACall {
		populate(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(block))), size))
	}
}

// Zeros is memory.Make for a table that is read before it is written.
func Zeros[T any](n int) []T {
	table := memory.Make[T](n)
	Prefault(table)
	return table
}
