package publish

import (
	"fmt"
	"html/template"
	"slices"
	"unicode/utf8"

	"proflens/internal/describe"
	"proflens/internal/units"
)

// A table is a described one under a title.
type table struct {
	// Remark goes under the title.
	Title, Remark string
	// Class is "functions", "values" or "source".
	Class    string
	Headings []cell
	Rows     []row
	// More counts the rows that are left out, if any are.
	More string
	// Columns shares a narrow table's width out between the figures that it keeps.
	Columns template.CSS
}

type row struct {
	Cells []cell
	// Name is the position in flameData.Names of the row's function, and 0 if it has none.
	Name int
	// Edits names a finding's changed lines.
	Edits string
	Path  *findingPath
	Bar   *bar
	// Hottest marks the line that a listing opens on.
	Hottest bool
}

type cell struct {
	describe.Cell
	// Spare is set on a figure that a narrow table leaves out.
	Spare bool
	// Named is set on the cell that says what its row stands for.
	Named bool
}

// Class is for the style sheet.
func (c cell) Class() string {
	if c.Spare {
		return "spare " + string(c.Tone)
	}
	return string(c.Tone)
}

// narrowCharacters is how many characters of figures a phone has room for.
const narrowCharacters = 46

func newTable(title, class string, described describe.Table) table {
	t := table{Title: title, Class: class}
	if described.More > 0 {
		t.More = units.Count(int64(described.More))
	}
	room := narrowCharacters
	if class != "functions" {
		room /= 2 // the text stays on the line of its figures
	}
	widths := figureWidths(described)
	rank := keptRank(described.Headings, widths, room)
	for i, h := range described.Headings {
		t.Headings = append(t.Headings, cell{describe.Cell{Text: h.Label(), Tip: h.Tip}, h.Spare > rank, h.Role == describe.NameRole})
		if h.IsFigure() && h.Spare <= rank {
			t.Columns += template.CSS(fmt.Sprintf("%dfr ", widths[i]))
		}
	}
	for _, cells := range described.Rows {
		var r row
		for i, c := range cells {
			r.Cells = append(r.Cells, cell{c, t.Headings[i].Spare, t.Headings[i].Named})
		}
		t.Rows = append(t.Rows, r)
	}
	return t
}

// figureWidths counts characters, with two between columns. It is 0 for a text.
func figureWidths(t describe.Table) []int {
	widths := make([]int, len(t.Headings))
	for i, h := range t.Headings {
		if !h.IsFigure() {
			continue
		}
		widths[i] = min(utf8.RuneCountInString(h.Label()), 6) + 2 // a long title wraps
		for _, cells := range t.Rows {
			widths[i] = max(widths[i], utf8.RuneCountInString(cells[i].Text)+2)
		}
	}
	return widths
}

// keptRank returns the highest Spare with which the figures fit.
func keptRank(headings []describe.Heading, widths []int, room int) int {
	rank := slices.MaxFunc(headings, func(a, b describe.Heading) int { return a.Spare - b.Spare }).Spare
	for ; rank > 0; rank-- {
		needed := 0
		for i, h := range headings {
			if h.Spare <= rank {
				needed += widths[i]
			}
		}
		if needed <= room {
			break
		}
	}
	return rank
}

// functionTable is a table whose rows lead to the flame graph. It adds their functions to names.
func functionTable[T any](title string, columns []describe.Column[T], rows []T, most int, names *pool[string], name func(T) string) table {
	t := newTable(title, "functions", describe.Tabulate(columns, rows, most))
	for i := range t.Rows {
		t.Rows[i].Name = names.add(name(rows[i]))
	}
	return t
}
