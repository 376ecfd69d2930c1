package perfdata

import (
	"math/rand/v2"
	"testing"
)

func TestEveryStateOfAMemoryStaysAsAnArrayWouldHaveIt(t *testing.T) {
	const size = 64
	random := rand.New(rand.NewPCG(1, 2))
	trees, arrays := []*memory{nil}, [][size]*mapping{{}}
	for range 2000 {
		from := random.IntN(len(trees))
		start, end, m := random.Uint64N(size), random.Uint64N(size), &mapping{}
		array := arrays[from]
		for addr := start; addr < end; addr++ {
			array[addr] = m
		}
		trees, arrays = append(trees, trees[from].with(start, end, m)), append(arrays, array)
	}
	for i, tree := range trees {
		for addr, want := range arrays[i] {
			if tree.at(uint64(addr)) != want {
				t.Fatalf("state %d is wrong at %d", i, addr)
			}
		}
	}
}
