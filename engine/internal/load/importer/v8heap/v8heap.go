// Package v8heap imports V8's sampled heap profiles: .heapprofile files.
package v8heap

import (
	"context"
	"errors"
	"fmt"
	"math"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/jsonfile"
	"proflens/internal/lazy"
	"proflens/internal/units"
)

var (
	headKey = lazy.Regexp(`"head"\s*:\s*\{`)
	sizeKey = lazy.Regexp(`"selfSize"\s*:`)
)

// Recognizes reports whether JSON starts like a heap profile.
func Recognizes(head []byte) bool { return headKey().Match(head) && sizeKey().Match(head) }

// A node's size is V8's estimate of all its bytes, not only the sampled ones.
type node struct {
	id   int64
	size float64
}

type reader struct {
	in   *jsonfile.Reader
	tree *v8.Tree
	// The tree knows a node by its place in nodes, from 1, since old files have no ids.
	nodes   []node
	samples map[int64]int64 // by id
}

// Read converts a profile to the types samples and space.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	space := builder.ValueType{Type: "space", Unit: "bytes"}
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"}, space)
	b.PeriodType = space
	r := reader{in: input.JSON, tree: v8.NewTree(b), samples: map[int64]int64{}}
	out := format.Output{Builder: b}
	if err := v8.Members(r.in, r.readMember); err != nil {
		return out, err
	}
	if len(r.nodes) == 0 {
		return out, errors.New(`this JSON has keys of a V8 heap profile, but no "head"`)
	}
	for i, n := range r.nodes {
		if n.size == 0 {
			continue
		}
		if n.size < 0 || n.size >= math.MaxInt64 {
			return out, fmt.Errorf("a node of the V8 heap profile has the size %v", n.size)
		}
		stack, err := r.tree.Stack(int64(i + 1))
		if err != nil {
			return out, err
		}
		row := b.Sample(stack, 0)
		b.Add(row, 0, r.samples[n.id])
		b.Add(row, 1, int64(math.Round(n.size)))
		delete(r.samples, n.id)
	}
	var strays int64
	for _, n := range r.samples {
		strays += n
	}
	if strays > 0 {
		out.Warnings = []string{fmt.Sprintf("samples that the profile's call tree does not hold were left out: %s", units.Count(strays))}
	}
	return out, nil
}

func (r *reader) readMember(key string) error {
	switch key {
	case "head":
		return r.readNode(0)
	case "samples":
		return jsonfile.Each(r.in, func(s struct{ NodeID int64 }) error {
			r.samples[s.NodeID]++
			return nil
		})
	}
	return r.in.LeaveOut(key)
}

func (r *reader) readNode(parent int64) error {
	place := len(r.nodes)
	r.nodes = append(r.nodes, node{})
	call := v8.Node{ID: int64(place + 1), Parent: parent}
	var n node
	err := r.in.Object(func(key string) error {
		switch key {
		case "callFrame":
			return r.in.Value(&call.CallFrame)
		case "selfSize":
			return r.in.Value(&n.size)
		case "id":
			return r.in.Value(&n.id)
		case "children":
			return r.in.Array(func() error { return r.readNode(call.ID) })
		}
		return r.in.LeaveOut(key)
	})
	if err != nil {
		return err
	}
	r.nodes[place] = n
	return r.tree.Add(call)
}
