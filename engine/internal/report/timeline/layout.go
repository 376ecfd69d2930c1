package timeline

import (
	"cmp"
	"context"
	"math"
	"slices"

	"proflens/model"
)

// A run is frames that have been on the stack since one step. It reaches from the run below up to its depth.
type run struct {
	depth, first int
	// before is the weight of the steps before the first, and flat of those since that end at its depth.
	before, flat int64
}

type plotter struct {
	*Chart
	port  model.Viewport
	pixel float64

	runs   []run
	weight int64 // of the steps so far
	// picked is the latest step that stands for its pixel, and column that pixel.
	picked int
	column float64
	boxes  []model.Node
}

// Layout returns the boxes in a viewport. Of those under a pixel wide it keeps the
// stack that comes first in each pixel, or a long recording would look empty.
func (c *Chart) Layout(ctx context.Context, port model.Viewport) (model.Flame, error) {
	p := plotter{Chart: c, port: port, runs: []run{{}}, picked: -1, column: -1, boxes: []model.Node{c.root}}
	p.pixel = (port.To - port.From) / float64(max(1, port.Pixels))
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
		p.pick(i)
	}
	p.endAbove(0, len(c.steps))
	return p.flame(), nil
}

func (p *plotter) pick(i int) {
	from, to := p.place(i, i+1)
	if column := math.Floor(((from+to)/2 - p.port.From) / p.pixel); column > p.column && from < to {
		p.picked, p.column = i, column
	}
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
	from, to := p.place(r.first, end)
	if to-from < p.pixel && p.picked < r.first || to <= from || to <= p.port.From || from >= p.port.To {
		return
	}
	for depth := above + 1; depth <= r.depth && (p.port.MaxDepth == 0 || depth <= p.port.MaxDepth); depth++ {
		s := stay{first: r.first, end: end, depth: depth, cum: p.weight - r.before}
		if depth == r.depth {
			s.flat = r.flat
		}
		p.boxes = append(p.boxes, p.node(s, 0))
	}
}

// flame puts the boxes in order, and gives each its parent.
func (p *plotter) flame() model.Flame {
	boxes := p.boxes
	slices.SortFunc(boxes, func(a, b model.Node) int { return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.From, b.From)) })
	parent := 0
	for i := 1; i < len(boxes); i++ {
		for boxes[parent].Depth < boxes[i].Depth-1 || boxes[parent].To < boxes[i].To {
			parent++
		}
		boxes[i].Parent = boxes[parent].ID
	}
	return model.Flame{Boxes: boxes, Depth: boxes[len(boxes)-1].Depth}
}
