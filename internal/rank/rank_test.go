package rank

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEqualsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		// A sparse mask gives equal sizes, and bytes in which none differ.
		mask, common := random.Uint64()&random.Uint64()&random.Uint64()&random.Uint64(), random.Uint64()
		entries := make([]Entry, random.IntN(40))
		for i := range entries {
			entries[i] = Entry{common ^ random.Uint64()&mask, i}
		}
		want := slices.Clone(entries)
		slices.SortStableFunc(want, func(a, b Entry) int { return cmp.Compare(b.Size, a.Size) })
		if LargestFirst(entries); !slices.Equal(entries, want) {
			t.Fatalf("got %v, want %v", entries, want)
		}
	}
}
