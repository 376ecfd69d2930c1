package describe

import (
	"slices"

	"proflens/internal/plain"
	"proflens/internal/tabular"
)

// A Table is the first rows of a report, worked out for text, Markdown or HTML. Its texts are safe to show on one line.
type Table struct {
	Headings []Heading
	Rows     [][]Cell
	// More counts the rows that are left out.
	More int
}

// Tabulate works out at most so many rows, or all for 0.
func Tabulate[T any](columns []Column[T], rows []T, most int) Table {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c Column[T]) bool { return c.Role == PathRole })
	shown := First(rows, most)
	t := Table{Rows: make([][]Cell, len(shown)), More: len(rows) - len(shown)}
	for _, c := range columns {
		h := c.Heading
		h.Title, h.Short, h.Tip = plain.Text(h.Title), plain.Text(h.Short), plain.Text(h.Tip)
		t.Headings = append(t.Headings, h)
	}
	for i, row := range shown {
		t.Rows[i] = make([]Cell, len(columns))
		for j, c := range columns {
			cell := c.Cell(row)
			cell.Text, cell.Note = plain.Text(cell.Text), plain.Text(cell.Note)
			t.Rows[i][j] = cell
		}
	}
	return t
}

// First returns at most so many rows, or all for 0.
func First[T any](rows []T, most int) []T {
	if most <= 0 {
		return rows
	}
	return rows[:min(most, len(rows))]
}

// Narrowed leaves out the columns whose Spare is above a rank.
func Narrowed[T any](columns []Column[T], spare int) []Column[T] {
	return slices.DeleteFunc(slices.Clone(columns), func(c Column[T]) bool { return c.Spare > spare })
}

// Folded makes one column of a name and a sentence about it, which becomes its note.
func Folded[T any](pair []Column[T]) []Column[T] {
	name, sentence := pair[0], pair[1]
	return []Column[T]{{Heading: name.Heading, Cell: func(row T) Cell {
		cell := name.Cell(row)
		cell.Note = sentence.Cell(row).Text
		return cell
	}}}
}

// Marked reports whether any change in the table stands out from noise.
func (t Table) Marked() bool {
	return slices.ContainsFunc(t.Rows, func(row []Cell) bool {
		return slices.ContainsFunc(row, func(c Cell) bool { return c.Beyond })
	})
}

// Label is the title that a table shows.
func (h Heading) Label() string {
	if h.Short == "" || h.Role == ShareRole {
		return h.Title
	}
	return h.Short
}

// Records returns the rows for CSV, unscaled. Of the fields, it has those that some column has, in the order given.
func Records[T any](columns []Column[T], rows []T, fields ...string) tabular.Table {
	var t tabular.Table
	var picked []Column[T]
	for _, field := range fields {
		if i := slices.IndexFunc(columns, func(c Column[T]) bool { return c.Field == field }); i >= 0 {
			t.Columns, picked = append(t.Columns, field), append(picked, columns[i])
		}
	}
	t.Rows = make([][]tabular.Cell, len(rows))
	for i, row := range rows {
		t.Rows[i] = make([]tabular.Cell, len(picked))
		for j, c := range picked {
			t.Rows[i][j] = c.Export(row)
		}
	}
	return t
}

// Constant returns a column for CSV with the same text in every row, to tell several tables apart in one file.
func Constant[T any](field, text string) Column[T] {
	return Column[T]{Heading: Heading{Field: field}, Cell: func(T) Cell { return Cell{Text: text} }}
}
