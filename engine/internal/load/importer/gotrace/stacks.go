package gotrace

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
)

// A stack has its frames from the root, and at least one. Nil is a stack that is not known.
type stack struct {
	frames []trace.StackFrame
	stored builder.Stack
	// These are made from it when they are first asked for.
	root, interrupted, outsideTracing *stack
}

// stacks has one stack for equal frames.
type stacks struct {
	b            *builder.Builder
	ofGeneration map[trace.Stack]*stack
	distinct     map[builder.Stack]*stack
	shared       map[[2]*stack]*stack
	// unknown starts a goroutine that never shows a stack.
	unknown *stack
}

func newStacks(b *builder.Builder) *stacks {
	s := &stacks{b: b, ofGeneration: map[trace.Stack]*stack{}, distinct: map[builder.Stack]*stack{}, shared: map[[2]*stack]*stack{}}
	s.unknown = s.intern([]trace.StackFrame{{Func: "(unknown goroutine)"}})
	return s
}

// forgetGeneration lets go of the decoder's tables.
func (s *stacks) forgetGeneration() { clear(s.ofGeneration) }

func (s *stacks) of(given trace.Stack) *stack {
	if given == trace.NoStack {
		return nil
	}
	known, ok := s.ofGeneration[given]
	if !ok {
		frames := slices.Collect(given.Frames())
		slices.Reverse(frames)
		if len(frames) > 1 && frames[0].Func == "runtime.goexit" { // only the CPU profiler's stacks have it
			frames = frames[1:]
		}
		known = s.intern(frames)
		s.ofGeneration[given] = known
	}
	return known
}

func (s *stacks) intern(frames []trace.StackFrame) *stack {
	if len(frames) == 0 {
		return nil
	}
	var locations []uint32
	for _, f := range slices.Backward(frames) {
		locations = append(locations, s.b.Frame(builder.Function{Name: f.Func, SystemName: f.Func, File: f.File}, int64(f.Line)))
	}
	stored := s.b.Stack(locations)
	if s.distinct[stored] == nil {
		s.distinct[stored] = &stack{frames: frames, stored: stored}
	}
	return s.distinct[stored]
}

// callers returns the outermost n frames, with no line in the last.
func (s *stacks) callers(of *stack, n int) *stack {
	frames := slices.Clone(of.frames[:n])
	frames[n-1].Line = 0
	return s.intern(frames)
}

func (s *stacks) root(of *stack) *stack {
	if of.root == nil {
		of.root = s.callers(of, 1)
	}
	return of.root
}

// between returns where a goroutine ran from one stop to the next: in the innermost function
// that both have. Two stops at one place are a loop, which may be in any of their callers.
func (s *stacks) between(from, to *stack) *stack {
	if from == nil || to == nil || from == to {
		return nil
	}
	known, ok := s.shared[[2]*stack{from, to}]
	if ok {
		return known
	}
	n := 0
	for n < min(len(from.frames), len(to.frames)) && from.frames[n].Func == to.frames[n].Func {
		n++
		if from.frames[n-1].Line != to.frames[n-1].Line {
			break
		}
	}
	// Stops that part only inside the runtime are at one place of the program.
	if n > 0 && !strings.HasPrefix(to.frames[n-1].Func, "runtime.") {
		known = s.outsideTracing(s.callers(to, n))
	}
	s.shared[[2]*stack{from, to}] = known
	return known
}

// yields reports whether a goroutine gave way by itself, as it does when it
// hands over a lock or starts a collection. The trace calls that preemption too.
func (s *stack) yields() bool {
	return s != nil && slices.Contains([]string{"runtime.semrelease1", "runtime.goyield"}, s.frames[len(s.frames)-1].Func)
}

// interrupted returns a stack without the frames that preempted it. Work that cannot be
// preempted, such as the collector's, is often stopped only as it enters gopark.
func (s *stacks) interrupted(at *stack) *stack {
	if at == nil {
		return nil
	}
	if at.interrupted == nil {
		at.interrupted = s.outsideTracing(s.without(s.without(at, "runtime.asyncPreempt"), "runtime.gopark"))
	}
	return at.interrupted
}

// outsideTracing returns a stack without the calls that began or ended a task or region.
func (s *stacks) outsideTracing(at *stack) *stack {
	if at == nil {
		return nil
	}
	if at.outsideTracing == nil {
		at.outsideTracing = s.without(at, "runtime/trace.")
	}
	return at.outsideTracing
}

func (s *stacks) without(at *stack, leafPrefix string) *stack {
	n := len(at.frames)
	for n > 0 && strings.HasPrefix(at.frames[n-1].Func, leafPrefix) {
		n--
	}
	return cmp.Or(s.intern(at.frames[:n]), at)
}
