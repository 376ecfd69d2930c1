// Package speedscope imports speedscope's JSON, sampled and evented.
package speedscope

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonstream"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/stacktable"
	"proflens/internal/units"
)

type frame struct {
	Name, File string
	Line       int64
}

// Frames and units may be stated after the samples, so stacks of frame numbers
// are summed first, and resolved at the end.
type reader struct {
	in        *jsonstream.Reader
	b         *builder.Builder
	stacks    *stacktable.Table
	locations []uint32 // by frame number
	profiles  []*profile
}

var ownKeys = regexp.MustCompile(`speedscope\.app/file-format|"shared"\s*:\s*\{\s*"frames"|"type"\s*:\s*"(?:sampled|evented)"|"(?:start|end)Value"\s*:`)

// Recognizes reports whether JSON starts like a speedscope file.
func Recognizes(head []byte) bool { return ownKeys.Match(head) }

// Read converts all profiles of a file into one, whose tag thread holds their names.
// Its sample types are samples, and one for each kind of unit.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	b, err := read(input.JSON)
	return format.Output{Builder: b}, err
}

func read(in *jsonstream.Reader) (*builder.Builder, error) {
	r := reader{in: in, b: builder.New(builder.ValueType{Type: "samples", Unit: "count"}), stacks: stacktable.New()}
	err := in.Document(func(key string) error {
		switch key {
		case "profiles":
			return in.Array(r.readProfile)
		case "shared":
			return in.Object(r.readShared)
		}
		return in.Skip()
	})
	if err != nil {
		return nil, err
	}
	if len(r.profiles) == 0 {
		return nil, errors.New("the speedscope file has no profiles")
	}
	var framesRead int64
	for _, p := range r.profiles {
		if err := r.add(p); err != nil {
			return nil, err
		}
		framesRead += p.framesRead
	}
	r.b.SetFramesRead(framesRead)
	r.b.DropUnusedTypes()
	r.b.PeriodType = r.b.SampleTypes[len(r.b.SampleTypes)-1]
	return r.b, nil
}

func (r *reader) readShared(key string) error {
	if key != "frames" {
		return r.in.Skip()
	}
	return jsonstream.Each(r.in, func(f frame) error {
		r.locations = append(r.locations, r.b.Frame(builder.Function{Name: f.Name, SystemName: f.Name, File: f.File}, f.Line))
		return errors.Join(r.b.Err(), limits.Entries.Check(int64(len(r.locations))))
	})
}

func (r *reader) readProfile() error {
	p := &profile{stacks: r.stacks, positions: map[stacktable.ID]int{}}
	r.profiles = append(r.profiles, p)
	if err := limits.Metadata.Check(int64(len(r.profiles))); err != nil {
		return err
	}
	return p.read(r.in)
}

func (r *reader) add(p *profile) error {
	weight, factor := weightType(p)
	column := slices.Index(r.b.SampleTypes, weight)
	if column < 0 {
		column, r.b.SampleTypes = len(r.b.SampleTypes), append(r.b.SampleTypes, weight)
	}
	if weight.Unit == "nanoseconds" {
		r.b.DurationNanos = max(r.b.DurationNanos, int64(math.Round((p.end-p.start)*factor)))
	}
	labels := r.b.Labels(threadLabels(p.name)...)
	var stack []uint32
	var carry float64 // what rounding left over, so that the total stays right
	for _, s := range p.sums {
		stack = r.stacks.Append(stack[:0], s.stack)
		for i, number := range stack {
			if int64(number) >= int64(len(r.locations)) {
				return fmt.Errorf("speedscope profile %.80q refers to frame %d, but there are %d", p.name, number, len(r.locations))
			}
			stack[i] = r.locations[number]
		}
		exact := s.weight*factor + carry
		value := math.Round(exact)
		carry = exact - value
		if !(math.Abs(value) < math.MaxInt64) {
			return fmt.Errorf("the weights of speedscope profile %.80q add up to more than a 64-bit integer holds", p.name)
		}
		row := r.b.Sample(stack, labels)
		r.b.Add(row, column, int64(value))
		if column != 0 {
			r.b.Add(row, 0, s.count)
		}
	}
	return r.b.Err()
}

// weightType returns the sample type for a profile's unit, and how many of its units make one of those.
func weightType(p *profile) (builder.ValueType, float64) {
	switch u := units.Parse(p.unit); {
	case u.Dimension == units.Time:
		return builder.ValueType{Type: "time", Unit: "nanoseconds"}, u.Factor
	case u.Dimension == units.Memory:
		return builder.ValueType{Type: "space", Unit: "bytes"}, u.Factor
	case p.evented:
		return builder.ValueType{Type: "weight", Unit: "count"}, 1
	}
	return builder.ValueType{Type: "samples", Unit: "count"}, 1
}

// py-spy's names: Process 7 Thread 8 "MainThread".
var pySpyName = regexp.MustCompile(`^(?:Process \d+ )?Thread (\w+) "(.+)"$`)

func threadLabels(name string) []builder.Label {
	if m := pySpyName.FindStringSubmatch(name); m != nil {
		return []builder.Label{{Key: "thread", Text: m[2]}, {Key: "tid", Text: m[1]}}
	}
	if name == "" {
		return nil
	}
	return []builder.Label{{Key: "thread", Text: name}}
}
