package chrome

import (
	"slices"

	"proflens/engine/internal/load/jsonfile"
)

// takeOperations empties a track, and returns its spans by the operation that they belong to.
//
// A plain id holds across processes, so that one may end what another began. But many producers count ids in each
// process. That shows where several begin a span of one name under one id, and none ends more than it begins.
func (t *track) takeOperations() [][]span {
	spans := t.take()
	if !t.async() || !slices.ContainsFunc(spans, func(s span) bool { return s.thread.pid != spans[0].thread.pid }) {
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
