package details

import (
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/details/listing"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const (
	codeLine       = 17
	codeSize       = 11.5
	figureWidth    = 56
	markWidth      = 10
	scrollbarWidth = 11
)

var mono = fyne.TextStyle{Monospace: true}

// code shows a listing in one raster: figures, line numbers and coloured text, on a ground as warm as the line is costly.
type code struct {
	widget.BaseWidget
	host   *panel.Host
	onEdit func()

	header model.Header
	rows   []listing.Row
	// notes follow the rows, and noteLines are those wrapped to the pane's width.
	notes, noteLines []string
	// hottest is the position of the costliest row, and digits the length of the last line number.
	hottest, digits int
	// widest is the width of the longest text, and 0 for a bare table of lines.
	widest float32
	// isDiff is set where the rows have the numbers of two versions.
	isDiff bool

	// cursor is the position of the selected row. matches, if set, passes the texts that a search marks.
	cursor  int
	matches func(string) bool
	// Fyne holds a click back while it waits for a second, so double clicks are counted here.
	tappedWhen time.Time

	// offset is how far the rows are scrolled. It finds the cursor's row when seek is set and there is a size.
	offset              fyne.Position
	seek, focused       bool
	dragging, scrolling bool
	raster              *canvas.Raster
	sheet               ink.Sheet
}

func newCode(host *panel.Host) *code {
	c := &code{host: host}
	c.raster = canvas.NewRaster(c.draw)
	c.raster.ScaleMode = canvas.ImageScalePixels
	c.ExtendBaseWidget(c)
	return c
}

func (c *code) show(h model.Header, rows []listing.Row, notes []string) {
	c.header, c.rows, c.notes = h, rows, notes
	c.hottest, c.digits, c.widest, c.offset, c.seek = 0, 3, 0, fyne.Position{}, true
	for i, row := range rows {
		if !row.OfBase && listing.Weight(row.Cost) > listing.Weight(rows[c.hottest].Cost) {
			c.hottest = i
		}
		c.digits = max(c.digits, len(strconv.Itoa(max(row.Line, row.Was))))
		c.widest = max(c.widest, ink.Type{Size: codeSize, Style: mono}.Width(textOf(row)))
	}
	c.isDiff = slices.ContainsFunc(rows, func(row listing.Row) bool { return row.Was > 0 })
	c.cursor = c.firstOfInterest()
	c.Refresh()
}

// firstOfInterest is the costliest row, or in a diff the edit nearest above the row whose cost changed most.
func (c *code) firstOfInterest() int {
	if !c.isDiff {
		return c.hottest
	}
	change := func(row listing.Row) int64 { return max(row.Cum-row.BaseCum, row.BaseCum-row.Cum) }
	most := 0
	for i, row := range c.rows {
		if change(row) > change(c.rows[most]) {
			most = i
		}
	}
	const inSight = 8
	for i := most; i >= max(0, most-inSight); i-- {
		if c.rows[i].Mark != "" {
			return i
		}
	}
	return most
}

func textOf(row listing.Row) string {
	var text strings.Builder
	for _, token := range row.Code {
		text.WriteString(token.Text)
	}
	return text.String()
}

// A figure is a column left of the line numbers.
type figure struct {
	title string
	of    func(listing.Row) string
}

// The widths from which flat, and then the share or the change, have room beside the text.
const roomForFlat, roomForAll = 460, 620

