package document

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"proflens/engine"
)

// A column picks a part of a file: one side of folded stacks that have two counts a line,
// or by its number one of several thread dumps. It is written behind the file's name.
type column string

const (
	baseColumn column = "#base"
	newColumn  column = "#new"
)

// number returns which snapshot a column picks, from 1, and 0 for any other column.
func (c column) number() int {
	n, _ := strconv.Atoi(strings.TrimPrefix(string(c), "#"))
	return max(n, 0)
}

// WithoutColumn returns the operand for the whole file, given that for its new column.
func WithoutColumn(operand string) string { return strings.TrimSuffix(operand, string(newColumn)) }

// pick sets the profile of a run to one column of what was read, or to all of it.
func (r run) pick(ctx context.Context, c column) (run, error) {
	if c == "" {
		return r.of(r.whole), nil
	}
	if c.number() > 0 {
		snapshot, err := r.whole.Snapshot(ctx, c.number())
		return r.of(snapshot), err
	}
	base, next, err := r.whole.Sides(ctx)
	switch {
	case err != nil:
		return r, err
	case base == nil:
		return r, fmt.Errorf("%s does not have two columns of counts", r.whole.Info().Name)
	case c == baseColumn:
		return r.of(base), nil
	}
	return r.of(next), nil
}

func (r run) of(p *engine.Profile) run {
	r.raw, r.profile = p, p
	return r
}

// splitColumns turns a lone two-column file into the comparison that it holds.
func (l Loaded) splitColumns(ctx context.Context) (Loaded, error) {
	runs := runsOf(l.all())
	if len(runs) != 1 || l.Plan.KeepColumns || l.next[0].column != "" || runs[0].shared {
		return l, nil
	}
	base, next, err := runs[0].whole.Sides(ctx)
	if err != nil || base == nil {
		return l, err
	}
	side := func(c column, p *engine.Profile) []Reading {
		one := l.next[0]
		one.id, one.column, one.runs = newID(), c, []run{runs[0].of(p)}
		return []Reading{one}
	}
	return l.withSides(side(baseColumn, base), side(newColumn, next)), nil
}
