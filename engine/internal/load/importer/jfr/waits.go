package jfr

import (
	"cmp"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/workers"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

// A waitKind is what a kind of event says about the wait that it records.
type waitKind struct {
	// status is empty where only the stack can tell.
	status model.Status
	// counted is set if the wait also counts in the sample types of a kind.
	counted bool
	kind
}

var waitKinds = map[string]waitKind{
	"jdk.JavaMonitorEnter": {model.Sync, true, lock},
	"jdk.ThreadPark":       {"", true, park},
	"jdk.JavaMonitorWait":  {},
	"jdk.ThreadSleep":      {status: model.Sleep},
	"jdk.SocketRead":       {status: model.Network},
	"jdk.SocketWrite":      {status: model.Network},
	"jdk.FileRead":         {status: model.IO},
	"jdk.FileWrite":        {status: model.IO},
	"jdk.FileForce":        {status: model.IO},
	"jdk.ZAllocationStall": {status: model.GC},
}

// A wait is a time in which a thread did not run.
type wait struct {
	interval
	waitKind
	site *site
	// class is that of the object waited for.
	class string
	waker *thread
	// place is set if this may be a wait for work.
	place *workers.Place
}

func (r *reader) readWait(kind waitKind, e *record) {
	t, from := r.threadOf(e.thread), r.timeOf(e)
	w := wait{interval: interval{from, from + r.lengthOf(e)}, waitKind: kind, site: r.constants.site(e.stack, r.roles), class: r.constants.classOf(e.class)}
	r.use(e)
	if e.waker != 0 && e.waker != e.thread {
		w.waker = r.threadOf(e.waker)
	}
	switch {
	case kind.status == model.Sleep && w.site.status == model.Idle:
		w.status = model.Idle
	case kind.status != "":
	case lockClass().MatchString(w.class):
		w.status = model.Sync
	case w.site.status == model.Idle || t.isIdleAt(w.site):
		w.status = model.Idle
	case w.site.start == "":
		w.status = cmp.Or(w.site.status, model.Sync)
	}
	t.waits = append(t.waits, w)
	r.held++
}

// findIdleLoops gives a status to the waits that have none yet: those in the program's own loops.
func (p *process) findIdleLoops() {
	var places workers.Places
	for _, t := range p.threads {
		for i := range t.waits {
			// The main thread is no worker: it waits for results.
			if w := &t.waits[i]; w.status == "" && !t.isMain() {
				w.place = places.Add(workers.Wait{
					Pool: w.site.start, Stack: w.site.stack, Depth: w.site.depth,
					Track: t.track, Waker: w.waker.trackOrNone(), ByChild: w.waker != nil && w.waker.parent == t,
					Open: t.ended == 0 && len(t.waits) == 1, // it lives on, so it went back to a wait whose end was not recorded
				})
			}
		}
	}
	for _, t := range p.threads {
		for i := range t.waits {
			w := &t.waits[i]
			if w.place != nil && w.place.ForWork() {
				w.status = model.Idle
			}
			w.status = cmp.Or(w.status, model.Sync)
		}
	}
}

// addWait adds a wait, of which a part counts as wall time.
func (w *wallWriter) addWait(t *thread, of *wait, part interval) {
	b, row := w.b, w.row(t, of.site.stack, of.status, of.class)
	if of.counted {
		b.StartEvent(row, of.from, of.length())
		b.Add(row, int(of.kind), 1)
		b.Add(row, int(of.kind)+1, of.length())
	}
	if part.length() <= 0 {
		return
	}
	if !of.counted || part != of.interval {
		b.StartEvent(row, part.from, part.length())
	}
	b.OnTrack(t.track)
	b.Add(row, w.sampleType, part.length())
	if of.waker != nil {
		b.AddWakeup(events.Wakeup{Time: of.to, Woken: t.track, Waker: of.waker.track, Sample: events.NoSample, Kind: events.Unblocked})
	}
}

func (w *wallWriter) row(t *thread, stack builder.Stack, status model.Status, class string) builder.Row {
	key := wallLabels{t, status, class}
	labels, ok := w.labels[key]
	if !ok {
		labels = labelsOf(w.b, t.name, t.id, class, status)
		w.labels[key] = labels
	}
	return w.b.TimedSampleOf(stack, labels)
}
