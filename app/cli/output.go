package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"proflens/internal/plain"
	"proflens/internal/tabular"
	"proflens/internal/units"
	"proflens/model"
)

// textRows is how many rows text shows unless told otherwise.
const textRows = 30

// limit returns the rows to show, and how many remain.
func limit[T any](o *options, rows []T) (shown []T, remaining int) {
	n := o.nodeCount
	if n < 0 && o.format == "text" {
		n = textRows
	}
	if n <= 0 || n >= len(rows) {
		return rows, 0
	}
	return rows[:n], len(rows) - n
}

// each maps rows to a slice that is never nil, and so never null in JSON.
func each[T, U any](rows []T, convert func(T) U) []U {
	converted := make([]U, len(rows))
	for i, row := range rows {
		converted[i] = convert(row)
	}
	return converted
}

func writeJSON[T any](in *invocation, document T) error {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	// JSON lets through some characters that would steer a terminal.
	text, written := b.Bytes(), 0
	for i := 0; i < len(text); i++ {
		if text[i] < 0x7f {
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if plain.Text(string(r)) != string(r) {
			in.printf(`%s\u%04x`, text[written:i], r)
			written = i + size
		}
		i += size - 1
	}
	_, err := in.out.Write(text[written:])
	return err
}

func (in *invocation) writeCSV(columns string, rows [][]tabular.Cell) error {
	return tabular.Table{Columns: strings.Split(columns, ","), Rows: rows}.WriteCSV(in.out)
}

// printTable aligns every column but the last, which is text, to the right.
func (in *invocation) printTable(rows [][]string, remaining int) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row[:len(row)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row[:len(row)-1] {
			fmt.Fprintf(&line, " %*s ", widths[i], cell)
		}
		in.printf("%s\n", strings.TrimRight(line.String()+" "+plain.Text(row[len(row)-1]), " "))
	}
	if remaining > 0 {
		in.printf(" … %d more rows; --nodecount 0 shows all\n", remaining)
	}
}

// A scale writes the values of one report.
type scale struct{ model.Header }

func (s scale) value(v int64) string { return units.Format(v, s.Type.Unit) }

func (s scale) share(v int64) string { return units.Percent(units.Share(v, s.Total)) }

// figures returns a value with its share, or in a comparison both sides.
func (s scale) figures(value, base int64) []string {
	if s.Compared {
		return []string{s.value(base), s.value(value)}
	}
	return []string{s.value(value), s.share(value)}
}

// titles heads the columns of figures.
func (s scale) titles(name string) []string {
	if s.Compared {
		return []string{"base " + name, "new " + name}
	}
	return []string{name, name + "%"}
}

// optional returns a base figure for JSON, where only a comparison has one.
func (s scale) optional(base int64) *int64 {
	if s.Compared {
		return &base
	}
	return nil
}

func (in *invocation) warnOfNotes(h model.Header) {
	for _, note := range h.Notes {
		in.warnf("%s", note)
	}
}

// begin warns of a report's notes and, in text, prints its totals.
func (in *invocation) begin(h model.Header) scale {
	in.warnOfNotes(h)
	s := scale{h}
	totals := func(t model.Totals) string {
		text := fmt.Sprintf("%s in %s sample records", s.value(t.Kept), units.Count(int64(t.Samples)))
		if t.Kept != t.Total {
			text += fmt.Sprintf(", %s of the total of %s", units.Percent(units.Share(t.Kept, t.Total)), s.value(t.Total))
		}
		return text
	}
	switch {
	case in.format != "text":
	case h.Compared:
		in.printf("%s\nbase: %s\nnew:  %s\n\n", plain.Text(h.Type.Name), totals(h.Base), totals(h.Totals))
	default:
		in.printf("%s: %s\n\n", plain.Text(h.Type.Name), totals(h.Totals))
	}
	return s
}

// columns adds the CSV columns of the base side in a comparison.
func (s scale) columns(always, base string) string {
	if s.Compared {
		return always + base
	}
	return always
}

// withBase adds the cells for those columns.
func (s scale) withBase(row []tabular.Cell, base ...int64) []tabular.Cell {
	if s.Compared {
		return append(row, each(base, tabular.Int)...)
	}
	return row
}
