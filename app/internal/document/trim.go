package document

import (
	"context"
	"runtime"
)

// trim makes room for a comparison that stays open, which holds two of everything.
func (p Plan) trim(ctx context.Context) error {
	if len(p.Base) == 0 {
		return nil
	}
	defer runtime.GC() // so that the first table is made in the room that was freed
	runs := runsOf(p.All())
	return parallel(ctx, len(runs), func(_ context.Context, i int) error {
		runs[i].raw.Trim()
		runs[i].profile.Trim()
		return nil
	})
}
