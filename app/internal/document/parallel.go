package document

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"proflens/internal/background"
)

func parallel(ctx context.Context, count int, work func(ctx context.Context, i int) error) error {
	return parallelBy(ctx, cores(), count, work)
}

func cores() int { return max(runtime.GOMAXPROCS(0), 2) }

// parallelBy starts the work in order, so many at a time.
func parallelBy(ctx context.Context, width, count int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(width)
	for i := range count {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if fault := background.Guard(func() { err = work(ctx, i) }); fault != nil {
				return fault
			}
			return err
		})
	}
	return group.Wait()
}
