// Package v8 imports the .cpuprofile files of Chrome, Node, Deno and Bun. Its
// Tree also serves the other formats that hold V8's call frames.
package v8

import (
	"context"
	"errors"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/jsonfile"
	"proflens/internal/lazy"
)

var (
	ownKeys = lazy.Regexp(`"(?:callFrame|timeDeltas)"\s*:|"startTime"\s*:[^{}]*"samples"\s*:\s*\[\s*\d|^\s*\{\s*"samples"\s*:\s*\[[\d\s,]*$`)
	// A trace holds profiles, and the nested form of before 2016 starts from a head.
	otherKeys = lazy.Regexp(`"(?:traceEvents|ph)"\s*:|"head"\s*:\s*\{`)
)

// Recognizes reports whether JSON starts like a CPU profile.
func Recognizes(head []byte) bool { return ownKeys().Match(head) && !otherKeys().Match(head) }

// Members reads a document's keys, from inside the inspector's reply if it is one:
// {"profile": …}, or {"id": 1, "result": {"profile": …}}.
func Members(in *jsonfile.Reader, member func(key string) error) error {
	var unwrap func(key string) error
	unwrap = func(key string) error {
		switch key {
		case "result", "profile":
			return in.Object(unwrap)
		case "id", "sessionId":
			return in.Skip()
		}
		return member(key)
	}
	return in.Document(unwrap)
}

// Read converts a CPU profile.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in, b := input.JSON, NewBuilder()
	tree := NewTree(b)
	var s Samples
	err := Members(in, func(key string) error {
		switch key {
		case "nodes":
			return jsonfile.Each(in, tree.Add)
		case "samples":
			return jsonfile.Append(in, &s.Nodes)
		case "timeDeltas":
			return jsonfile.Append(in, &s.Deltas)
		case "startTime":
			return in.Value(&s.Start)
		case "endTime":
			return in.Value(&s.End)
		}
		return in.LeaveOut(key)
	})
	if err != nil {
		return format.Output{}, err
	}
	if len(tree.calls) == 0 {
		return format.Output{}, errors.New(`this JSON has keys of a V8 CPU profile, but no "nodes"`)
	}
	b.Comments = []string{Clock}
	b.DurationNanos = nanos(max(s.End-s.Start, 0))
	if len(s.Nodes) == 0 {
		return format.Output{Builder: b}, tree.addHits()
	}
	b.Period = b.DurationNanos / int64(len(s.Nodes))
	frames, err := tree.AddSamples(s)
	b.SetFramesRead(frames)
	for _, pause := range tree.Collections {
		pause.Name = b.MarkText(CollectorName)
		b.AddPause(pause)
	}
	return format.Output{Builder: b, Warnings: tree.Warnings()}, err
}
