// Package pages makes large slices cheaper to touch for the first time.
package pages

// Zeros is make for a table that is read before it is written. A fresh page that is read
// first faults twice, and the second time interrupts every core; this writes it first.
func Zeros[T any](n int) []T {
	table := make([]T, n)
	clear(table)
	return table
}
