package tree

import (
	"context"
	"slices"
	"sync"

	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// A Judge says whether the two sides of a node differ beyond noise.
type Judge func(function string, base, new int64) model.Change

// A Tree is safe for concurrent use.
type Tree struct {
	*Stacks
	options model.TreeOptions
	judge   Judge
	// root names node 0. It stands for the first rootFrames frames of every stack: none, or one.
	root       model.Frame
	rootFrames int
	rootOrigin model.Origin

	// work is held to expand nodes. Changing nodes takes mu as well, and only
	// briefly, so that reading one node never waits for a layout.
	work  sync.Mutex
	mu    sync.RWMutex
	nodes []node

	order     []uint32 // positions in all; each node's stacks lie together
	expanders []expander
}

type node struct {
	frame                uint32
	parent               model.NodeID
	firstChild, children int32
	depth                int32
	// box and row are set once a node is settled in a tree that folds chains. Box is the node
	// that stands for it, which is itself unless it is folded, and row the depth of that box.
	box               model.NodeID
	row               int32
	first, count      int32 // its run of order
	expanded, inlined bool
	hasChildren       bool
	// By side. Sizes add absolute values, so that a negative sample has a width.
	flat, cum, size [2]int64
	from, to        float64
}

// stackGrain is how many stacks are worth a goroutine.
const stackGrain = 4096

// New returns a tree with only its root. Judge may be nil.
func New(s *Stacks, options model.TreeOptions, judge Judge) *Tree {
	if options.Around != "" {
		s = s.around(options)
	}
	t := &Tree{Stacks: s, options: options, judge: judge, order: make([]uint32, len(s.all)), expanders: make([]expander, parallel.Parts(len(s.all), stackGrain))}
	if !s.header.Compared {
		t.options.Widths = model.WidthsNew
	}
	root := node{count: int32(len(s.all)), hasChildren: len(s.all) > 0, to: 1}
	for i, st := range s.all {
		t.order[i] = uint32(i)
		root.cum[st.side] += st.value
		root.size[st.side] += view.Abs(st.value)
	}
	t.nodes, t.root = []node{root}, model.Frame{Name: "all"}
	if options.Around != "" {
		t.rootAt(options.Around)
	}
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
	path := make([]model.Node, t.rowOf(&t.nodes[id])+1)
	for i := range slices.Backward(path) {
		path[i] = t.export(id)
		id = path[i].Parent
	}
	return path
}

// Children returns a node's children, heaviest first.
func (t *Tree) Children(ctx context.Context, id model.NodeID) ([]model.Node, error) {
	t.work.Lock()
	defer t.work.Unlock()
	ids := t.appendChildren(nil, &t.expanders[0], t.valid(id), func(*node) bool { return true })
	children := make([]model.Node, len(ids))
	for i, child := range ids {
		children[i] = t.export(child)
	}
	return children, ctx.Err()
}

// HotPath returns the heaviest child of id, the heaviest child of that, and so on.
func (t *Tree) HotPath(ctx context.Context, id model.NodeID) (path []model.Node, err error) {
	t.work.Lock()
	defer t.work.Unlock()
	for id = t.valid(id); t.nodes[id].hasChildren && ctx.Err() == nil; {
		id, _ = t.expand(&t.expanders[0], id)
		id = t.boxOf(&t.expanders[0], id)
		path = append(path, t.export(id))
	}
	return path, ctx.Err()
}

func (t *Tree) node(id model.NodeID) node {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.nodes[id]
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
		Frame: t.root, ID: id, Parent: n.parent, Depth: t.rowOf(n),
		Inlined: n.inlined, HasChildren: n.hasChildren, From: n.from, To: n.to,
		Cost: model.Cost{Flat: n.flat[report.New], Cum: n.cum[report.New], BaseFlat: n.flat[report.Base], BaseCum: n.cum[report.Base]},
	}
	origin := &t.rootOrigin
	if id != 0 {
		out.Frame, origin = t.frames[n.frame], &t.origins[n.frame]
	}
	out.Owner, out.Package = origin.Owner, origin.Package
	if origin.Owner == model.Runtime && t.isUnderCollector(id) {
		out.Owner = model.GarbageCollection
	}
	if t.options.FoldChains {
		t.addFolded(&out)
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

// isUnderCollector reports whether a node of the runtime works for the garbage collector, as the summary counts it.
func (t *Tree) isUnderCollector(id model.NodeID) bool {
	for ; id != 0 && !t.options.Inverted; id = t.nodes[id].parent {
		if owner := t.origins[t.nodes[id].frame].Owner; owner != model.Runtime {
			return owner == model.GarbageCollection
		}
	}
	return false
}
