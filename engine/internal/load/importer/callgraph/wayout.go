package callgraph

import (
	"cmp"
	"slices"
)

// A hub leads a walk out of a component once the calls around it are used up. It is the component's
// dearest function, with a shortest way to and from every member, so that no walk needs a search.
type hub struct {
	function ID
	// members are in order of their distance from the hub. Those that have no cost left to spend are dropped.
	members []ID
}

// newHub sets the steps to and from the hub in the nodes of a component.
func (w *walker) newHub(members []ID) *hub {
	h := &hub{function: slices.MaxFunc(members, func(a, b ID) int { return cmp.Compare(w.nodes[a].cum, w.nodes[b].cum) })}
	callsOf := map[ID][]step{}
	h.members = []ID{h.function}
	for i := 0; i < len(h.members); i++ {
		for position, r := range w.nodes[h.members[i]].records {
			if !w.inCycle(r) {
				continue
			}
			callee, s := w.sites[r].Callee, step{from: h.members[i], position: int32(position)}
			if callee != h.function && callsOf[callee] == nil {
				w.nodes[callee].fromHub, h.members = s, append(h.members, callee)
			}
			callsOf[callee] = append(callsOf[callee], s)
		}
	}
	reached := map[ID]bool{h.function: true}
	for queue := []ID{h.function}; len(queue) > 0; queue = queue[1:] {
		for _, s := range callsOf[queue[0]] {
			if !reached[s.from] {
				reached[s.from], w.nodes[s.from].toHub, queue = true, s, append(queue, s.from)
			}
		}
	}
	return h
}

// exit returns a step from a function by a record that has cost left and leaves its component.
func (w *walker) exit(from ID) (_ step, ok bool) {
	n := &w.nodes[from]
	for n.exit < len(n.records) && (n.left[n.exit] == 0 || w.inCycle(n.records[n.exit])) {
		n.exit++
	}
	return step{from: from, position: int32(n.exit)}, n.exit < len(n.records)
}

// wayOut returns steps from a function that end in an exit. There always is one,
// since the component has cost left, and each of its members reaches all others.
func (w *walker) wayOut(from ID) (way []step) {
	component := w.componentOf[from]
	for {
		if last, ok := w.exit(from); ok {
			return append(way, last)
		}
		if w.hubs[component] == nil {
			w.hubs[component] = w.newHub(w.components[component])
		}
		if from == w.hubs[component].function {
			break
		}
		s := w.nodes[from].toHub
		way, from = append(way, s), w.sites[w.record(s)].Callee
	}
	h, atHub := w.hubs[component], len(way)
	last, ok := w.exit(h.members[0])
	for ; !ok; last, ok = w.exit(h.members[0]) {
		h.members = h.members[1:]
	}
	for way = append(way, last); last.from != h.function; way = append(way, last) {
		last = w.nodes[last.from].fromHub
	}
	slices.Reverse(way[atHub:])
	return way
}
