package tree

import (
	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/present"
)

type column = grid.Column[*model.Node]

// columns are the figures, the names and the depth.
func columns(rows []*model.Node, h model.Header, inverted bool, scale describe.Scale, noun string, matches func(model.Frame) bool) []column {
	figures := describe.TreeFigures(h, inverted, scale)
	all := present.Columns(figures, rows)
	for i, d := range figures {
		if d.Role == describe.AmountRole && !h.Compared {
			bar := look.Bar
			if d.Title == "Cum" {
				bar = look.SecondBar
			}
			all[i] = present.WithBars(all[i], d.Size, float64(h.Kept), bar)
		}
	}
	depth := present.Column(describe.TreeDepth(), nil)
	depth.Width, depth.Compare = 58, nil
	depth.Cell = func(n *model.Node) grid.Cell { return grid.Cell{Text: units.Count(int64(n.Depth)), Tone: look.Faint} }
	return append(all, names(noun, matches), depth)
}

func names(noun string, matches func(model.Frame) bool) column {
	c := present.Column(describe.Names(noun, func(n *model.Node) string { return n.Name }), nil)
	c.Width, c.Outline = 360, true
	c.Cell = func(n *model.Node) grid.Cell {
		cell := grid.Cell{Text: n.Name}
		if n.Inlined {
			cell.Badge = "inlined"
		}
		if matches != nil && !matches(n.Frame) {
			cell.Tone = look.Faint
		}
		return cell
	}
	return c
}
