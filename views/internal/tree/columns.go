package tree

import (
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/sides"
)

type column = grid.Column[*model.Node]

func cum(n *model.Node) int64  { return n.Cum }
func flat(n *model.Node) int64 { return n.Flat }

func spare(c column, rank int) column {
	c.Spare = rank
	return c
}

// columns are the figures and then the names. Upside down, a path has only one figure: what the leaf costs through it.
func columns(rows []*model.Node, h model.Header, inverted bool, scale panel.Scale, matches func(model.Frame) bool) []column {
	unit, full := h.Type.Unit, h.Kept
	var all []column
	switch {
	case h.Compared:
		const base, next, change, ratio = 0, 1, 2, 3
		figure := sides.Figure[*model.Node]{
			Values: func(n *model.Node) (int64, int64) { return n.BaseCum, n.Cum },
			Change: func(n *model.Node) model.Change { return n.Change },
		}
		c := figure.Columns(rows, unit, scale)
		all = []column{spare(c[base], 0), spare(c[next], 0), c[change], spare(c[ratio], 1)}
		if !inverted {
			figure = sides.Figure[*model.Node]{Name: "flat", Spare: 2, Values: func(n *model.Node) (int64, int64) { return n.BaseFlat, n.Flat }}
			all = append(all, figure.Columns(nil, unit, scale)[:change]...)
		}
	case inverted:
		all = []column{grid.Amount("Flat", unit, full, look.Bar, cum), grid.Share("Flat %", h.Total, cum)}
		all[0].Tip = "The cost in the top row's function itself, when called through this path"
	default:
		all = []column{
			grid.Amount("Cum", unit, full, look.SecondBar, cum), grid.Share("Cum %", h.Total, cum),
			grid.Amount("Flat", unit, full, look.Bar, flat), spare(grid.Share("Flat %", h.Total, flat), 2),
		}
	}
	// Depth is there for exports, which have no indent, and for paths too deep to indent.
	depth := grid.Amount("Depth", "", 0, 0, func(n *model.Node) int64 { return int64(n.Depth) })
	depth.Width, depth.Compare = 58, nil
	depth.Cell = func(n *model.Node) grid.Cell { return grid.Cell{Text: units.Count(int64(n.Depth)), Tone: look.Faint} }
	return append(all, names(matches), spare(depth, 4))
}

func names(matches func(model.Frame) bool) column {
	c := grid.Text("Function", 360, 1, look.Plain, func(n *model.Node) string { return n.Name })
	c.Outline = true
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
