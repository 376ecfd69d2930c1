package merge

import (
	"cmp"
	"context"
	"errors"
	"math"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/index"
)

// Merge adds up some of a collection's members, one at a time.
func (c *Collection) Merge(ctx context.Context, members []*Member, options Options) (Result, error) {
	headers := make([]builder.Header, len(members))
	for i, m := range members {
		headers[i] = m.header
	}
	plan, err := Reconcile(headers, options.Names)
	if err != nil {
		return Result{}, err
	}
	c.mu.Lock()
	shared, err := c.closed(ctx)
	whole, framesStored := c.isWhole(members), c.framesStored
	c.mu.Unlock()
	if err != nil {
		return Result{}, err
	}
	if whole && !options.SourceTag {
		x, err := sumRows(ctx, shared, members, plan)
		if !errors.Is(err, errLarge) {
			return Result{x, plan.Warnings, framesStored}, err
		}
	}
	return copyMembers(ctx, shared, members, plan, options)
}

// isWhole reports whether the rows, as they are, are the samples of the members' sum.
func (c *Collection) isWhole(members []*Member) bool {
	for i, m := range members {
		if m.number != i || m.events != nil {
			return false
		}
	}
	return len(members) == c.members
}

// errLarge leaves it to a builder to find out whether a sum really overflows, and to say so.
var errLarge = errors.New("the sums may overflow")

// sumRows gives the collection's own index the members' values.
func sumRows(ctx context.Context, shared *index.Index, members []*Member, plan Plan) (*index.Index, error) {
	sums, room := make([][]int64, len(plan.Header.SampleTypes)), make([]int64, len(plan.Header.SampleTypes))
	for t := range sums {
		sums[t], room[t] = make([]int64, shared.Samples()), math.MaxInt64
	}
	for i, m := range members {
		rows, values, err := m.columns()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for t, column := range plan.Columns[i] {
			var size int64
			for sample, value := range values[column.Position] {
				sums[t][rows[sample]] += value * column.Factor
				size += max(value, -value)
			}
			if size > room[t]/column.Factor {
				return nil, errLarge
			}
			room[t] -= size * column.Factor
		}
	}
	x := shared.WithValues(sums)
	setHeader(x, plan.Header)
	return x, nil
}

// copyMembers makes a new profile of what the members use. Each row's stack is copied once.
func copyMembers(ctx context.Context, shared *index.Index, members []*Member, plan Plan, options Options) (Result, error) {
	target := NewTarget(plan.Header, shared)
	copier := target.copier(shared)
	for _, m := range members {
		for _, position := range m.mappings {
			target.copyMapping(copier, position)
		}
	}
	stacks, err := copier.copyRows(ctx, members)
	if err != nil {
		return Result{}, err
	}
	for i, m := range members {
		x, err := m.Unpack(shared)
		if err := cmp.Or(err, ctx.Err(), target.Err()); err != nil {
			return Result{}, err
		}
		copier.start(x, options.extra(i))
		for sample, row := range x.Rows {
			copier.AddSample(stacks[row], sample, plan.Columns[i])
		}
		copier.AddEvents(plan.Columns[i])
		copier.addMarks()
	}
	return target.result(ctx, plan)
}

// copyRows returns, by row, the stacks that the members have.
func (c *Copier) copyRows(ctx context.Context, members []*Member) ([]builder.Stack, error) {
	shared := c.x
	seen := make([]bool, shared.Samples())
	var used []uint32
	for _, m := range members {
		rows, _, err := m.columns()
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, row := range rows {
			if !seen[row] {
				seen[row], used = true, append(used, row)
			}
		}
	}
	stacks := make([]builder.Stack, shared.Samples())
	if len(used) == 0 {
		return stacks, nil
	}
	c.x = shared.WithRows(used, nil)
	return stacks, copyStacks(ctx, []*Copier{c}, func(b batch) {
		for i, stack := range b.stacks {
			stacks[used[b.first+i]] = stack
		}
	})
}
