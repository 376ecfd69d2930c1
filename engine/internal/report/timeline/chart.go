package timeline

import (
	"cmp"
	"context"
	"slices"

	"proflens/engine/internal/query/view"
	"proflens/internal/units"
	"proflens/model"
)

// A chart is the stacks of one lane in order of time.
type chart struct {
	steps  []step
	stacks [][]uint32 // from the root, with view.Inlined
}

// A step is an event, and the time that it is drawn over.
type step struct {
	from, to, weight int64
	stack            uint32
	// shared counts the frames that go on from the step before.
	shared uint32
}

func (l *Lanes) newChart(ctx context.Context, order []uint32) (*chart, error) {
	c := &chart{steps: make([]step, len(order))}
	stackOf, known := l.view.Stacks(), make([]uint32, len(l.passing)) // by sample, a position in c.stacks plus one
	length := l.lengths(order)
	for i, event := range order {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		sample := l.Samples[event]
		if known[sample] == 0 {
			stack := slices.Clone(stackOf(int(sample)))
			slices.Reverse(stack)
			c.stacks = append(c.stacks, stack)
			known[sample] = uint32(len(c.stacks))
		}
		s := step{from: l.Times[event], to: l.Times[event] + length(event), weight: l.weight(event), stack: known[sample] - 1}
		if i > 0 {
			previous := &c.steps[i-1]
			reach := previous.to
			if l.Duration(int(order[i-1])) == 0 {
				reach += previous.to - previous.from // samples come a little unevenly
			}
			if s.from <= reach {
				previous.to, s.shared = s.from, sharedFrames(c.stacks[previous.stack], c.stacks[s.stack])
			}
		}
		c.steps[i] = s
	}
	return c, nil
}

// lengths returns how long an event stands for. An instant stands for its value
// where that is a time, and otherwise for the lane's usual gap between samples.
func (l *Lanes) lengths(order []uint32) func(event uint32) int64 {
	const enough = 1000
	var gaps []int64
	for i := 1; i < len(order); i += len(order)/enough + 1 {
		gaps = append(gaps, l.Times[order[i]]-l.Times[order[i-1]])
	}
	slices.Sort(gaps)
	usual, unit := l.span/enough, units.Parse(l.header.Type.Unit)
	if len(gaps) > 0 {
		usual = gaps[(len(gaps)-1)/2]
	}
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

// A run is frames that have been on the stack since one step. It reaches from the run below up to its depth.
type run struct {
	depth, first int
	// before is the weight of the steps before the first, and flat of those since that end at its depth.
	before, flat int64
}

// Chart lays out a lane's stacks in order of time. The whole recording spans 0 to 1.
func (l *Lanes) Chart(ctx context.Context, lane model.LaneID, port model.Viewport) (model.Flame, error) {
	if err := l.check(lane); err != nil {
		return model.Flame{}, err
	}
	c, err := l.charts.Get(ctx, lane, func() (*chart, error) { return l.newChart(ctx, l.tracks[lane].byStart) })
	if err != nil {
		return model.Flame{}, err
	}
	name := l.list[lane].Name
	p := plotter{chart: c, frames: l.view.Frames, port: port, span: float64(l.span), runs: []run{{}}}
	p.pixel = (port.To - port.From) / float64(max(1, port.Pixels))
	p.boxes = []model.Node{{Frame: model.Frame{Name: name}, Cost: model.Cost{Cum: l.list[lane].Total}, HasChildren: len(c.steps) > 0, To: 1}}
	for i, s := range c.steps {
		if i%(1<<16) == 0 && ctx.Err() != nil {
			return model.Flame{}, ctx.Err()
		}
		p.endAbove(int(s.shared), i)
		if depth := len(c.stacks[s.stack]); depth > int(s.shared) {
			p.runs = append(p.runs, run{depth: depth, first: i, before: p.weight})
		}
		p.runs[len(p.runs)-1].flat += s.weight
		p.weight += s.weight
	}
	p.endAbove(0, len(c.steps))
	return p.flame(), nil
}

type plotter struct {
	*chart
	frames      []model.Frame
	port        model.Viewport
	span, pixel float64

	runs   []run
	weight int64 // of the steps so far
	boxes  []model.Node
}

// endAbove ends the frames above a depth, just before a step.
func (p *plotter) endAbove(depth, end int) {
	for top := len(p.runs) - 1; p.runs[top].depth > depth; top = len(p.runs) - 1 {
		r, below := &p.runs[top], p.runs[top-1].depth
		p.plot(r, max(depth, below), end)
		if below < depth {
			r.depth, r.flat = depth, 0
		} else {
			p.runs = p.runs[:top]
		}
	}
}

// plot adds the boxes of a run that lie above a depth, if they show.
func (p *plotter) plot(r *run, above, end int) {
	from, to := float64(p.steps[r.first].from)/p.span, min(float64(p.steps[end-1].to)/p.span, 1)
	if to-from < p.pixel || to <= from || to <= p.port.From || from >= p.port.To {
		return
	}
	stack := p.stacks[p.steps[r.first].stack]
	for depth := above + 1; depth <= r.depth && (p.port.MaxDepth == 0 || depth <= p.port.MaxDepth); depth++ {
		frame := stack[depth-1]
		box := model.Node{Frame: p.frames[frame&^view.Inlined], Depth: depth, Inlined: frame&view.Inlined != 0, From: from, To: to}
		box.Cum = p.weight - r.before
		if depth == r.depth {
			box.Flat = r.flat
		}
		box.HasChildren = box.Flat != box.Cum
		p.boxes = append(p.boxes, box)
	}
}

// flame puts the boxes in order, and numbers them.
func (p *plotter) flame() model.Flame {
	boxes := p.boxes
	slices.SortFunc(boxes, func(a, b model.Node) int { return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.From, b.From)) })
	parent := 0
	for i := 1; i < len(boxes); i++ {
		for boxes[parent].Depth < boxes[i].Depth-1 || boxes[parent].To < boxes[i].To {
			parent++
		}
		boxes[i].ID, boxes[i].Parent = model.NodeID(i), model.NodeID(parent)
	}
	return model.Flame{Boxes: boxes, Depth: boxes[len(boxes)-1].Depth}
}
