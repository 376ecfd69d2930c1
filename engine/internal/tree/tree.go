package tree

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"proflens/engine/internal/report"
	"proflens/engine/internal/view"
	"proflens/model"
)

// A Judge says whether the two sides of a node differ beyond noise.
type Judge func(function string, base, new int64) model.Change

// A Tree is safe for concurrent use.
type Tree struct {
	*Stacks
	options model.TreeOptions
	judge   Judge

	// work is held to expand nodes. Changing nodes takes mu as well, and only
	// briefly, so that reading one node never waits for a layout.
	work  sync.Mutex
	mu    sync.RWMutex
	nodes []node

	order   []stack // each node's stacks lie together
	spare   []stack
	groupOf []uint32 // by frame: the child being made, plus one
	places  []uint32 // by stack of the node being expanded: its next frame, and then its child
	groups  []node
}

// ends is the place of a stack that has no further frame.
const ends = math.MaxUint32

type node struct {
	frame                uint32
	parent               model.NodeID
	firstChild, children int32
	depth                int32
	first, count         int32 // its run of order
	expanded, inlined    bool
	hasChildren          bool
	// By side. Sizes add absolute values, so that a negative sample has a width.
	flat, cum, size [2]int64
	from, to        float64
}

// New returns a tree with only its root. Judge may be nil.
func New(s *Stacks, options model.TreeOptions, judge Judge) *Tree {
	t := &Tree{Stacks: s, options: options, judge: judge, order: slices.Clone(s.all), groupOf: make([]uint32, len(s.frames))}
	if !s.header.Compared {
		t.options.Widths = model.WidthsNew
	}
	root := node{count: int32(len(s.all)), hasChildren: len(s.all) > 0, to: 1}
	for _, st := range s.all {
		root.cum[st.side] += st.value
		root.size[st.side] += view.Abs(st.value)
	}
	t.nodes = []node{root}
	return t
}

// Node returns a node, or the root for an id that this tree did not give out.
func (t *Tree) Node(id model.NodeID) model.Node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.export(t.valid(id))
}

// Path returns the nodes from the root down to id.
func (t *Tree) Path(id model.NodeID) []model.Node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	id = t.valid(id)
	path := make([]model.Node, t.nodes[id].depth+1)
	for i := range slices.Backward(path) {
		path[i], id = t.export(id), t.nodes[id].parent
	}
	return path
}

// Children returns a node's children, heaviest first.
func (t *Tree) Children(ctx context.Context, id model.NodeID) ([]model.Node, error) {
	t.work.Lock()
	defer t.work.Unlock()
	first, end := t.expand(t.valid(id))
	children := make([]model.Node, 0, end-first)
	for child := first; child < end; child++ {
		children = append(children, t.export(child))
	}
	return children, ctx.Err()
}

// HotPath returns the heaviest child of id, the heaviest child of that, and so on.
func (t *Tree) HotPath(ctx context.Context, id model.NodeID) (path []model.Node, err error) {
	t.work.Lock()
	defer t.work.Unlock()
	for id = t.valid(id); t.nodes[id].hasChildren && ctx.Err() == nil; {
		id, _ = t.expand(id)
		path = append(path, t.export(id))
	}
	return path, ctx.Err()
}

func (t *Tree) valid(id model.NodeID) model.NodeID {
	if id < 0 || int(id) >= len(t.nodes) {
		return 0
	}
	return id
}

func (t *Tree) export(id model.NodeID) model.Node {
	n := &t.nodes[id]
	out := model.Node{
		Frame: model.Frame{Name: "all"}, ID: id, Parent: n.parent, Depth: int(n.depth),
		Inlined: n.inlined, HasChildren: n.hasChildren, From: n.from, To: n.to,
		Cost: model.Cost{Flat: n.flat[report.New], Cum: n.cum[report.New], BaseFlat: n.flat[report.Base], BaseCum: n.cum[report.Base]},
	}
	if id != 0 {
		out.Frame = t.frames[n.frame]
	}
	if t.judge != nil {
		out.Change = t.judge(out.Function, out.BaseCum, out.Cum)
	}
	return out
}

// weigh picks the size that the options ask for.
func (t *Tree) weigh(size [2]int64) int64 {
	switch t.options.Widths {
	case model.WidthsBase:
		return size[report.Base]
	case model.WidthsLarger:
		return max(size[report.New], size[report.Base])
	default:
		return size[report.New]
	}
}

