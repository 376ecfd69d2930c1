// Package rank orders the rows of large tables by size. It is a radix sort, which
// takes a fraction of the time of comparing, most of all where many sizes are equal.
package rank

// An Entry is the size of the row at a position.
type Entry struct {
	Size     uint64
	Position int
}

// LargestFirst sorts entries in place. Those of equal size keep their order.
func LargestFirst(entries []Entry) { LargestFirstWith(entries, make([]Entry, len(entries))) }

// LargestFirstWith is LargestFirst for a caller that sorts often, and lends it as many spare entries.
func LargestFirstWith(entries, spare []Entry) {
	var differing uint64
	for _, e := range entries {
		differing |= e.Size ^ entries[0].Size
	}
	from, to := entries, spare
	for shift := 0; differing>>shift != 0; shift += 8 {
		if uint8(differing>>shift) == 0 {
			continue
		}
		var next [257]int
		for _, e := range from {
			next[int(^uint8(e.Size>>shift))+1]++
		}
		for digit := range 256 {
			next[digit+1] += next[digit]
		}
		for _, e := range from {
			digit := ^uint8(e.Size >> shift)
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
