package chrome

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
)

// A script is the stack of some of V8's samples. The zero value has no frames.
type script struct {
	state v8.State
	// functions are from the root. The last one's location, with its line, is leaf.
	functions []uint32
	leaf      uint32
}

func newScript(tree *v8.Tree, node, line int64) *script {
	stack, _ := tree.Stack(node) // the sample has been added, so it has one
	s := &script{tree.State(node), slices.Clone(stack), tree.Leaf(node, line)}
	slices.Reverse(s.functions)
	return s
}

// shared returns the callers that two scripts have in common.
func (s script) shared(other script) script {
	n := 0
	for n < len(s.functions) && n < len(other.functions) && s.functions[n] == other.functions[n] {
		n++
	}
	if n == len(s.functions) {
		return s
	}
	if n == 0 {
		return script{}
	}
	return script{functions: s.functions[:n], leaf: s.functions[n-1]}
}

// beyond appends the frames of a script that its callers lack.
func (s script) beyond(callers script, frames []uint32) []uint32 {
	if rest := s.functions[len(s.shared(callers).functions):]; len(rest) > 0 {
		return append(append(frames, rest[:len(rest)-1]...), s.leaf)
	}
	return frames
}

// A tick is one of V8's samples, which lasts until the next.
type tick struct {
	from, to micros
	*script
}

// A nestedSpan is one of a thread's tree of spans.
type nestedSpan struct {
	span
	depth int
	// invokes is set if it calls JavaScript itself, and invokesBelow if a span in it does.
	invokes, invokesBelow bool
}

// isTask reports whether a span is a turn of the browser's event loop, which no JavaScript calls.
func (s nestedSpan) isTask() bool {
	return s.depth == 0 && strings.HasSuffix(string(s.name), "RunTask")
}

// invokes knows the spans in which the browser calls JavaScript.
func invokes(name jsonfile.Text) bool {
	switch name {
	case "FunctionCall", "EvaluateScript", "RunMicrotasks", "v8.callFunction", "v8.newInstance", "v8.run", "v8.evaluateModule", "V8.Execute":
		return true
	}
	return false
}

// nested returns the spans that form a tree. It leaves out one that outlasts the span in which it starts.
func nested(all []span) (tree []nestedSpan) {
	var open []int
	for _, s := range all {
		for len(open) > 0 && endsBefore(tree[open[len(open)-1]].end, s) {
			over := &tree[open[len(open)-1]]
			over.end, open = min(over.end, s.start), open[:len(open)-1]
		}
		if len(open) > 0 {
			around := tree[open[len(open)-1]]
			if !holds(around.end, s) {
				continue
			}
			s.end = min(s.end, around.end)
		}
		n := nestedSpan{span: s, depth: len(open), invokes: invokes(s.name)}
		for i := len(open) - 1; n.invokes && i >= 0 && !tree[open[i]].invokesBelow; i-- {
			tree[open[i]].invokesBelow = true
		}
		open, tree = append(open, len(tree)), append(tree, n)
	}
	return tree
}

func outermost(tree []nestedSpan) (tasks []span) {
	for _, s := range tree {
		if s.depth == 0 && !s.unended {
			tasks = append(tasks, s.span)
		}
	}
	return tasks
}

// A joiner makes one stack of a thread's spans and its JavaScript, at each moment in which the thread was busy.
// The times of spans are exact. The samples say which function a span lies under, and which ran in it.
type joiner struct {
	*sweep
	track events.Track
	spans []nestedSpan
	// ticks are those that have not ended by now.
	ticks []tick
	// runsTasks is set if all of the thread's work lies in spans.
	runsTasks bool

	now  micros
	open []joinedSpan
	// frames are those down to the innermost open span, from the root.
	frames []uint32
	// running is the JavaScript that was seen last. It holds while samples say nothing else, as in a collection.
	running script
	// sampledAt is when the tick began that running has taken account of.
	sampledAt micros
	// changedAt is when a span last started or ended. A sample of the collector says nothing of the time beyond that.
	changedAt micros
	labels    builder.Labels
}

type joinedSpan struct {
	*nestedSpan
	// caller is the JavaScript that it lies under.
	caller script
	// outer is the number of frames above the caller's own.
	outer int
	// native is set if no JavaScript runs in it, inScript if it lies in a call of JavaScript, and collects in a collection.
	native, inScript, collects bool
}

func (j *joiner) run() error {
	j.now, j.sampledAt, j.changedAt, j.labels = -forever, -forever, -forever, j.threads.labels(j.b, j.thread)
	j.runsTasks = slices.ContainsFunc(j.spans, nestedSpan.isTask)
	j.open = []joinedSpan{{nestedSpan: &nestedSpan{span: span{end: forever, spanKind: &spanKind{unended: true}}}}}
	for i := range j.spans {
		s := &j.spans[i]
		j.closeTo(s.depth)
		if err := cmp.Or(j.advanceTo(s.start), limits.OpenSpans.Check(int64(s.depth))); err != nil {
			return err
		}
		j.enter(s)
	}
	j.closeTo(0)
	if len(j.ticks) == 0 {
		return j.err()
	}
	return j.advanceTo(j.ticks[len(j.ticks)-1].to)
}

