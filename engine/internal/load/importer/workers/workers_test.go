package workers

import (
	"testing"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
)

func TestOnlyAWorkersOuterLoopWaitsForWork(t *testing.T) {
	const producer = 100
	for name, c := range map[string]struct {
		wait func(i events.Track) Wait
		want bool
	}{
		"four workers and a producer":         {func(i events.Track) Wait { return Wait{Track: 1 + i%4, Waker: producer} }, true},
		"workers that never got a job":        {func(i events.Track) Wait { return Wait{Track: 1 + i, Open: true} }, true},
		"clients that share a connection":     {func(i events.Track) Wait { return Wait{Track: 1 + i%4, Waker: 1 + (i+1)%4} }, false},
		"a goroutine for each request":        {func(i events.Track) Wait { return Wait{Track: 1 + i, Waker: producer, Open: i == 0} }, false},
		"a parent that collects results":      {func(i events.Track) Wait { return Wait{Track: 1, Waker: 2 + i, ByChild: true} }, false},
		"a wait within a job":                 {func(i events.Track) Wait { return Wait{Track: 1 + i%4, Waker: producer, Depth: MaxDepth + 1} }, false},
		"a wait below another of the workers": {func(i events.Track) Wait { return Wait{Pool: "outer", Track: 1 + i%4, Waker: producer, Depth: 1} }, false},
	} {
		var places Places
		var place *Place
		for i := range events.Track(40) {
			place = places.Add(c.wait(i))
		}
		places.Add(Wait{Pool: "outer", Track: 1, Stack: builder.New().Stack([]uint32{1})})
		if got := place != nil && place.ForWork(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
