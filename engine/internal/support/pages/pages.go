// Package pages makes large slices cheaper to touch for the first time.
package pages

import "proflens/engine/internal/support/memory"

// Zeros is memory.Make for a table that is read before it is written. A fresh page that is read
// first faults twice, and the second time interrupts every core; this writes it first.
func Zeros[T any](n int) []T {
	table := memory.Make[T](n)
	clear(table)
	return table
}
