package view

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The lengths lie around each one at which a layout stores or copies a list in another way.
func TestAStackExpandsToTheListsOfItsLocations(t *testing.T) {
	const frames = 50
	random := rand.New(rand.NewPCG(1, 2))
	lengths := []int{0, 1, 1, 1, 2, burst, burst + 1, longList - 1, longList, longList + 1, 300}
	var buffer []uint32
	for range 300 {
		lists := make([][]uint32, 1+random.IntN(12))
		for location := range lists {
			for range lengths[random.IntN(len(lengths))] {
				lists[location] = append(lists[location], random.Uint32N(frames)|[]uint32{0, 0, Joined, orphaned}[random.IntN(4)])
			}
		}
		l := makeLayout(frames, len(lists), func(to []uint32, location int) []uint32 { return append(to, lists[location]...) })
		var stack, want []uint32
		for range random.IntN(20) {
			location := random.IntN(len(lists))
			stack, want = append(stack, uint32(location)), append(want, lists[location]...)
			if got := l.of(uint32(location)); !slices.Equal(got, lists[location]) {
				t.Fatalf("location %d has %v, want %v", location, got, lists[location])
			}
		}
		if random.IntN(2) == 0 {
			buffer = nil
		}
		if buffer = l.expand(buffer, stack); !slices.Equal(buffer, want) {
			t.Fatalf("%v of %v expands to %v, want %v", stack, lists, buffer, want)
		}
	}
}
