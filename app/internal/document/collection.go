package document

import (
	"context"
	"os"
	"slices"

	"proflens/engine"
)

// maxWholeRuns is the most files on a side that are each kept whole. More share their stacks, and keep only their costs.
const maxWholeRuns = 2

// These limit how many files are in memory whole while they wait to join a collection.
// A few keep the cores busy, and more would only take memory.
const (
	maxOpenFiles      = 3
	maxOpenSmallFiles = 12
	maxSmallFileSize  = 256 << 10
)

// A turn is a run's place in the line for a collection. Files are read side by
// side, and join in their order, so that the result is the same each time.
type turn struct {
	collection *engine.Collection
	// ready is closed once the run before has joined, and done once this one has.
	ready, done chan struct{}
}

// takeTurns lines up the files of each side that has many. It returns how many jobs may run at a time.
func takeTurns(jobs []job, base []Reading) (width int) {
	inBase := map[*Reading]bool{}
	for i := range base {
		inBase[&base[i]] = true
	}
	sides := map[bool][]*job{}
	for i := range jobs {
		if j := &jobs[i]; j.input.Kind == Disk {
			sides[inBase[j.input]] = append(sides[inBase[j.input]], j)
		}
	}
	width = cores()
	small := !slices.ContainsFunc(jobs, func(j job) bool {
		info, err := os.Stat(j.run.file)
		return err == nil && info.Size() > maxSmallFileSize
	})
	for _, side := range sides {
		if len(side) <= maxWholeRuns {
			continue
		}
		width = maxOpenFiles
		if small {
			width = maxOpenSmallFiles
		}
		collection, ready := new(engine.Collection), make(chan struct{})
		close(ready)
		for _, j := range side {
			j.turn = &turn{collection, ready, make(chan struct{})}
			ready = j.turn.done
		}
	}
	return width
}

func (t *turn) wait(ctx context.Context) error {
	select {
	case <-t.ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// pass lets the next run join, whether this one did or not.
func (t *turn) pass(ctx context.Context) {
	if t.wait(ctx) == nil {
		close(t.done)
	}
}

// share adds symbols to a run and caches it, which both need the whole profile. It then has the run join its collection.
func (l *Loader) share(ctx context.Context, r run, t *turn) (run, error) {
	r, err := r.named(ctx, l.symbols())
	if err != nil {
		return r, err
	}
	_ = r.whole.Bake(ctx) // without its cache file, it is only slower the next time
	if err := t.wait(ctx); err != nil {
		return r, err
	}
	return r.join(ctx, t.collection)
}

// named returns the run with its symbols.
func (r run) named(ctx context.Context, options engine.SymbolOptions) (run, error) {
	profile, symbols, err := r.raw.Symbolize(ctx, options)
	r.profile, r.symbols = profile, &symbols
	return r, err
}

// join returns the run as a member of a collection.
func (r run) join(ctx context.Context, c *engine.Collection) (run, error) {
	member, err := c.Add(ctx, r.profile)
	r.whole, r.raw, r.profile, r.shared = member, member, member, true
	return r, err
}
