package parallel

import (
	"context"
	"sync/atomic"
)

// Queue runs work(0) to work(n-1), for items of uneven size: each core takes
// the next when it is free. It stops at an error, or when ctx is done.
func Queue(ctx context.Context, n int, work func(i int) error) error {
	var next atomic.Int64
	return Do(Parts(n, 1), func(int) error {
		for i := next.Add(1) - 1; i < int64(n) && ctx.Err() == nil; i = next.Add(1) - 1 {
			if err := work(int(i)); err != nil {
				next.Store(int64(n))
				return err
			}
		}
		return ctx.Err()
	})
}
