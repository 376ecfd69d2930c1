package gotrace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/internal/units"
	"proflens/model"
)

// A follower takes a trace's events in order, and knows what each goroutine is doing.
type follower struct {
	b          *builder.Builder
	stacks     *stacks
	tags       *tags
	goroutines map[trace.GoID]*goroutine
	tasks      map[trace.TaskID]*task
	unsampled  unsampled
	runtime    runtimeState
	idleness   idleness
	lastTrack  events.Track
	hasSamples bool
	start, now trace.Time
	// unused counts events by kind.
	unused [trace.EventExperimental + 1]int64
}

func newFollower(b *builder.Builder) *follower {
	return &follower{
		b: b, stacks: newStacks(b), tags: newTags(b), goroutines: map[trace.GoID]*goroutine{}, tasks: map[trace.TaskID]*task{},
		unsampled: unsampled{byKind: map[runKind]*similarRuns{}},
		runtime:   runtimeState{processors: map[trace.ProcID]*processor{}},
		idleness:  idleness{undecided: map[builder.Row]undecidedRow{}},
	}
}

// since returns a time as the builder takes it.
func (f *follower) since(t trace.Time) int64 { return int64(t.Sub(f.start)) }

func (f *follower) follow(next *batch) (err error) {
	defer func() {
		// The decoder does not check all that its events refer to.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Go trace is damaged: %.100q", fmt.Sprint(cause))
		}
	}()
	f.unsampled.noSamples = next.noSamples
	tasks, begins := next.tasks, next.begins
	for i := range next.events {
		e := &next.events[i]
		f.now = e.Time()
		switch kind := e.Kind(); kind {
		case trace.EventStateTransition:
			f.transition(e)
		case trace.EventSync:
			f.startGeneration(e.Sync())
		case trace.EventTaskBegin:
			f.beginTask(e, tasks[0])
			tasks = tasks[1:]
		case trace.EventTaskEnd:
			f.endTask(e, tasks[0])
			tasks = tasks[1:]
		case trace.EventRegionBegin, trace.EventRegionEnd:
			f.region(e, begins[0])
			begins = begins[1:]
		case trace.EventStackSample:
			f.sample(e)
		case trace.EventLog:
			f.log(e)
		case trace.EventMetric:
			f.metric(e.Metric())
		case trace.EventRangeBegin, trace.EventRangeActive, trace.EventRangeEnd:
			f.runtimeRange(e.Range(), kind)
		default:
			f.unused[kind]++
		}
	}
	return cmp.Or(f.b.Err(), limits.Entries.Check(int64(len(f.goroutines)+len(f.tasks)+len(f.tags.scopes))))
}

func (f *follower) startGeneration(s trace.Sync) {
	f.stacks.forgetGeneration()
	f.placeRuns()
	if s.N != 1 {
		return
	}
	f.start = f.now
	if clock := s.ClockSnapshot; clock != nil {
		f.b.TimeNanos = clock.Wall.Add(f.start.Sub(clock.Trace)).UnixNano()
	}
}

// sample takes a sample of the CPU profiler, if that ran too.
func (f *follower) sample(e *trace.Event) {
	f.hasSamples = true
	s := stretch{sampleType: cpuSamples, from: f.now, to: f.now, stack: f.stacks.of(e.Stack())}
	g := f.goroutines[e.Goroutine()]
	if g == nil {
		f.write(s, 0)
		return
	}
	f.name(g, s.stack)
	s.scope, s.track = g.current.scope, g.track
	f.record(g, s)
	if g.current.sampleType == running && s.stack != nil {
		g.samples = append(g.samples, cpuSample{f.now, s.stack})
	}
}

// finish ends what the goroutines were doing when the trace stopped.
func (f *follower) finish() {
	for _, id := range slices.Sorted(maps.Keys(f.goroutines)) {
		g := f.goroutines[id]
		if t := g.current.sampleType; t != running && t != otherWait {
			g.current.setAside(g, "unfinished")
		}
		g.current.open = true
		f.endStretch(g, nil)
		f.retire(g)
	}
	f.placeRuns()
	f.finishRuntime()
	f.labelIdleWaits()
	f.b.DurationNanos = int64(f.now.Sub(f.start))
	bookkeeping := f.count(map[trace.EventKind]string{
		trace.EventStateTransition: "changes of a processor's state", trace.EventMetric: "goals for the heap",
		trace.EventRangeBegin: "sweeps", trace.EventLabel: "labels of the garbage collector's workers",
	})
	f.b.Comments = bookkeeping.Note("The runtime's own events, which a profile does not show")
	f.b.DropUnusedTypes(running, schedWait, syncWait, syscallWait, netWait, otherWait, wall)
	if !f.hasSamples {
		f.b.DefaultType = model.WallType // running time would only name the starting functions
		f.b.Comments = append(f.b.Comments, "This trace has no CPU samples, so running time stays with each goroutine's starting function. To see functions, run the CPU profiler while tracing.")
	}
}

func (f *follower) count(names map[trace.EventKind]string) format.Tally {
	tally := format.Tally{}
	for kind, name := range names {
		if f.unused[kind] > 0 {
			tally.Add(name, f.unused[kind])
		}
	}
	return tally
}

func (f *follower) warnings() []string {
	list := f.count(map[trace.EventKind]string{
		trace.EventLog: "log messages outside of tasks and regions", trace.EventExperimental: "experimental events",
		trace.EventRegionEnd: "regions that began before the trace",
	}).Note("events were left out")
	if f.tags.sharers > 0 {
		list = append(list, fmt.Sprintf("the first %s goroutines are threads of their own; the other %s take turns on the lanes of their pool",
			units.Count(ownThreads), units.Count(f.tags.sharers)))
	}
	return list
}
