package tree

import (
	"context"
	"slices"

	"proflens/engine/internal/query/frames"
	"proflens/engine/internal/query/view"
	"proflens/model"
)

// An Alignment says how to draw the base side in the shape of the new one, so that refactored code
// is one tower. With the detour wrap, the base stack main;work is drawn as main;wrap;work if the new side calls so.
type Alignment struct {
	// Renamed gives the new name of each frame that the base side has under another.
	Renamed map[string]string
	// Detours are the frames that only one side passes on its way to their callees.
	Detours []string
}

// rename points the base side's frames at their new names.
func (a Alignment) rename(all []model.Frame, base []uint32) {
	for i := 0; len(a.Renamed) > 0 && i < len(base); i++ {
		if name, ok := a.Renamed[all[base[i]].Name]; ok {
			if at, found := frames.Find(all, name); found {
				base[i] = at
			}
		}
	}
}

// A call leads from one frame that is no detour to the next. Its caller is top at the root of a stack.
type call struct{ caller, callee uint32 }

const top = ^uint32(0)

// A way is the detours that a call passes, leaf first, and how much cost takes it.
type way struct {
	frames []uint32
	cost   int64
}

// routes hold the ways of the new side's calls. All frames are positions in the tree.
type routes struct {
	isDetour []bool
	ways     map[call][]way
}

// newRoutes reads the new side, whose frames have the given positions. It returns nil where there is no detour.
func (a Alignment) newRoutes(ctx context.Context, all []model.Frame, v *view.View, positions []uint32) (*routes, error) {
	r := &routes{isDetour: make([]bool, len(all)), ways: map[call][]way{}}
	for _, name := range a.Detours {
		if at, found := frames.Find(all, name); found {
			r.isDetour[at] = true
		}
	}
	if !slices.Contains(r.isDetour, true) {
		return nil, nil
	}
	var stack []uint32
	_, err := v.ScanInOrder(ctx, func(c *view.Cursor) {
		for c.Next() {
			stack = appendMoved(stack[:0], c.Frames(), positions)
			r.eachCall(stack, func(k call, _ uint32, passed []uint32) {
				ways := r.ways[k]
				if at := slices.IndexFunc(ways, func(w way) bool { return slices.Equal(w.frames, passed) }); at >= 0 {
					ways[at].cost += view.Abs(c.Value)
				} else if len(ways) < maxWays {
					r.ways[k] = append(ways, way{slices.Clone(passed), view.Abs(c.Value)})
				}
			})
		}
	})
	return r, err
}

// maxWays bounds the ways of one call, of which a recursive detour has one for each depth.
const maxWays = 64

func appendMoved(to, stack, positions []uint32) []uint32 {
	for _, frame := range stack {
		to = append(to, positions[frame&^view.Inlined]|frame&view.Inlined)
	}
	return to
}

// eachCall visits the calls of a stack from its leaf up, each with the callee's frame and the detours above
// that. Detours at the leaf lead to no callee, and are left out.
func (r *routes) eachCall(stack []uint32, visit func(k call, callee uint32, passed []uint32)) {
	isDetour := func(at int) bool { return at < len(stack) && r.isDetour[stack[at]&^view.Inlined] }
	for at := r.leafDetours(stack); at < len(stack); {
		next := at + 1
		for isDetour(next) {
			next++
		}
		k := call{top, stack[at] &^ view.Inlined}
		if next < len(stack) {
			k.caller = stack[next] &^ view.Inlined
		}
		visit(k, stack[at], stack[at+1:next])
		at = next
	}
}

func (r *routes) leafDetours(stack []uint32) (n int) {
	for n < len(stack) && r.isDetour[stack[n]&^view.Inlined] {
		n++
	}
	return n
}

// appendRerouted appends a base stack in which each call takes the new side's costliest way.
// A call that the new side lacks stays as it is.
func (r *routes) appendRerouted(to, stack []uint32) []uint32 {
	to = append(to, stack[:r.leafDetours(stack)]...)
	r.eachCall(stack, func(k call, callee uint32, passed []uint32) {
		var most int64
		for _, w := range r.ways[k] {
			if w.cost > most {
				passed, most = w.frames, w.cost
			}
		}
		to = append(append(to, callee), passed...)
	})
	return to
}
