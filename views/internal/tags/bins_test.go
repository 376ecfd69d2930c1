package tags

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"proflens/model"
)

// A drag filters by the ends of bins, so they must hold exactly the values that they show.
func TestBinsTileTheValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.OneOf(rapid.Int64(), rapid.Int64Min(0), rapid.Int64Range(0, 40))
		numbers := rapid.SliceOfNDistinct(values, fewestValues, 30, rapid.ID).Draw(t, "numbers")
		tag := model.Tag{Numeric: true}
		for _, n := range numbers {
			tag.Rows = append(tag.Rows, model.TagRow{Number: n, Total: 1})
		}
		bins := binsOf(tag)
		if len(bins) > mostBins || bins[0].from != slices.Min(numbers) || bins[len(bins)-1].to != slices.Max(numbers) {
			t.Fatalf("the bins are %v", bins)
		}
		for i, b := range bins {
			inside := slices.DeleteFunc(slices.Clone(numbers), func(n int64) bool { return n < b.from || n > b.to })
			if b.from > b.to || b.total != int64(len(inside)) || i > 0 && b.from != bins[i-1].to+1 {
				t.Fatalf("bin %d of %v holds %v", i, bins, inside)
			}
		}
	})
}
