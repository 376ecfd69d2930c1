package native

import (
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
)

// At launch the handler waits for a UI loop that starts only after the event returns.
func TestEventsWaitInOrderForABusyHandler(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		uiStarted := make(chan struct{})
		var got, want [][]string
		q := openQueue{handle: func(paths []string) {
			<-uiStarted
			got = append(got, paths)
		}}
		for i := range 100 {
			want = append(want, []string{strconv.Itoa(i) + ".pprof", "a b.pb.gz"})
			q.push(want[i])
		}
		close(uiStarted)
		synctest.Wait()
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestEventsArriveAfterAPauseAndEmptyOnesDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var got [][]string
		q := openQueue{handle: func(paths []string) { got = append(got, paths) }}
		for _, paths := range [][]string{{"launch.pprof"}, {}, nil, {"later.pprof"}} {
			q.push(paths)
			synctest.Wait()
		}
		if want := [][]string{{"launch.pprof"}, {"later.pprof"}}; !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