// step returns a stack's frame below the given depth, with view.Inlined set if
// it is one physical frame with the one above.
func (t *Tree) step(s *stack, depth int) uint32 {
	block := t.blocks[s.block]
	switch at := int(s.from) + depth; {
	case !t.options.Inverted:
		return block[int(s.to)-1-depth]
	case depth == 0:
		return block[at] &^ view.Inlined
	default:
		return block[at]&^view.Inlined | block[at-1]&view.Inlined
	}
}

// expand makes a node's children if need be, and returns their ids.
func (t *Tree) expand(id model.NodeID) (first, end model.NodeID) {
	n := t.nodes[id]
	if !n.expanded && n.hasChildren {
		own := t.group(id, &n)
		t.arrange(&n)
		slices.SortFunc(t.groups, func(a, b node) int {
			return cmp.Or(cmp.Compare(t.weigh(b.size), t.weigh(a.size)),
				cmp.Compare(max(b.size[0], b.size[1]), max(a.size[0], a.size[1])), cmp.Compare(a.frame, b.frame))
		})
		t.place(&n, own)
		n.expanded, n.firstChild, n.children = true, int32(len(t.nodes)), int32(len(t.groups))
		t.mu.Lock()
		t.nodes = append(t.nodes, t.groups...)
		t.nodes[id] = n
		t.mu.Unlock()
	}
	return model.NodeID(n.firstChild), model.NodeID(n.firstChild + n.children)
}

// group adds up a node's stacks by their next frame, and returns the size of those that have none.
func (t *Tree) group(id model.NodeID, n *node) (own [2]int64) {
	depth, run := int(n.depth), t.order[n.first:][:n.count]
	t.groups, t.places = t.groups[:0], slices.Grow(t.places[:0], len(run))[:len(run)]
	// Each frame is a cache miss. In a loop of their own, the misses overlap.
	for i := range run {
		t.places[i] = t.step(&run[i], min(depth, run[i].depth()-1))
	}
	for i, s := range run {
		if s.depth() == depth {
			own[s.side] += view.Abs(s.value)
			t.places[i] = ends
			continue
		}
		frame, joined := t.places[i]&^view.Inlined, t.places[i]&view.Inlined != 0
		if t.groupOf[frame] == 0 {
			t.groups = append(t.groups, node{frame: frame, parent: id, depth: n.depth + 1, inlined: true})
			t.groupOf[frame] = uint32(len(t.groups))
		}
		place := t.groupOf[frame] - 1
		g := &t.groups[place]
		g.count++
		g.cum[s.side] += s.value
		g.size[s.side] += view.Abs(s.value)
		g.inlined = g.inlined && joined
		if s.depth() == depth+1 {
			g.flat[s.side] += s.value
		} else {
			g.hasChildren = true
		}
		t.places[i] = place
	}
	return own
}

// arrange moves each group's stacks together. The stacks that end at the node
// are written over: no expanded node reads its run again.
func (t *Tree) arrange(n *node) {
	run := t.order[n.first:][:n.count]
	next := n.first
	for i := range t.groups {
		g := &t.groups[i]
		t.groupOf[g.frame] = 0
		g.first, next = next, next+g.count
	}
	if t.groups[0].count == n.count {
		return
	}
	t.spare = append(t.spare[:0], run...)
	for i, place := range t.places {
		if place != ends {
			g := &t.groups[place]
			t.order[g.first+g.children] = t.spare[i]
			g.children++ // borrowed as a count of those moved
		}
	}
	for i := range t.groups {
		t.groups[i].children = 0
	}
}

// place shares out a node's width between its children, from the left, and itself.
func (t *Tree) place(n *node, own [2]int64) {
	whole := float64(t.weigh(own))
	for i := range t.groups {
		whole += float64(t.weigh(t.groups[i].size))
	}
	edge, sum := n.from, 0.0
	for i := range t.groups {
		g := &t.groups[i]
		sum += float64(t.weigh(g.size))
		if g.from, g.to = edge, edge; whole > 0 {
			g.to = min(n.to, n.from+(n.to-n.from)*(sum/whole))
		}
		edge = g.to
	}
}
