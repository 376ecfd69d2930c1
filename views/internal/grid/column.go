package grid

import (
	"cmp"
	"math"
	"slices"

	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// A Column says how to show, sort and export one aspect of a row.
type Column[T any] struct {
	// Title also identifies the column, for its sorting and its dragged width. Short, if set, is drawn instead.
	Title, Short string
	// A column without a title is not exported.
	// Tip explains the column when the mouse is over its title.
	Tip string
	// Width is the least that the column needs. Spare room is shared out by Grow.
	Width, Grow float32
	// Wish is the width at which the texts show whole; see WishFor. It is met before any column grows.
	Wish float32
	// Spare columns are left out when room is short, all those with the highest number first.
	// From Aside up, they also give way to a Wish.
	Spare int
	// Number sets the text to the right, shortens it rather than cut it, and sorts the largest first.
	Number bool
	// Outline puts the rows' indent and arrows into this column.
	Outline bool
	Cell    func(T) Cell
	// OnTap makes the cells links.
	OnTap func(T)
	// Compare sorts in ascending order, in the background. Without it the column does not sort.
	Compare func(a, b T) int
	// Value is the figure for export, under the title with its Unit. Without it, the cell's text is exported.
	Value func(T) tabular.Cell
	Unit  string
}

// Aside is the least Spare of a column that matters less than another's whole text.
const Aside = 10

// WishFor returns a Wish that suits most of the first rows, so that one huge name does not take the table.
func WishFor[T any](rows []T, text func(T) string) float32 {
	widths := firstWidths(rows, text)
	return widths[len(widths)-1-len(widths)/20]
}

// WidthFor returns a Width that suits all of the first rows. It is for figures, which say nothing once they are cut.
func WidthFor[T any](rows []T, text func(T) string) float32 {
	return slices.Max(firstWidths(rows, text))
}

// firstWidths returns what an empty cell and each of the first rows need, in rising order.
func firstWidths[T any](rows []T, text func(T) string) []float32 {
	const looked, widest, padding = 40, 520, 2*look.Gap + 2
	widths := []float32{padding}
	for _, row := range rows[:min(len(rows), looked)] {
		width := ink.Type{Size: look.TextSize}.Width(plain.Text(text(row)))
		widths = append(widths, min(float32(int(width))+padding, widest))
	}
	slices.Sort(widths)
	return widths
}

// A Cell is what is drawn. Its texts may come straight from a profile.
type Cell struct {
	Text string
	Tone look.Tone
	Bold bool
	// Bar runs from 0 to 1, in BarTone or else look.Bar: beside a number where the column is BarWidth wide, else under the text.
	Bar     float64
	BarTone look.Tone
	// Paint draws a small picture, such as a sparkline, into the room of the text.
	Paint func(sheet *ink.Sheet, x, top, width float32)
	// Badge is a short word after the text, such as "new".
	Badge     string
	BadgeTone look.Tone
	// Tip is shown on hover. A text that had to be cut is shown anyway.
	Tip string
}

// A Style is how a whole row is drawn.
type Style struct {
	Depth int
	// Branch draws an arrow, which points down when Open.
	Branch, Open bool
	Grey, Bold   bool
}

// BySize compares rows by the absolute value of a figure.
func BySize[T any](value func(T) float64) func(a, b T) int {
	return func(a, b T) int { return cmp.Compare(math.Abs(value(a)), math.Abs(value(b))) }
}

// heading returns the title as it is drawn.
func (c Column[T]) heading() string { return plain.Text(cmp.Or(c.Short, c.Title)) }

// least returns the width below which the title would be cut. A title that comes from a profile may be cut all the same.
func (c Column[T]) least() float32 {
	const longestTitle = 160
	title := ink.Type{Size: titleSize}.Width(c.heading())
	return max(narrowest, float32(int(min(title, longestTitle)))+1+2*look.Gap)
}

// A span is where a column lies.
type span struct {
	column   int
	x, width float32
}

// spans lays the columns out: dragged widths hold, spare columns go when room is short, and the rest grow or shrink.
func (g *Grid[T]) spans() []span {
	room := g.Size().Width - scrollbarWidth
	var spans []span
	var needed, wished float32
	for i, c := range g.columns {
		width := max(c.Width, c.least())
		spans = append(spans, span{column: i, width: width})
		needed += width
		wished += max(c.Wish-width, 0)
	}
	for needed+wished > room && len(spans) > 0 {
		most := slices.MaxFunc(spans, func(a, b span) int { return g.columns[a.column].Spare - g.columns[b.column].Spare })
		rank := g.columns[most.column].Spare
		if rank == 0 || rank < Aside && needed <= room {
			break
		}
		spans = slices.DeleteFunc(spans, func(s span) bool {
			if g.columns[s.column].Spare == rank {
				needed -= s.width
			}
			return g.columns[s.column].Spare == rank
		})
	}
	var grow, x float32
	for i, s := range spans {
		c := g.columns[s.column]
		if width, ok := g.dragged[c.Title]; ok {
			needed, spans[i].width = needed+width-s.width, width
		} else {
			grow += c.Grow
		}
	}
	for i, s := range spans {
		c := g.columns[s.column]
		if _, ok := g.dragged[c.Title]; !ok {
			more := max(min(c.Wish-s.width, room-needed), 0)
			needed, spans[i].width = needed+more, s.width+more
		}
	}
	for i, s := range spans {
		c := g.columns[s.column]
		if _, ok := g.dragged[c.Title]; !ok && c.Grow > 0 {
			spans[i].width = float32(int(max(s.width+(room-needed)*c.Grow/grow, c.least())))
		}
		spans[i].x = x
		x += spans[i].width
	}
	return spans
}

// WidthOf returns the width that a column has now, or 0 if it is left out.
func (g *Grid[T]) WidthOf(title string) float32 {
	for _, s := range g.spans() {
		if g.columns[s.column].Title == title {
			return s.width
		}
	}
	return 0
}
