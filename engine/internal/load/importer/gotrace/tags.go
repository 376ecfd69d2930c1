package gotrace

import (
	"fmt"
	"slices"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
	"proflens/model"
)

// ownThreads is how many goroutines get a thread of their own. A server starts
// millions, and each would repeat every stack; so later ones take turns on lanes.
const ownThreads = 10_000

// deepestScope bounds the tasks and regions on one sample.
const deepestScope = 32

// A thread is a goroutine, or a lane that holds one at a time.
type thread struct {
	name      string
	pool      *pool
	lane      bool
	freeSince trace.Time
	// recent spares most stretches the map of all sets.
	recent []labelled
}

type labelled struct {
	set
	labels builder.Labels
}

// A pool is the goroutines of one starting function.
type pool struct {
	start     *stack
	freeLanes []*thread
	// collects is set for the garbage collector's goroutines, and waitsForWork once any goroutine was seen to.
	collects, waitsForWork bool
}

// A scope is a task or region within others. Nil is outside of all.
type scope struct {
	outer *scope
	label builder.Label
}

type tags struct {
	b                   *builder.Builder
	pools               map[*stack]*pool
	scopes              map[scope]*scope
	sets                map[set]builder.Labels
	own, sharers, lanes int64
}

// A set is what the labels of a stretch are made from.
type set struct {
	thread *thread
	scope  *scope
	state  string
	status model.Status
}

func newTags(b *builder.Builder) *tags {
	return &tags{b: b, pools: map[*stack]*pool{}, scopes: map[scope]*scope{}, sets: map[set]builder.Labels{}}
}

func (t *tags) thread(g *goroutine) *thread {
	start := g.start
	p := t.pools[start]
	if p == nil {
		p = &pool{start: start, collects: slices.Contains(collectors, start.leaf())}
		t.pools[start] = p
	}
	if t.own < ownThreads {
		t.own++
		return &thread{name: fmt.Sprint("goroutine ", g.id), pool: p}
	}
	t.sharers++
	if len(p.freeLanes) > 0 && p.freeLanes[0].freeSince <= g.since {
		lane := p.freeLanes[0]
		p.freeLanes = p.freeLanes[1:]
		return lane
	}
	t.lanes++
	return &thread{name: fmt.Sprint("lane ", t.lanes), pool: p, lane: true}
}

func (t *thread) free(now trace.Time) {
	if t.lane {
		t.freeSince, t.pool.freeLanes = now, append(t.pool.freeLanes, t)
	}
}

// within returns a scope with one more label. One that recurs is there once.
func (t *tags) within(outer *scope, key, name string) *scope {
	inner := scope{outer, builder.Label{Key: key, Text: name}}
	if known := t.scopes[inner]; known != nil {
		return known
	}
	if labels := outer.labels(); name == "" || len(labels) >= deepestScope || slices.Contains(labels, inner.label) {
		return outer
	}
	added := new(inner)
	t.scopes[inner] = added
	return added
}

func (s *scope) labels() []builder.Label {
	if s == nil {
		return nil
	}
	return append(s.outer.labels(), s.label)
}

func (t *tags) labels(s set) builder.Labels {
	const mostRecent = 12
	of := s.thread
	for i := range of.recent {
		if r := &of.recent[i]; r.scope == s.scope && r.state == s.state && r.status == s.status {
			return r.labels
		}
	}
	if len(of.recent) == mostRecent {
		of.recent = of.recent[:0]
	}
	labels := t.intern(s)
	of.recent = append(of.recent, labelled{s, labels})
	return labels
}

func (t *tags) intern(s set) builder.Labels {
	labels, ok := t.sets[s]
	if ok {
		return labels
	}
	labels = t.b.Labels(builder.WithText(append(s.scope.labels(),
		builder.Label{Key: "thread", Text: s.thread.name}, builder.Label{Key: "threadpool", Text: s.thread.pool.start.leaf()},
		builder.Label{Key: "state", Text: s.state}, builder.Label{Key: model.StatusKey, Text: string(s.status)}))...)
	t.sets[s] = labels
	return labels
}
