package tags

import (
	"math"
	"sort"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/histogram"
)

const (
	// fewestValues is where a table alone stops being enough.
	fewestValues = 12
	mostBins     = 64
)

// A bin is the cost of the values from and to, inclusive.
type bin struct {
	from, to    int64
	total, base int64
}

// binsOf returns a histogram for a numeric tag with many values. Values that
// span orders of magnitude, as sizes do, get bins that grow in proportion.
func binsOf(tag model.Tag) []bin {
	if !tag.Numeric || len(tag.Rows) < fewestValues {
		return nil
	}
	least, most, leastPositive := int64(math.MaxInt64), int64(math.MinInt64), int64(math.MaxInt64)
	for _, row := range tag.Rows {
		least, most = min(least, row.Number), max(most, row.Number)
		if row.Number > 0 {
			leastPositive = min(leastPositive, row.Number)
		}
	}
	// The span of two int64 needs 64 bits without a sign.
	step := (uint64(most)-uint64(least))/mostBins + 1
	start := func(i int) int64 { return int64(uint64(least) + uint64(i)*step) }
	count := int((uint64(most)-uint64(least))/step) + 1
	if skewed(tag.Rows, least, most) {
		growth := math.Log(float64(most)/float64(leastPositive)) / mostBins
		start, count = func(i int) int64 { return int64(float64(leastPositive) * math.Exp(growth*float64(i))) }, mostBins
	}
	bins := []bin{{from: least, to: most}}
	for i := 1; i < count; i++ {
		if last := &bins[len(bins)-1]; start(i) > last.from && start(i) <= most {
			last.to = start(i) - 1
			bins = append(bins, bin{from: start(i), to: most})
		}
	}
	for _, row := range tag.Rows {
		b := &bins[sort.Search(len(bins), func(i int) bool { return bins[i].to >= row.Number })]
		b.total, b.base = b.total+row.Total, b.base+row.Base
	}
	return bins
}

// skewed reports whether even bins would put half of the cost into the first few.
func skewed(rows []model.TagRow, least, most int64) bool {
	var low, all float64
	for _, row := range rows {
		cost := math.Abs(float64(row.Total)) + math.Abs(float64(row.Base))
		all += cost
		if row.Number < most/16 {
			low += cost
		}
	}
	return least >= 0 && low > all/2
}

// barsOf returns the histogram of a key, which is empty where it has no bins.
func barsOf(k key, h model.Header, scale describe.Scale) histogram.Bars {
	bars := histogram.Bars{Hint: "Drag across the bars to keep only those values", Label: func(bin int) string { return k.label(k.bins[bin].from) }}
	for _, b := range k.bins {
		bars.Heights = append(bars.Heights, float64(b.total)*scale.New)
		if h.Compared {
			bars.Base = append(bars.Base, float64(b.base)*scale.Base)
		}
	}
	bars.Describe = func(first, last int) (values, cost string) {
		var total, base int64
		for _, b := range k.bins[first : last+1] {
			total, base = total+b.total, base+b.base
		}
		cost = units.Format(total, h.Type.Unit) + " (" + units.Percent(units.Share(total, h.Total)) + ")"
		if h.Compared {
			cost = "base " + units.Format(base, h.Type.Unit) + ", new " + cost
		}
		return k.label(k.bins[first].from) + " to " + k.label(k.bins[last].to), cost
	}
	return bars
}

// label writes a value. Timestamps differ only in their last digits, so they are written from the first.
func (k key) label(v int64) string {
	first, last := k.bins[0].from, k.bins[len(k.bins)-1].to
	if v != first && first > 0 && last-first < first/10 && units.Parse(k.Unit).Dimension != units.None {
		return "+" + units.Format(v-first, k.Unit)
	}
	return units.Format(v, k.Unit)
}
