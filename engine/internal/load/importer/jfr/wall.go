package jfr

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/store/events"
	"proflens/model"
)

const (
	notRecorded = "(not recorded)"
	wallComment = "In wall, " + notRecorded + " is time that no event or sample explains, such as waits below JFR's thresholds. " +
		"Waits that were under way when the recording began or ended are missing, and running includes waiting for a CPU."
)

// A wallWriter lays out the time of each thread. Its waits and the JVM's pauses are exact.
// Its samples share the gaps between those, and what they do not explain is not recorded.
type wallWriter struct {
	b          *builder.Builder
	sampleType int
	labels     map[wallLabels]builder.Labels
	unknown    builder.Stack
}

type wallLabels struct {
	thread *thread
	status model.Status
	class  string
}

// addWall adds the waits and pauses. Wall time is made of them unless async-profiler has sampled it.
func (r *reader) addWall() {
	w := wallWriter{b: r.b, sampleType: len(r.b.SampleTypes), labels: map[wallLabels]builder.Labels{}}
	for _, p := range r.processes {
		p.findIdleLoops()
		stops := w.settlePauses(p, len(r.processes) == 1)
		showsWaiting := !r.hasWallClock && !p.byAsyncProfiler && slices.ContainsFunc(p.threads, func(t *thread) bool { return len(t.waits) > 0 })
		if showsWaiting && len(r.b.SampleTypes) == w.sampleType {
			r.b.SampleTypes, r.b.Comments = append(r.b.SampleTypes, sampleTypes[wall+1]), append(r.b.Comments, wallComment)
			w.unknown = r.b.Stack([]uint32{r.b.Frame(builder.Function{Name: notRecorded}, 0)})
		}
		for _, t := range p.threads {
			if showsWaiting && r.b.Err() == nil {
				w.addThread(t, p.start, stops)
				continue
			}
			for i := range t.waits {
				if of := &t.waits[i]; of.counted {
					w.addWait(t, of, interval{})
				} else {
					r.left.doubled.Add("waits beside async-profiler's samples", 1)
				}
			}
		}
	}
}

func (w *wallWriter) addThread(t *thread, start int64, stops []pause) {
	if len(t.waits)+len(t.sightings) == 0 && (t.service || t.began == 0 || t.ended == 0) {
		return
	}
	slices.SortStableFunc(t.waits, func(a, b wait) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to)) })
	slices.SortStableFunc(t.sightings, func(a, b sighting) int { return cmp.Compare(a.at, b.at) })
	known := t.known()
	var g gaps
	now := max(known.from, start)
	for i := range t.waits {
		// Where waits nest, as a park does in a read from a socket, the outer one says more.
		of := &t.waits[i]
		g.add(interval{now, of.from}, stops)
		w.addWait(t, of, interval{max(now, of.from), of.to})
		now = max(now, of.to)
	}
	g.add(interval{now, known.to}, stops)
	w.fill(t, g.list, g.claims(t.sightings))
}

// known returns the time in which a thread gave signs of life. Before and after, it may have been in one long wait for anything.
func (t *thread) known() interval {
	known := interval{cmp.Or(t.began, math.MaxInt64), cmp.Or(t.ended, math.MinInt64)}
	for _, w := range t.waits {
		known = interval{min(known.from, w.from), max(known.to, w.to)}
	}
	if n := len(t.sightings); n > 0 {
		first, last := t.sightings[0], t.sightings[n-1]
		known = interval{min(known.from, cmp.Or(t.began, first.at-first.length)), max(known.to, last.at)}
	}
	return known
}

// A gap is a time outside a thread's waits. Gaps are put end to end, on a clock that stands still during waits and pauses.
type gap struct {
	interval
	// offset is its start on that clock.
	offset int64
	// stopped is set if the JVM was, and says why.
	stopped model.Status
}

type gaps struct {
	list  []gap
	total int64
}

func (g *gaps) add(free interval, stops []pause) {
	for _, s := range stops[firstAfter(stops, free.from):] {
		if max(s.from, free.from) >= free.to {
			break
		}
		g.addRun(interval{free.from, s.from})
		why := model.Other
		if s.kind == events.GCPause {
			why = model.GC
		}
		g.list = append(g.list, gap{interval{max(s.from, free.from), min(s.to, free.to)}, g.total, why})
		free.from = s.to
	}
	g.addRun(free)
}

func (g *gaps) addRun(run interval) {
	if run.length() > 0 {
		g.list, g.total = append(g.list, gap{interval: run, offset: g.total}), g.total+run.length()
	}
}

// A claim is the time that a sample gets, on the clock of the gaps.
type claim struct {
	interval
	*sighting
}

// claims gives each sample the time before it. Where that is taken it gets later time: most gaps
// between frequent waits are too short to get a sample, and those that do get one stand for the rest.
func (g *gaps) claims(sightings []sighting) (all []claim) {
	const mostLate = 10 // in the sample's own lengths
	next, taken := 0, int64(0)
	for i := range sightings {
		s := &sightings[i]
		for next < len(g.list) && g.list[next].to < s.at {
			next++
		}
		if next == len(g.list) || s.at < g.list[next].from {
			continue // a recorded wait has this time
		}
		at := g.list[next].offset
		if g.list[next].stopped == "" {
			at += s.at - g.list[next].from
		}
		from := max(taken, at-s.length)
		if to := min(from+s.length, at+mostLate*s.length); to > from {
			all, taken = append(all, claim{interval{from, to}, s}), to
		}
	}
	return all
}

func (w *wallWriter) fill(t *thread, list []gap, claims []claim) {
	unknown := &sighting{stack: w.unknown, status: model.Other}
	if t.service {
		unknown.status = model.Idle
	}
	// claimAt returns the sample that has a moment, and until when.
	claimAt := func(offset int64) (*sighting, int64) {
		for len(claims) > 0 && claims[0].to <= offset {
			claims = claims[1:]
		}
		switch {
		case len(claims) == 0:
			return unknown, math.MaxInt64
		case claims[0].from > offset:
			return unknown, claims[0].from
		}
		return claims[0].sighting, claims[0].to
	}
	for _, g := range list {
		for now := g.from; now < g.to; {
			offset := g.offset + now - g.from
			s, until := claimAt(offset)
			status, length := s.status, min(g.to-now, until-offset)
			if g.stopped != "" {
				length = g.length()
				if status == model.Running || status == model.Other { // a thread that is known to wait loses nothing by a pause
					status = g.stopped
				}
			}
			row := w.row(t, s.stack, status, "")
			w.b.StartEvent(row, now, length)
			w.b.OnTrack(t.track)
			w.b.Add(row, w.sampleType, length)
			now += length
		}
	}
}
