package live

import "slices"

// thin returns the positions that remain when only count of some ascending moments may stay. The first, the last and
// the pinned stay in any case. Each step drops the moment whose neighbours are closest together, so the rest
// are spread evenly, and those on both sides of a long pause go last.
//
//	thin([0 1 2 3 4 5 6 7 8], 5)  keeps  0 2 4 6 8
func thin(moments []int, count int, pinned func(position int) bool) []int {
	kept := make([]int, len(moments))
	for i := range kept {
		kept[i] = i
	}
	for len(kept) > count {
		drop, narrowest := -1, 0
		for i := 1; i < len(kept)-1; i++ {
			hole := moments[kept[i+1]] - moments[kept[i-1]]
			if (drop < 0 || hole < narrowest) && !pinned(kept[i]) {
				drop, narrowest = i, hole
			}
		}
		if drop < 0 {
			break
		}
		kept = slices.Delete(kept, drop, drop+1)
	}
	return kept
}
