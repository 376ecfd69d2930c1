package background

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestNewerJobCancelsOlderAndDropsItsResult(t *testing.T) {
	loop := NewManualLoop()
	slot := loop.NewSlot()
	var got []string
	keep := func(s string, _ error) { got = append(got, s) }
	Run(slot, func(ctx context.Context) (string, error) { <-ctx.Done(); return "old", nil }, keep)
	Run(slot, func(context.Context) (string, error) { return "new", nil }, keep)
	loop.Wait()
	if !slices.Equal(got, []string{"new"}) || slot.Busy() {
		t.Errorf("delivered %q, busy %v; want only the new result", got, slot.Busy())
	}
}

func TestClosedLoopDeliversNothing(t *testing.T) {
	loop := NewManualLoop()
	Run(loop.NewSlot(), func(context.Context) (int, error) { return 1, nil }, func(int, error) { t.Error("a result arrived") })
	loop.Post(func() { t.Error("a post arrived") })
	loop.Close()
	loop.Wait()
}

func TestPanicsBecomeErrors(t *testing.T) {
	loop := NewManualLoop()
	var inWork, inDone error
	Run(loop.NewSlot(), func(context.Context) (int, error) { panic("in work") }, func(_ int, err error) { inWork = err })
	Run(loop.NewSlot(), func(context.Context) (int, error) { return 1, nil }, func(_ int, err error) {
		inDone = err
		if err == nil {
			panic("in done")
		}
	})
	loop.Wait()
	if inWork == nil || !strings.Contains(inWork.Error(), "in work") || inDone == nil || !strings.Contains(inDone.Error(), "in done") {
		t.Errorf("got errors %v and %v", inWork, inDone)
	}
}

func TestPromptlyDeliversAChainOfResultsOnce(t *testing.T) {
	posted := make(chan func(), 2)
	loop := NewLoop(func(f func()) { posted <- f })
	var got []string
	keep := func(s string, _ error) { got = append(got, s) }
	loop.Promptly(time.Hour, func() {
		Run(loop.NewSlot(), func(context.Context) (string, error) { return "table", nil }, func(s string, err error) {
			keep(s, err)
			Run(loop.NewSlot(), func(context.Context) (string, error) { return "summary", nil }, keep)
		})
	})
	early := slices.Clone(got)
	(<-posted)()
	(<-posted)()
	if want := []string{"table", "summary"}; !slices.Equal(early, want) || !slices.Equal(got, want) {
		t.Errorf("delivered %q at once and %q in all, want %q", early, got, want)
	}
}

func TestPromptlyLeavesSlowWorkForLater(t *testing.T) {
	posted, release := make(chan func(), 1), make(chan struct{})
	loop, delivered := NewLoop(func(f func()) { posted <- f }), false
	loop.Promptly(time.Millisecond, func() {
		Do(loop.NewSlot(), func(context.Context) error { <-release; return nil }, func(error) { delivered = true })
	})
	close(release)
	if (<-posted)(); !delivered {
		t.Error("the result never came")
	}
}
