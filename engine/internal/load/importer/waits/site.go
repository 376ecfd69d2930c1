package waits

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/model"
)

// Labels returns the tags of a stretch of wall time. The call is a Site's, or empty.
func Labels(status model.Status, call string) []builder.Label {
	return builder.WithText([]builder.Label{{Key: model.StatusKey, Text: string(status)}, {Key: "wait", Text: call}})
}

// A Site is a stack at which a thread left the CPU, or woke another.
type Site struct {
	// Stack ends in the function that asked for the wait, and so gives it the time. The kernel's frames and
	// the standard library's are the same for all waits of a kind, and would take the blame for them all.
	Stack builder.Stack
	// Call is the outermost of the library's functions that were taken off, if it has a name.
	Call string

	kind kind
	// start names the thread's starting function, and depth counts the calls from there.
	// It is empty where the stack does not get out of the library, as without frame pointers.
	start string
	depth int
}

// NewSite takes frames from the leaf outwards. The kernel marks a wait as uninterruptible if it is for a device, or short.
func NewSite(b *builder.Builder, frames []*Frame, uninterruptible bool) *Site {
	kernel, user := splitKernel(frames)
	library := user[:leading(user, func(f *Frame) bool { return f.standard })]
	own := user[len(library):]
	s := &Site{kind: kindOf(kernel, user, len(library), uninterruptible)}
	switch {
	case len(user) == 0:
		s.Stack = stackOf(b, kernel[leading(kernel, isScheduler):])
	case len(own) == 0 || own[0].isStray():
		s.Stack, s.Call = stackOf(b, user), callOf(library[:min(1, len(library))])
	default:
		caller := &Frame{Location: own[0].withoutInlined(b)}
		s.Stack = stackOf(b, slices.Concat([]*Frame{caller}, own[1:]))
		s.Call = callOf(append(slices.Clip(library), &Frame{names: own[0].names[:own[0].inlined]}))
		s.placeInThread(own)
	}
	return s
}

// IsKnownWait reports whether the stack is in a function that is known to block.
func (s *Site) IsKnownWait() bool { return s.kind != unknown && s.kind != signal }

// Interrupted returns the stack of a thread that lost the CPU while it ran, without the frames that took it away.
func Interrupted(b *builder.Builder, frames []*Frame) builder.Stack {
	kernel, user := splitKernel(frames)
	if len(user) == 0 {
		return stackOf(b, kernel[leading(kernel, isScheduler):])
	}
	return stackOf(b, user)
}

func splitKernel(frames []*Frame) (kernel, user []*Frame) {
	n := leading(frames, func(f *Frame) bool { return f.Kernel })
	return frames[:n], frames[n:]
}

func leading(frames []*Frame, test func(*Frame) bool) (n int) {
	for n < len(frames) && test(frames[n]) {
		n++
	}
	return n
}

func isScheduler(f *Frame) bool {
	return strings.Contains(f.name(), "schedule") || strings.HasPrefix(f.name(), "perf_trace_")
}

// name is that of the function which the others at this address are inlined into.
func (f *Frame) name() string {
	if len(f.names) == 0 {
		return ""
	}
	return f.names[len(f.names)-1]
}

func stackOf(b *builder.Builder, frames []*Frame) builder.Stack {
	locations := make([]uint32, len(frames))
	for i, f := range frames {
		locations[i] = f.Location
	}
	return b.Stack(locations)
}

// jumpedFrom has the public names of the functions of glibc that leave no frame of their own.
var jumpedFrom = map[string]string{"pthread_clockjoin_ex": "pthread_join", "new_sem_wait_slow64": "sem_wait"}

func callOf(library []*Frame) string {
	for _, f := range slices.Backward(library) {
		if f.name() != "" {
			return cmp.Or(jumpedFrom[f.name()], f.name())
		}
	}
	return ""
}

func (s *Site) placeInThread(own []*Frame) {
	s.depth = -1
	for _, f := range own {
		if f.isStray() {
			break
		}
		if f.standard || f.name() == "start" { // _start
			continue
		}
		s.depth, s.start = s.depth+1, f.name()
		if s.start == "" {
			s.start = strconv.Itoa(int(f.Location))
		}
	}
}

// kindOf trusts the kernel's frames first, since only they tell a socket from a file. Only the others tell a lock from a condition.
func kindOf(kernel, user []*Frame, library int, uninterruptible bool) kind {
	inKernel := firstKind(kernel, func(name string) kind { return kernelKinds[name] })
	inUser := firstKind(user[:library], userKind)
	const mostWrappers = 6
	inRuntime := firstKind(user[library:min(library+mostWrappers, len(user))], runtimeKind)
	switch {
	case inRuntime == work:
		return work
	case !inKernel.isVague():
		return inKernel
	case inRuntime == lock && inUser == condition, inUser.isVague() && !inRuntime.isVague():
		return inRuntime
	case uninterruptible && inKernel == unknown && inUser.isVague():
		return file
	case len(user) == 0 && len(kernel) > 0 && inKernel == unknown && isKernelThread(kernel):
		return work
	case inUser == unknown:
		return max(inKernel, inRuntime)
	}
	return inUser
}

func isKernelThread(kernel []*Frame) bool {
	return slices.ContainsFunc(kernel, func(f *Frame) bool { return f.name() == "kthread" })
}

// firstKind returns the innermost kind that is not vague, or else the most telling of the vague ones.
func firstKind(frames []*Frame, of func(name string) kind) (vague kind) {
	for _, f := range frames {
		for _, name := range f.names {
			k := of(name)
			if !k.isVague() {
				return k
			}
			vague = max(vague, k)
		}
	}
	return vague
}
