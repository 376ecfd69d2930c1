package tree

import (
	"slices"

	"proflens/model"
)

// passedOn is how much of its cost a chain must carry from its first frame to its last.
// It is not all, since in a long recording every wrapper has a sample or two of its own.
const passedOn = 0.99

// boxOf returns the node that stands for one whose parent is settled, and settles the chain that starts there.
func (t *Tree) boxOf(e *expander, id model.NodeID) model.NodeID {
	if !t.options.FoldChains {
		return id
	}
	if box := t.node(id).box; box != 0 {
		return box
	}
	chain := t.chainFrom(e, id)
	t.mu.Lock()
	defer t.mu.Unlock()
	parent := t.nodes[id].parent
	box, row := chain[len(chain)-1], t.nodes[parent].row
	if t.nodes[parent].box == parent {
		row++
	}
	for _, link := range chain {
		t.nodes[link].box, t.nodes[link].row = box, row
	}
	return box
}

// chainFrom returns the nodes that become one box, which is that of the last.
func (t *Tree) chainFrom(e *expander, id model.NodeID) []model.NodeID {
	chain, start := []model.NodeID{id}, t.node(id)
	for n := start; n.hasChildren && !t.endsChain(&n); {
		heaviest, _ := t.expand(e, chain[len(chain)-1])
		n = t.node(heaviest)
		if float64(n.size[0]) < passedOn*float64(start.size[0]) || float64(n.size[1]) < passedOn*float64(start.size[1]) {
			break
		}
		chain = append(chain, heaviest)
	}
	// The program's last frame keeps its box, or a call of a library would hide who made it.
	for i := len(chain) - 1; i >= 0 && !t.options.Inverted; i-- {
		if t.origins[t.node(chain[i]).frame].Owner == model.Program {
			return chain[:i+1]
		}
	}
	return chain
}

// endsChain reports whether a node is worth a box whatever it passes on. A tag's value is. So are, in an
// inverted tree, the first row and the frame with which a stack comes into the program.
func (t *Tree) endsChain(n *node) bool {
	owner := t.origins[n.frame].Owner
	if owner == "" || !t.options.Inverted {
		return owner == ""
	}
	return n.parent == 0 || owner == model.Program && t.origins[t.node(n.parent).frame].Owner != model.Program
}

// rowOf returns the depth at which a node is drawn.
func (t *Tree) rowOf(n *node) int {
	if t.options.FoldChains {
		return int(n.row)
	}
	return int(n.depth)
}

// addFolded moves a node's parent up past the folded frames, and lists those.
func (t *Tree) addFolded(out *model.Node) {
	for above := &t.nodes[out.Parent]; above.box != out.Parent; above = &t.nodes[out.Parent] {
		out.Folded = append(out.Folded, t.frames[above.frame])
		out.Parent, out.Inlined = above.parent, out.Inlined && above.inlined
	}
	slices.Reverse(out.Folded)
}
