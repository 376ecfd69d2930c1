package describe

import "proflens/model"

// TreeFigures returns the columns of a call tree's figures. With its leaves first,
// a path has only one figure: the flat cost of its top row, when called through that path.
func TreeFigures(h model.Header, inverted bool, scale Scale) []Column[*model.Node] {
	cum := func(n *model.Node) int64 { return n.Cum }
	flat := func(n *model.Node) int64 { return n.Flat }
	switch {
	case h.Compared:
		cums := Figure[*model.Node]{
			Values: func(n *model.Node) (int64, int64) { return n.BaseCum, n.Cum },
			Tested: func(n *model.Node) model.Change { return n.Change },
		}.Compare(h.Type.Unit, scale)
		cums.Base.Field, cums.New.Field = "base_cum", "cum"
		if inverted {
			return cums.All()
		}
		flats := Figure[*model.Node]{Name: "flat", Values: func(n *model.Node) (int64, int64) { return n.BaseFlat, n.Flat }}.Compare(h.Type.Unit, scale)
		flats.Base.Field, flats.New.Field = "base_flat", "flat"
		return append(cums.All(), flats.Base.Ranked(3), flats.New.Ranked(3))
	case inverted:
		through := Amount("Flat", "cum", h.Type.Unit, cum)
		through.Tip = "The cost in the top row's function itself, when called through this path"
		return []Column[*model.Node]{through, Share("Flat %", h.Total, cum)}
	}
	return []Column[*model.Node]{
		Amount("Cum", "cum", h.Type.Unit, cum), Share("Cum %", h.Total, cum),
		Amount("Flat", "flat", h.Type.Unit, flat), Share("Flat %", h.Total, flat).Ranked(2),
	}
}

// TreeDepth returns the column of depths, for exports, which have no indent, and for paths too deep to indent.
func TreeDepth() Column[*model.Node] {
	return Amount("Depth", "depth", "", func(n *model.Node) int64 { return int64(n.Depth) }).Ranked(4)
}
