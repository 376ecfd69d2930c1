// Package functions holds what the tables with one row for each function have in common.
package functions

import (
	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/internal/search"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/grid"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// A Table is a grid of frames that follows the shared selection and search, and has the function menu.
type Table[T any] struct {
	*grid.Grid[T]
	frame    func(T) model.Frame
	all      []T
	data     int
	selected string
	search   string
	// byFlat and byCum are the titles of the columns that TableOptions.Cum chooses between. They are empty if it does not apply.
	byFlat, byCum string
}

// New returns an empty table.
func New[T any](host *panel.Host, frame func(T) model.Frame) *Table[T] {
	t := &Table[T]{Grid: grid.New[T](host), frame: frame}
	t.Key = func(row T) string { return frame(row).Name }
	t.OnSelect = func(row T) {
		t.selected = frame(row).Function
		host.Select(t.selected)
	}
	t.OnActivate = func(row T) { host.GoTo(frame(row).Function) }
	t.Menu = func(row T) *fyne.Menu { return host.FrameMenu(frame(row)) }
	t.OnRune = func(r rune) bool {
		row, found := t.Current()
		if found && r == 'e' {
			host.EditFrame(frame(row))
		}
		return found && r == 'e'
	}
	return t
}

// ShareOrder ties the table's order to the request, given the titles of its columns for flat and cum.
func (t *Table[T]) ShareOrder(host *panel.Host, byFlat, byCum string) {
	t.byFlat, t.byCum = byFlat, byCum
	t.OnSortBy = func(title string) { host.Amend(func(r *model.Request) { r.Table.Cum = title == byCum }) }
}

func (t *Table[T]) followOrder(cum bool) {
	if t.byCum == "" || cum == (t.SortedBy() == t.byCum) {
		return
	}
	title := t.byFlat
	if cum {
		title = t.byCum
	}
	t.StartSorted(title)
	t.Rearrange()
}

// Show replaces the columns and the rows.
func (t *Table[T]) Show(columns []grid.Column[T], rows []T) {
	t.all = rows
	if row, ok := t.Current(); !ok || t.frame(row).Function != t.selected || t.nameOf(t.selected) == t.selected {
		t.SetCursor(t.nameOf(t.selected))
	}
	t.Set(columns, rows)
}

// Clear lets go of the rows and the columns.
func (t *Table[T]) Clear() { t.Show(nil, nil) }

// Follow takes over the selection and the search.
func (t *Table[T]) Follow(s state.State) {
	if s.Data != t.data {
		t.data = s.Data
		t.Clear() // or the rows of another profile would show while the new ones are sorted
	}
	t.followOrder(s.Table.Cum)
	if s.Selected != t.selected {
		t.selected = s.Selected
		t.SetCursor(t.nameOf(s.Selected))
	}
	if s.Search == t.search {
		return
	}
	t.search, t.Empty = s.Search, "Nothing matches “"+s.Search+"”."
	if s.Search == "" {
		t.Empty = ""
		t.SetFilter(nil)
		return
	}
	matches := search.Text(s.Search)
	t.SetFilter(func(row T) bool { return matches(t.frame(row).Name) })
}

// RevealFunction scrolls to the first row of a function.
func (t *Table[T]) RevealFunction(function string) { t.Reveal(t.nameOf(function)) }

// nameOf finds a function's first row; at a fine granularity it has several.
func (t *Table[T]) nameOf(function string) string {
	for _, row := range t.all {
		if frame := t.frame(row); frame.Function == function {
			return frame.Name
		}
	}
	return function
}

// Count says how many rows there are, and how many of them match the search.
func (t *Table[T]) Count(q model.Query) string {
	count := units.Count(int64(len(t.all))) + " " + describe.Nouns(q, len(t.all))
	if t.search != "" {
		return units.Count(int64(len(t.Rows()))) + " of " + count + " match"
	}
	return count
}
