package background

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestARelayKeepsTheOrderAndSurvivesAClosedQueue(t *testing.T) {
	queue, calls := make(chan func(), 3), 0
	post := Relay(func(f func()) {
		if calls++; calls == 3 {
			panic("send on closed channel")
		}
		queue <- f
	})
	var ran []int
	for i := range 4 {
		post(func() { ran = append(ran, i) })
	}
	for range 3 {
		(<-queue)()
	}
	if !slices.Equal(ran, []int{0, 1, 3}) {
		t.Errorf("%v ran", ran)
	}
}

func TestARelayedFunctionNeverRunsInPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran atomic.Bool
		testOver := make(chan struct{})
		defer close(testOver)
		// To f, this looks like a call in place. Unlike one, it can be ended.
		inPlace := func(f func()) {
			go f()
			<-testOver
		}
		go enqueue(inPlace, func() { ran.Store(true) })
		synctest.Wait()
		if ran.Load() {
			t.Error("it ran before do had returned")
		}
	})
}
