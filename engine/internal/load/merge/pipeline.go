package merge

import (
	"cmp"
	"context"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/support/parallel"
)

// A batch is consecutive samples of one file, on their way into the builder.
type batch struct {
	file, first int
	locations   [][]uint32
	stacks      []builder.Stack
}

const (
	batchSize = 1024
	// worthSteps is the fewest samples for which handing batches on costs less than it saves.
	worthSteps = 16 * batchSize
)

// copyAll copies the samples and events of the files.
func copyAll(ctx context.Context, copiers []*Copier, columns [][]Column) error {
	return copyStacks(ctx, copiers, func(b batch) {
		c := copiers[b.file]
		for i, stack := range b.stacks {
			c.AddSample(stack, b.first+i, columns[b.file])
		}
		if b.first+len(b.stacks) == c.x.Samples() {
			c.AddEvents(columns[b.file])
			c.addMarks()
		}
	})
}

// copyStacks copies the files' locations, labels and stacks, and hands each batch to add, in order. The
// steps run side by side. Storing the stacks is the longest, so all else is kept off its goroutine.
func copyStacks(ctx context.Context, copiers []*Copier, add func(batch)) error {
	if c := copiers[0]; len(copiers) == 1 && c.x.Samples() < worthSteps {
		c.copyLocations()
		c.copyLabels()
		add(batch{stacks: c.b.Stacks(c.renumber(0, c.x.Samples()))})
		return cmp.Or(ctx.Err(), c.b.Err())
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	located, labelled := make(chan int, len(copiers)), make(chan int, len(copiers))
	renumbered, stored := make(chan batch, 8), make(chan batch, 256)
	send := func(to chan<- batch, b batch) {
		select {
		case to <- b:
		case <-running.Done():
		}
	}
	steps := []func(){
		func() {
			defer close(located)
			defer close(labelled)
			for file := 0; file < len(copiers) && running.Err() == nil; file++ {
				copiers[file].copyLocations()
				located <- file
				copiers[file].copyLabels()
				labelled <- file
			}
		},
		func() {
			defer close(renumbered)
			for file := range located {
				for c, first := copiers[file], 0; first < c.x.Samples() && running.Err() == nil; first += batchSize {
					send(renumbered, batch{file: file, first: first, locations: c.renumber(first, min(first+batchSize, c.x.Samples()))})
				}
			}
		},
		func() {
			defer close(stored)
			for b := range renumbered {
				send(stored, batch{file: b.file, first: b.first, stacks: copiers[b.file].b.Stacks(b.locations)})
			}
		},
		func() {
			defer stop() // however this step ends, the others must not wait for it
			labelledFiles := 0
			for b := range stored {
				for ; labelledFiles <= b.file; labelledFiles++ {
					if _, open := <-labelled; !open {
						return
					}
				}
				add(b)
				if copiers[b.file].b.Err() != nil {
					return
				}
			}
		},
	}
	err := parallel.Do(len(steps), func(i int) error {
		steps[i]()
		return nil
	})
	return cmp.Or(err, ctx.Err(), copiers[0].b.Err())
}
