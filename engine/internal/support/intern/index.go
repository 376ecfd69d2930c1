// Package intern finds equal things by their hash. Its tables hold no pointers
// and allocate nothing for an entry, and a lookup mostly costs two cache misses.
// With Go's maps, importing and merging took twice as long.
package intern

import "proflens/engine/internal/support/pages"

// An Index finds numbers by the hash of what they stand for. The zero Index is empty.
type Index struct {
	// A cell is the top half of a hash, then its number plus one.
	cells []uint64
	used  int
}

// Find returns the number with this hash that match accepts.
func (x *Index) Find(hash uint64, match func(uint32) bool) (uint32, bool) {
	if x.used == 0 {
		return 0, false
	}
	mask := uint64(len(x.cells) - 1)
	for at := hash >> 32; ; at++ {
		cell := x.cells[at&mask]
		if cell == 0 {
			return 0, false
		}
		if number := uint32(cell) - 1; cell>>32 == hash>>32 && match(number) {
			return number, true
		}
	}
}

// First returns the number in the first cell that Find would read, or 0. It is for warming the cache.
func (x *Index) First(hash uint64) uint32 {
	if x.used == 0 {
		return 0
	}
	return max(uint32(x.cells[hash>>32&uint64(len(x.cells)-1)]), 1) - 1
}

// Add stores a number, which must be less than the largest uint32.
func (x *Index) Add(hash uint64, number uint32) {
	x.used++
	if 2*x.used > len(x.cells) {
		old := x.cells
		x.cells = pages.Zeros[uint64](max(16, 2*len(old)))
		for _, cell := range old {
			if cell != 0 {
				x.place(cell)
			}
		}
	}
	x.place(hash>>32<<32 | uint64(number+1))
}

func (x *Index) place(cell uint64) {
	mask, at := uint64(len(x.cells)-1), cell>>32
	for x.cells[at&mask] != 0 {
		at++
	}
	x.cells[at&mask] = cell
}

// Clear empties the index, and keeps its memory.
func (x *Index) Clear() {
	clear(x.cells)
	x.used = 0
}

// Mix hashes a number for an Index.
func Mix(n uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio
	n *= odd
	return (n ^ n>>32) * odd
}
