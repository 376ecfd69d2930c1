// Package callgraph turns a call graph into stacks, for the profilers that record
// what each function cost and who called it, but not whole call paths.
//
// The stacks add up to each line's own cost exactly. Outside cycles of calls, they also
// add up to the cost of each call, and so to each function's cum. Which of a function's
// callers led to which of its callees is not recorded, and is estimated in proportion.
package callgraph

import (
	"errors"
	"unique"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/limits"
)

// An ID is a position in Graph.Functions.
type ID int32

// None stands for no function.
const None ID = -1

// A Function is a node of the graph. Several may have one name.
type Function struct {
	Name, File, Binary string
	StartLine          int64
	// Calls counts all its calls, or is 0 if the producer does not say. Those that no caller accounts for start a stack.
	Calls int64
	// Cum is its inclusive cost in the first sample type, or 0 if the producer does not say.
	Cum int64
	// NotRecursive is set if it is known never to be on a stack twice.
	NotRecursive bool
	// outer is one more than the ID of a function that is on the stack whenever this one is.
	outer ID
}

// RunsWithin notes that f is only ever called, directly or not, from another function.
func (f *Function) RunsWithin(outer ID) { f.outer = outer + 1 }

// A Site is a line of a function, with the function that it calls. The line's own cost has the callee None.
type Site struct {
	Function, Callee ID
	// File differs from the function's in inlined code.
	File unique.Handle[string]
	Line int64
}

// A Record is a position in the graph's list of sites.
type Record int32

// A Graph collects costs and calls. Like a Builder, it keeps its first error for Err.
type Graph struct {
	Functions []Function
	// OutermostOnly is set if the cost of a call that runs within itself was counted once, not at every level.
	OutermostOnly bool

	sites   []Site
	records map[Site]Record
	counts  []int64 // of calls, by record
	calls   int64   // the sum of counts
	columns []column
	err     error
}

// A column holds the costs of one sample type.
type column struct {
	builder.ValueType
	// costs ends at the last record that has one.
	costs []int64
	// size is the sum of the absolute values that were added.
	size int64
}

// maxSum leaves room for the sums of balancing, which can reach twice a column's size.
const maxSum = 1 << 61

var errOverflow = errors.New("the costs add up to more than a 64-bit integer holds")

// New returns an empty graph.
func New() *Graph { return &Graph{records: map[Site]Record{}} }

// Type finds or adds a sample type, and returns its position. The first is the default.
func (g *Graph) Type(t builder.ValueType) int {
	for i, c := range g.columns {
		if c.ValueType == t {
			return i
		}
	}
	g.columns = append(g.columns, column{ValueType: t})
	g.fail(limits.SampleTypes.Check(int64(len(g.columns))))
	return len(g.columns) - 1
}

// AddFunction returns the ID of a new function.
func (g *Graph) AddFunction(f Function) ID {
	g.Functions = append(g.Functions, f)
	g.fail(limits.GraphRecords.Check(int64(len(g.Functions))))
	return ID(len(g.Functions) - 1)
}

// At finds or adds the record of a site.
func (g *Graph) At(s Site) Record {
	r, ok := g.records[s]
	if !ok {
		r = Record(len(g.sites))
		g.records[s], g.sites, g.counts = r, append(g.sites, s), append(g.counts, 0)
		g.fail(limits.GraphRecords.Check(int64(len(g.sites))))
	}
	return r
}

// AddCost adds the product of a value and a positive factor to a record. The cost of a call is inclusive.
func (g *Graph) AddCost(r Record, sampleType int, value, factor int64) {
	if value == 0 {
		return
	}
	c := &g.columns[sampleType]
	if room := (maxSum - c.size) / factor; value > room || value < -room {
		g.fail(errOverflow)
		return
	}
	if missing := int(r) + 1 - len(c.costs); missing > 0 {
		g.fail(limits.GraphCosts.Check(int64(len(g.sites)) * int64(len(g.columns))))
		if g.err != nil {
			return
		}
		c.costs = append(c.costs, make([]int64, missing)...)
	}
	c.costs[r] += value * factor
	c.size += abs(value) * factor
}

// AddCalls adds to the number of times that a site made its call.
func (g *Graph) AddCalls(r Record, n int64) {
	switch {
	case n < 0:
		g.fail(errors.New("a number of calls is negative"))
	case n > maxSum-g.calls:
		g.fail(errOverflow)
	default:
		g.counts[r] += n
		g.calls += n
	}
}

// Redirect replaces the callee of every call. No site may be added afterwards.
func (g *Graph) Redirect(to func(callee ID) ID) {
	g.records = nil
	for i, s := range g.sites {
		if s.Callee != None {
			g.sites[i].Callee = to(s.Callee)
		}
	}
}

// Err returns the first limit that was passed, or sum that overflowed.
func (g *Graph) Err() error { return g.err }

func (g *Graph) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

func abs(n int64) int64 { return max(n, -n) }
