package tree

import (
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
)

type column = grid.Column[*model.Node]

func cum(n *model.Node) int64      { return n.Cum }
func flat(n *model.Node) int64     { return n.Flat }
func baseCum(n *model.Node) int64  { return n.BaseCum }
func baseFlat(n *model.Node) int64 { return n.BaseFlat }

func spare(c column, rank int) column {
	c.Spare = rank
	return c
}

// columns are the figures and then the names. Upside down, a path has only one figure: what the leaf costs through it.
func columns(h model.Header, inverted bool, scale panel.Scale, matches func(model.Frame) bool) []column {
	unit, full := h.Type.Unit, max(h.Kept, h.Base.Kept)
	var all []column
	switch {
	case h.Compared:
		all = []column{
			grid.Amount("Before", unit, full, look.SecondBar, baseCum),
			grid.Amount("After", unit, full, look.Bar, cum),
			stacks.ChangeColumn("Change", unit, scale, func(n *model.Node) (int64, int64, model.Change) { return n.BaseCum, n.Cum, n.Change }),
		}
		if !inverted {
			all = append(all, spare(grid.Amount("Flat before", unit, 0, 0, baseFlat), 2), spare(grid.Amount("Flat after", unit, 0, 0, flat), 2))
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
	return append(all, names(matches), spare(depth, 3))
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
