package parallel

import (
	"errors"
	"slices"
	"testing"
)

func TestARelayUsesAllInOrderUntilABatchFails(t *testing.T) {
	var used []int
	errOdd := errors.New("odd")
	r := NewRelay(func(batch *[]int) error {
		if slices.Contains(*batch, -1) {
			return errOdd
		}
		used, *batch = append(used, *batch...), nil
		return nil
	})
	for i := range 100 {
		if *r.Filling = append(*r.Filling, i); i%7 == 0 && r.HandOver() != nil {
			t.Fatal("no batch has failed")
		}
	}
	if err := r.Drain(); err != nil || len(used) != 100 || !slices.IsSorted(used) {
		t.Fatalf("got %v, %v", used, err)
	}
	*r.Filling = []int{-1}
	_ = r.HandOver()
	if *r.Filling = []int{100}; !errors.Is(r.Drain(), errOdd) || len(used) != 100 {
		t.Errorf("after a failure, %d were used", len(used))
	}
}
