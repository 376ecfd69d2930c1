// Package v8 imports the .cpuprofile files of Chrome, Node, Deno and Bun.
package v8

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path"
	"regexp"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonstream"
	"proflens/engine/internal/load/limits"
)

// A node is the Profiler.ProfileNode of the DevTools protocol.
type node struct {
	ID, Parent, HitCount int64
	Children             []int64
	CallFrame            callFrame
}

type callFrame struct {
	FunctionName, URL string
	LineNumber        int64 // from 0; -1 for none
}

// A call is a node of the tree, once its frame has a location.
type call struct {
	id, hits int64
	location uint32
	root     bool
}

type reader struct {
	b         *builder.Builder
	calls     []call
	positions map[int64]int32 // by id
	parents   map[int64]int64 // by id
	// Times are in microseconds.
	start, end float64
	samples    []int64
	deltas     []float64
	stack      []uint32
}

var (
	ownKeys   = regexp.MustCompile(`"(?:callFrame|hitCount|timeDeltas)"\s*:|"nodes"\s*:\s*\[\s*\]|"samples"\s*:\s*\[\s*\d`)
	traceKeys = regexp.MustCompile(`"(?:traceEvents|ph)"\s*:`)
)

// Recognizes reports whether JSON starts like a CPU profile, and not like a trace that holds one.
func Recognizes(head []byte) bool { return ownKeys.Match(head) && !traceKeys.Match(head) }

// Read converts a profile to the types samples and cpu, with the tag time.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	b, err := read(input.JSON)
	return format.Output{Builder: b}, err
}

func read(in *jsonstream.Reader) (*builder.Builder, error) {
	cpu := builder.ValueType{Type: "cpu", Unit: "nanoseconds"}
	r := reader{b: builder.New(builder.ValueType{Type: "samples", Unit: "count"}, cpu), positions: map[int64]int32{}, parents: map[int64]int64{}}
	err := in.Document(func(key string) error {
		switch key {
		case "nodes":
			return jsonstream.Each(in, r.addNode)
		case "samples":
			return jsonstream.Each(in, func(id int64) error { r.samples = append(r.samples, id); return nil })
		case "timeDeltas":
			return jsonstream.Each(in, func(delta float64) error { r.deltas = append(r.deltas, delta); return nil })
		case "startTime":
			return in.Value(&r.start)
		case "endTime":
			return in.Value(&r.end)
		}
		return in.Skip()
	})
	if err != nil {
		return nil, err
	}
	r.b.PeriodType, r.b.DurationNanos = cpu, nanos(max(r.end-r.start, 0))
	switch {
	case len(r.calls) == 0:
		return nil, errors.New(`the V8 profile has no "nodes"; the nested form of before 2016 is not read`)
	case len(r.samples) == 0:
		return r.b, r.addHits()
	case len(r.deltas) != len(r.samples):
		return nil, fmt.Errorf("the V8 profile has %d samples but %d time deltas", len(r.samples), len(r.deltas))
	}
	r.b.Period = r.b.DurationNanos / int64(len(r.samples))
	return r.b, r.addSamples()
}

func (r *reader) addNode(n node) error {
	if _, ok := r.positions[n.ID]; ok {
		return fmt.Errorf("two nodes have the id %d", n.ID)
	}
	c := call{id: n.ID, hits: n.HitCount, root: n.CallFrame.FunctionName == "(root)"}
	if f := n.CallFrame.function(); !c.root {
		c.location = r.b.Frame(f, f.StartLine)
	}
	r.positions[n.ID], r.calls = int32(len(r.calls)), append(r.calls, c)
	for _, child := range n.Children {
		r.parents[child] = n.ID
	}
	if n.Parent != 0 {
		r.parents[n.ID] = n.Parent
	}
	return errors.Join(r.b.Err(), limits.Entries.Check(int64(max(len(r.calls), len(r.parents)))))
}

// function names anonymous functions by their place, or they would all be one row.
func (f callFrame) function() builder.Function {
	name, file, line := f.FunctionName, f.URL, max(f.LineNumber+1, 0)
	if u, err := url.Parse(file); err == nil && u.Scheme == "file" {
		file = u.Path
		if strings.Index(file, ":") == len("/C") {
			file = file[1:]
		}
	}
	switch {
	case name == "" && file == "":
		name = "(anonymous)"
	case name == "":
		name = fmt.Sprintf("(anonymous %s:%d)", path.Base(strings.ReplaceAll(file, `\`, "/")), line)
	}
	return builder.Function{Name: name, File: file, StartLine: line}
}

// addSamples gives each sample the time until the next, as DevTools does.
// V8's clock can step back; such a sample gets no time.
func (r *reader) addSamples() error {
	clock := r.deltas[0]
	at := nanos(clock)
	for i, id := range r.samples {
		if i+1 < len(r.deltas) {
			clock += r.deltas[i+1]
		} else {
			clock = r.end - r.start
		}
		next := max(nanos(clock), at)
		if err := r.walk(id); err != nil {
			return err
		}
		row := r.b.SampleAt(r.stack, 0, at)
		r.b.Add(row, 0, 1)
		r.b.Add(row, 1, next-at)
		at = next
	}
	return nil
}

// addHits shares the duration evenly, for a profile that has only counts.
func (r *reader) addHits() error {
	var hits float64
	for _, c := range r.calls {
		hits += float64(max(c.hits, 0))
	}
	r.b.Period = int64(float64(r.b.DurationNanos) / max(hits, 1))
	for _, c := range r.calls {
		if c.hits <= 0 {
			continue
		}
		if err := r.walk(c.id); err != nil {
			return err
		}
		row := r.b.Sample(r.stack, 0)
		r.b.Add(row, 0, c.hits)
		r.b.AddTimes(row, 1, r.b.Period, c.hits)
	}
	return nil
}

// walk puts the stack of a node in r.stack.
func (r *reader) walk(id int64) error {
	r.stack = r.stack[:0]
	for range r.calls {
		position, ok := r.positions[id]
		if !ok {
			return fmt.Errorf("the V8 profile refers to node %d, which is missing", id)
		}
		if c := r.calls[position]; !c.root {
			r.stack = append(r.stack, c.location)
		}
		id, ok = r.parents[id]
		if !ok {
			return r.b.Err()
		}
	}
	return fmt.Errorf("node %d of the V8 profile is its own caller", id)
}

func nanos(microseconds float64) int64 {
	const most = 1 << 61
	return int64(math.Round(min(max(microseconds*1e3, -most), most)))
}
