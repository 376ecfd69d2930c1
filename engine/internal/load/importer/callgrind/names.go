package callgrind

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unique"

	"proflens/engine/internal/load/importer/callgraph"
	"proflens/engine/internal/load/limits"
)

// aliases are the numbers that stand for names: "(7) main" defines one, and "(7)" uses it.
type aliases map[int64]name

func (r *reader) name(table *aliases, text []byte) name {
	digits, rest, closed := bytes.Cut(text, []byte(")"))
	if !closed || len(digits) < 2 || digits[0] != '(' {
		return unique.Make(string(text))
	}
	number, ok := parseNumber(digits[1:])
	if !ok {
		return unique.Make(string(text))
	}
	if rest = bytes.TrimSpace(rest); len(rest) > 0 {
		if *table == nil {
			*table = aliases{}
		}
		(*table)[number] = unique.Make(string(rest))
		r.lines.Fail(limits.GraphRecords.Check(int64(len(*table))))
	}
	known, ok := (*table)[number]
	if !ok {
		if len(r.lines.Ahead()) > 0 { // or else the file was cut off in this line
			r.lines.Fail(fmt.Errorf("the name (%d) is used before it is defined, so a part of the file is missing", number))
		}
		return noName
	}
	return known
}

var unknownPath = unique.Make("???")

func (r *reader) path(table *aliases, text []byte) name {
	if path := r.name(table, text); path != unknownPath {
		return path
	}
	return noName
}

// An identity is what tells functions apart in the file.
type identity struct{ binary, file, name name }

// functions gives each identity a node of the graph.
type functions struct {
	ids map[identity]callgraph.ID
	// defined is set, by ID, for a function that has had an fn= line.
	defined []bool
}

func (r *reader) find(key identity) callgraph.ID {
	id, ok := r.ids[key]
	if !ok {
		if r.ids == nil {
			r.ids = map[identity]callgraph.ID{}
		}
		id = r.g.AddFunction(callgraph.Function{Name: key.name.Value(), File: key.file.Value(), Binary: key.binary.Value()})
		r.ids[key], r.defined = id, append(r.defined, false)
	}
	return id
}

func (r *reader) define(key identity) callgraph.ID {
	id := r.find(key)
	r.defined[id] = true
	if r.producer == xdebugTool {
		r.g.Functions[id].Calls++
	}
	return id
}

// resolveCallees is for producers that do not name a callee's file, such as Xdebug 2.0.
// A call of a function that has no record goes to the first of that name which has one.
func (r *reader) resolveCallees() {
	byName := map[string]callgraph.ID{}
	for id, f := range r.g.Functions {
		if _, known := byName[f.Name]; r.defined[id] && !known {
			byName[f.Name] = callgraph.ID(id)
		}
	}
	r.g.Redirect(func(callee callgraph.ID) callgraph.ID {
		if namesake, ok := byName[r.g.Functions[callee].Name]; ok && !r.defined[callee] {
			return namesake
		}
		return callee
	})
}

// joinContexts gives a function one name. Callgrind calls its recursive calls f'2, and under --separate-callers
// adds the callers: f'g'main. They stay apart in the graph, where they make the paths more exact.
func (r *reader) joinContexts() {
	isFunction := map[string]bool{}
	for _, f := range r.g.Functions {
		base, _, _ := strings.Cut(f.Name, "'")
		isFunction[base] = true
	}
	levels := make([]int, len(r.g.Functions))
	for id := range r.g.Functions {
		f := &r.g.Functions[id]
		f.Name, levels[id] = splitContext(f.Name, isFunction)
		outer, ok := r.ids[identity{unique.Make(f.Binary), unique.Make(f.File), unique.Make(f.Name)}]
		if ok && levels[id] > 1 {
			f.RunsWithin(outer)
		}
	}
	// Only the deepest level that Callgrind tells apart holds calls within one another.
	deepest := slices.Max(levels)
	for id, level := range levels {
		r.g.Functions[id].NotRecursive = deepest > 1 && level < deepest
	}
}

// splitContext cuts a name at the first apostrophe that a level of recursion or a caller follows.
// Others belong to the name, as in Rust's lifetimes.
func splitContext(name string, isFunction map[string]bool) (base string, level int) {
	for at := 1; at < len(name); at++ {
		if name[at] != '\'' {
			continue
		}
		next, _, _ := strings.Cut(name[at+1:], "'")
		if level, err := strconv.Atoi(next); err == nil || isFunction[next] {
			return name[:at], level
		}
	}
	return name, 0
}
