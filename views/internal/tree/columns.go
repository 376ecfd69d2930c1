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

func cum(n *model.Node) int64  { return n.Cum }
func flat(n *model.Node) int64 { return n.Flat }

// columns are the figures and then the names. Upside down, a path has only one figure: what the leaf costs through it.
func columns(rows []*model.Node, h model.Header, inverted bool, scale describe.Scale, matches func(model.Frame) bool) []column {
	var all []column
	amount := func(title, tip string, bar look.Tone, value func(*model.Node) int64) []column {
		described := describe.Amount(title, "", h.Type.Unit, value)
		described.Tip = tip
		barred := present.WithBars(present.Column(described, nil), described.Size, float64(h.Kept), bar)
		return []column{barred, present.Column(describe.Share(title+" %", h.Total, value), nil)}
	}
	switch {
	case h.Compared:
		all = present.Columns(comparedColumns(h.Type.Unit, inverted, scale), rows)
	case inverted:
		all = amount("Flat", "How much of the first-level function's own cost came through these callers", look.Bar, cum)
	default:
		all = append(amount("Cum", "", look.SecondBar, cum), amount("Flat", "", look.Bar, flat)...)
		all[len(all)-1].Spare = 2
	}
	// Depth is there for exports, which have no indent, and for paths too deep to indent.
	depth := present.Column(describe.Amount("Depth", "", "", func(n *model.Node) int64 { return int64(n.Depth) }).Ranked(4), nil)
	depth.Width, depth.Compare = 58, nil
	depth.Cell = func(n *model.Node) grid.Cell { return grid.Cell{Text: units.Count(int64(n.Depth)), Tone: look.Faint} }
	return append(all, names(matches), depth)
}

func comparedColumns(unit string, inverted bool, scale describe.Scale) []describe.Column[*model.Node] {
	cums := describe.Figure[*model.Node]{
		Values: func(n *model.Node) (int64, int64) { return n.BaseCum, n.Cum },
		Tested: func(n *model.Node) model.Change { return n.Change },
	}.Compare(unit, scale)
	if inverted {
		return cums.All()
	}
	flats := describe.Figure[*model.Node]{
		Name:   "flat",
		Values: func(n *model.Node) (int64, int64) { return n.BaseFlat, n.Flat },
	}.Compare(unit, scale)
	return append(cums.All(), flats.Base.Ranked(3), flats.New.Ranked(3))
}

func names(matches func(model.Frame) bool) column {
	c := present.Column(describe.Names("Function", func(n *model.Node) string { return n.Name }), nil)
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
