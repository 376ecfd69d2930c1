package memo

import (
	"context"
	"errors"
	"testing"
)

func TestAWaitForAnothersResultCanBeCancelled(t *testing.T) {
	var c Cache[string, int]
	started, finish, done := make(chan struct{}), make(chan struct{}), make(chan int)
	go func() {
		done <- c.Quick("key", func() int {
			close(started)
			<-finish
			return 7
		})
	}()
	<-started

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	again := func() (int, error) { return 0, errors.New("computed twice") }
	if _, err := c.Get(ctx, "key", again); !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled wait gave %v", err)
	}

	close(finish)
	first := <-done
	if second, err := c.Get(t.Context(), "key", again); first != 7 || second != 7 || err != nil {
		t.Errorf("the results are %d and %d, %v; want 7 twice", first, second, err)
	}
}

func TestAnErrorIsNotKept(t *testing.T) {
	var c Cache[string, int]
	if _, err := c.Get(t.Context(), "key", func() (int, error) { return 0, context.Canceled }); err == nil {
		t.Fatal("the error was lost")
	}
	if got := c.Quick("key", func() int { return 7 }); got != 7 {
		t.Errorf("after an error the result is %d, want 7", got)
	}
}
