package stacktable

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCallersAreStoredOnce(t *testing.T) {
	table := New()
	for _, stack := range [][]uint32{{3, 2, 1}, {4, 2, 1}, {2, 1}, {3, 2, 1}} {
		table.Intern(stack)
	}
	if table.Len() != 4 {
		t.Errorf("stored %d frames, want 4", table.Len())
	}
	if id := table.Intern(nil); id != 0 {
		t.Errorf("the empty stack has id %d", id)
	}
}

func TestEqualStacksAndNoOthersShareAnID(t *testing.T) {
	for name, intern := range map[string]func(*Table, []uint32) ID{
		"real hash":        (*Table).Intern,
		"colliding hashes": func(t *Table, stack []uint32) ID { return t.intern(stack, uint64(len(stack)%2)) },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		table, ids := New(), map[string]ID{}
		for range 6000 {
			stack := make([]uint32, random.IntN(12))
			for i := range stack {
				stack[i] = random.Uint32N(3)
			}
			id := intern(table, stack)
			if got := table.Append(nil, id); !slices.Equal(got, stack) {
				t.Fatalf("%s: stored %v, got back %v", name, stack, got)
			}
			if first, ok := ids[fmt.Sprint(stack)]; ok && first != id {
				t.Fatalf("%s: %v has ids %d and %d", name, stack, first, id)
			}
			ids[fmt.Sprint(stack)] = id
		}
	}
}
