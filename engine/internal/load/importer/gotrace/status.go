package gotrace

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/workers"
	"proflens/internal/lazy"
	"proflens/model"
)

// collectors are the starting functions of the garbage collector's goroutines.
var collectors = []string{"runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.bgscavenge"}

// statusOfReason has the runtime's reasons for blocking that need no look at the stack.
var statusOfReason = map[string]model.Status{
	"sleep": model.Sleep, "forever": model.Idle, "preempted": model.Ready, "system goroutine wait": model.Idle, "GC background sweeper wait": model.Idle,
	"GC mark assist wait for work": model.GC, "wait until GC ends": model.GC, "GC weak to strong wait": model.GC,
}

// waitingFunctions say what a wait is, by the start of a name. Of those in a stack, the first in this list counts.
var waitingFunctions = []struct {
	status   model.Status
	prefixes []string
}{
	{model.GC, []string{"runtime.GC", "runtime.gcStart", "runtime.gcMarkDone", "runtime.gcAssistAlloc"}},
	{model.Sync, []string{"sync.(*Mutex)", "internal/sync.(*Mutex)", "sync.(*RWMutex)", "internal/poll.(*fdMutex)"}},
	{model.Idle, []string{
		"internal/poll.(*FD).Accept", "os/signal.loop", "net/http/pprof.sleep", "runtime/pprof.profileWriter", "runtime.ReadTrace", "runtime.block",
		"net/http.(*conn).readRequest", "net/http.(*connReader).backgroundRead", "net/http.(*persistConn).readLoop",
		"net/http.(*persistConn).writeLoop", "github.com/fsnotify/fsnotify.",
	}},
	{model.Sleep, []string{"time.Sleep"}},
	// An HTTP client waits on a channel, for the goroutine that reads the connection.
	{model.Network, []string{"net.", "net/http.(*persistConn).roundTrip", "net/http.(*http2ClientConn).roundTrip"}},
	{model.Sync, []string{"runtime.chansend", "runtime.chanrecv", "runtime.selectgo", "sync.(*Cond).Wait", "sync.(*WaitGroup).Wait"}},
	{model.Other, []string{"os.(*Process)"}},
	{model.IO, []string{"os.", "syscall."}},
}

// A waitSite is what a stack says about a wait there.
type waitSite struct {
	status model.Status
	// loop is the function that the goroutine was started to run, and depth counts the calls from there to
	// the function that waits. They are set only where a goroutine could wait for work.
	loop  string
	depth int
}

// statusOf says what a goroutine does in a state. A wait for work may still be taken for a wait for a channel.
func statusOf(g *goroutine, state trace.GoState, reason string) model.Status {
	switch {
	case state == trace.GoRunning && g.assists:
		return model.GC
	case state == trace.GoRunning:
		return model.Running
	case state == trace.GoRunnable:
		return model.Ready
	}
	byStack := g.at.waitSite().status
	switch byReason, known := statusOfReason[reason]; {
	case known && (byReason != model.Sleep || byStack != model.Idle):
		return byReason
	case state == trace.GoSyscall && byStack == model.Idle && strings.HasPrefix(g.at.leaf(), "syscall."):
		return model.Network // the call that takes the connection or the request, once there is one
	case byStack != model.Other:
		return byStack
	case reason == "network":
		return model.Network
	case reason == "sync":
		return model.Sync
	}
	return model.Other
}

func (s *stack) waitSite() *waitSite {
	if s == nil {
		return &waitSite{status: model.Other}
	}
	if s.wait == nil {
		names := make([]string, len(s.frames))
		for i, frame := range s.frames {
			names[i] = frame.Func
		}
		s.wait = &waitSite{status: statusAt(names)}
		if s.wait.status == model.Sync {
			s.wait.loop, s.wait.depth = loopOf(names)
		}
	}
	return s.wait
}

func hasPrefix(prefixes ...string) func(name string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
}

// ofRuntime matches the functions through which a goroutine waits, or is started for others.
var ofRuntime = hasPrefix("runtime.", "runtime/trace.", "sync.", "internal/", "unique.", "golang.org/x/sync/errgroup.")

