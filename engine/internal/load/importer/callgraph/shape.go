package callgraph

import "slices"

// A shape is what all sample types share: who calls whom, and the cycles that this makes.
// It leaves out a function's calls of itself, which change no figure.
type shape struct {
	*Graph
	// out has each function's own costs and calls, and in the calls of it.
	out, in [][]Record
	// components are the strongly connected ones, callees before their callers. One with several members has cycles.
	components  [][]ID
	componentOf []int32
	// outsideCalls counts, by function, the calls that no caller accounts for.
	outsideCalls []int64
}

func newShape(g *Graph) *shape {
	n := len(g.Functions)
	s := &shape{Graph: g, out: make([][]Record, n), in: make([][]Record, n), outsideCalls: make([]int64, n)}
	for id, f := range g.Functions {
		s.outsideCalls[id] = max(f.Calls, 0)
	}
	for r, site := range g.sites {
		if site.Callee != None {
			s.outsideCalls[site.Callee] = max(s.outsideCalls[site.Callee]-g.counts[r], 0)
		}
		if site.Callee == site.Function {
			continue
		}
		s.out[site.Function] = append(s.out[site.Function], Record(r))
		if site.Callee != None {
			s.in[site.Callee] = append(s.in[site.Callee], Record(r))
		}
	}
	s.findComponents()
	return s
}

// findComponents is Kosaraju's algorithm.
func (s *shape) findComponents() {
	s.componentOf = slices.Repeat([]int32{-1}, len(s.Functions))
	for _, first := range slices.Backward(s.callersFirst()) {
		if s.componentOf[first] >= 0 {
			continue
		}
		number, members := int32(len(s.components)), []ID{first}
		s.componentOf[first] = number
		for i := 0; i < len(members); i++ {
			for _, r := range s.out[members[i]] {
				if callee := s.sites[r].Callee; callee != None && s.componentOf[callee] < 0 {
					s.componentOf[callee], members = number, append(members, callee)
				}
			}
		}
		s.components = append(s.components, members)
	}
}

// callersFirst returns the functions in the postorder of a depth-first search through their callers.
func (s *shape) callersFirst() []ID {
	var order, open []ID
	seen, unread := make([]bool, len(s.Functions)), slices.Clone(s.in)
	for start := range ID(len(s.Functions)) {
		if !seen[start] {
			seen[start], open = true, append(open, start)
		}
		for len(open) > 0 {
			f := open[len(open)-1]
			if len(unread[f]) == 0 {
				order, open = append(order, f), open[:len(open)-1]
				continue
			}
			caller := s.sites[unread[f][0]].Function
			unread[f] = unread[f][1:]
			if !seen[caller] {
				seen[caller], open = true, append(open, caller)
			}
		}
	}
	return order
}

// inCycle reports whether a record is a call that can lead back to its caller.
func (s *shape) inCycle(r Record) bool {
	site := &s.sites[r]
	return site.Callee != None && s.componentOf[site.Callee] == s.componentOf[site.Function]
}

// mayBeRoot reports whether a stack can start at a function.
func (s *shape) mayBeRoot(f ID) bool { return s.Functions[f].Calls <= 0 || s.outsideCalls[f] > 0 }
