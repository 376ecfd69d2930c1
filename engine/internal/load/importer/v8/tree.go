package v8

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
)

// A Node is the Profiler.ProfileNode of the DevTools protocol. It names its children or its parent.
type Node struct {
	ID, Parent, HitCount int64
	Children             []int64
	CallFrame            CallFrame
	PositionTicks        []LineTicks
}

// LineTicks counts the samples of a node that fell on one line, numbered from 1.
type LineTicks struct{ Line, Ticks int64 }

// A CallFrame is a function. Its line and column are where it starts, from 0; -1 is none.
type CallFrame struct {
	FunctionName, URL        string
	LineNumber, ColumnNumber int64
}

// minifiedFrom is the column beyond which a line is taken to hold many functions.
const minifiedFrom = 200

// function names anonymous functions by their place, or they would all be one row.
func (f CallFrame) function() builder.Function {
	name, file, line := f.FunctionName, f.URL, max(f.LineNumber+1, 0)
	if u, err := url.Parse(file); err == nil && u.Scheme == "file" {
		file = u.Path
		if strings.Index(file, ":") == len("/C") {
			file = file[1:]
		}
	}
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	switch {
	case name != "":
	case file == "":
		name = "(anonymous)"
	case f.ColumnNumber >= minifiedFrom:
		name = fmt.Sprintf("(anonymous %s:%d:%d)", base, line, f.ColumnNumber+1)
	default:
		name = fmt.Sprintf("(anonymous %s:%d)", base, line)
	}
	return builder.Function{Name: name, File: file, StartLine: line}
}

// A Tree is the call tree of one thread. Several can share a builder.
type Tree struct {
	b         *builder.Builder
	calls     []call
	positions map[int64]int32            // by id
	parents   map[int64]int64            // by id
	onLines   map[[2]int64]builder.Stack // by id and line
	stack     []uint32
	// busy is the time of all samples but the idle ones, and blocked that in blocking calls.
	busy, blocked int64
	// Collections are the runs of samples in the garbage collector, without a name or tracks.
	Collections []events.Pause
}

// A State is what a node says that its thread was doing.
type State uint8

// The states. V8 records no callers for any but the first.
const (
	InScript State = iota
	Idle
	InProgram // outside JavaScript, as in the browser's own code
	Collecting
)

// CollectorName is the function that V8's samples of the garbage collector have.
const CollectorName = "(garbage collector)"

func (f CallFrame) state() State {
	if f.URL != "" {
		return InScript
	}
	switch f.FunctionName {
	case "(idle)":
		return Idle
	case "(program)", "(root)":
		return InProgram
	case CollectorName:
		return Collecting
	}
	return InScript
}

// A call is a node, once its frame has a location.
type call struct {
	id, hits     int64
	start        builder.Line
	location     uint32
	root, blocks bool
	state        State
	// scripted is false for a built-in function, whose ticks are lines of its caller.
	scripted bool
	lines    []LineTicks
}

// NewTree returns an empty tree.
func NewTree(b *builder.Builder) *Tree {
	return &Tree{b: b, positions: map[int64]int32{}, parents: map[int64]int64{}, onLines: map[[2]int64]builder.Stack{}}
}

// Add adds a node. Nodes may come in any order.
func (t *Tree) Add(n Node) error {
	if _, ok := t.positions[n.ID]; ok {
		return fmt.Errorf("two nodes have the id %d", n.ID)
	}
	frame := n.CallFrame
	c := call{id: n.ID, hits: n.HitCount, root: frame.FunctionName == "(root)", state: frame.state()}
	c.blocks = frame.blocks()
	if !c.root {
		f := frame.function()
		c.start = builder.Line{Function: t.b.Function(f), Line: f.StartLine, Column: max(frame.ColumnNumber+1, 0)}
		c.location = t.b.Location(builder.Location{Lines: []builder.Line{c.start}})
	}
	c.scripted = frame.URL != "" && !c.root
	if c.scripted {
		c.lines = n.PositionTicks
	}
	t.positions[n.ID], t.calls = int32(len(t.calls)), append(t.calls, c)
	for _, child := range n.Children {
		t.parents[child] = n.ID
	}
	if n.Parent != 0 {
		t.parents[n.ID] = n.Parent
	}
	return errors.Join(t.b.Err(), limits.Entries.Check(int64(max(len(t.calls), len(t.parents)))))
}

// Has reports whether a node was added.
func (t *Tree) Has(id int64) bool {
	_, ok := t.positions[id]
	return ok
}

// State returns that of a node which was added.
func (t *Tree) State(id int64) State { return t.calls[t.positions[id]].state }

// Leaf returns the location of a node that is on a line. Line 0 is unknown.
func (t *Tree) Leaf(id, line int64) uint32 {
	c := &t.calls[t.positions[id]]
	if !c.scripted {
		return c.location
	}
	return t.location(c, line)
}

// Stack returns the locations of a node and its callers, valid until the next call.
func (t *Tree) Stack(id int64) ([]uint32, error) {
	t.stack = t.stack[:0]
	for range len(t.calls) + 1 {
		position, ok := t.positions[id]
		if !ok {
			return nil, fmt.Errorf("the V8 profile refers to node %d, which is missing", id)
		}
		if c := &t.calls[position]; !c.root {
			t.stack = append(t.stack, c.location)
		}
		parent, ok := t.parents[id]
		if !ok {
			return t.stack, t.b.Err()
		}
		id = parent
	}
	return nil, fmt.Errorf("node %d of the V8 profile is its own caller", id)
}

// A part is the samples of a node on one line. They end at a place among all of the node's samples.
type part struct {
	stack builder.Stack
	end   int64
}

// split shares n samples of a node among its lines, in proportion to their ticks.
func (t *Tree) split(id, n int64) ([]part, error) {
	stack, err := t.Stack(id)
	if err != nil {
		return nil, err
	}
	c := &t.calls[t.positions[id]]
	var total, sum float64
	for _, l := range c.lines {
		total += float64(max(l.Ticks, 0))
	}
	if total == 0 {
		return []part{{t.b.Stack(stack), n}}, nil
	}
	parts := make([]part, len(c.lines))
	for i, l := range c.lines {
		stack[0] = t.location(c, l.Line)
		sum += float64(max(l.Ticks, 0))
		parts[i] = part{t.b.Stack(stack), int64(float64(n)*sum/total + 0.5)}
	}
	parts[len(parts)-1].end = n
	return parts, cmp.Or(t.b.Err(), limits.Frames.Check(framesRead(t.b)))
}

func (t *Tree) location(c *call, number int64) uint32 {
	line := c.start
	if number > line.Line {
		line.Line, line.Column = number, 0
	}
	return t.b.Location(builder.Location{Lines: []builder.Line{line}})
}

// onLine returns the stack of a node that is on a line.
func (t *Tree) onLine(id, line int64) (builder.Stack, error) {
	stored, ok := t.onLines[[2]int64{id, line}]
	if ok {
		return stored, nil
	}
	stack, err := t.Stack(id)
	if err != nil {
		return stored, err
	}
	if c := &t.calls[t.positions[id]]; c.scripted {
		stack[0] = t.location(c, line)
	}
	stored = t.b.Stack(stack)
	t.onLines[[2]int64{id, line}] = stored
	return stored, limits.Frames.Check(framesRead(t.b))
}

func framesRead(b *builder.Builder) int64 {
	read, _ := b.Frames()
	return read
}
