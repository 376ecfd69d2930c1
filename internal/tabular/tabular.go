// Package tabular writes tables for spreadsheets and documents, such that text
// from a profile stays text in them.
package tabular

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"proflens/internal/plain"
)

// A Table has as many cells in each row as it has columns.
type Table struct {
	Columns []string
	Rows    [][]Cell
}

// A Cell is a text or a number.
type Cell struct {
	text   string
	number bool
	// markup is set on a text that is Markdown already.
	markup bool
}

// Text returns a cell that no reader will take for a formula or for markup.
func Text(s string) Cell { return Cell{text: plain.Text(s)} }

// Int returns a cell with a whole number.
func Int(n int64) Cell { return Figure(strconv.FormatInt(n, 10)) }

// Float returns a cell with a number, to at most four decimals.
func Float(x float64) Cell {
	return Figure(strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 4, 64), "0"), "."))
}

// Figure returns a cell that is written as it is. Its text must not come from a profile.
func Figure(text string) Cell { return Cell{text: text, number: true} }

// WriteCSV writes comma-separated values.
func (t Table) WriteCSV(w io.Writer) error { return t.writeSeparated(w, ',') }

// WriteTSV writes tab-separated values, which spreadsheets take from the clipboard.
func (t Table) WriteTSV(w io.Writer) error { return t.writeSeparated(w, '\t') }

func (t Table) header() []Cell {
	cells := make([]Cell, len(t.Columns))
	for i, name := range t.Columns {
		cells[i] = Text(name)
	}
	return cells
}

func (t Table) writeSeparated(w io.Writer, separator rune) error {
	out := csv.NewWriter(w)
	out.Comma = separator
	var record []string
	for _, row := range append([][]Cell{t.header()}, t.Rows...) {
		record = record[:0]
		for _, c := range row {
			// A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it.
			if !c.number && strings.IndexAny(strings.TrimSpace(c.text), "=+-@") == 0 {
				c.text = "'" + c.text
			}
			record = append(record, c.text)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
