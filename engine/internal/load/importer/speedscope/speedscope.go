// Package speedscope imports speedscope's JSON, sampled and evented.
package speedscope

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/stacktable"
	"proflens/internal/lazy"
	"proflens/internal/units"
)

type frame struct {
	Name, File string
	Line, Col  int64
}

// Frames and units may be stated after the samples, so stacks are kept as frame
// numbers, and resolved at the end.
type reader struct {
	in        *jsonfile.Reader
	b         *builder.Builder
	stacks    *stacktable.Table
	locations []uint32          // by frame number
	states    map[uint32]string // the frames that are states, by number
	profiles  []*profile
	stretches int64
	flaws     format.Tally
	// fine is set when the weights without a unit are too small to be rounded.
	fine bool
}

var ownKeys = lazy.Regexp(`speedscope\.app/file-format|"shared"\s*:\s*\{\s*"frames"|"type"\s*:\s*"(?:sampled|evented)"|"(?:start|end)Value"\s*:`)

// Recognizes reports whether JSON starts like a speedscope file.
func Recognizes(head []byte) bool { return ownKeys().Match(head) }

// Read converts all profiles of a file into one, whose tag thread holds their names.
// Its sample types are samples, and one for each kind of unit.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in, b := input.JSON, builder.New(sampleCount)
	r := reader{in: in, b: b, stacks: stacktable.New(), states: map[uint32]string{}, flaws: format.Tally{}}
	err := in.Document(func(key string) error {
		switch key {
		case "profiles":
			return in.Array(r.readProfile)
		case "shared":
			return in.Object(r.readShared)
		case "$schema", "name", "exporter", "activeProfileIndex", "version":
			return in.Skip()
		}
		return in.LeaveOut(key)
	})
	if err != nil {
		return format.Output{}, err
	}
	if len(r.profiles) == 0 {
		return format.Output{}, errors.New("this JSON has keys of a speedscope file, but no profiles")
	}
	r.fine = needFineWeights(r.profiles)
	var framesRead int64
	for _, p := range r.profiles {
		if err := r.add(p); err != nil {
			return format.Output{}, err
		}
		framesRead += p.framesRead
	}
	b.SetFramesRead(framesRead)
	b.DropUnusedTypes()
	b.PeriodType = b.SampleTypes[len(b.SampleTypes)-1]
	return format.Output{Builder: b, Warnings: r.flaws.Note("the file contradicts itself")}, nil
}

var sampleCount = builder.ValueType{Type: "samples", Unit: "count"}

func (r *reader) readShared(key string) error {
	if key != "frames" {
		return r.in.LeaveOut(key)
	}
	return jsonfile.Each(r.in, func(f frame) error {
		if format.IsThreadState(f.Name) {
			r.states[uint32(len(r.locations))] = f.Name
		}
		function := r.b.Function(builder.Function{Name: f.Name, SystemName: f.Name, File: f.File})
		r.locations = append(r.locations, r.b.Location(builder.Location{Lines: []builder.Line{{Function: function, Line: f.Line, Column: f.Col}}}))
		return errors.Join(r.b.Err(), limits.Entries.Check(int64(len(r.locations))))
	})
}

func (r *reader) readProfile() error {
	p := &profile{stacks: r.stacks, flaws: r.flaws}
	r.profiles = append(r.profiles, p)
	if err := p.read(r.in); err != nil {
		return err
	}
	r.stretches += int64(len(p.stretches))
	return errors.Join(limits.Metadata.Check(int64(len(r.profiles))), limits.Samples.Check(r.stretches))
}

func needFineWeights(profiles []*profile) bool {
	sum, n, fractions := 0.0, 0, false
	for _, p := range profiles {
		if d := units.Parse(p.unit).Dimension; d == units.Time || d == units.Memory {
			continue
		}
		for _, s := range p.stretches {
			sum, n = sum+math.Abs(s.weight), n+1
			fractions = fractions || s.weight != math.Trunc(s.weight)
		}
	}
	return fractions && format.NeedsFineWeight(sum, n)
}

// A sample is a stack of frame numbers, resolved for one profile.
type sample struct {
	stack  builder.Stack
	labels builder.Labels
}

func (r *reader) resolve(p *profile, id stacktable.ID, thread []builder.Label) (sample, error) {
	stack, labels := r.stacks.Append(nil, id), slices.Clip(thread)
	if len(stack) > 0 && r.states[stack[0]] != "" {
		stack, labels = stack[1:], append(labels, builder.Label{Key: "state", Text: r.states[stack[0]]})
	}
	for i, number := range stack {
		if int64(number) >= int64(len(r.locations)) {
			return sample{}, fmt.Errorf("speedscope profile %.80q refers to frame %d, but there are %d", p.name, number, len(r.locations))
		}
		stack[i] = r.locations[number]
	}
	return sample{r.b.Stack(stack), r.b.Labels(labels...)}, r.b.Err()
}

func (r *reader) add(p *profile) (err error) {
	weight, factor := r.weightType(p)
	if !slices.Contains(r.b.SampleTypes, weight) {
		r.b.SampleTypes = append(r.b.SampleTypes, weight)
	}
	column, timed := slices.Index(r.b.SampleTypes, weight), weight.Unit == "nanoseconds"
	if timed {
		r.b.DurationNanos = max(r.b.DurationNanos, int64(math.Round((p.end-p.start)*factor)))
	}
	thread, samples := threadLabels(p.name), map[stacktable.ID]sample{}
	var carry float64 // what rounding left over, so that the total stays right
	for _, s := range p.stretches {
		resolved, ok := samples[s.stack]
		if !ok {
			resolved, err = r.resolve(p, s.stack, thread)
			if err != nil {
				return err
			}
			samples[s.stack] = resolved
		}
		exact := s.weight*factor + carry
		value := math.Round(exact)
		carry = exact - value
		if !(math.Abs(value) < math.MaxInt64) {
			return fmt.Errorf("the weights of speedscope profile %.80q add up to more than a 64-bit integer holds", p.name)
		}
		var row builder.Row
		if timed {
			row = r.b.EventOf(resolved.stack, resolved.labels, int64(math.Round(s.at*factor)), max(int64(value), 0))
		} else {
			row = r.b.SampleOf(resolved.stack, resolved.labels)
		}
		r.b.Add(row, column, int64(value))
		if column != 0 && !p.evented {
			r.b.Add(row, 0, 1)
		}
	}
	return r.b.Err()
}

// weightType returns the sample type for a profile's unit, and how many of its units make one of those.
func (r *reader) weightType(p *profile) (builder.ValueType, float64) {
	switch u := units.Parse(p.unit); {
	case u.Dimension == units.Time:
		return builder.ValueType{Type: "time", Unit: "nanoseconds"}, u.Factor
	case u.Dimension == units.Memory:
		return builder.ValueType{Type: "space", Unit: "bytes"}, u.Factor
	case r.fine:
		return format.FineWeight, format.FineScale
	case p.evented:
		return builder.ValueType{Type: "weight", Unit: "count"}, 1
	}
	return sampleCount, 1
}

// py-spy's names: Process 7 Thread 8 "MainThread".
var pySpyName = lazy.Regexp(`^(?:Process \d+ )?Thread (\w+) "(.+)"$`)

func threadLabels(name string) []builder.Label {
	if m := pySpyName().FindStringSubmatch(name); m != nil {
		return []builder.Label{{Key: "thread", Text: m[2]}, {Key: "tid", Text: m[1]}}
	}
	if name == "" {
		return nil
	}
	return []builder.Label{{Key: "thread", Text: name}}
}
