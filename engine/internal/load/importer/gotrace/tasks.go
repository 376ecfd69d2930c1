package gotrace

import (
	"slices"

	"golang.org/x/exp/trace"
)

// A task belongs to a context, which a trace does not follow. A goroutine is taken to work
// for a task that it began or was started in until that ends, and within a region of it.
type task struct {
	scope *scope
	ended bool
	// outer is the parent task, if the goroutine that began this one was in it.
	outer *task
}

// A region is open in a goroutine. Its task may be nil.
type region struct {
	trace.Region
	task *task
}

func (g *goroutine) currentTask() *task {
	if n := len(g.regions); n > 0 && g.regions[n-1].task != nil && (g.task == nil || g.task.outer != g.regions[n-1].task) {
		return g.regions[n-1].task
	}
	return g.task
}

func (f *follower) beginTask(e *trace.Event, begun trace.Task) {
	t, parent := &task{}, f.tasks[begun.Parent]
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
	if t := f.tasks[ended.ID]; t != nil {
		t.ended = true
		delete(f.tasks, ended.ID)
	}
	if g := f.goroutines[e.Goroutine()]; g != nil {
		f.split(g, e)
	}
}

func (f *follower) region(e *trace.Event, begins bool) {
	g, r := f.goroutines[e.Goroutine()], e.Region()
	switch {
	case g == nil:
		return
	case begins:
		g.regions = append(g.regions, region{r, f.tasks[r.Task]})
	case !g.endRegion(r):
		f.unused[trace.EventRegionEnd]++
	}
	f.split(g, e)
}

// endRegion closes the innermost region of this name and task, which need not be the innermost of all.
func (g *goroutine) endRegion(ended trace.Region) (found bool) {
	const mostSearched = 1000 // a goroutine that never ends its regions can have millions open
	for i := len(g.regions) - 1; i >= max(len(g.regions)-mostSearched, 0); i-- {
		if g.regions[i].Region == ended {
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
		f.endStretch(g)
		g.at, g.current.from = at, f.now
	}
	f.rescope(g)
}

func (f *follower) rescope(g *goroutine) {
	for g.task != nil && g.task.ended {
		g.task = g.task.outer
	}
	var s *scope
	if t := g.currentTask(); t != nil {
		s = t.scope
	}
	for _, r := range g.regions[:min(len(g.regions), deepestScope)] {
		s = f.tags.within(s, "region", r.Type)
	}
	g.current.scope = s
}
