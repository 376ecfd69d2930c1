package publish

import (
	"container/heap"
	"context"
	"maps"
	"slices"

	"proflens/engine/internal/report/tree"
	"proflens/model"
)

// These keep a report to some hundred kilobytes, whatever the profile.
const (
	// widestBoxes is how many boxes are chosen for their width alone.
	widestBoxes = 3000
	// A listed function gets up to pathsEach paths while there are fewer than usualBoxes, and its heaviest up to mostBoxes.
	pathsEach  = 5
	usualBoxes = 6000
	mostBoxes  = 30_000
)

// A choice is the nodes of a tree that get a box. It holds the callers of each.
type choice struct {
	tree  *tree.Tree
	nodes map[model.NodeID]bool
}

// addWidest chooses the boxes that are widest, in the whole graph or within a zoom.
func (c choice) addWidest(ctx context.Context, zoom Span) error {
	waiting := &candidates{{}}
	for waiting.Len() > 0 && len(c.nodes) < widestBoxes {
		id := heap.Pop(waiting).(candidate).id
		c.nodes[id] = true
		children, err := c.tree.Children(ctx, id)
		if err != nil {
			return err
		}
		for _, n := range children {
			width := max(n.To-n.From, (min(n.To, zoom.To)-max(n.From, zoom.From))/(zoom.To-zoom.From))
			if width > 0 {
				// Depth counts against a box, or one very deep stack would take all the room.
				heap.Push(waiting, candidate{n.ID, width / (1 + float64(n.Depth)/100)})
			}
		}
	}
	return nil
}

// addPaths chooses the heaviest path of each frame, and then more of them while there is room.
func (c choice) addPaths(ctx context.Context, places map[string][]model.Place) error {
	names := slices.Sorted(maps.Keys(places))
	for rank, room := 0, mostBoxes; rank < pathsEach; rank, room = rank+1, usualBoxes {
		for _, name := range names {
			if rank >= len(places[name]) || len(c.nodes)+int(places[name][rank].Depth) > room {
				continue
			}
			n, err := c.tree.Reveal(ctx, places[name][rank])
			if err != nil {
				return err
			}
			c.addPath(n)
		}
	}
	return nil
}

func (c choice) addPath(n model.Node) {
	for n.To > n.From && !c.nodes[n.ID] {
		c.nodes[n.ID] = true
		n = c.tree.Node(n.Parent)
	}
}

// A box is a chosen node, or stands for a run of siblings that were left out.
type box struct {
	model.Node
	leftOut int
	// widthless is the cost that no box below it shows: that of children without width, as the code that
	// is gone is under model.WidthsNew, and the little that folded frames cost themselves.
	widthless model.Cost
}

// boxes returns each box before those below it, and siblings from left to right.
func (c choice) boxes(ctx context.Context) (all []box, err error) {
	for pending := []box{{Node: c.tree.Node(0)}}; len(pending) > 0; {
		b := pending[len(pending)-1]
		all, pending = append(all, b), pending[:len(pending)-1]
		if b.leftOut > 0 {
			continue
		}
		children, err := c.tree.Children(ctx, b.ID)
		if err != nil {
			return nil, err
		}
		all[len(all)-1].widthless = widthless(b.Node, children)
		row := c.row(children)
		slices.Reverse(row)
		pending = append(pending, row...)
	}
	return all, nil
}

func widthless(parent model.Node, children []model.Node) model.Cost {
	rest := model.Cost{Cum: parent.Cum - parent.Flat, BaseCum: parent.BaseCum - parent.BaseFlat}
	for _, n := range children {
		if n.To > n.From {
			rest.Cum -= n.Cum
			rest.BaseCum -= n.BaseCum
		}
	}
	return rest
}

// drawn returns the nodes that have a box of their own.
func drawn(boxes []box) (nodes []model.Node) {
	for _, b := range boxes {
		if b.leftOut == 0 {
			nodes = append(nodes, b.Node)
		}
	}
	return nodes
}

func (c choice) row(siblings []model.Node) (row []box) {
	for _, n := range siblings {
		switch last := len(row) - 1; {
		case n.To <= n.From:
		case c.nodes[n.ID]:
			row = append(row, box{Node: n})
		case last < 0 || row[last].leftOut == 0:
			row = append(row, box{Node: n, leftOut: 1})
		default:
			run := &row[last]
			run.To = n.To
			run.Cum += n.Cum
			run.BaseCum += n.BaseCum
			run.leftOut++
		}
	}
	return row
}

type candidate struct {
	id    model.NodeID
	width float64
}

// candidates are a heap with the widest on top.
type candidates []candidate

func (c candidates) Len() int           { return len(c) }
func (c candidates) Less(i, j int) bool { return c[i].width > c[j].width }
func (c candidates) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)        { *c = append(*c, x.(candidate)) }

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}
