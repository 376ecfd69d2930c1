package timeline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/internal/units"
	"proflens/model"
)

// A Chart is the stacks of one lane in order of time, as a tree whose root spans the
// whole recording. A node is one stay of a frame on the stack. It never changes.
type Chart struct {
	steps []step
	// stacks run from the root, with view.Inlined. The numbers after those of frames stand for model.Statuses.
	stacks  [][]uint32
	frames  []model.Frame
	origins *view.FrameOrigins
	header  model.Header
	root    model.Node
	span    float64
}

// A step is an event, and the time that it is drawn over.
type step struct {
	from, to, weight int64
	stack            uint32
	// shared counts the frames that go on from the step before.
	shared uint32
	// firstID is that of the first frame that does not. Deeper ones follow it.
	firstID model.NodeID
}

// Chart returns the flame chart of a lane.
func (l *Lanes) Chart(ctx context.Context, lane model.LaneID) (*Chart, error) {
	if err := l.check(lane); err != nil {
		return nil, err
	}
	return l.charts.Get(ctx, lane, func() (*Chart, error) { return l.newChart(ctx, l.list[lane]) })
}

func (l *Lanes) newChart(ctx context.Context, lane model.Lane) (*Chart, error) {
	origins, err := l.frameOrigins(ctx)
	if err != nil {
		return nil, err
	}
	order := l.inOrder(lane.ID)
	c := &Chart{steps: make([]step, len(order)), frames: l.view.Frames, origins: origins, header: l.header, span: float64(l.span)}
	c.root = model.Node{Frame: model.Frame{Name: lane.Name}, Cost: model.Cost{Cum: lane.Total}, HasChildren: len(order) > 0, To: 1}
	nodes := 1
	stackOf, known := l.view.Stacks(), make([]uint32, len(l.passing)) // by sample, a position in c.stacks plus one
	usual := l.usualGap(order)
	length := l.lengths(usual)
	for i, event := range order {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		sample := l.Samples[event]
		if known[sample] == 0 {
			stack := slices.Clone(stackOf(int(sample)))
			slices.Reverse(stack)
			if l.layerOf != nil {
				stack = append(stack, uint32(len(c.frames)+l.layer(sample)))
			}
			c.stacks = append(c.stacks, stack)
			known[sample] = uint32(len(c.stacks))
		}
		s := step{from: l.Times[event], to: l.Times[event] + length(event), weight: l.weight(event), stack: known[sample] - 1}
		if i > 0 {
			previous := &c.steps[i-1]
			reach := previous.to
			if l.Duration(int(order[i-1])) == 0 {
				reach += min(previous.to-previous.from, usual) // samples come a little unevenly
			}
			if s.from <= reach {
				previous.to, s.shared = s.from, sharedFrames(c.stacks[previous.stack], c.stacks[s.stack])
			}
		}
		s.firstID = model.NodeID(nodes)
		nodes += len(c.stacks[s.stack]) - int(s.shared)
		if nodes > math.MaxInt32 {
			return nil, fmt.Errorf("%w: the flame chart of %s would have over %s boxes", view.ErrQuery, lane.Name, units.Count(math.MaxInt32))
		}
		c.steps[i] = s
	}
	return c, nil
}

// inOrder returns the events of all of a lane's layers, in order of time.
func (l *Lanes) inOrder(lane model.LaneID) (order []uint32) {
	if l.layerOf == nil {
		return l.layers[lane][0].byStart
	}
	for _, t := range l.layers[lane] {
		order = append(order, t.byStart...)
	}
	slices.Sort(order)
	return order
}

// usualGap returns the median time from one of a lane's events to the next.
func (l *Lanes) usualGap(order []uint32) int64 {
	const enough = 1000
	var gaps []int64
	for i := 1; i < len(order); i += len(order)/enough + 1 {
		gaps = append(gaps, l.Times[order[i]]-l.Times[order[i-1]])
	}
	if len(gaps) == 0 {
		return l.span / enough
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// lengths returns how long an event stands for. An instant stands for its value
// where that is a time, and otherwise for the usual gap.
func (l *Lanes) lengths(usual int64) func(event uint32) int64 {
	unit := units.Parse(l.header.Type.Unit)
	return func(event uint32) int64 {
		switch duration := l.Duration(int(event)); {
		case duration > 0:
			return duration
		case unit.Dimension == units.Time:
			return int64(min(float64(view.Abs(l.weight(event)))*unit.Factor, float64(l.span)))
		}
		return max(usual, 1)
	}
}

func sharedFrames(a, b []uint32) uint32 {
	n := 0
	for n < len(a) && n < len(b) && (a[n]^b[n])&^view.Inlined == 0 {
		n++
	}
	return uint32(n)
}
