package frames

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"proflens/model"
)

func TestSortOrdersAsStringsDo(t *testing.T) {
	parts := []string{"", "\x00", "a", "b", "\xff", "acme::", "abcdefg", "abcdefgh"}
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		var frames []model.Frame
		var want []string
		for range random.IntN(500) {
			var name strings.Builder
			for range random.IntN(6) {
				name.WriteString(parts[random.IntN(len(parts))])
			}
			frames, want = append(frames, model.Frame{Name: name.String()}), append(want, name.String())
		}
		slices.Sort(want)
		sorted, moved, err := Sort(frames)
		if err != nil || !slices.EqualFunc(sorted, slices.Compact(want), func(f model.Frame, name string) bool { return f.Name == name }) {
			t.Fatalf("seed %d: the order is %q: %v", seed, sorted, err)
		}
		for i, f := range frames {
			if sorted[moved[i]] != f {
				t.Fatalf("seed %d: %q went to %q", seed, f.Name, sorted[moved[i]].Name)
			}
		}
	}
}
