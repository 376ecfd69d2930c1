package tree

import (
	"cmp"
	"math"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/model"
)

// An expander is one core's scratch space. Cores may expand different nodes at
// once, since the runs of those do not overlap.
type expander struct {
	spare   []uint32
	groupOf []uint32 // by frame: the child being made, plus one
	places  []uint32 // by stack of the node being expanded: its next frame, and then its child
	groups  []node
	_       [64]byte // keeps expanders off each other's cache lines
}

// ends is the place of a stack that has no further frame.
const ends = math.MaxUint32

// step returns a stack's frame below the given depth, with view.Inlined set if
// it is one physical frame with the one above.
func (t *Tree) step(s *stack, depth int) uint32 {
	block := t.blocks[s.block]
	switch at := int(s.from) + depth; {
	case !t.options.Inverted:
		return block.get(int(s.to) - 1 - depth)
	case depth == 0:
		return block.get(at) &^ view.Inlined
	default:
		return block.get(at)&^view.Inlined | block.get(at-1)&view.Inlined
	}
}

// expand makes a node's children if need be, and returns their ids.
func (t *Tree) expand(e *expander, id model.NodeID) (first, end model.NodeID) {
	n := t.node(id)
	if !n.expanded && n.hasChildren {
		own := t.group(e, id, &n)
		t.arrange(e, &n)
		slices.SortFunc(e.groups, func(a, b node) int {
			return cmp.Or(cmp.Compare(t.weigh(b.size), t.weigh(a.size)),
				cmp.Compare(max(b.size[0], b.size[1]), max(a.size[0], a.size[1])), cmp.Compare(a.frame, b.frame))
		})
		t.place(e, &n, own)
		t.mu.Lock()
		n.expanded, n.firstChild, n.children = true, int32(len(t.nodes)), int32(len(e.groups))
		t.nodes = append(t.nodes, e.groups...)
		t.nodes[id] = n
		t.mu.Unlock()
	}
	return model.NodeID(n.firstChild), model.NodeID(n.firstChild + n.children)
}

// group adds up a node's stacks by their next frame, and returns the size of those that have none.
func (t *Tree) group(e *expander, id model.NodeID, n *node) (own [2]int64) {
	if e.groupOf == nil {
		e.groupOf = make([]uint32, len(t.frames))
	}
	depth, run := int(n.depth)+t.rootFrames, t.order[n.first:][:n.count]
	e.groups, e.places = e.groups[:0], slices.Grow(e.places[:0], len(run))[:len(run)]
	// Each frame is a cache miss. In a loop of their own, the misses overlap.
	for i, at := range run {
		e.places[i] = t.step(&t.all[at], min(depth, t.all[at].depth()-1))
	}
	for i, at := range run {
		s := &t.all[at]
		if s.depth() == depth {
			own[s.side] += view.Abs(s.value)
			e.places[i] = ends
			continue
		}
		frame, joined := e.places[i]&^view.Inlined, e.places[i]&view.Inlined != 0
		if e.groupOf[frame] == 0 {
			e.groups = append(e.groups, node{frame: frame, parent: id, depth: n.depth + 1, inlined: true})
			e.groupOf[frame] = uint32(len(e.groups))
		}
		place := e.groupOf[frame] - 1
		g := &e.groups[place]
		g.count++
		g.cum[s.side] += s.value
		g.size[s.side] += view.Abs(s.value)
		g.inlined = g.inlined && joined
		if s.depth() == depth+1 {
			g.flat[s.side] += s.value
		} else {
			g.hasChildren = true
		}
		e.places[i] = place
	}
	return own
}

// arrange moves each group's stacks together. The stacks that end at the node
// are written over: no expanded node reads its run again.
func (t *Tree) arrange(e *expander, n *node) {
	run := t.order[n.first:][:n.count]
	next := n.first
	for i := range e.groups {
		g := &e.groups[i]
		e.groupOf[g.frame] = 0
		g.first, next = next, next+g.count
	}
	if e.groups[0].count == n.count {
		return
	}
	e.spare = append(e.spare[:0], run...)
	for i, place := range e.places {
		if place != ends {
			g := &e.groups[place]
			t.order[g.first+g.children] = e.spare[i]
			g.children++ // borrowed as a count of those moved
		}
	}
	for i := range e.groups {
		e.groups[i].children = 0
	}
}

// place shares out a node's width between its children, from the left, and itself.
func (t *Tree) place(e *expander, n *node, own [2]int64) {
	whole := float64(t.weigh(own))
	for i := range e.groups {
		whole += float64(t.weigh(e.groups[i].size))
	}
	edge, sum := n.from, 0.0
	for i := range e.groups {
		g := &e.groups[i]
		sum += float64(t.weigh(g.size))
		g.from, g.to = edge, edge
		if whole > 0 {
			g.to = min(n.to, n.from+(n.to-n.from)*(sum/whole))
		}
		edge = g.to
	}
}
