package diff

import (
	"slices"

	"proflens/internal/describe"
	"proflens/views/internal/grid"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/present"
)

// waterfallColumns are the steps' names, their bars and their figures. They do not sort, since the order is that of the sum.
func waterfallColumns(steps []describe.Step, unit string) []grid.Column[describe.Step] {
	columns := present.NamesFirst(present.Columns(describe.Breakdown(steps, unit), steps))
	name := &columns[0]
	name.Width, name.Grow, name.Compare = 240, 2, nil
	name.Wish += 90 // for a badge
	name.Outline = slices.ContainsFunc(steps, func(s describe.Step) bool { return s.Nested })
	if len(steps) == 0 || !steps[0].Bar.Total {
		return columns
	}
	for i, c := range columns {
		if c.Spare > 2 { // the number of samples matters less than legible bars
			columns[i].Spare = grid.Aside
		}
	}
	return slices.Insert(columns, 1, grid.Column[describe.Step]{
		Short: "From base to new", Tip: "Each bar starts where the one before it ends. A hollow bar is no finding", Width: 130, Wish: 220, Grow: 3,
		Cell: func(s describe.Step) grid.Cell {
			return grid.Cell{Paint: func(sheet *ink.Sheet, x, top, width float32) { paintStep(sheet, s, x, top, width) }}
		},
	})
}

func paintStep(sheet *ink.Sheet, s describe.Step, x, top, width float32) {
	const margin, thinnest, gap = 4, 2, 3
	b, colors := s.Bar, look.Colors()
	if b == (describe.Bar{}) {
		return
	}
	width -= thinnest
	from, to := x+width*float32(b.From), x+width*float32(b.To)
	left, length, height := min(from, to), max(from-to, to-from, thinnest), float32(look.RowHeight-2*margin)
	tone := colors.Of(present.Tone(b.Tone))
	if b.Total {
		tone = colors.Neutral
	}
	// Thin lines join each bar to its neighbours.
	switch {
	case !b.Total:
		sheet.Box(from, top, 1, margin, colors.Muted)
		sheet.Box(to, top+margin+height, 1, margin, colors.Muted)
	case s.Name == describe.BaseTotal:
		sheet.Box(to, top+margin+height, 1, margin, colors.Muted)
	default:
		sheet.Box(to, top, 1, margin, colors.Muted)
	}
	switch {
	case b.Cut: // a break shows that the axis does not start at zero
		sheet.Box(left, top+margin, 2*gap, height, tone)
		sheet.Box(left+3*gap, top+margin, length-3*gap, height, tone)
	case b.Hollow && length > thinnest:
		sheet.Box(left, top+margin, length, height, tone)
		sheet.Box(left+1, top+margin+1, length-2, height-2, colors.Surface)
	default:
		sheet.Box(left, top+margin, length, height, tone)
	}
}
