package view

import (
	"context"
	"fmt"

	"proflens/engine/internal/query/names"
	"proflens/engine/internal/query/pattern"
	"proflens/engine/internal/store/index"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// drops is what a profile's drop_frames and keep_frames remove.
type drops struct {
	// lines counts the innermost lines that each location loses. A location that
	// would lose them all keeps them, for where it stands above any other frame.
	lines []uint32
	// locations counts the leafmost locations that each sample loses.
	locations []uint32
}

// DropTest compiles a profile's drop_frames and keep_frames. It is nil without them.
func DropTest(x *index.Index) (func(name string) bool, error) {
	compile := func(field string, id index.StringID) (func(string) bool, error) {
		if x.String(id) == "" {
			return nil, nil
		}
		test, err := pattern.Compile("^(" + x.String(id) + ")$")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field, err)
		}
		return test, nil
	}
	drop, err := compile("drop_frames", x.DropFrames)
	if drop == nil {
		return nil, err
	}
	keep, err := compile("keep_frames", x.KeepFrames)
	if err != nil {
		return nil, err
	}
	return func(name string) bool {
		cut := names.Cut(name)
		return name != "" && drop(cut) && (keep == nil || !keep(cut))
	}, nil
}

// dropped returns nil when nothing is dropped.
func (c *Catalog) dropped(ctx context.Context, mode model.Demangle) (*drops, error) {
	return c.drops.Get(ctx, mode, func() (*drops, error) {
		test, _ := DropTest(c.Index) // loading has warned of an expression that does not compile
		if test == nil {
			return nil, nil
		}
		functions, err := c.functionNames(ctx, naming{demangle: mode})
		if err != nil {
			return nil, err
		}
		matched, err := names.Each(functions, test)
		if err != nil {
			return nil, err
		}
		return findDrops(c.Index, func(function uint32) bool { return function != index.None && matched[functions.Of[function]] })
	})
}

type fate uint8

const (
	stays    fate = iota
	goes          // the outermost line matches
	lastStop      // an inlined line matches, so the location's callees go
)

func findDrops(x *index.Index, matches func(function uint32) bool) (*drops, error) {
	d := &drops{lines: make([]uint32, len(x.Locations)), locations: make([]uint32, x.Samples())}
	fates := make([]fate, len(x.Locations))
	found := false
	for location := range fates {
		lines := x.LinesOf(uint32(location))
		for i := len(lines) - 1; i >= 0 && fates[location] == stays; i-- {
			switch {
			case !matches(lines[i].Function):
			case i == len(lines)-1:
				fates[location], found = goes, true
			default:
				fates[location], d.lines[location], found = lastStop, uint32(i+1), true
			}
		}
	}
	if !found {
		return nil, nil
	}
	return d, parallel.Range(x.Samples(), sampleGrain, func(from, to int) {
		for sample := from; sample < to; sample++ {
			d.locations[sample] = lost(x.Stack(sample), fates)
		}
	})
}

// lost finds the match nearest the root below a frame that does not match, and
// returns how many locations go with it.
func lost(stack []uint32, fates []fate) uint32 {
	// Most stacks have no match, and memory is read fastest forwards and without a branch.
	all := stays
	for _, location := range stack {
		all |= fates[location]
	}
	if all == stays {
		return 0
	}
	i := len(stack) - 1
	for i >= 0 && fates[stack[i]] == goes {
		i--
	}
	for ; i >= 0; i-- {
		if f := fates[stack[i]]; f == goes {
			return uint32(i + 1)
		} else if f == lastStop {
			return uint32(i)
		}
	}
	return 0
}
