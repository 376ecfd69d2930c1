package view

import (
	"context"
	"sync/atomic"

	"proflens/model"
)

// Costs hold a flat and a cum figure for each of a view's frames.
type Costs struct {
	Flat, Cum []int64
}

// simples marks, by sample, the stacks in which no frame occurs twice. Filters
// only take frames away, so what one view has learned holds for the next.
type simples = atomic.Pointer[[]bool]

// A summer adds up one part of the samples.
type summer struct {
	flat   []int64
	frames []frameSum
	// locations takes the stacks that are known to be simple. They need no
	// check for recursion, and so not even their frames until the end.
	locations []int64
}

type frameSum struct {
	cum  int64
	last int // the sample that was counted last, plus one
}

// Costs adds up the view. A frame counts once per sample, however it recurses.
func (v *View) Costs(ctx context.Context) (Costs, model.Totals, error) {
	shared := v.Catalog.simples.Quick(v.framing, func() *simples { return new(simples) })
	var known, learned []bool
	switch found := shared.Load(); {
	case found != nil && v.tagFrames == nil: // a tag may be named like a function
		known = *found
	case v.keepsFrames() && v.focus == nil && v.ignore == nil && v.sets == nil && !v.Catalog.partial:
		learned = make([]bool, len(v.Values))
	}
	parts := make([]summer, v.Parts())
	totals, err := v.Scan(ctx, func(part int, c *Cursor) { parts[part] = sum(c, known, learned) })
	if err != nil {
		return Costs{}, totals, err
	}
	if learned != nil {
		shared.Store(&learned)
	}
	costs := Costs{make([]int64, len(v.Frames)), make([]int64, len(v.Frames))}
	for _, part := range parts {
		for frame, flat := range part.flat {
			costs.Flat[frame] += flat
			costs.Cum[frame] += part.frames[frame].cum
		}
	}
	return costs, totals, nil
}

func sum(c *Cursor, known, learned []bool) summer {
	s := summer{flat: make([]int64, len(c.v.Frames)), frames: make([]frameSum, len(c.v.Frames))}
	if known != nil {
		s.locations = make([]int64, len(c.v.spans))
	}
	l := c.v.layout()
	for c.Next() {
		if known != nil && known[c.Sample] {
			s.addSimple(c.stack, c.Value, l)
		} else if simple := s.add(c.Frames(), c.Value, c.Sample+1); learned != nil {
			learned[c.Sample] = simple
		}
	}
	for location, value := range s.locations {
		if value != 0 {
			for _, frame := range l.frames[l.starts[location]:l.starts[location+1]] {
				s.frames[frame&^Inlined].cum += value
			}
		}
	}
	return s
}

func (s *summer) add(stack []uint32, value int64, stamp int) (simple bool) {
	s.flat[stack[0]&^Inlined] += value
	simple = true
	for _, frame := range stack {
		if f := &s.frames[frame&^Inlined]; f.last != stamp {
			f.cum, f.last = f.cum+value, stamp
		} else {
			simple = false
		}
	}
	return simple
}

func (s *summer) addSimple(stack []uint32, value int64, l layout) {
	for _, location := range stack {
		s.locations[location] += value
	}
	for _, location := range stack {
		if from := l.starts[location]; from < l.starts[location+1] {
			s.flat[l.frames[from]&^Inlined] += value
			return
		}
	}
}
