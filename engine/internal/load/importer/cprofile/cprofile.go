// Package cprofile reads the statistics that Python's pstats module loads: those of
// cProfile, of the profile module, and of the sampling profiler in Python 3.15.
//
// They are a marshalled dictionary from (file, line, name) to
// (primitive calls, calls, own seconds, inclusive seconds, callers).
package cprofile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
)

// Recognizes looks for a dictionary whose first key is a tuple of three.
func Recognizes(head []byte) bool {
	if len(head) < 3 || head[0]&^referenceFlag != '{' {
		return false
	}
	code := head[1] &^ referenceFlag
	return code == ')' && head[2] == 3 || code == '(' && bytes.HasPrefix(head[2:], []byte{3, 0, 0, 0})
}

// A label is how the statistics identify a function.
type label struct {
	file string
	line int64
	name string
}

// An entry has one function's figures. Times are in nanoseconds.
type entry struct {
	label
	primitiveCalls, calls int64
	own, cum              int64
	callers               []caller
}

// A caller has the calls that one function made of another.
type caller struct {
	label
	calls, cum int64
}

// statistics are the contents of a file.
type statistics struct {
	entries []entry
	// sampled is set if the counts are of samples, and the lines are those that ran.
	sampled bool
	// untimedCalls is set if callers have only a count.
	untimedCalls bool
	callers      int64
}

// Read converts the statistics.
func Read(ctx context.Context, in format.Input) (format.Output, error) {
	d := &decoder{r: bufio.NewReader(in.Stream)}
	var s statistics
	d.open()
	for key := d.value(1); key.kind != end; key = d.value(1) {
		s.add(d, key, d.value(1))
	}
	if errors.Is(d.err, io.EOF) {
		return format.Output{}, errors.New("the statistics are cut off; copy the file again, or record again")
	}
	if d.err != nil {
		return format.Output{}, d.err
	}
	b, err := s.graph().Build(ctx)
	out := format.Output{Builder: b}
	if _, err := d.r.Peek(1); err == nil {
		out.Warnings = []string{"Data after the statistics was left out. To add up several runs, open their files together."}
	}
	return out, err
}

func (s *statistics) add(d *decoder, key, figures value) {
	if key.holds(text) && key.items[0].text == "__sampled__" {
		s.sampled = true
		return
	}
	if !figures.holds(number, number, number, number, dictionary) {
		d.fail(errShape)
		return
	}
	f := figures.items
	e := entry{label: d.label(key), primitiveCalls: d.count(f[0]), calls: d.count(f[1]), own: d.nanoseconds(f[2]), cum: d.nanoseconds(f[3])}
	for pair := range slices.Chunk(f[4].items, 2) {
		c := caller{label: d.label(pair[0])}
		switch call := pair[1]; {
		case call.holds(number, number, number, number): // calls, primitive calls, own seconds, inclusive seconds
			c.calls, c.cum = d.count(call.items[0]), d.nanoseconds(call.items[3])
		case call.kind == number:
			c.calls, s.untimedCalls = d.count(call), true
		default:
			d.fail(errShape)
		}
		e.callers = append(e.callers, c)
	}
	s.entries, s.callers = append(s.entries, e), s.callers+int64(len(e.callers))
	d.fail(limits.GraphRecords.Check(s.callers + int64(len(s.entries))))
}

// holds reports whether v is a tuple of these kinds.
func (v value) holds(kinds ...kind) bool {
	return v.kind == tuple && slices.EqualFunc(v.items, kinds, func(item value, k kind) bool { return item.kind == k })
}

func (d *decoder) label(v value) label {
	if !v.holds(text, number, text) {
		d.fail(errShape)
		return label{}
	}
	return label{v.items[0].text, d.count(v.items[1]), v.items[2].text}
}

func (d *decoder) count(v value) int64       { return max(d.integer(v.number), 0) }
func (d *decoder) nanoseconds(v value) int64 { return d.integer(v.number * 1e9) }

func (d *decoder) integer(n float64) int64 {
	if math.IsNaN(n) || math.Abs(n) >= 1<<61 {
		d.fail(errors.New("the statistics are damaged: a time or a count is out of range"))
		return 0
	}
	return int64(math.Round(n))
}
