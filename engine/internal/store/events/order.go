package events

import (
	"cmp"
	"math/bits"
	"slices"

	"proflens/engine/internal/support/parallel"
)

// Order returns the numbers below n in order of their times, which lie from 0 to
// last. Equal times keep their order. Dealing them into short stretches of time
// first leaves little to compare.
func Order(n int, last int64, time func(uint32) int64) []uint32 {
	const perStretch = 8
	shift := max(0, bits.Len64(uint64(last))-bits.Len(uint(n/perStretch)))
	next := make([]uint32, last>>shift+2) // by stretch, where its next number goes
	for i := range uint32(n) {
		next[time(i)>>shift+1]++
	}
	for stretch := 1; stretch < len(next); stretch++ {
		next[stretch] += next[stretch-1]
	}
	order := make([]uint32, n)
	for i := range uint32(n) {
		stretch := time(i) >> shift
		order[next[stretch]] = i
		next[stretch]++
	}
	const stretchesPerCore = 16 << 10
	parallel.Must(parallel.Range(len(next), stretchesPerCore, func(from, to int) {
		var start uint32
		if from > 0 {
			start = next[from-1]
		}
		for _, end := range next[from:to] {
			sortStretch(order[start:end], time)
			start = end
		}
	}))
	return order
}

// sortStretch sorts ascending numbers by their times. Most stretches are so short that insertion is quickest.
func sortStretch(numbers []uint32, time func(uint32) int64) {
	var times [32]int64
	if len(numbers) > len(times) {
		slices.SortFunc(numbers, func(a, b uint32) int { return cmp.Or(cmp.Compare(time(a), time(b)), cmp.Compare(a, b)) })
		return
	}
	for i, number := range numbers {
		t := time(number)
		for ; i > 0 && times[i-1] > t; i-- {
			times[i], numbers[i] = times[i-1], numbers[i-1]
		}
		times[i], numbers[i] = t, number
	}
}