// figures returns the columns. Where room is short the text matters more, and hovering shows the rest.
func (c *code) figures() []figure {
	h, width := c.header, c.Size().Width
	amount := func(title string, value func(model.Cost) int64) figure {
		return figure{title, func(row listing.Row) string { return units.Format(value(row.Cost), h.Type.Unit) }}
	}
	flat, cum := amount("Flat", func(c model.Cost) int64 { return c.Flat }), amount("Cum", func(c model.Cost) int64 { return c.Cum })
	// In a diff, each side has a figure only beside its own lines, and the change is beside those that both have.
	unless := func(f figure, blank func(listing.Row) bool) figure {
		return figure{f.title, func(row listing.Row) string {
			if row.Mark != "" && blank(row) {
				return ""
			}
			return f.of(row)
		}}
	}
	sides := []figure{
		unless(amount("Base", func(c model.Cost) int64 { return c.BaseCum }), func(row listing.Row) bool { return row.Was == 0 }),
		unless(figure{"New", cum.of}, func(row listing.Row) bool { return row.Line == 0 }),
	}
	switch {
	case h.Compared && width >= roomForAll:
		scale := c.host.State().Scale
		change := figure{"Change", func(row listing.Row) string { return scale.FormatPartRatio(row.BaseCum, row.Cum) }}
		return append(sides, unless(change, func(listing.Row) bool { return true }))
	case h.Compared:
		return sides
	case width >= roomForAll:
		return []figure{flat, cum, {"Cum %", func(row listing.Row) string {
			if row.OfBase {
				return ""
			}
			return units.Percent(units.Share(row.Cum, h.Total))
		}}}
	case width >= roomForFlat || c.widest == 0:
		return []figure{flat, cum}
	}
	return []figure{cum}
}

// gutter returns the width of the figures and line numbers.
func (c *code) gutter() float32 {
	width := float32(len(c.figures()))*figureWidth + c.numberWidth() + look.Gap
	if c.isDiff {
		width += c.numberWidth() + markWidth
	}
	return width
}

func (c *code) numberWidth() float32 { return float32(c.digits)*7 + look.Gap }

// drawNumbers writes a row's line numbers, or their titles, and a diff's mark.
func (c *code) drawNumbers(was, line, mark string, middle float32, t ink.Type) {
	right := c.gutter() - look.Gap
	if c.isDiff {
		c.sheet.Text(mark, 0, middle, right+look.Gap/2, t)
		right -= markWidth
		c.sheet.Text(was, 0, middle, right-c.numberWidth(), t)
	}
	c.sheet.Text(line, 0, middle, right, t)
}

// page is the height that rows can fill below the titles, and extent the height of them all.
func (c *code) page() float32   { return c.Size().Height - codeLine }
func (c *code) extent() float32 { return float32(len(c.rows)+len(c.noteLines))*codeLine + look.Gap }

func (c *code) wrapNotes() {
	const mostLines = 8
	pen := ink.NewPen(look.SmallTextSize, fyne.TextStyle{})
	c.noteLines = nil
	for _, note := range c.notes {
		c.noteLines = append(c.noteLines, pen.Wrap(plain.Text(note), c.Size().Width-2*look.Gap-scrollbarWidth, mostLines)...)
	}
}

func (c *code) settle() {
	c.wrapNotes()
	if c.seek && c.page() > 0 {
		c.seek, c.offset.Y = false, float32(c.cursor-int(c.page()/2/codeLine))*codeLine
	}
	c.offset.X = max(0, min(c.offset.X, c.gutter()+c.widest+scrollbarWidth-c.Size().Width))
	c.offset.Y = max(0, min(c.offset.Y, c.extent()-c.page()))
}

// thumb returns the scrollbar's handle; its height is 0 when all rows are in sight.
func (c *code) thumb() (top, height float32) {
	if c.extent() <= c.page() {
		return 0, 0
	}
	height = max(c.page()*c.page()/c.extent(), min(28, c.page()/2))
	return codeLine + (c.page()-height)*c.offset.Y/(c.extent()-c.page()), height
}

func (c *code) draw(width, height int) image.Image {
	colors, size := look.Colors(), c.Size()
	c.settle()
	c.sheet.Reset(width, height, size, colors.Surface)
	small := ink.Type{Size: look.SmallTextSize, Color: colors.Muted}
	for i := int(c.offset.Y / codeLine); i < len(c.rows)+len(c.noteLines); i++ {
		top := float32(i+1)*codeLine - float32(int(c.offset.Y))
		if top > size.Height {
			break
		}
		if i < len(c.rows) {
			c.drawRow(i, top, colors)
		} else {
			c.sheet.Text(c.noteLines[i-len(c.rows)], look.Gap, top+codeLine/2+4, size.Width-look.Gap-scrollbarWidth, small)
		}
	}
	if top, length := c.thumb(); length > 0 {
		c.sheet.Box(size.Width-scrollbarWidth+3, top+2, scrollbarWidth-5, length-4, colors.Neutral)
	}
	c.sheet.Box(0, 0, size.Width+1, codeLine, colors.Stripe)
	small.Right = true
	for i, f := range c.figures() {
		c.sheet.Text(f.title, float32(i)*figureWidth, codeLine/2, figureWidth, small)
	}
	c.drawNumbers("Was", "Line", "", codeLine/2, small)
	return c.sheet.Release()
}

