package tree

import (
	"proflens/engine/internal/query/view"
	"proflens/model"
)

// around returns the stacks that hold options.Around, cut at its outermost call
// so that recursion counts once. Around f, a;f;g;f;h becomes f;g;f;h, and for an
// inverted tree a;f.
func (s *Stacks) around(options model.TreeOptions) *Stacks {
	wanted := make([]bool, len(s.frames))
	for i := range s.frames {
		wanted[i] = s.frames[i].Function == options.Around
	}
	cut := *s
	cut.all = nil
	for _, st := range s.all {
		for at := st.depth() - 1; at >= 0; at-- {
			if !wanted[s.blocks[st.block].get(int(st.from)+at)&^view.Inlined] {
				continue
			}
			if options.Inverted {
				st.from += uint32(at)
			} else {
				st.to = st.from + uint32(at) + 1
			}
			cut.all = append(cut.all, st)
			break
		}
	}
	return &cut
}

// rootAt makes the function that all stacks start with the root. At a granularity
// where its frames are lines or addresses, those are the root's children.
func (t *Tree) rootAt(function string) {
	first, end := t.expand(&t.expanders[0], 0)
	t.root = model.Frame{Name: function, Function: function}
	if first < end {
		t.rootOrigin = t.origins[t.nodes[first].frame]
	}
	if end-first == 1 && t.frames[t.nodes[first].frame].Name == function {
		root := t.nodes[first]
		root.depth, root.inlined, root.from, root.to = 0, false, 0, 1
		t.nodes, t.root, t.rootFrames = []node{root}, t.frames[root.frame], 1
		return
	}
	for _, child := range t.nodes[first:end] {
		for side, flat := range child.flat {
			t.nodes[0].flat[side] += flat
		}
	}
}
