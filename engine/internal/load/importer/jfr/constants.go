package jfr

import (
	"cmp"
	"strings"

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types"

	"proflens/engine/internal/load/builder"
	"proflens/internal/lazy"
)

// constants resolves the references of one chunk.
type constants struct {
	b *builder.Builder
	p *parser.Parser
	// depth is async-profiler's limit, which does not mark the stacks that it cuts.
	depth     int
	stacks    map[uint64]stack
	locations map[types.StackFrame]uint32
	classes   map[types.ClassRef]string
	labels    map[origin]builder.Labels
}

type stack struct {
	stored    builder.Stack
	truncated bool
}

// An origin is the thread of an event, and the class that it allocated or waited for.
type origin struct{ thread, class uint64 }

func newConstants(b *builder.Builder, p *parser.Parser, depth int) *constants {
	return &constants{
		b: b, p: p, depth: depth, stacks: map[uint64]stack{}, locations: map[types.StackFrame]uint32{},
		classes: map[types.ClassRef]string{}, labels: map[origin]builder.Labels{},
	}
}

func (c *constants) stack(ref uint64) stack {
	s, ok := c.stacks[ref]
	if ok {
		return s
	}
	var locations []uint32
	if trace := c.p.GetStacktrace(types.StackTraceRef(ref)); trace != nil {
		for _, frame := range trace.Frames {
			locations = append(locations, c.location(frame))
		}
		s.truncated = trace.Truncated || c.depth > 0 && len(locations) >= c.depth
	}
	if s.truncated {
		locations = append(locations, c.b.Frame(builder.Function{Name: "(truncated)"}, 0))
	}
	s.stored = c.b.Stack(locations)
	c.stacks[ref] = s
	return s
}

func (c *constants) location(frame types.StackFrame) uint32 {
	location, ok := c.locations[frame]
	if ok {
		return location
	}
	if method := c.p.GetMethod(frame.Method); method == nil {
		location = c.b.Location(builder.Location{})
	} else {
		// async-profiler gives native code its library for a class, or none.
		name := strings.TrimPrefix(c.className(method.Type)+"."+c.p.GetSymbolString(method.Name), ".")
		location = c.b.Frame(builder.Function{Name: name}, int64(max(int32(frame.LineNumber), 0)))
	}
	c.locations[frame] = location
	return location
}

func (c *constants) className(ref types.ClassRef) string {
	name, ok := c.classes[ref]
	if class := c.p.GetClass(ref); !ok && class != nil {
		name = StableName(c.p.GetSymbolString(class.Name))
		c.classes[ref] = name
	}
	return name
}

// generated matches the end of a class's name that differs from run to run, after a first group that does not.
var generated = []lazy.Pattern{
	lazy.Regexp(`(\$\$Lambda|LambdaForm\$[A-Z]+)(?:\$\d+)?(?:[+./](?:0x[[:xdigit:]]+|\d+))+$`),
	lazy.Regexp(`(.)[+./]0x[[:xdigit:]]{8,}(?:[./]\d+)?$`), // any other hidden class
	lazy.Regexp(`(\$Proxy|/Generated\w+Accessor)\d+$`),
	lazy.Regexp(`(CGLIB\$\$)[[:xdigit:]]{6,8}$`),
}

// StableName puts "_" for the numbers and addresses in the name of a generated class.
func StableName(class string) string {
	for _, pattern := range generated {
		class = pattern().ReplaceAllString(class, "${1}_")
	}
	return class
}

func (c *constants) labelsOf(from origin) builder.Labels {
	labels, ok := c.labels[from]
	if ok {
		return labels
	}
	var list []builder.Label
	if i, ok := c.p.Threads.IDMap[types.ThreadRef(from.thread)]; ok {
		thread := c.p.Threads.Thread[i]
		if name := cmp.Or(thread.JavaName, thread.OsName); name != "" {
			list = append(list, builder.Label{Key: "thread", Text: name})
		}
	}
	if name := c.className(types.ClassRef(from.class)); name != "" && from.class != 0 {
		list = append(list, builder.Label{Key: "class", Text: name})
	}
	c.labels[from] = c.b.Labels(list...)
	return c.labels[from]
}

func (c *constants) state(ref uint64) string {
	if state := c.p.GetThreadState(types.ThreadStateRef(ref)); state != nil {
		return state.Name
	}
	return ""
}

func (c *constants) hasState(name string) bool {
	for _, state := range c.p.ThreadStates.ThreadState {
		if state.Name == name {
			return true
		}
	}
	return false
}
