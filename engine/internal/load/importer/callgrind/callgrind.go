// Package callgrind reads the Callgrind format, which Valgrind's Callgrind and Cachegrind
// write, as do Xdebug and others. Valgrind's manual has its specification.
package callgrind

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"unique"

	"proflens/engine/internal/load/importer/callgraph"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/lines"
)

// Recognizes looks for the line that names the events, with a function after it or the format's own mark before it.
func Recognizes(head []byte) bool {
	const headerWithin = 64 << 10
	at := 0
	if !bytes.HasPrefix(head, []byte("events:")) {
		at = bytes.Index(head[:min(len(head), headerWithin)], []byte("\nevents:"))
	}
	return at >= 0 && (bytes.Contains(head[at:], []byte("\nfn=")) || bytes.Contains(head[:at], []byte("# callgrind format")))
}

type name = unique.Handle[string]

var noName = unique.Make("")

// A reader holds the state that each line leaves for the next.
type reader struct {
	lines *lines.Reader
	g     *callgraph.Graph
	header
	functions

	binaries, files, names aliases
	// file is that of the coming costs. It differs from functionFile in inlined code.
	binary, functionFile, file name
	function                   callgraph.ID
	// calleeBinary and calleeFile hold for one call, and are zero where they are the caller's.
	calleeBinary, calleeFile name
	callee                   callgraph.ID
	// calls is the count of a call whose cost the next line has, if inCall is set.
	calls  int64
	inCall bool
	// position has the numbers that the last cost line started with.
	position [maxPositions]int64
	costs    []int64
}

// Read converts all parts of a file into one profile.
func Read(ctx context.Context, in format.Input) (format.Output, error) {
	r := &reader{
		lines: in.Lines, g: callgraph.New(), header: header{positions: 1},
		binary: noName, functionFile: noName, file: noName, function: callgraph.None, callee: callgraph.None,
	}
	for r.lines.Next() {
		r.readLine(r.lines.Line())
		r.lines.Fail(r.g.Err())
	}
	if err := r.lines.Err(); err != nil {
		return format.Output{}, err
	}
	if r.lines.Samples() == 0 {
		return format.Output{}, errors.New("this is a callgrind file without any costs: nothing was collected, or the file is cut off")
	}
	r.endPart()
	r.resolveCallees()
	if r.producer == callgrindTool {
		r.joinContexts()
	}
	b, err := r.g.Build(ctx)
	if err != nil {
		return format.Output{}, err
	}
	b.Comments = append(b.Comments, r.comments...)
	return format.Output{Builder: b, Warnings: r.warnings()}, nil
}

func (r *reader) readLine(line []byte) {
	switch c := line[0]; {
	case c >= '0' && c <= '9' || c == '+' || c == '-' || c == '*':
		r.readCosts(line)
		return
	case c == '#' || bytes.HasPrefix(line, []byte("==== NEW PROFILING FILE")): // Xdebug's, between appended runs
		return
	}
	at := bytes.IndexAny(line, "=:")
	switch {
	case at > 0 && line[at] == ':':
		r.readHeader(string(line[:at]), string(bytes.TrimSpace(line[at+1:])))
	case at <= 0 || !r.readSpecification(line[:at], bytes.TrimSpace(line[at+1:])):
		r.lines.Skip("is not in the callgrind format")
	}
}

// readSpecification reads a line of the form key=text, and reports whether it knows the key.
func (r *reader) readSpecification(key, text []byte) bool {
	switch string(key) {
	case "ob":
		r.binary = r.path(&r.binaries, text)
	case "fl":
		r.functionFile = r.path(&r.files, text)
		r.file = r.functionFile
	case "fi", "fe":
		r.file = r.path(&r.files, text)
	case "fn":
		r.file, r.inCall = r.functionFile, false
		r.function = r.define(identity{r.binary, r.file, r.name(&r.names, text)})
	case "cob":
		r.calleeBinary = r.path(&r.binaries, text)
	case "cfi", "cfl":
		r.calleeFile = r.path(&r.files, text)
	case "cfn":
		r.callee = r.find(identity{cmp.Or(r.calleeBinary, r.binary), cmp.Or(r.calleeFile, r.file), r.name(&r.names, text)})
		r.calleeBinary, r.calleeFile = name{}, name{}
	case "calls":
		r.readCall(text)
	case "jfi": // a jump has no cost, but may be the first to use a name
		r.path(&r.files, text)
	case "jfn":
		r.name(&r.names, text)
	case "jump", "jcnd":
	default:
		return false
	}
	return true
}

// readCall fails on what it cannot read, since the next line would be taken for the caller's own cost.
func (r *reader) readCall(text []byte) {
	count, _ := nextField(text)
	var ok bool
	r.calls, ok = parseNumber(count)
	r.inCall = true
	if (!ok || r.callee == callgraph.None) && len(r.lines.Ahead()) > 0 {
		r.lines.Fail(fmt.Errorf("a call needs a count, and a cfn= line before it: %s", lines.Quote(r.lines.Line())))
	}
}

func (r *reader) readCosts(line []byte) {
	isCall := r.inCall
	r.inCall = false
	if len(r.events) == 0 || r.function == callgraph.None || isCall && r.callee == callgraph.None {
		r.lines.Skip("has costs outside any function")
		return
	}
	position, rest, ok := parsePosition(line, r.position, r.positions)
	if ok {
		r.costs, ok = parseCosts(r.costs[:0], rest)
	}
	if !ok || len(r.costs) > len(r.events) {
		r.lines.Skip("is not a position with a cost for each event")
		return
	}
	r.position = position
	site := callgraph.Site{Function: r.function, Callee: callgraph.None, File: r.file}
	if r.lineAt >= 0 {
		site.Line = max(position[r.lineAt], 0)
	}
	if isCall {
		site.Callee = r.callee
	}
	record := r.g.At(site)
	for i, cost := range r.costs {
		r.g.AddCost(record, r.events[i].sampleType, cost, r.events[i].factor)
	}
	if isCall {
		r.g.AddCalls(record, r.calls)
	} else if len(r.costs) > 0 {
		r.part.sum += r.costs[0]
	}
	r.part.hasCosts = true
	r.lines.Sampled()
}
