package merge

import (
	"context"
	"sync"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/store/spool"
)

// A Collection gives each distinct pair of a stack and labels a row, across many profiles.
// It is safe for concurrent use, and its zero value is empty.
//
// While it grows, the rows are in a builder. When they are read they become an index, and
// the builder is dropped; the next Add makes it again. Either way a row keeps its number.
type Collection struct {
	mu     sync.Mutex
	target *Target
	index  *index.Index

	members      int
	framesStored int64
	memory       int64 // of the members
	costs        spool.Spool
}

// rowsHeader has one value for each row, since a builder leaves out a sample without any.
func rowsHeader() builder.Header {
	return builder.Header{SampleTypes: []builder.ValueType{{Type: "records", Unit: "count"}}}
}

// Add finds or adds the rows of an index, and returns the rest of it.
func (c *Collection) Add(ctx context.Context, x *index.Index) (*Member, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.reopen(ctx); err != nil {
		return nil, err
	}
	rows, mappings, err := addRows(ctx, c.target, x)
	if err != nil {
		return nil, err
	}
	m := newMember(x, rows, &c.costs)
	m.number, m.mappings = c.members, mappings
	c.members++
	c.memory += m.Memory()
	return m, nil
}

func (c *Collection) reopen(ctx context.Context) error {
	if c.target != nil {
		return nil
	}
	target := NewTarget(rowsHeader())
	if c.index != nil {
		if _, _, err := addRows(ctx, target, c.index); err != nil {
			return err
		}
	}
	c.target, c.index = target, nil
	return nil
}

// addRows returns the target's row of each sample, and its position of each mapping.
func addRows(ctx context.Context, t *Target, x *index.Index) (rows, mappings []uint32, err error) {
	t.expect(x)
	copier := t.copier(x)
	for position := range uint32(len(x.Mappings)) {
		t.copyMapping(copier, position)
		mappings = append(mappings, copier.mappings[position]-1)
	}
	rows = make([]uint32, x.Samples())
	err = copyStacks(ctx, []*Copier{copier}, func(b batch) {
		for i, stack := range b.stacks {
			row := t.SampleOf(stack, copier.Labels(x.LabelSets[b.first+i]))
			t.Add(row, 0, 1)
			rows[b.first+i] = uint32(row)
		}
	})
	return rows, mappings, err
}

// Index returns an index with a sample for each row so far. Its values mean nothing.
func (c *Collection) Index(ctx context.Context) (*index.Index, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closed(ctx)
}

func (c *Collection) closed(ctx context.Context) (*index.Index, error) {
	if c.index != nil {
		return c.index, nil
	}
	if err := c.reopen(ctx); err != nil {
		return nil, err
	}
	encoder, err := c.target.Encode(ctx)
	if err != nil {
		return nil, err
	}
	x, err := index.ReadAsItIs(encoder, int64(encoder.Size))
	if err != nil {
		return nil, err
	}
	// A later file may have lacked symbols that a binary had when it was copied.
	for i, m := range x.Mappings {
		x.Mappings[i].Has = c.target.binaries[binaryOf(x, m)].Has
	}
	_, c.framesStored = c.target.Frames()
	c.target, c.index = nil, x
	return x, nil
}

// Memory returns about how many bytes the rows and all members take.
func (c *Collection) Memory() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.index != nil:
		return c.memory + c.index.Memory()
	case c.target != nil:
		return c.memory + c.target.Memory()
	}
	return 0
}
