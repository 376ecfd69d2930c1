package speedscope

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/stacktable"
)

// A profile is one thread's stacks, in order.
type profile struct {
	name, unit string
	start, end float64
	evented    bool
	stretches  []stretch

	stacks     *stacktable.Table
	framesRead int64
	flaws      format.Tally

	open      []uint32 // the frames that events have opened, root first
	now       float64
	leafFirst []uint32
}

// A stretch is a sample, or the time between two events. Its place and weight are in the profile's unit.
type stretch struct {
	stack      stacktable.ID
	at, weight float64
}

type event struct {
	Type  string
	At    float64
	Frame uint32
}

func (p *profile) read(in *jsonfile.Reader) error {
	var samples []stacktable.ID
	var weights []float64
	err := in.Object(func(key string) error {
		switch key {
		case "type":
			return in.Skip()
		case "name":
			return in.Value(&p.name)
		case "unit":
			return in.Value(&p.unit)
		case "startValue":
			return in.Value((*number)(&p.start))
		case "endValue":
			return in.Value((*number)(&p.end))
		case "events":
			return jsonfile.Each(in, p.addEvent)
		case "weights":
			return jsonfile.Append(in, &weights)
		case "samples":
			return jsonfile.Each(in, func(stack []uint32) error {
				samples = append(samples, p.intern(stack))
				return p.checkLimits(stack)
			})
		}
		return in.LeaveOut(key)
	})
	if err != nil {
		return err
	}
	if len(weights) == 0 && len(samples) > 0 {
		return fmt.Errorf("a speedscope profile has %d samples but no weights", len(samples))
	}
	p.addSamples(samples, weights)
	p.advance(p.end) // frames left open last to the end
	return nil
}

// addSamples lays samples end to end, as speedscope does.
func (p *profile) addSamples(samples []stacktable.ID, weights []float64) {
	extra := int64(len(weights) - len(samples))
	if extra > 0 {
		p.flaws.Add("weights without a sample were left out", extra)
	}
	if extra < 0 {
		p.flaws.Add("samples without a weight were left out", -extra)
	}
	at := p.start
	for i := range min(len(samples), len(weights)) {
		p.stretches = append(p.stretches, stretch{samples[i], at, weights[i]})
		at += math.Abs(weights[i])
	}
}

func (p *profile) addEvent(e event) error {
	if p.evented && e.At < p.now {
		p.flaws.Add("events that step back in time were moved up to the one before", 1)
		e.At = p.now
	}
	p.advance(e.At)
	p.evented = true
	switch e.Type {
	case "O":
		p.open = append(p.open, e.Frame)
	case "C":
		p.close(e.Frame)
	default:
		return fmt.Errorf("a speedscope event has the unknown type %.20q", e.Type)
	}
	return p.checkLimits(p.open)
}

// close looks below the top too: frames that end at the same moment are not always closed in order.
func (p *profile) close(frame uint32) {
	for i, open := range slices.Backward(p.open) {
		if open == frame {
			p.open = slices.Delete(p.open, i, i+1)
			return
		}
	}
	p.framesRead += int64(len(p.open)) // so that a limit ends a run of such searches
	p.flaws.Add("events that close no open frame were left out", 1)
}

// advance charges the time since the last event to the open frames.
func (p *profile) advance(to float64) {
	if len(p.open) > 0 && to > p.now {
		p.stretches = append(p.stretches, stretch{p.intern(p.open), p.now, to - p.now})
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

// A number may be in quotes, as dotnet-trace writes a profile's start and end.
type number float64

func (n *number) UnmarshalJSON(text []byte) error {
	if jsonfile.Unmarshal(bytes.Trim(text, `"`), (*float64)(n)) != nil {
		return fmt.Errorf("%.40s is no number", text)
	}
	return nil
}
