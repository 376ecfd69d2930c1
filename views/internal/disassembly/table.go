package disassembly

import (
	"image/color"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/search"
	"proflens/internal/tabular"
	"proflens/views/internal/grid"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/present"
)

const (
	codeSize  = 12
	laneWidth = 7
)

// A table's rows are positions in its panel's.
type table struct {
	*grid.Grid[int]
	p *Panel
	// lastHot is the row to which the key for the hottest has led last, or -1.
	lastHot int
	// matches is nil without a search.
	matches func(string) bool
}

func newTable(p *Panel) *table {
	t := &table{Grid: grid.New[int](p.host), p: p, lastHot: -1}
	t.Key, t.OnActivate, t.OnRune, t.Menu = strconv.Itoa, p.follow, p.typedRune, p.menu
	t.OnKey = func(key fyne.KeyName) bool {
		if key == fyne.KeyBackspace {
			p.goBack()
		}
		return key == fyne.KeyBackspace
	}
	return t
}

func (t *table) setSearch(text string) {
	t.matches = nil
	if text != "" {
		t.matches = search.Text(text)
	}
	t.Refresh()
}

func (t *table) reveal(at int) { t.Reveal(strconv.Itoa(at)) }

// show takes the panel's rows.
func (t *table) show() {
	rows := t.p.rows
	positions := make([]int, len(rows))
	lanes, highest := 0, uint64(0)
	for i, r := range rows {
		positions[i] = i
		lanes, highest = max(lanes, utf8.RuneCountInString(r.Arrows)), max(highest, r.Address)
	}
	var columns []grid.Column[int]
	for _, described := range describe.Code(t.p.report) {
		c := present.Column(described, nil)
		switch c.Title {
		case "Cum":
			c = present.WithBars(c, described.Size, present.Largest(rows, described.Size), look.Bar)
			c.Width = grid.BarWidth + look.Gap
		case describe.AddressTitle:
			c.Width, c.Grow, c.Wish = codeType().Width(strconv.FormatUint(highest, 16))+2*look.Gap+2, 0, 0
			c = t.inCodeType(c)
		case describe.JumpsTitle:
			c = grid.Column[describe.CodeRow]{Width: float32(lanes)*laneWidth + look.Gap}
		case describe.InstructionTitle:
			c.Width = 370
			c = t.inCodeType(c)
		}
		columns = append(columns, t.byPosition(c))
	}
	t.lastHot = -1
	t.SetCursor("")
	t.Set(columns, positions)
	t.ScrollToTop()
}

// byPosition adapts a column, which does not sort. The one without cells is that of the jumps.
func (t *table) byPosition(c grid.Column[describe.CodeRow]) grid.Column[int] {
	rows := t.p.rows
	out := grid.Column[int]{Title: c.Title, Short: c.Short, Tip: c.Tip, Unit: c.Unit, Width: c.Width, Grow: c.Grow, Spare: c.Spare, Number: c.Number}
	if c.Cell == nil {
		out.Cell = func(at int) grid.Cell {
			return grid.Cell{Paint: func(sheet *ink.Sheet, x, top, width float32) { t.drawArrows(sheet, at, x+width+look.Gap, top) }}
		}
		return out
	}
	out.Cell = func(at int) grid.Cell { return c.Cell(rows[at]) }
	out.Value = func(at int) tabular.Cell { return c.Value(rows[at]) }
	return out
}

func codeType() ink.Type { return ink.Type{Size: codeSize, Style: fyne.TextStyle{Monospace: true}} }

// inCodeType sets a column's texts in letters of equal width.
func (t *table) inCodeType(c grid.Column[describe.CodeRow]) grid.Column[describe.CodeRow] {
	written := c.Cell
	c.Value = func(r describe.CodeRow) tabular.Cell { return tabular.Text(strings.TrimSpace(written(r).Text)) }
	c.Cell = func(r describe.CodeRow) grid.Cell {
		cell, style := written(r), codeType()
		text := plain.Text(cell.Text)
		style.Color = look.Colors().Of(cell.Tone)
		style.Style.Bold = r.Kind == describe.RoutineRow
		if t.matches != nil && t.matches(strings.TrimSpace(cell.Text)) {
			style.Color = look.Colors().Accent
		}
		tip := cell.Tip
		if room := t.WidthOf(c.Title) - 2*look.Gap; style.Width(text) > room {
			// Cut in the middle, code would read as other code.
			text = text[:ink.NewPen(style.Size, style.Style).Head(text, room-2*style.Size)] + "…"
			tip = strings.TrimSpace(cell.Text)
		}
		return grid.Cell{Tip: tip, Paint: func(sheet *ink.Sheet, x, top, width float32) {
			sheet.Text(text, x, top+look.RowHeight/2-0.5, width, style)
		}}
	}
	return c
}

// drawArrows draws a row's slice of the jumps up to an edge on the right. The jump under the cursor stands out.
func (t *table) drawArrows(sheet *ink.Sheet, at int, right, top float32) {
	colors, middle := look.Colors(), top+look.RowHeight/2
	centre := func(lane int) float32 { return right - (float32(lane)+0.5)*laneWidth }
	draw := func(lane int, strokes describe.Strokes, thickness float32, c color.NRGBA) {
		x := centre(lane)
		if strokes&describe.Up != 0 {
			sheet.Box(x, top, thickness, look.RowHeight/2+thickness, c)
		}
		if strokes&describe.Down != 0 {
			sheet.Box(x, middle, thickness, look.RowHeight/2, c)
		}
		if strokes&describe.Left != 0 {
			sheet.Box(x-laneWidth/2.0, middle, laneWidth/2.0+1, thickness, c)
		}
		if strokes&describe.Right != 0 {
			sheet.Box(x, middle, laneWidth/2.0+1, thickness, c)
		}
	}
	marks := []rune(t.p.rows[at].Arrows)
	for i, mark := range marks {
		switch mark {
		case describe.Arrival:
			draw(0, describe.Left, 1, colors.Faint)
			sheet.Arrow(centre(0)+1, middle+0.5, 1, 0, colors.Faint)
		case describe.GoesUp:
			sheet.Arrow(centre(0), middle, 0, -1, colors.Faint)
		case describe.GoesOn:
			sheet.Arrow(centre(0), middle, 0, 1, colors.Faint)
		default:
			draw(len(marks)-1-i, describe.StrokesOf(mark), 1, colors.Faint)
		}
	}

	cursor, ok := t.Current()
	if !ok || t.p.rows[cursor].Jump.Lane == 0 {
		return
	}
	jump := t.p.rows[cursor].Jump
	first, last := min(jump.From, jump.To), max(jump.From, jump.To)
	if first < at && at <= last {
		draw(jump.Lane, describe.Up, 2, colors.Accent)
	}
	if first <= at && at < last {
		draw(jump.Lane, describe.Down, 2, colors.Accent)
	}
	if at == first || at == last {
		sheet.Box(centre(jump.Lane), middle, float32(jump.Lane)*laneWidth+2, 2, colors.Accent)
	}
	if at == jump.To {
		sheet.Arrow(centre(0)+2, middle+1, 1, 0, colors.Accent)
	}
}
