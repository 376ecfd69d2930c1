package tree

import (
	"slices"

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
		for at, frame := range slices.Backward(s.blocks[st.block][st.from:st.to]) {
			if !wanted[frame&^view.Inlined] {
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
