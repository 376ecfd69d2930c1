package speedscope

import (
	"errors"
	"fmt"
	"slices"

	"proflens/engine/internal/load/jsonstream"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/stacktable"
)

// A profile is one thread's stacks, summed.
type profile struct {
	name, unit string
	start, end float64
	evented    bool

	stacks     *stacktable.Table
	sums       []sum
	positions  map[stacktable.ID]int // in sums
	framesRead int64

	open      []uint32 // the frames that events have opened, root first
	now       float64
	leafFirst []uint32
}

type sum struct {
	stack  stacktable.ID
	count  int64
	weight float64
}

type event struct {
	Type  string
	At    float64
	Frame uint32
}

func (p *profile) read(in *jsonstream.Reader) error {
	var samples []stacktable.ID
	var weights []float64
	err := in.Object(func(key string) error {
		switch key {
		case "name":
			return in.Value(&p.name)
		case "unit":
			return in.Value(&p.unit)
		case "startValue":
			return in.Value(&p.start)
		case "endValue":
			return in.Value(&p.end)
		case "events":
			return jsonstream.Each(in, p.addEvent)
		case "weights":
			return jsonstream.Each(in, func(w float64) error { weights = append(weights, w); return nil })
		case "samples":
			return jsonstream.Each(in, func(stack []uint32) error {
				samples = append(samples, p.intern(stack))
				return p.checkLimits(stack)
			})
		}
		return in.Skip()
	})
	if err != nil {
		return err
	}
	if len(weights) != len(samples) {
		return fmt.Errorf("a speedscope profile has %d samples but %d weights", len(samples), len(weights))
	}
	for i, stack := range samples {
		p.add(stack, 1, weights[i])
	}
	p.advance(p.end) // frames left open last to the end
	p.positions = nil
	return nil
}

func (p *profile) addEvent(e event) error {
	if p.evented && e.At < p.now {
		return fmt.Errorf("a speedscope event at %v comes after one at %v", e.At, p.now)
	}
	p.advance(e.At)
	p.evented = true
	switch e.Type {
	case "O":
		p.open = append(p.open, e.Frame)
	case "C":
		// Frames that end at the same moment are not always closed in order.
		for i, frame := range slices.Backward(p.open) {
			if frame == e.Frame {
				p.open = slices.Delete(p.open, i, i+1)
				return nil
			}
		}
		return fmt.Errorf("a speedscope event at %v closes frame %d, which is not open", e.At, e.Frame)
	default:
		return fmt.Errorf("a speedscope event has the unknown type %.20q", e.Type)
	}
	return p.checkLimits(p.open)
}

// advance charges the time since the last event to the open frames.
func (p *profile) advance(to float64) {
	if len(p.open) > 0 && to > p.now {
		p.add(p.intern(p.open), 0, to-p.now)
	}
	p.now = to
}

func (p *profile) intern(rootFirst []uint32) stacktable.ID {
	p.framesRead += int64(len(rootFirst))
	p.leafFirst = append(p.leafFirst[:0], rootFirst...)
	slices.Reverse(p.leafFirst)
	return p.stacks.Intern(p.leafFirst)
}

func (p *profile) checkLimits(stack []uint32) error {
	return errors.Join(limits.Depth.Check(int64(len(stack))), limits.Frames.Check(p.framesRead), limits.StoredFrames.Check(p.stacks.Len()))
}

func (p *profile) add(stack stacktable.ID, count int64, weight float64) {
	position, ok := p.positions[stack]
	if !ok {
		position = len(p.sums)
		p.positions[stack], p.sums = position, append(p.sums, sum{stack: stack})
	}
	p.sums[position].count += count
	p.sums[position].weight += weight
}
