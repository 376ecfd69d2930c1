// Package tree builds call trees on demand, and lays them out as flame graphs.
//
// A node owns a run of the stacks. Expanding it sorts that run by the next
// frame, so the work follows what is on the screen, not the millions of nodes
// that a whole tree would have.
package tree

import (
	"context"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/model"
)

// Stacks are the filtered stacks of one or both sides, as frames. They are
// immutable, and shared by the trees of one query.
type Stacks struct {
	header model.Header
	frames []model.Frame
	blocks [][]uint32
	all    []stack
}

// Header returns the totals.
func (s *Stacks) Header() model.Header { return s.header }

// A stack is blocks[block][from:to], leaf first, with the view.Inlined bits.
type stack struct {
	value           int64
	block, from, to uint32
	side            uint32
}

func (s stack) depth() int { return int(s.to - s.from) }

// blockSize is large enough to waste little, and spares guessing the whole size.
const blockSize = 1 << 18

// NewStacks reads the sides.
func NewStacks(ctx context.Context, sides report.Sides) (*Stacks, error) {
	s := &Stacks{frames: sides.Views[report.New].Frames}
	var moved [2][]uint32
	if sides.Compared() {
		s.frames, moved[report.New], moved[report.Base] = frames.Union(s.frames, sides.Views[report.Base].Frames)
	}
	var parts [2][]Stacks
	header, err := sides.Each(func(side int, v *view.View) (model.Totals, error) {
		parts[side] = make([]Stacks, v.Parts())
		return v.Scan(ctx, func(part int, c *view.Cursor) {
			parts[side][part] = read(c, uint32(side), moved[side], v.Query.FoldRecursion, len(v.Values)/v.Parts()+1)
		})
	})
	if err != nil {
		return nil, err
	}
	s.header, s.all = header, make([]stack, 0, header.Samples+header.Base.Samples)
	for _, part := range slices.Concat(parts[:]...) {
		for _, st := range part.all {
			st.block += uint32(len(s.blocks))
			s.all = append(s.all, st)
		}
		s.blocks = append(s.blocks, part.blocks...)
	}
	return s, nil
}

func read(c *view.Cursor, side uint32, moved []uint32, fold bool, samples int) Stacks {
	part := Stacks{all: make([]stack, 0, samples)}
	var block []uint32
	for c.Next() {
		stackFrames := c.Frames()
		if len(block)+len(stackFrames) > cap(block) {
			block = make([]uint32, 0, max(min(2*cap(block)+1024, blockSize), len(stackFrames)))
			part.blocks = append(part.blocks, block[:cap(block)])
		}
		from := len(block)
		if fold {
			block = block[:from+len(appendFolded(block[from:], stackFrames))]
		} else {
			block = append(block, stackFrames...)
		}
		if moved != nil {
			for i, frame := range block[from:] {
				block[from+i] = moved[frame&^view.Inlined] | frame&view.Inlined
			}
		}
		part.all = append(part.all, stack{c.Value, uint32(len(part.blocks) - 1), uint32(from), uint32(len(block)), side})
	}
	return part
}

// longestCycle is the most functions that a folded recursion may go through.
const longestCycle = 8

// appendFolded keeps one turn of each cycle: a;b;a;b;c becomes a;b;c. The leaf,
// the set of frames and the set of calls stay as they were. To must be empty.
func appendFolded(to, stack []uint32) []uint32 {
	same := func(a, b uint32) bool { return (a^b)&^view.Inlined == 0 }
	for _, frame := range slices.Backward(stack) {
		to = append(to, frame)
		for n, turn := len(to), 1; turn <= min(longestCycle, n/2); turn++ {
			if same(to[n-1-turn], frame) && slices.EqualFunc(to[n-turn:], to[n-2*turn:n-turn], same) {
				to = to[:n-turn]
				break
			}
		}
	}
	slices.Reverse(to)
	return to
}