// statusAt tells a wait by the functions of its stack, from the root.
func statusAt(names []string) model.Status {
	inRuntime := !slices.ContainsFunc(names, func(name string) bool { return !ofRuntime(name) })
	betweenRequests := len(names) > 1 && names[0] == "net/http.(*conn).serve" && names[1] == "bufio.(*Reader).Peek"
	// With nothing else to do, main waits for the goroutines whose time is counted anyway.
	mainJoins := slices.Contains(names, "sync.(*WaitGroup).Wait") && slices.Equal(slices.DeleteFunc(slices.Clone(names), ofRuntime), []string{"main.main"})
	// Only the stack of a goroutine that was blocked for a whole generation goes on into the scheduler.
	mainAwaitsExit := names[0] == "main.main" && slices.Contains(names, "runtime.gopark") && slices.ContainsFunc(names, hasPrefix("runtime.chanrecv", "runtime.selectgo"))
	if inRuntime || betweenRequests || mainJoins || mainAwaitsExit {
		return model.Idle
	}
	for _, known := range waitingFunctions {
		if slices.ContainsFunc(names, hasPrefix(known.prefixes...)) {
			return known.status
		}
	}
	return model.Other
}

var closure = lazy.Regexp(`\.(func|gowrap)\d+$`)

// loopOf returns the function that a goroutine was started to run, and how many calls below that it waits.
// The function is empty where the stack cannot be that of a wait for work.
func loopOf(names []string) (loop string, depth int) {
	own := slices.DeleteFunc(slices.Clone(names), ofRuntime)
	if len(own) > 1 && closure().MatchString(own[0]) {
		own = own[1:]
	}
	// In a helper, a plain receive is more often one of a reply, or of a token, than one of a job.
	receives := slices.ContainsFunc(names, hasPrefix("runtime.chanrecv2", "runtime.selectgo", "sync.(*Cond).Wait")) ||
		len(own) == 1 && slices.Contains(names, "runtime.chanrecv1")
	if !receives || slices.ContainsFunc(names, hasPrefix("sync.(*Mutex)")) {
		return "", 0
	}
	return own[0], len(own) - 1
}

// idleness holds the waits that may have been for work, which only the whole trace tells.
type idleness struct {
	places    workers.Places
	undecided map[builder.Row]undecidedRow
}

// An undecidedRow without a place has waits that began before the trace, and have no stack.
type undecidedRow struct {
	tags  set
	place *workers.Place
}

// placeOf counts a goroutine's current wait among those that may be for work. It returns nil if this is none.
func (f *follower) placeOf(g, waker *goroutine) *workers.Place {
	s := &g.current
	if s.status != model.Sync || s.scope != nil || g.at.waitSite().loop == "" {
		return nil
	}
	w := workers.Wait{Pool: g.at.wait.loop, Depth: g.at.wait.depth, Stack: g.at.stored, Track: g.track, Open: s.open}
	if waker != nil {
		w.Waker, w.ByChild = waker.track, waker.creator == g.track
	}
	return f.idleness.places.Add(w)
}

// noteWait remembers the row of a stretch whose status may still change.
func (f *follower) noteWait(row builder.Row, tags set, s stretch) {
	switch {
	case s.status == model.Idle:
		tags.thread.pool.waitsForWork = true
	case s.place != nil || s.open && s.status == model.Other && s.stack == tags.thread.pool.start:
		f.idleness.undecided[row] = undecidedRow{tags, s.place}
	}
}

// labelIdleWaits gives the status idle to the waits for work. A wait without a stack is taken for one if its pool has
// others, or if the goroutine never ran: before Go 1.23, a trace does not say where such a goroutine is.
func (f *follower) labelIdleWaits() {
	rows := slices.Sorted(maps.Keys(f.idleness.undecided))
	forWork := map[*workers.Place]bool{}
	for _, u := range f.idleness.undecided {
		if _, known := forWork[u.place]; !known && u.place != nil {
			forWork[u.place] = u.place.ForWork()
		}
		if forWork[u.place] {
			u.tags.thread.pool.waitsForWork = true
		}
	}
	for _, row := range rows {
		u := f.idleness.undecided[row]
		if pool := u.tags.thread.pool; forWork[u.place] || u.place == nil && (pool.waitsForWork || pool.collects || pool.start == f.stacks.unknown) {
			u.tags.status = model.Idle
			f.b.Relabel(row, f.tags.intern(u.tags))
		}
	}
}
