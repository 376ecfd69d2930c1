package cprofile

import (
	"math"
	"strings"
	"unique"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/callgraph"
	"proflens/internal/lazy"
)

// overwritten names the functions that cProfile measured but did not save. Of those that share a label,
// as the generated __init__ of all dataclasses do, it keeps only one's figures and callers, but the callees of all.
const overwritten = "(functions that cProfile overwrote)"

// roundingError is the most nanoseconds by which a function's figures disagree without anything being lost.
const roundingError = 100

// A converter fills a call graph from statistics.
type converter struct {
	*statistics
	g   *callgraph.Graph
	ids map[label]callgraph.ID
	// sites has each function's line, which all of its cost lies on.
	sites []callgraph.Site
}

// A call is an edge of the graph.
type call struct {
	callee     callgraph.ID
	count, cum int64
}

func (s *statistics) graph() *callgraph.Graph {
	c := converter{statistics: s, g: callgraph.New(), ids: map[label]callgraph.ID{}}
	c.g.Type(builder.ValueType{Type: "time", Unit: "nanoseconds"})
	c.g.OutermostOnly = !s.sampled
	callees := map[label][]call{}
	for _, e := range s.entries {
		id := c.function(e.label)
		f := &c.g.Functions[id]
		f.Cum = e.cum
		if !s.sampled {
			f.Calls, f.NotRecursive = e.calls, e.calls == e.primitiveCalls
		}
		c.g.AddCost(c.g.At(c.sites[id]), 0, e.own, 1)
		for _, from := range e.callers {
			if s.untimedCalls {
				from.cum = int64(math.Round(float64(e.cum) * min(float64(from.calls)/float64(max(e.calls, 1)), maxLevels)))
			}
			c.function(from.label)
			callees[from.label] = append(callees[from.label], call{id, from.calls, from.cum})
		}
	}
	var lost, found int64
	for _, e := range s.entries {
		gap := c.addCalls(e, callees[e.label])
		lost, found = lost+max(gap, 0), found+max(-gap, 0)
		delete(callees, e.label)
	}
	if lost > found {
		c.g.AddCost(c.g.At(c.sites[c.function(label{name: overwritten})]), 0, lost-found, 1)
	}
	// A caller may have no entry, as in statistics that were filtered before they were saved.
	for _, e := range s.entries {
		for _, from := range e.callers {
			for _, to := range callees[from.label] {
				c.addCall(c.ids[from.label], to)
			}
			delete(callees, from.label)
		}
	}
	if !s.sampled {
		separateWithinFiles(c.g.Functions)
	}
	return c.g
}

// maxLevels bounds the times over that a sampled call can count a recursive function's cum.
const maxLevels = 1000

// addCalls adds a function's calls. It returns how much more its cum is than its own time and theirs, which
// is the cost of overwritten callees. Less than 0, it is the cost of the calls that overwritten namesakes made.
func (c *converter) addCalls(e entry, calls []call) (gap int64) {
	id := c.ids[e.label]
	var below int64
	weights := make([]int64, len(calls))
	for i, to := range calls {
		weights[i] = min(max(to.cum, 0), math.MaxInt64-below)
		below += weights[i]
	}
	// The figures of a recursive function, and those derived from counts, need not add up.
	if c.g.Functions[id].NotRecursive && !c.untimedCalls {
		gap = max(e.cum-e.own, 0) - below
	}
	switch {
	case gap > roundingError:
		c.addCall(id, call{callee: c.function(label{name: overwritten}), cum: gap})
	case gap < -roundingError:
		namesakes := c.function(label{name: overwritten})
		callgraph.Apportion(-gap, weights, func(i int, part int64) {
			calls[i].cum -= part
			c.addCall(namesakes, call{callee: calls[i].callee, cum: part})
		})
	default:
		gap = 0
	}
	for _, to := range calls {
		c.addCall(id, to)
	}
	return gap
}

func (c *converter) addCall(from callgraph.ID, to call) {
	site := c.sites[from]
	site.Callee = to.callee
	r := c.g.At(site)
	c.g.AddCost(r, 0, to.cum, 1)
	if !c.sampled {
		c.g.AddCalls(r, to.count)
	}
}

// address is in the names of some built-in functions, and differs from run to run.
var address = lazy.Regexp(` at 0x[0-9a-fA-F]+>$`)

func (c *converter) function(l label) callgraph.ID {
	if id, ok := c.ids[l]; ok {
		return id
	}
	f := callgraph.Function{Name: l.name, File: l.file}
	if !c.sampled {
		f.StartLine = l.line
	}
	if l.file == "~" { // a built-in function
		f.File = ""
		if strings.Contains(l.name, " at 0x") {
			f.Name = address().ReplaceAllString(l.name, ">")
		}
	}
	id := c.g.AddFunction(f)
	c.ids[l], c.sites = id, append(c.sites, callgraph.Site{Function: id, Callee: callgraph.None, File: unique.Make(f.File), Line: l.line})
	return id
}
