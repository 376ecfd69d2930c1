package timeline

import (
	"slices"
	"sort"

	"proflens/engine/internal/store/events"
	"proflens/model"
)

// heapBlock is how many of the heap's sizes share one stored range.
const heapBlock = 64

// A heapCurve is the recorded sizes of the heap, joined by straight lines.
type heapCurve struct {
	sizes  []events.HeapSize
	blocks []model.HeapRange
}

func newHeapCurve(sizes []events.HeapSize) heapCurve {
	c := heapCurve{sizes: sizes}
	for block := range slices.Chunk(sizes, heapBlock) {
		c.blocks = append(c.blocks, rangeOf(block))
	}
	return c
}

func widened(r model.HeapRange, bytes int64) model.HeapRange {
	if !r.Known {
		return model.HeapRange{Known: true, Min: bytes, Max: bytes}
	}
	return model.HeapRange{Known: true, Min: min(r.Min, bytes), Max: max(r.Max, bytes)}
}

func rangeOf(sizes []events.HeapSize) (r model.HeapRange) {
	for _, size := range sizes {
		r = widened(r, size.Bytes)
	}
	return r
}

// sizesBefore returns how many sizes were recorded before a time.
func sizesBefore(sizes []events.HeapSize, time int64) int {
	return sort.Search(len(sizes), func(i int) bool { return sizes[i].Time >= time })
}

// heapIn returns the range of the sizes that were recorded from one time up to another.
func heapIn(sizes []events.HeapSize, from, to int64) model.HeapRange {
	return rangeOf(sizes[sizesBefore(sizes, from):sizesBefore(sizes, max(from, to))])
}

// between returns the range of the curve between each edge and the next, or nil if there is no curve.
func (c heapCurve) between(edges []int64) []model.HeapRange {
	if len(c.sizes) == 0 {
		return nil
	}
	ranges := make([]model.HeapRange, len(edges)-1)
	for i := range ranges {
		first, end := sizesBefore(c.sizes, edges[i]), sizesBefore(c.sizes, edges[i+1])
		r := c.crossing(c.crossing(model.HeapRange{}, first, edges[i]), end, edges[i+1])
		for first < end {
			if first%heapBlock == 0 && first+heapBlock <= end {
				block := c.blocks[first/heapBlock]
				r, first = widened(widened(r, block.Min), block.Max), first+heapBlock
			} else {
				r, first = widened(r, c.sizes[first].Bytes), first+1
			}
		}
		ranges[i] = r
	}
	return ranges
}

// crossing widens a range by the curve's height at a time, where next is the first size that is not before that.
func (c heapCurve) crossing(r model.HeapRange, next int, time int64) model.HeapRange {
	if next == 0 || next == len(c.sizes) {
		return r
	}
	a, b := c.sizes[next-1], c.sizes[next]
	return widened(r, a.Bytes+int64(float64(b.Bytes-a.Bytes)*float64(time-a.Time)/float64(b.Time-a.Time)))
}
