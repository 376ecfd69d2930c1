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
	root, outsideTracing, outsideParking *stack
	wait                                 *waitSite
	// wakerSample is the builder's sample for wakeups from here, plus one.
	wakerSample uint32
}

// stacks has one stack for equal frames.
type stacks struct {
	b            *builder.Builder
	ofGeneration map[trace.Stack]*stack
	distinct     map[builder.Stack]*stack
	// unknown starts a goroutine that never shows a stack.
	unknown *stack
}

func newStacks(b *builder.Builder) *stacks {
	s := &stacks{b: b, ofGeneration: map[trace.Stack]*stack{}, distinct: map[builder.Stack]*stack{}}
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

// launchers start the goroutines of many unrelated functions.
var launchers = []string{"sync.(*WaitGroup).Go.func1", "golang.org/x/sync/errgroup.(*Group).Go.func1"}

// root returns the frames down to the function that a goroutine was started to run, which gets no line.
func (s *stacks) root(of *stack) *stack {
	if of.root == nil {
		frames := slices.Clone(of.frames[:1])
		if len(of.frames) > 1 && slices.Contains(launchers, frames[0].Func) && !ofRuntime(of.frames[1].Func) {
			frames = append(frames, of.frames[1])
		}
		frames[len(frames)-1].Line = 0
		of.root = s.intern(frames)
	}
	return of.root
}

// leaf returns the name of the innermost function.
func (s *stack) leaf() string { return s.frames[len(s.frames)-1].Func }

// outsideTracing returns a stack without the calls that began or ended a task or region.
func (s *stacks) outsideTracing(at *stack) *stack {
	if at == nil {
		return nil
	}
	if at.outsideTracing == nil {
		n := len(at.frames)
		for n > 0 && strings.HasPrefix(at.frames[n-1].Func, "runtime/trace.") {
			n--
		}
		at.outsideTracing = cmp.Or(s.intern(at.frames[:n]), at)
	}
	return at.outsideTracing
}

// blockingCalls are the functions at which the runtime ends the stack of a goroutine that blocks.
var blockingCalls = hasPrefix("runtime.chansend1", "runtime.chanrecv1", "runtime.chanrecv2", "runtime.selectgo", "time.Sleep", "internal/poll.(*FD).",
	"sync.(*Mutex).Lock", "sync.(*RWMutex).Lock", "sync.(*RWMutex).RLock", "sync.(*WaitGroup).Wait", "sync.(*Cond).Wait")

// outsideParking cuts the stack of a goroutine that was found blocked, which goes on into the scheduler.
// It then equals that of one which was seen to block, so that one wait is one row.
func (s *stacks) outsideParking(at *stack) *stack {
	if at == nil || at.leaf() != "runtime.gopark" {
		return at
	}
	if at.outsideParking == nil {
		at.outsideParking = at
		for i, frame := range slices.Backward(at.frames) {
			if blockingCalls(frame.Func) {
				at.outsideParking = s.intern(at.frames[:i+1])
				break
			}
		}
	}
	return at.outsideParking
}
