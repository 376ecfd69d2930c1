// Package present turns the description of a report into the columns of a grid.
package present

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"proflens/internal/describe"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
)

// Columns lays described columns out for rows.
func Columns[T any](described []describe.Column[T], rows []T) []grid.Column[T] {
	columns := make([]grid.Column[T], len(described))
	for i, d := range described {
		columns[i] = Column(d, rows)
	}
	// Of several paths, the last gives way first.
	aside := grid.Aside
	for i, d := range described {
		if d.Role == describe.PathRole {
			columns[i].Spare = aside
			aside++
		}
	}
	return columns
}

// NamesFirst returns the columns with the names before the figures.
func NamesFirst[T any](columns []grid.Column[T]) []grid.Column[T] {
	names := slices.IndexFunc(columns, func(c grid.Column[T]) bool { return !c.Number })
	return slices.Concat(columns[names:], columns[:names])
}

// Column lays one column out. The rows give a text its width, and a change the length of its bar.
func Column[T any](d describe.Column[T], rows []T) grid.Column[T] {
	text := func(row T) string { return d.Cell(row).Text }
	c := grid.Column[T]{
		Title: d.Title, Short: d.Short, Tip: d.Tip, Unit: d.Unit, Spare: d.Spare, Number: d.IsFigure(), Value: d.Value,
		Cell:    func(row T) grid.Cell { return Cell(d.Cell(row)) },
		Compare: comparison(d),
	}
	switch d.Role {
	case describe.NameRole:
		c.Width, c.Grow, c.Wish = 200, 3, grid.WishFor(rows, text)
	case describe.PathRole:
		c.Width, c.Grow = min(max(grid.WishFor(rows, text), 64), 160), 0.6
	case describe.AmountRole:
		c.Width = 88
	case describe.ShareRole:
		c.Width = 62
	case describe.SideRole:
		c.Width = 78
	case describe.RatioRole:
		c.Width = 68
	case describe.RemarkRole:
		c.Width = grid.WidthFor(rows, text)
	case describe.ChangeRole:
		c.Width = 88
		c = withChangeBars(c, d, rows)
	}
	return c
}

func comparison[T any](d describe.Column[T]) func(a, b T) int {
	switch {
	case d.Tie != nil:
		bySize, byTie := grid.BySize(d.Size), grid.BySize(d.Tie)
		return func(a, b T) int {
			if order := bySize(a, b); order != 0 {
				return order
			}
			return byTie(a, b)
		}
	case d.Size != nil:
		return grid.BySize(d.Size)
	case d.IsFigure():
		return nil
	}
	return func(a, b T) int { return strings.Compare(d.Cell(a).Text, d.Cell(b).Text) }
}

func withChangeBars[T any](c grid.Column[T], d describe.Column[T], rows []T) grid.Column[T] {
	c = WithBars(c, d.Size, Largest(rows, d.Size), look.Plain)
	barred := c.Cell
	c.Cell = func(row T) grid.Cell {
		cell := barred(row)
		cell.BarTone = cell.Tone
		if cell.Tone == look.Faint || cell.Tone == look.Muted {
			cell.BarTone = look.Neutral
		}
		return cell
	}
	return c
}

// WithBars gives a column's cells bars that are full at the size full. With 0 there are none.
func WithBars[T any](c grid.Column[T], size func(T) float64, full float64, tone look.Tone) grid.Column[T] {
	bare := c.Cell
	c.Cell = func(row T) grid.Cell {
		cell := bare(row)
		if full != 0 {
			cell.Bar, cell.BarTone = math.Abs(size(row)/full), tone
		}
		return cell
	}
	return c
}

// Largest returns the largest absolute size among rows.
func Largest[T any](rows []T, size func(T) float64) float64 {
	var most float64
	for _, row := range rows {
		most = max(most, math.Abs(size(row)))
	}
	return most
}

// Cell returns a described cell as the grid draws it.
func Cell(c describe.Cell) grid.Cell {
	return grid.Cell{Text: c.Text, Tone: Tone(c.Tone), Bold: c.Beyond, Badge: c.Badge, BadgeTone: Tone(c.BadgeTone), Tip: cmp.Or(c.Tip, c.Note)}
}

// Tone returns the theme's tone for a described one.
func Tone(t describe.Tone) look.Tone { return tones[t] }

var tones = map[describe.Tone]look.Tone{
	describe.Muted: look.Muted, describe.Faint: look.Faint, describe.Warning: look.Warning,
	describe.Regressed: look.Regressed, describe.Improved: look.Improved,
}