func (c *code) drawRow(i int, top float32, colors *look.Palette) {
	row := c.rows[i]
	width, gutter, middle := c.Size().Width+1, c.gutter(), top+codeLine/2
	if row.Gap {
		c.sheet.Box(0, middle, width, 1, colors.Line)
		return
	}
	if row.Heading != "" {
		c.sheet.Text(row.Heading, look.Gap, middle, width-2*look.Gap, ink.Type{Size: look.SmallTextSize, Color: colors.Warning})
		return
	}
	back := colors.Surface
	heat := min(1, units.Share(listing.Weight(row.Cost), listing.Weight(c.rows[c.hottest].Cost)))
	if heat > 0 && c.widest > 0 && !row.OfBase {
		back = look.Mix(back, colors.Bar, 0.08+0.3*heat)
	}
	c.sheet.Box(0, top, width, codeLine, back)
	switch {
	case c.matches != nil && c.matches(textOf(row)):
		c.sheet.Box(gutter-2, top, width, codeLine, colors.Selection)
	case row.Mark != "" && row.Line > 0:
		c.sheet.Box(gutter-2, top, width, codeLine, look.Mix(colors.Surface, colors.Accent, 0.16))
	case row.Mark != "":
		c.sheet.Box(gutter-2, top, width, codeLine, look.Mix(colors.Surface, colors.Muted, 0.16))
	case heat > 0 && c.widest == 0:
		c.sheet.Box(gutter, middle-4, float32(heat)*(width-gutter-2*look.Gap), 8, colors.Bar)
	}
	pen, scale := ink.NewPen(codeSize*c.sheet.Scale, mono), c.sheet.Scale
	x := (gutter - c.offset.X) * scale
	for _, token := range row.Code {
		x = pen.Draw(c.sheet.Image, token.Text, x, middle*scale, syntaxColor(token.Kind, colors))
	}
	c.sheet.Box(0, top, gutter-2, codeLine, back) // over text that is scrolled to the left
	t := ink.Type{Size: look.SmallTextSize, Color: colors.Text, Right: true, Figure: true}
	for column, f := range c.figures() {
		if row.Cost != (model.Cost{}) {
			c.sheet.Text(f.of(row), float32(column)*figureWidth, middle, figureWidth, t)
		}
	}
	number := func(line int) string {
		switch {
		case line > 0:
			return strconv.Itoa(line)
		case row.Mark == "":
			return "?"
		}
		return ""
	}
	t.Color = colors.Muted
	c.drawNumbers(number(row.Was), number(row.Line), row.Mark, middle, t)
	if i == c.cursor {
		edge := colors.Neutral
		if c.focused {
			edge = colors.Accent
		}
		c.sheet.Box(0, top, width, 1, edge)
		c.sheet.Box(0, top+codeLine-1, width, 1, edge)
	}
}

func syntaxColor(kind listing.Kind, colors *look.Palette) color.NRGBA {
	keyword, literal := color.NRGBA{0x8b, 0x2f, 0xb5, 0xff}, color.NRGBA{0x12, 0x6e, 0x4a, 0xff}
	if colors.Dark {
		keyword, literal = color.NRGBA{0xd8, 0xa2, 0xf5, 0xff}, color.NRGBA{0x86, 0xd6, 0xa8, 0xff}
	}
	return [...]color.NRGBA{
		listing.Plain: colors.Text, listing.Keyword: keyword, listing.Literal: literal, listing.Comment: colors.Muted, listing.Function: colors.Accent,
	}[kind]
}

// CreateRenderer implements fyne.Widget.
func (c *code) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.raster) }

// MinSize implements fyne.Widget.
func (*code) MinSize() fyne.Size { return fyne.NewSize(120, 3*codeLine) }
