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

// A summer adds up one part of the samples. Its speed is that of the processor's
// cache, so its tables are kept small.
type summer struct {
	Costs
	// stamps has, by frame, the stamp of the sample that was counted last.
	stamps []uint16
	stamp  uint16
	// locations takes the stacks that are known to be simple. They need no
	// check for recursion, and so not even their frames until the end.
	locations []int64
}

// Costs adds up the view. A frame counts once per sample, however it recurses.
func (v *View) Costs(ctx context.Context) (Costs, model.Totals, error) {
	shared := v.Catalog.simples.Quick(v.framing, func() *simples { return new(simples) })
	var known, learned []bool
	switch found := shared.Load(); {
	case found != nil && v.tagFrames == nil && !v.regrouped: // a tag may be named like a function
		known = *found
	case v.keepsFrames() && v.focus == nil && v.ignore == nil && v.sets == nil && !v.Catalog.partial && v.idle == 0:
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
	costs := parts[0].Costs
	for _, part := range parts[1:] {
		for frame, flat := range part.Flat {
			costs.Flat[frame] += flat
			costs.Cum[frame] += part.Cum[frame]
		}
	}
	return costs, totals, nil
}

func sum(c *Cursor, known, learned []bool) summer {
	frames := len(c.v.Frames)
	s := summer{Costs: Costs{make([]int64, frames), make([]int64, frames)}, stamps: make([]uint16, frames)}
	if known != nil {
		s.locations = make([]int64, len(c.v.spans))
	}
	l := c.v.layout()
	for c.Next() {
		if known != nil && known[c.Sample] {
			for _, location := range c.stack {
				s.locations[location] += c.Value
			}
		} else {
			c.frames = l.expand(c.frames, c.stack)
			if simple := s.addCum(c.frames, c.Value); learned != nil {
				learned[c.Sample] = simple
			}
		}
		s.addFlat(c.stack, c.Value, l) // last, when the leaf is in the cache
	}
	for location, value := range s.locations {
		if value != 0 {
			for _, frame := range l.of(uint32(location)) {
				s.Cum[frame&^Inlined] += value
			}
		}
	}
	return s
}

func (s *summer) addFlat(stack []uint32, value int64, l layout) {
	for _, location := range stack {
		if frames := l.of(location); len(frames) > 0 {
			s.Flat[frames[0]&^Inlined] += value
			return
		}
	}
}

// addCum is the innermost loop. Inlined into sum, it would have too few registers for its tables.
//
//go:noinline
func (s *summer) addCum(frames []uint32, value int64) (simple bool) {
	s.stamp++
	if s.stamp == 0 {
		clear(s.stamps)
		s.stamp++
	}
	simple = true
	stamp, stamps, cum := s.stamp, s.stamps, s.Cum
	for _, frame := range frames {
		if frame &^= Inlined; stamps[frame] == stamp {
			simple = false
			continue
		}
		stamps[frame] = stamp
		cum[frame] += value
	}
	return simple
}
