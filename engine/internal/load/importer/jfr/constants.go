package jfr

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/support/javaname"
	"proflens/internal/lazy"
	"proflens/model"
)

// constants resolves the references of one chunk.
type constants struct {
	b *builder.Builder
	p *parser.Parser
	// depth is async-profiler's limit, which does not mark the stacks that it cuts.
	depth      int
	stacks     map[uint64]stack
	locations  map[types.StackFrame]uint32
	classes    map[types.ClassRef]string
	labels     map[origin]builder.Labels
	activities map[uint64]activity
	sites      map[uint64]*site
	methods    map[types.MethodRef]string
}

type stack struct {
	stored    builder.Stack
	truncated bool
}

// An origin is the thread of an event, and the class that it allocated or waited for.
type origin struct {
	thread, class uint64
	status        model.Status
}

func newConstants(b *builder.Builder, p *parser.Parser, depth int) *constants {
	return &constants{
		b: b, p: p, depth: depth, stacks: map[uint64]stack{}, locations: map[types.StackFrame]uint32{},
		classes: map[types.ClassRef]string{}, labels: map[origin]builder.Labels{}, activities: map[uint64]activity{},
		sites: map[uint64]*site{}, methods: map[types.MethodRef]string{},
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
	if name := c.methodName(frame.Method); name == "" {
		location = c.b.Location(builder.Location{})
	} else {
		location = c.b.Frame(builder.Function{Name: name}, int64(max(int32(frame.LineNumber), 0)))
	}
	c.locations[frame] = location
	return location
}

func (c *constants) methodName(ref types.MethodRef) string {
	name, ok := c.methods[ref]
	if ok {
		return name
	}
	if method := c.p.GetMethod(ref); method != nil {
		// async-profiler gives native code its library for a class, or none.
		name = strings.TrimPrefix(c.className(method.Type)+"."+c.p.GetSymbolString(method.Name), ".")
	}
	c.methods[ref] = name
	return name
}

// site returns a stack in which a thread may have waited.
func (c *constants) site(ref uint64, known roles) *site {
	s := c.sites[ref]
	if s == nil {
		var methods []string
		if trace := c.p.GetStacktrace(types.StackTraceRef(ref)); trace != nil {
			for _, frame := range trace.Frames {
				methods = append(methods, c.methodName(frame.Method))
			}
		}
		s = known.siteOf(methods, c.stack(ref))
		c.sites[ref] = s
	}
	return s
}

// nativeActivity classifies the native method at the top of a stack.
func (c *constants) nativeActivity(ref uint64) activity {
	doing, ok := c.activities[ref]
	if !ok {
		doing = inNative
		if trace := c.p.GetStacktrace(types.StackTraceRef(ref)); trace != nil && len(trace.Frames) > 0 {
			doing = activityOf(c.methodName(trace.Frames[0].Method))
		}
		c.activities[ref] = doing
	}
	return doing
}

// libraryPath matches the files that async-profiler puts in place of a class.
var libraryPath = lazy.Regexp(`^\.?/|\.(?:so|dylib)\b`)

func (c *constants) className(ref types.ClassRef) string {
	name, ok := c.classes[ref]
	if class := c.p.GetClass(ref); !ok && class != nil {
		name = c.p.GetSymbolString(class.Name)
		if !libraryPath().MatchString(name) {
			name = javaname.Class(name)
		}
		c.classes[ref] = name
	}
	return name
}

// thread returns a thread's name, and its id in the system. A virtual thread has no such id.
func (c *constants) thread(ref uint64) (name string, id uint64) {
	if i, ok := c.p.Threads.IDMap[types.ThreadRef(ref)]; ok {
		thread := c.p.Threads.Thread[i]
		return cmp.Or(thread.JavaName, thread.OsName), thread.OsThreadId
	}
	return "", 0
}

func (c *constants) labelsOf(from origin) builder.Labels {
	labels, ok := c.labels[from]
	if ok {
		return labels
	}
	name, id := c.thread(from.thread)
	c.labels[from] = labelsOf(c.b, name, id, c.classOf(from.class), from.status)
	return c.labels[from]
}

func labelsOf(b *builder.Builder, thread string, id uint64, class string, status model.Status) builder.Labels {
	var tid string
	if id != 0 {
		tid = strconv.FormatUint(id, 10)
	}
	return b.Labels(builder.WithText([]builder.Label{
		{Key: "thread", Text: thread}, {Key: "tid", Text: tid}, {Key: "class", Text: class}, {Key: model.StatusKey, Text: string(status)},
	})...)
}

// classOf names the class of an event, which need not have one.
func (c *constants) classOf(ref uint64) string {
	if ref == 0 {
		return ""
	}
	return c.className(types.ClassRef(ref))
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
