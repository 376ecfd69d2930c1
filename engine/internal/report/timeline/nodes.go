package timeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"

	"proflens/engine/internal/query/view"
	"proflens/internal/search"
	"proflens/model"
)

// mostChildren bounds a list of children, of which a thread's main function has one for nearly each sample.
const mostChildren = 1000

// A stay is the steps for which one frame is on the stack without a break.
type stay struct {
	first, end, depth int
	flat, cum         int64
}

// place returns where some steps lie, in a recording that spans 0 to 1.
func (c *Chart) place(first, end int) (from, to float64) {
	return float64(c.steps[first].from) / c.span, min(float64(c.steps[end-1].to)/c.span, 1)
}

// id names the frame at a depth of the step where its stay begins.
func (c *Chart) id(first, depth int) model.NodeID {
	if depth == 0 {
		return 0
	}
	s := c.steps[first]
	return s.firstID + model.NodeID(depth-int(s.shared)-1)
}

func (c *Chart) node(s stay, parent model.NodeID) model.Node {
	if s.depth == 0 {
		return c.root
	}
	frame := c.stacks[c.steps[s.first].stack][s.depth-1]
	n := c.named(frame)
	n.ID, n.Parent, n.Depth = c.id(s.first, s.depth), parent, s.depth
	n.HasChildren, n.Cost = s.flat != s.cum, model.Cost{Flat: s.flat, Cum: s.cum}
	n.From, n.To = c.place(s.first, s.end)
	return n
}

// named returns a node with what an entry of a stack stands for: a frame or a status.
func (c *Chart) named(entry uint32) model.Node {
	frame := int(entry &^ view.Inlined)
	if frame >= len(c.frames) {
		status := model.Statuses[frame-len(c.frames)]
		return model.Node{Frame: model.Frame{Name: string(status)}, Status: status}
	}
	origin := c.origins.Of(uint32(frame))
	return model.Node{Frame: c.frames[frame], Owner: origin.Owner, Package: origin.Package, Inlined: entry&view.Inlined != 0}
}

func (c *Chart) find(id model.NodeID) stay {
	if id == 0 {
		return stay{end: len(c.steps)}
	}
	first := sort.Search(len(c.steps), func(i int) bool { return c.steps[i].firstID > id }) - 1
	return c.stayAt(first, int(c.steps[first].shared)+1+int(id-c.steps[first].firstID))
}

// stayAt returns the stay of the frame at a depth of a step's stack.
func (c *Chart) stayAt(step, depth int) stay {
	s := stay{first: step, end: step + 1, depth: depth}
	c.count(&s, step)
	return c.widen(s)
}

// widen adds the steps on either side in which a stay goes on.
func (c *Chart) widen(s stay) stay {
	for s.first > 0 && int(c.steps[s.first].shared) >= s.depth {
		s.first--
		c.count(&s, s.first)
	}
	for s.end < len(c.steps) && int(c.steps[s.end].shared) >= s.depth {
		c.count(&s, s.end)
		s.end++
	}
	return s
}

func (c *Chart) count(s *stay, i int) {
	step := &c.steps[i]
	s.cum += step.weight
	if len(c.stacks[step.stack]) == s.depth {
		s.flat += step.weight
	}
}

func (c *Chart) caller(s stay) stay {
	s.depth, s.flat = s.depth-1, 0
	if s.depth == 0 {
		return c.find(0)
	}
	return c.widen(s)
}

// callees returns the stays within one, heaviest first.
func (c *Chart) callees(s stay) []stay {
	var all []stay
	for i := s.first; i < s.end; i++ {
		if len(c.stacks[c.steps[i].stack]) > s.depth {
			callee := c.stayAt(i, s.depth+1)
			all, i = append(all, callee), callee.end-1
		}
	}
	slices.SortFunc(all, func(a, b stay) int { return cmp.Or(cmp.Compare(view.Abs(b.cum), view.Abs(a.cum)), a.first-b.first) })
	return all
}

// Header returns the totals of the whole recording.
func (c *Chart) Header() model.Header { return c.header }

// Node returns one node.
func (c *Chart) Node(id model.NodeID) model.Node {
	if id == 0 {
		return c.root
	}
	s := c.find(id)
	caller := c.caller(s)
	return c.node(s, c.id(caller.first, caller.depth))
}

// Path returns the nodes from the root down to id.
func (c *Chart) Path(id model.NodeID) []model.Node {
	s := c.find(id)
	path := make([]model.Node, s.depth+1)
	for s.depth > 0 {
		caller := c.caller(s)
		path[s.depth], s = c.node(s, c.id(caller.first, caller.depth)), caller
	}
	path[0] = c.root
	return path
}

// Children returns the heaviest of a node's children.
func (c *Chart) Children(ctx context.Context, id model.NodeID) ([]model.Node, error) {
	callees := c.callees(c.find(id))
	children := make([]model.Node, min(len(callees), mostChildren))
	for i := range children {
		children[i] = c.node(callees[i], id)
	}
	return children, ctx.Err()
}

// HotPath returns the heaviest child of id, the heaviest child of that, and so on.
func (c *Chart) HotPath(ctx context.Context, id model.NodeID) ([]model.Node, error) {
	var path []model.Node
	for callees := c.callees(c.find(id)); len(callees) > 0 && ctx.Err() == nil; callees = c.callees(callees[0]) {
		n := c.node(callees[0], id)
		path, id = append(path, n), n.ID
	}
	return path, ctx.Err()
}

// Search finds the matching stays with no match above them, in order of time.
func (c *Chart) Search(ctx context.Context, s model.Search) (model.Matches, error) {
	var found model.Matches
	if s.Text == "" {
		return found, nil
	}
	test, known := search.Matcher(s), map[uint32]bool{}
	matches := func(frame uint32) bool {
		match, tested := known[frame]
		if !tested {
			match = test(c.named(frame).Frame)
			known[frame] = match
		}
		return match
	}
	depths := make([]uint32, len(c.stacks)) // of the first match, or 0
	for i, stack := range c.stacks {
		if i%1024 == 0 && ctx.Err() != nil {
			return model.Matches{}, ctx.Err()
		}
		depths[i] = uint32(slices.IndexFunc(stack, matches) + 1)
	}
	for i, step := range c.steps {
		depth := depths[step.stack]
		if depth > 0 {
			found.Total += step.weight
		}
		if depth > step.shared {
			found.Places = append(found.Places, model.Place{Stack: int32(i), Depth: int32(depth)})
		}
	}
	return found, nil
}

// Reveal returns the node at a place that Search found.
func (c *Chart) Reveal(_ context.Context, p model.Place) (model.Node, error) {
	step, depth := int(p.Stack), int(p.Depth)
	if step < 0 || step >= len(c.steps) || depth < 1 || depth > len(c.stacks[c.steps[step].stack]) {
		return model.Node{}, errors.New("the place belongs to another chart")
	}
	return c.Node(c.id(c.stayAt(step, depth).first, depth)), nil
}
