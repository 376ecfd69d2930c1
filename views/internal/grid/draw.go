package grid

import (
	"cmp"
	"image"
	"image/color"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/plain"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// CreateRenderer implements fyne.Widget.
func (g *Grid[T]) CreateRenderer() fyne.WidgetRenderer { return renderer[T]{g} }

type renderer[T any] struct{ g *Grid[T] }

func (r renderer[T]) Layout(size fyne.Size) {
	r.g.raster.Resize(size)
	r.g.settle()
}

func (r renderer[T]) Refresh() {
	r.g.settle()
	r.g.hover.Resize(fyne.Size{})
	r.g.raster.Refresh()
}

func (r renderer[T]) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.g.raster, r.g.hover} }
func (renderer[T]) MinSize() fyne.Size             { return fyne.NewSize(120, HeaderHeight+look.RowHeight) }
func (renderer[T]) Destroy()                       {}

// page is the height that rows can fill, and extent the height of them all.
func (g *Grid[T]) page() float64   { return float64(g.Size().Height - HeaderHeight) }
func (g *Grid[T]) extent() float64 { return float64(len(g.rows)) * look.RowHeight }

// settle keeps the scroll position in range, and on the cursor if that was asked for.
func (g *Grid[T]) settle() {
	if g.follow && g.cursor >= 0 && g.page() > 0 {
		g.follow = false
		top := float64(g.cursor) * look.RowHeight
		if top < g.offset-2*look.RowHeight || top > g.offset+g.page()+look.RowHeight {
			g.offset = top - float64(int(g.page()/3/look.RowHeight))*look.RowHeight // after a jump, show the neighbours too
		}
		g.offset = min(max(g.offset, top+look.RowHeight-g.page()), top)
	}
	g.offset = max(min(g.offset, g.extent()-g.page()), 0)
}

// inSight returns the first row that shows, and the one after the last.
func (g *Grid[T]) inSight() (first, end int) {
	first = min(int(g.offset/look.RowHeight), len(g.rows))
	return first, max(min(int((g.offset+g.page())/look.RowHeight)+1, len(g.rows)), first)
}

func (g *Grid[T]) rowTop(row int) float32 {
	return HeaderHeight + float32(float64(row)*look.RowHeight-g.offset)
}

// thumb returns the scrollbar's handle; its height is 0 when all rows are in sight.
func (g *Grid[T]) thumb() (top, height float32) {
	if g.extent() <= g.page() {
		return 0, 0
	}
	length := max(g.page()*g.page()/g.extent(), min(28, g.page()/2))
	return HeaderHeight + float32((g.page()-length)*g.offset/(g.extent()-g.page())), float32(length)
}

// indentOf returns a row's indent. Deep trees slide left, so that the rows in sight keep room for their names.
func (g *Grid[T]) indentOf(depth int, width float32) float32 {
	levels := int(width / 2 / indent)
	deepest := 0
	for row, end := g.inSight(); row < end; row++ {
		deepest = max(deepest, g.style(row).Depth)
	}
	return float32(max(depth-max(deepest-levels, 0), 0)) * indent
}

// textRoom returns where a cell's text may lie, and whether its badge is drawn. A badge may shorten the text, but not until it cannot be read.
func (g *Grid[T]) textRoom(s span, style Style, cell Cell) (x, room float32, badged bool) {
	const legible = 90
	x, room = s.x+look.Gap, s.width-2*look.Gap
	if g.columns[s.column].Outline {
		shift := g.indentOf(style.Depth, s.width) + indent
		x, room = x+shift, room-shift
	}
	if cell.Badge == "" {
		return x, room, false
	}
	left := room - badgeWidth(cell.Badge) - look.Gap
	if left < min(ink.Type{Size: look.TextSize}.Width(plain.Text(cell.Text)), legible) && cell.Text != "" {
		return x, room, false
	}
	return x, left, true
}

func badgeWidth(text string) float32 { return ink.Type{Size: look.SmallTextSize}.Width(text) + 10 }

func (g *Grid[T]) draw(width, height int) image.Image {
	colors, size := look.Colors(), g.Size()
	g.sheet.Reset(width, height, size, colors.Surface)
	spans := g.spans()
	note := ""
	if len(g.rows) == 0 {
		note = g.Empty
	}
	if err := background.Guard(func() {
		for row, end := g.inSight(); row < end; row++ {
			g.drawRow(row, spans, colors)
		}
	}); err != nil {
		note = err.Error()
	}
	g.sheet.Text(plain.Text(note), look.Gap, HeaderHeight+look.RowHeight/2+2, size.Width-2*look.Gap, ink.Type{Size: look.TextSize, Color: colors.Muted})
	if top, length := g.thumb(); length > 0 {
		g.sheet.Box(size.Width-scrollbarWidth+3, top+2, scrollbarWidth-5, length-4, colors.Neutral)
	}
	g.drawHeader(spans, colors)
	if len(g.rows) > 0 {
		g.host.OnRowsDrawn()
	}
	return g.sheet.Release()
}

