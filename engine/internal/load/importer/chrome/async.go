package chrome

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/intern"
)

func (e *event) isAsync() bool { return e.Ph == "b" || e.Ph == "e" || e.Ph == "S" || e.Ph == "F" }

// operations hold the asynchronous spans, which nest by their id rather than by their thread.
// A server has an id for each request, so none has an object of its own.
type operations struct {
	ids   intern.Bytes
	spans spanList
	idOf  []uint32 // by span
	key   []byte
	// threadOf has the number of a thread by id, and lastThread is the highest.
	threadOf   []uint32
	lastThread uint32
	// rest are the positions of the spans that have not been yielded, by thread and id.
	rest []uint32
}

func (o *operations) add(e *event, s span) {
	pid, scope := e.Pid, e.Scope
	if e.ID != "" || e.ID2.Global != "" {
		pid = ""
	}
	if e.Ph == "S" || e.Ph == "F" { // the older form does not nest
		scope = e.Name
	}
	o.key = o.key[:0]
	for _, part := range [...]jsonfile.Text{pid, e.Cat, scope, cmp.Or(e.ID, e.ID2.Local, e.ID2.Global)} {
		o.key = append(binary.AppendUvarint(o.key, uint64(len(part))), part...)
	}
	id, isNew := o.ids.Add(o.key)
	if isNew {
		o.threadOf, o.lastThread = append(o.threadOf, s.thread.number), max(o.lastThread, s.thread.number)
	}
	o.idOf = append(o.idOf, id)
	o.spans.add(s)
}

// of yields the spans of each operation that a thread wrote of first, in the order of the file and in a list that it uses again.
// Ask for all threads, in order.
func (o *operations) of(t *thread) iter.Seq[[]span] {
	if t.number == 0 {
		ids := int64(o.ids.Len())
		o.ids = intern.Bytes{}
		o.rest = events.Order(len(o.idOf), (int64(o.lastThread)+1)*ids, func(i uint32) int64 { return int64(o.threadOf[o.idOf[i]])*ids + int64(o.idOf[i]) })
	}
	return func(yield func([]span) bool) {
		var ofID []span
		for len(o.rest) > 0 && o.threadOf[o.idOf[o.rest[0]]] == t.number {
			id := o.idOf[o.rest[0]]
			for ofID = ofID[:0]; len(o.rest) > 0 && o.idOf[o.rest[0]] == id; o.rest = o.rest[1:] {
				ofID = append(ofID, o.spans.at(o.rest[0]))
			}
			for _, spans := range byProcess(ofID) {
				if !yield(spans) {
					return
				}
			}
		}
	}
}

// byProcess splits the spans of an id where they belong to several operations.
//
// A plain id holds across processes, so that one may end what another began. But many producers count ids in each
// process. That shows where several begin a span of one name under one id, and none ends more than it begins.
func byProcess(spans []span) [][]span {
	if !slices.ContainsFunc(spans, func(s span) bool { return s.thread.pid != spans[0].thread.pid }) {
		return [][]span{spans}
	}
	type process struct {
		spans []span
		open  int
	}
	var processes []*process
	byPid, begunIn, repeated := map[jsonfile.Text]*process{}, map[jsonfile.Text]*process{}, false
	for _, s := range spans {
		p := byPid[s.thread.pid]
		if p == nil {
			p = &process{}
			byPid[s.thread.pid], processes = p, append(processes, p)
		}
		p.spans = append(p.spans, s)
		if s.closes() {
			p.open--
			continue
		}
		p.open++
		repeated = repeated || begunIn[s.name] != nil && begunIn[s.name] != p
		begunIn[s.name] = p
	}
	// An operation may still run when the trace ends. Only a spare end shows that one has crossed over.
	if !repeated || slices.ContainsFunc(processes, func(p *process) bool { return p.open < 0 }) {
		return [][]span{spans}
	}
	var all [][]span
	for _, p := range processes {
		all = append(all, p.spans)
	}
	return all
}