func (j *joiner) err() error {
	frames, _ := j.b.Frames()
	return cmp.Or(j.b.Err(), limits.Frames.Check(frames))
}

func (j *joiner) innermost() *joinedSpan { return &j.open[len(j.open)-1] }

func (j *joiner) closeTo(depth int) {
	for len(j.open) > depth+1 {
		over := *j.innermost()
		_ = j.advanceTo(over.end) // the next call returns it again
		j.open, j.frames, j.running = j.open[:len(j.open)-1], j.frames[:over.outer], over.caller
		j.changedAt = over.end
	}
}

func (j *joiner) enter(s *nestedSpan) {
	around, inside := j.innermost(), j.scriptsIn(s)
	next := joinedSpan{nestedSpan: s, caller: j.running, outer: len(j.frames), inScript: around.inScript || s.invokes, collects: around.collects || isCollection(s.name)}
	usual, agreed := usualScript(inside)
	switch {
	case s.isTask():
		next.caller = script{}
	case around.native, next.collects:
		next.native = true
	case agreed && !s.invokes && !s.invokesBelow && (around.inScript || len(j.running.functions) > 0):
		// JavaScript stands still while the browser works for it, so the samples in the span show who asked.
		next.native = true
		if len(inside) > 0 {
			next.caller = usual
		}
	default:
		for _, callee := range inside {
			next.caller = next.caller.shared(callee)
		}
	}
	if len(next.caller.shared(around.caller).functions) < len(around.caller.functions) {
		next.caller = around.caller
	}
	j.frames, j.running = next.caller.beyond(around.caller, j.frames), next.caller
	if location := j.resolve(s.spanKind).location; location != 0 {
		j.frames = append(j.frames, location)
	}
	if s.invokes && !s.invokesBelow && len(inside) > 0 {
		j.running = inside[0] // it ran before its first sample too
	}
	j.open, j.changedAt = append(j.open, next), s.start
}

// scriptsIn returns the JavaScript of samples that were taken in a span: of all, or of some that are evenly spread.
func (j *joiner) scriptsIn(s *nestedSpan) (scripts []script) {
	const most = 32
	first := sort.Search(len(j.ticks), func(i int) bool { return j.ticks[i].from >= s.start })
	end := sort.Search(len(j.ticks), func(i int) bool { return j.ticks[i].from >= s.end })
	for i := first; i < end; i += 1 + (end-first)/most {
		if j.ticks[i].state == v8.InScript {
			scripts = append(scripts, *j.ticks[i].script)
		}
	}
	return scripts
}

// usualScript returns the script in the middle, and whether nearly all are in the same function. Those at the ends may be a little off in time.
func usualScript(scripts []script) (usual script, agreed bool) {
	if len(scripts) == 0 {
		return script{}, true
	}
	usual = scripts[len(scripts)/2]
	others := 0
	for _, s := range scripts {
		if !slices.Equal(s.functions, usual.functions) {
			others++
		}
	}
	return usual, others <= 1+len(scripts)/8
}

// advanceTo charges the time up to a moment, in which no span starts or ends.
func (j *joiner) advanceTo(to micros) error {
	for j.now < to && j.err() == nil {
		for len(j.ticks) > 0 && j.ticks[0].to <= j.now {
			j.ticks = j.ticks[1:]
		}
		sampled, until := script{state: v8.Idle}, to
		switch {
		case len(j.ticks) == 0: // the profiler was not running, so no script is known
			j.see(sampled)
		case j.ticks[0].from > j.now:
			j.see(sampled)
			until = min(to, j.ticks[0].from)
		default:
			sampled, until = *j.ticks[0].script, min(to, j.ticks[0].to)
			if j.sampledAt != j.ticks[0].from {
				j.sampledAt = j.ticks[0].from
				j.see(sampled)
			}
		}
		j.charge(sampled, until)
		j.now = until
	}
	return j.err()
}

// see takes account of a sample, at the moment when it was taken.
func (j *joiner) see(sampled script) {
	switch in := j.innermost(); {
	case in.native, sampled.state == v8.Collecting:
	case sampled.state == v8.InScript:
		j.running = sampled
	default:
		j.running = in.caller
	}
}

func (j *joiner) charge(sampled script, until micros) {
	in := j.innermost()
	frames := j.running.beyond(in.caller, j.frames)
	switch {
	case sampled.state == v8.Collecting && !in.collects && j.sampledAt >= j.changedAt:
		frames = append(frames, sampled.leaf)
	case !in.unended, len(frames) > len(j.frames):
	case sampled.state == v8.Idle, len(frames) == 0 && j.runsTasks:
		return
	case len(frames) == 0 && sampled.state == v8.InProgram && len(sampled.functions) > 0:
		frames = append(frames, sampled.leaf)
	}
	j.locations = append(j.locations[:0], frames...)
	slices.Reverse(j.locations)
	row := j.b.EventOf(j.b.Stack(j.locations), j.labels, int64(j.now), int64(until-j.now))
	j.b.OnTrack(j.track)
	j.b.Add(row, busyType, int64(until-j.now))
}