func (g *Grid[T]) drawHeader(spans []span, colors *look.Palette) {
	width := g.Size().Width + 1
	g.sheet.Box(0, 0, width, HeaderHeight, colors.Chrome)
	g.sheet.Box(0, HeaderHeight-1, width, 1, colors.Line)
	for i, s := range spans {
		c := g.columns[s.column]
		title := c.heading()
		t := ink.Type{Size: titleSize, Color: colors.Muted, Right: c.Number}
		room := s.width - 2*look.Gap
		if c.Title == g.sortBy && c.Compare != nil {
			t.Color = colors.Text
			x, dy := s.x+look.Gap+min(t.Width(title), room)+9, float32(-1)
			if c.Number {
				x = s.x + s.width - look.Gap - min(t.Width(title), room) - 9
			}
			if g.falling {
				dy = 1
			}
			g.sheet.Arrow(x, HeaderHeight/2, 0, dy, colors.Accent)
		}
		g.sheet.Text(title, s.x+look.Gap, HeaderHeight/2-0.5, room, t)
		if i > 0 {
			g.sheet.Box(s.x, 5, 1, HeaderHeight-11, colors.Line)
		}
	}
}

func (g *Grid[T]) drawRow(row int, spans []span, colors *look.Palette) {
	top, style := g.rowTop(row), g.style(row)
	back := colors.Surface
	switch {
	case g.selected(row) && g.focused:
		back = colors.Selection
	case g.selected(row):
		back = look.Mix(colors.Selection, colors.Chrome, 0.4)
	case row%2 == 1:
		back = colors.Stripe
	}
	if back != colors.Surface {
		g.sheet.Box(0, top, g.Size().Width+1, look.RowHeight, back)
	}
	if row == g.cursor && g.focused {
		g.sheet.Box(0, top, 2, look.RowHeight, colors.Accent)
	}
	if g.selected(row) {
		colors = colors.OnSelection()
	}
	for _, s := range spans {
		g.drawCell(g.columns[s.column].Cell(g.rows[row]), s, top, style, back, colors)
	}
}

func (g *Grid[T]) drawCell(cell Cell, s span, top float32, style Style, back color.NRGBA, colors *look.Palette) {
	column, middle := g.columns[s.column], top+look.RowHeight/2
	x, room, badged := g.textRoom(s, style, cell)
	t := ink.Type{Size: look.TextSize, Style: fyne.TextStyle{Bold: style.Bold || cell.Bold}, Color: colors.Of(cell.Tone), Right: column.Number, Figure: column.Number}
	bar := colors.Of(cmp.Or(cell.BarTone, look.Bar))
	if style.Grey {
		t.Color, bar = colors.Faint, colors.Neutral
	}
	switch share := float32(min(cell.Bar, 1)); {
	case share <= 0:
	case cell.Text == "":
		g.sheet.Box(x, middle-4, room*share, 8, bar)
	case column.Number && s.width >= BarWidth && t.Width(cell.Text) < numberWidth:
		g.sheet.Box(x, middle-3, room-numberWidth, 6, look.Mix(back, bar, 0.13))
		g.sheet.Box(x, middle-3, (room-numberWidth)*share, 6, bar)
	case room*share < 2: // so short a bar would read as a stray mark
	case column.Number:
		g.sheet.Box(x+room*(1-share), top+look.RowHeight-4, room*share, 2, bar)
	default:
		g.sheet.Box(x, top+look.RowHeight-3, room*share, 2, bar)
	}
	switch {
	case column.Outline && style.Branch && style.Open:
		g.sheet.Arrow(x-indent+4, middle, 0, 1, colors.Muted)
	case column.Outline && style.Branch:
		g.sheet.Arrow(x-indent+4, middle, 1, 0, colors.Muted)
	}
	if cell.Paint != nil {
		cell.Paint(&g.sheet, x, top, room)
	}
	end := g.sheet.Text(plain.Text(cell.Text), x, middle-0.5, room, t)
	if badged {
		tone, width := colors.Of(cmp.Or(cell.BadgeTone, look.Muted)), badgeWidth(cell.Badge)
		g.sheet.Box(end+look.Gap, top+3, width, look.RowHeight-6, look.Mix(back, tone, 0.15))
		g.sheet.Text(cell.Badge, end+look.Gap+5, middle-0.5, width, ink.Type{Size: look.SmallTextSize, Color: tone})
	}
}
