package jfr

import (
	"cmp"
	"slices"
	"time"

	"proflens/engine/internal/store/events"
)

type pause struct {
	interval
	name       string
	kind       events.PauseKind
	collection uint64
}

// shortestOtherPause leaves out the JVM's routine safepoints, which take microseconds.
const shortestOtherPause = int64(time.Millisecond)

// readCollection takes an event of the collector or of a safepoint, and reports whether it was one.
func (r *reader) readCollection(name string, e *record) bool {
	p, from := r.jvm.process, r.timeOf(e)
	add := func(name string, kind events.PauseKind) {
		p.pauses = append(p.pauses, pause{interval{from, from + r.lengthOf(e)}, name, kind, e.collection})
	}
	switch name {
	case "jdk.GCPhasePause":
		add(string(e.name), events.GCPause)
	case "jdk.GCPhaseConcurrent":
		add(string(e.name), events.ConcurrentGC)
	case "jdk.ExecuteVMOperation":
		if e.safepoint != 0 && r.lengthOf(e) >= shortestOtherPause {
			add(cmp.Or(r.names[namedConstant{operationType, e.nameRef}], "Safepoint"), events.OtherPause)
		}
	case "jdk.GarbageCollection":
		p.collectors[e.collection] = r.names[namedConstant{collectorType, e.nameRef}]
	case "jdk.GCHeapSummary":
		r.b.AddHeapSize(events.HeapSize{Time: from, Bytes: max(int64(e.size), 0)})
	default:
		return false
	}
	r.held++
	return true
}

// settlePauses adds the pauses of a process, and returns those that stopped it, in order and without overlap.
func (w *wallWriter) settlePauses(p *process, alone bool) (stops []pause) {
	slices.SortStableFunc(p.pauses, func(a, b pause) int { return cmp.Compare(a.from, b.from) })
	collections := slices.DeleteFunc(slices.Clone(p.pauses), func(s pause) bool { return s.kind != events.GCPause })
	for _, s := range p.pauses {
		if next := firstAfter(collections, s.from); s.kind == events.OtherPause && next < len(collections) && collections[next].from < s.to {
			continue // the operation that ran a collection
		}
		if s.name == "GC Pause" { // the collector's name says whether it was young or full
			s.name = cmp.Or(p.collectors[s.collection], s.name)
		}
		mark := events.Pause{Start: s.from, Duration: s.length(), Name: w.b.MarkText(s.name), Kind: s.kind}
		if !alone && len(p.threads) > 0 {
			mark.First, mark.Last = p.threads[0].track, p.threads[len(p.threads)-1].track
		}
		w.b.AddPause(mark)
		if s.kind != events.ConcurrentGC && (len(stops) == 0 || stops[len(stops)-1].to <= s.from) {
			stops = append(stops, s)
		}
	}
	return stops
}

// firstAfter returns the position of the first pause that ends after a time.
func firstAfter(pauses []pause, at int64) int {
	i, _ := slices.BinarySearchFunc(pauses, at, func(s pause, at int64) int { return cmp.Or(cmp.Compare(s.to, at), -1) })
	return i
}
