// Package region maps addresses to the ranges that hold them. A table is two
// sorted columns without pointers, so it can be stored and searched as it lies.
package region

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/support/parallel"
)

// None is the value of an address that no range holds.
const None = math.MaxUint32

// A Range gives a value to the addresses from Start up to, and without, End.
type Range struct {
	Start, End uint64
	Value      uint32
}

// A Table cuts the address space into regions that do not overlap. Region i
// runs from Starts[i] to the next start, and has the value Values[i].
type Table struct {
	Starts []uint64
	Values []uint32
}

// Layered builds a table in which a later range covers the earlier ones.
// Empty ranges hold nothing.
func Layered(ranges []Range) Table {
	waiting := make([]int, 0, len(ranges))
	for i, r := range ranges {
		if r.Start < r.End {
			waiting = append(waiting, i)
		}
	}
	slices.SortFunc(waiting, func(a, b int) int { return cmp.Compare(ranges[a].Start, ranges[b].Start) })

	var t Table
	var open latestFirst
	for len(waiting) > 0 || len(open) > 0 {
		// The value can change only where a range starts or the top one ends.
		at := uint64(math.MaxUint64)
		if len(waiting) > 0 {
			at = ranges[waiting[0]].Start
		}
		if len(open) > 0 {
			at = min(at, ranges[open[0]].End)
		}
		for len(open) > 0 && ranges[open[0]].End <= at {
			open.pop()
		}
		for ; len(waiting) > 0 && ranges[waiting[0]].Start == at; waiting = waiting[1:] {
			open.push(waiting[0])
		}
		value := uint32(None)
		if len(open) > 0 {
			value = ranges[open[0]].Value
		}
		if n := len(t.Values); n == 0 || t.Values[n-1] != value {
			t.Starts, t.Values = append(t.Starts, at), append(t.Values, value)
		}
	}
	return t
}

// Innermost builds a table in which an address belongs to the range that starts
// nearest below it; of those, to the shortest; and of those, to the first given.
func Innermost(ranges []Range) Table {
	ranges = slices.Clone(ranges)
	slices.SortStableFunc(ranges, func(a, b Range) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
	return Layered(slices.CompactFunc(ranges, func(a, b Range) bool { return a.Start == b.Start && a.End == b.End }))
}

// Find returns the value at an address, or None.
func (t Table) Find(addr uint64) uint32 { return t.Around(addr).Value }

// Around returns the whole region, or the whole gap, that an address lies in.
func (t Table) Around(addr uint64) Range {
	low, high := 0, len(t.Starts)
	for low < high {
		if mid := int(uint(low+high) >> 1); t.Starts[mid] <= addr {
			low = mid + 1
		} else {
			high = mid
		}
	}
	r := Range{End: math.MaxUint64, Value: None}
	if low > 0 {
		r.Start, r.Value = t.Starts[low-1], t.Values[low-1]
	}
	if low < len(t.Starts) {
		r.End = t.Starts[low]
	}
	return r
}

// FindAll returns the value at each address, using every core for a long list.
// It fails when the table lies in a mapped file that has gone from under it.
func (t Table) FindAll(addrs []uint64) ([]uint32, error) {
	values := make([]uint32, len(addrs))
	err := parallel.Range(len(addrs), 1<<12, func(from, to int) {
		for i := from; i < to; i++ {
			values[i] = t.Find(addrs[i])
		}
	})
	return values, err
}

// Ranges returns the regions that have a value, in order.
func (t Table) Ranges() []Range {
	var ranges []Range
	for i := 1; i < len(t.Starts); i++ {
		if t.Values[i-1] != None {
			ranges = append(ranges, Range{t.Starts[i-1], t.Starts[i], t.Values[i-1]})
		}
	}
	return ranges
}

// latestFirst is a heap of positions with the greatest on top. It is written
// out because container/heap would allocate for each of millions of ranges.
type latestFirst []int

func (h *latestFirst) push(position int) {
	*h = append(*h, position)
	s := *h
	for i := len(s) - 1; i > 0 && s[(i-1)/2] < s[i]; i = (i - 1) / 2 {
		s[i], s[(i-1)/2] = s[(i-1)/2], s[i]
	}
}

func (h *latestFirst) pop() {
	s := *h
	s[0] = s[len(s)-1]
	s = s[:len(s)-1]
	*h = s
	for i, child := 0, 1; child < len(s); i, child = child, 2*child+1 {
		if child+1 < len(s) && s[child+1] > s[child] {
			child++
		}
		if s[i] > s[child] {
			return
		}
		s[i], s[child] = s[child], s[i]
	}
}
