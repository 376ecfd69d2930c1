package jfr

import (
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
	"proflens/internal/lazy"
	"proflens/model"
)

const mainThread = "main"

// A process holds what a JVM's threads did over time, until the whole file has been read.
type process struct {
	// start is when its recording began.
	start   int64
	threads []*thread
	byRef   map[uint64]*thread
	pauses  []pause
	// collectors has the name of each collection, such as G1New, by its number.
	collectors map[uint64]string
	// byAsyncProfiler is set where the only waits are those for locks, which do not add up to wall time.
	byAsyncProfiler bool
}

// A thread is what is known of how one spent its time.
type thread struct {
	name  string
	id    uint64
	track events.Track
	// began and ended are 0 if that was outside the recording.
	began, ended int64
	parent       *thread
	// service is set for a thread of the JVM or of JFR, which waits unless it is seen to work.
	service   bool
	waits     []wait
	sightings []sighting
}

// A sighting is a sample of a thread, and the time that it stands for.
type sighting struct {
	at, length int64
	stack      builder.Stack
	status     model.Status
}

// An interval is a stretch of time, without its end.
type interval struct{ from, to int64 }

func (i interval) length() int64 { return i.to - i.from }

var (
	serviceThread = lazy.Regexp(`^(?:JFR |C\d CompilerThread|Reference Handler$|Finalizer$|Common-Cleaner$|Signal Dispatcher$|Notification Thread$|Attach Listener$|DestroyJavaVM$|process reaper)`)
	lockClass     = lazy.Regexp(`^java\.util\.concurrent\.(?:locks\.(?:Reentrant|Stamped)|Semaphore)`)
)

func (r *reader) threadOf(ref uint64) *thread {
	p := r.jvm.process
	t := p.byRef[ref]
	if t == nil {
		r.lastTrack++
		name, id := r.constants.thread(ref)
		t = &thread{name: strings.Clone(name), id: id, track: r.lastTrack}
		t.service = serviceThread().MatchString(name)
		p.byRef[ref], p.threads = t, append(p.threads, t)
		r.held++
	}
	return t
}

func (t *thread) trackOrNone() events.Track {
	if t == nil {
		return events.NoTrack
	}
	return t.track
}

// isIdleAt reports whether it is the thread, and not the stack alone, that makes a wait one for work.
func (t *thread) isIdleAt(s *site) bool { return s.joins && t.isMain() }

// isMain knows the name that the main thread has at the end too, when async-profiler asks.
func (t *thread) isMain() bool { return t.name == mainThread || t.name == "DestroyJavaVM" }
