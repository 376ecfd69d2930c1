// Package tabular writes tables for spreadsheets and documents, such that text
// from a profile stays text in them.
package tabular

import (
	"bufio"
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
}

// Text returns a cell that no reader will take for a formula or for markup.
func Text(s string) Cell { return Cell{text: plain.Text(s)} }

// Int returns a cell with a whole number.
func Int(n int64) Cell { return Cell{strconv.FormatInt(n, 10), true} }

// Float returns a cell with a number, to at most four decimals.
func Float(x float64) Cell {
	return Cell{strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 4, 64), "0"), "."), true}
}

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

// WriteMarkdown writes a table with numbers aligned to the right.
func (t Table) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	line := func(row []Cell, text func(string) string) {
		for _, c := range row {
			if !c.number {
				c.text = text(c.text)
			}
			_, _ = out.WriteString("| " + c.text + " ") // Flush reports the error
		}
		_, _ = out.WriteString("|\n")
	}
	rule := make([]Cell, len(t.Columns))
	for i := range rule {
		rule[i] = Cell{"---", true}
		if len(t.Rows) > 0 && t.Rows[0][i].number {
			rule[i].text = "---:"
		}
	}
	line(t.header(), heading)
	line(rule, nil)
	for _, row := range t.Rows {
		line(row, codeSpan)
	}
	return out.Flush()
}

// heading leaves a plain title as it is, and guards one that came from a profile.
func heading(s string) string {
	if strings.ContainsAny(s, "\\`*_[]<>|&~$@:.#") {
		return codeSpan(s)
	}
	return s
}

// codeSpan keeps markup, links and mentions from being rendered.
func codeSpan(s string) string {
	if s == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	// Renderers disagree on whether a backslash before an escaped pipe ends the cell.
	s = strings.ReplaceAll(s, `\|`, `\ |`)
	return fence + strings.ReplaceAll(s, "|", `\|`) + fence
}
