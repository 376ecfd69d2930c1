// Package tree builds call trees on demand, and lays them out as flame graphs.
//
// A node owns a run of the stacks. Expanding it sorts that run by the next
// frame, so the work follows what is on the screen, not the millions of nodes
// that a whole tree would have.
package tree

import (
	"context"
	"maps"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/engine/internal/report"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Stacks are the filtered stacks of one or both sides, as frames. They are
// immutable, and shared by the trees of one query.
type Stacks struct {
	header model.Header
	frames []model.Frame
	// origins has one for each frame.
	origins []model.Origin
	blocks  []block
	all     []stack
	// alignment is how the base side's stacks were changed.
	alignment Alignment
}

// Header returns the totals.
func (s *Stacks) Header() model.Header { return s.header }

// Realigned returns the names that the base side's stacks may have gained or lost by the alignment.
// Any other name is in the same samples as it was recorded in.
func (s *Stacks) Realigned() []string {
	renamed := s.alignment.Renamed
	return slices.Concat(s.alignment.Detours, slices.Collect(maps.Keys(renamed)), slices.Collect(maps.Values(renamed)))
}

// A stack is a run of frames in a block, leaf first.
type stack struct {
	value           int64
	block, from, to uint32
	side            uint32
}

func (s stack) depth() int { return int(s.to - s.from) }

// blockSize is large enough to waste little, and spares guessing the whole size.
const blockSize = 1 << 18

// NewStacks reads the sides. Only a comparison uses the alignment.
func NewStacks(ctx context.Context, sides report.Sides, alignment Alignment) (*Stacks, error) {
	s := &Stacks{frames: sides.Views[report.New].Frames}
	var moved [2][]uint32
	var reroute [2]*routes
	if sides.Compared() {
		s.frames, moved[report.New], moved[report.Base] = frames.Union(s.frames, sides.Views[report.Base].Frames)
		s.alignment = alignment
		alignment.rename(s.frames, moved[report.Base])
		var err error
		reroute[report.Base], err = alignment.newRoutes(ctx, s.frames, sides.Views[report.New], moved[report.New])
		if err != nil {
			return nil, err
		}
	}
	var parts [2][]Stacks
	var header model.Header
	read := func() (err error) {
		header, err = sides.Each(func(side int, v *view.View) (model.Totals, error) {
			parts[side] = make([]Stacks, v.Parts())
			return v.Scan(ctx, func(part int, c *view.Cursor) {
				r := reader{side: uint32(side), frames: len(s.frames), moved: moved[side], routes: reroute[side], fold: v.Query.FoldRecursion}
				parts[side][part] = r.read(c, len(v.Values)/v.Parts()+1)
			})
		})
		return err
	}
	// Much of a profile's first classifying runs on one core, so it goes on beside the reading.
	jobs := []func() error{read, func() error { return s.findOrigins(ctx, sides, moved) }}
	if err := parallel.Do(len(jobs), func(i int) error { return jobs[i]() }); err != nil {
		return nil, err
	}
	all, count := slices.Concat(parts[:]...), 0
	for _, part := range all {
		count += len(part.all)
	}
	s.header, s.all = header, make([]stack, 0, count)
	for _, part := range all {
		for _, st := range part.all {
			st.block += uint32(len(s.blocks))
			s.all = append(s.all, st)
		}
		s.blocks = append(s.blocks, part.blocks...)
	}
	return s, nil
}

// findOrigins takes each frame's origin from the new side, or else from the base.
func (s *Stacks) findOrigins(ctx context.Context, sides report.Sides, moved [2][]uint32) error {
	s.origins = make([]model.Origin, len(s.frames))
	for side, v := range slices.Backward(sides.Views) {
		origins, err := v.Origins(ctx)
		if err != nil {
			return err
		}
		for frame := range uint32(len(v.Frames)) {
			at := frame
			if sides.Compared() {
				at = moved[side][frame]
			}
			s.origins[at] = *origins.Of(frame)
		}
	}
	return nil
}

// A reader reads the stacks of one side.
type reader struct {
	side   uint32
	frames int
	// moved has the tree's position of each of the side's frames, unless they are the same.
	moved []uint32
	// routes, unless nil, are the ways that the side's calls are drawn with.
	routes *routes
	fold   bool
}

func (r reader) read(c *view.Cursor, samples int) Stacks {
	part := Stacks{all: make([]stack, 0, samples)}
	var renumbered, rerouted, folded []uint32
	var used, room int // of the last block
	for c.Next() {
		stackFrames, moved := c.Frames(), r.moved
		if r.routes != nil {
			renumbered = appendMoved(renumbered[:0], stackFrames, moved)
			rerouted = r.routes.appendRerouted(rerouted[:0], renumbered)
			stackFrames, moved = rerouted, nil
		}
		if r.fold {
			folded = appendFolded(folded[:0], stackFrames)
			stackFrames = folded
		}
		if used+len(stackFrames) > room {
			used, room = 0, max(min(2*room+1024, blockSize), len(stackFrames))
			part.blocks = append(part.blocks, newBlock(room, r.frames))
		}
		last := len(part.blocks) - 1
		part.blocks[last].put(used, stackFrames, moved)
		part.all = append(part.all, stack{c.Value, uint32(last), uint32(used), uint32(used + len(stackFrames)), r.side})
		used += len(stackFrames)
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
