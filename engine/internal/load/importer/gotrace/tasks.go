package gotrace

import (
	"slices"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/store/events"
)

// A task belongs to a context, which a trace does not follow. A goroutine is taken to work
// for a task that it began or was started in until that ends, and within a region of it.
type task struct {
	scope *scope
	ended bool
	// span is its position among the builder's spans.
	span uint32
	// outer is the parent task too, if the goroutine that began this one was in it.
	parent, outer *task
}

// A region is open in a goroutine. Its task may be nil.
type region struct {
	trace.Region
	task *task
	span uint32
}

func (g *goroutine) currentTask() *task {
	if n := len(g.regions); n > 0 && g.regions[n-1].task != nil && (g.task == nil || g.task.outer != g.regions[n-1].task) {
		return g.regions[n-1].task
	}
	return g.task
}

func (f *follower) beginTask(e *trace.Event, begun trace.Task) {
	parent := f.tasks[begun.Parent]
	t := &task{span: f.beginSpan(begun.Type), parent: parent}
	if parent != nil {
		t.scope = parent.scope
	}
	t.scope = f.tags.within(t.scope, "task", begun.Type)
	f.tasks[begun.ID] = t
	g := f.goroutines[e.Goroutine()]
	if g == nil {
		return
	}
	if parent == g.currentTask() {
		t.outer = parent
	}
	g.task = t
	f.split(g, e)
}

func (f *follower) endTask(e *trace.Event, ended trace.Task) {
	g := f.goroutines[e.Goroutine()]
	if g == nil {
		return
	}
	if t := f.tasks[ended.ID]; t != nil {
		t.ended = true
		f.endSpan(t.span, g)
		delete(f.tasks, ended.ID)
	}
	f.split(g, e)
}

func (f *follower) beginSpan(name string) uint32 {
	return f.b.AddSpan(events.Span{Name: f.b.MarkText(name), Start: f.since(f.now)})
}

func (f *follower) endSpan(position uint32, by *goroutine) {
	s := f.b.Span(position)
	s.Duration, s.Track = f.since(f.now)-s.Start, by.track
}

// log gives a message to its task, and to the region in which it was written.
func (f *follower) log(e *trace.Event) {
	logged, g := e.Log(), f.goroutines[e.Goroutine()]
	t, inRegion := f.tasks[logged.Task], g != nil && len(g.regions) > 0
	if t == nil && !inRegion {
		f.unused[trace.EventLog]++
		return
	}
	if logged.Category != "" {
		logged.Message = logged.Category + ": " + logged.Message
	}
	l := events.Log{Time: f.since(f.now), Message: f.b.MarkText(logged.Message)}
	if t != nil {
		l.Span = t.span
		f.b.AddLog(l)
	}
	if inRegion {
		l.Span = g.regions[len(g.regions)-1].span
		f.b.AddLog(l)
	}
}

// workFor notes from when until when a goroutine works for each task, and so for the tasks around that.
func (f *follower) workFor(g *goroutine, next *task) {
	if next == g.worksFor {
		return
	}
	for t, depth := g.worksFor, 0; t != nil && depth < deepestScope; t, depth = t.parent, depth+1 {
		f.b.AddPart(events.Part{From: f.since(g.workingSince), To: f.since(f.now), Span: t.span, Track: g.track})
	}
	g.worksFor, g.workingSince = next, f.now
}

func (f *follower) region(e *trace.Event, begins bool) {
	g, r := f.goroutines[e.Goroutine()], e.Region()
	switch {
	case g == nil:
		return
	case begins:
		g.regions = append(g.regions, region{r, f.tasks[r.Task], f.beginSpan(r.Type)})
	case !f.endRegion(g, r):
		f.unused[trace.EventRegionEnd]++
	}
	f.split(g, e)
}

// endRegion closes the innermost region of this name and task, which need not be the innermost of all.
func (f *follower) endRegion(g *goroutine, ended trace.Region) (found bool) {
	const mostSearched = 1000 // a goroutine that never ends its regions can have millions open
	for i := len(g.regions) - 1; i >= max(len(g.regions)-mostSearched, 0); i-- {
		if g.regions[i].Region == ended {
			f.endSpan(g.regions[i].span, g)
			g.regions = slices.Delete(g.regions, i, i+1)
			return true
		}
	}
	return false
}

// split ends a goroutine's run where its tags change, and starts another.
func (f *follower) split(g *goroutine, e *trace.Event) {
	if g.current.sampleType == running {
		at := f.stacks.outsideTracing(f.stacks.of(e.Stack()))
		f.name(g, at)
		f.endStretch(g, nil)
		g.at, g.current.from = at, f.now
	}
	f.rescope(g)
}

func (f *follower) rescope(g *goroutine) {
	for g.task != nil && g.task.ended {
		g.task = g.task.outer
	}
	var s *scope
	t := g.currentTask()
	if t != nil {
		s = t.scope
	}
	f.workFor(g, t)
	for _, r := range g.regions[:min(len(g.regions), deepestScope)] {
		s = f.tags.within(s, "region", r.Type)
	}
	g.current.scope = s
}
