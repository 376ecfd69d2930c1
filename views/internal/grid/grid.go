// Package grid is the table of all panels. It draws the rows in sight into one
// raster, so its cost does not depend on how many rows there are.
package grid

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/internal/tabular"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

const (
	// HeaderHeight is the height of the titles, above rows of look.RowHeight.
	HeaderHeight = 24
	// BarWidth is the width of a column with room for a bar beside its numbers.
	BarWidth       = 112
	numberWidth    = 60
	scrollbarWidth = 11
	narrowest      = 36
	indent         = 14
	titleSize      = look.TextSize - 1
	// atOnce is the most rows that are sorted and filtered on the UI thread.
	atOnce = 2000
)

// A Grid shows rows of type T. Its callbacks are optional, and are called only for what the user does.
type Grid[T any] struct {
	widget.BaseWidget

	// Key identifies a row, so that the cursor stays on it when the rows change.
	Key   func(T) string
	Style func(T) Style
	// Empty is shown when there are no rows.
	Empty string
	// OnSelect follows the cursor. OnTap is a plain click, and OnActivate a double click or Enter.
	OnSelect, OnTap, OnActivate func(T)
	// OnToggle asks to open or close a branch: a click on its arrow, Right or Left.
	OnToggle func(row T, open bool)
	// OnSort, if set, leaves sorting to the owner, as a tree needs; compare includes the direction.
	OnSort func(compare func(a, b T) int)
	// OnSortBy is told the title of the column that the user sorts by.
	OnSortBy func(title string)
	// OnRune sees typed characters first, and reports whether it used one.
	OnRune func(rune) bool
	// OnKey is OnRune for the keys that the grid has no use for.
	OnKey func(fyne.KeyName) bool
	// OnArranged is called when the rows in the table have changed.
	OnArranged func()
	// Menu returns a row's context menu. The grid adds "Copy rows".
	Menu func(T) *fyne.Menu

	host    *panel.Host
	slot    *background.Slot
	columns []Column[T]
	coming  []Column[T] // the columns of all, shown once it is arranged
	dragged map[string]float32
	all     []T
	rows    []T // all, filtered and sorted
	keep    func(T) bool
	sortBy  string
	given   string // the title that all is sorted by
	falling bool

	// The rows from anchor to cursor are selected, but for those toggled. cursor is -1 without a selection.
	cursor, anchor int
	toggled        map[int]bool
	cursorKey      string
	follow         bool    // scroll to the cursor once its row or the grid's size is there
	offset         float64 // a float32 cannot count the pixels of a million rows
	focused, shift bool
	pointer        pointer

	raster *canvas.Raster
	hover  *canvas.Rectangle
	sheet  ink.Sheet
}

// New returns an empty grid.
func New[T any](host *panel.Host) *Grid[T] {
	g := &Grid[T]{host: host, slot: host.NewSlot(), cursor: -1, dragged: map[string]float32{}, toggled: map[int]bool{}}
	g.raster = canvas.NewRaster(g.draw)
	g.raster.ScaleMode = canvas.ImageScalePixels
	g.hover = &canvas.Rectangle{}
	g.ExtendBaseWidget(g)
	return g
}

// Set replaces the columns and the rows, which it never changes. Sorting, widths and the scroll position stay.
// Many rows that need sorting or filtering appear a moment later.
func (g *Grid[T]) Set(columns []Column[T], rows []T) {
	g.all = rows
	g.arrange(columns)
}

// Clear lets go of the rows, and of the columns, which may hold a whole report. Sorting and widths stay.
func (g *Grid[T]) Clear() { g.Set(nil, nil) }

// SetFilter shows only the rows that keep passes, or all with nil. It is called in the background.
func (g *Grid[T]) SetFilter(keep func(T) bool) {
	g.keep, g.offset = keep, 0
	g.arrange(g.coming)
}

// MarkSorted says how the rows given to Set are sorted already, so that the title shows it at no cost.
func (g *Grid[T]) MarkSorted(title string) {
	g.sortBy, g.falling, g.given = title, true, title
}

// StartSorted has the grid sort by a column, largest first, until the user picks another.
func (g *Grid[T]) StartSorted(title string) { g.sortBy, g.falling = title, true }

// SortBy sorts as a click on the title does: a second time reverses the order.
func (g *Grid[T]) SortBy(title string) {
	i := slices.IndexFunc(g.columns, func(c Column[T]) bool { return c.Title == title })
	if i < 0 || g.columns[i].Compare == nil {
		return
	}
	g.falling = g.sortBy == title && !g.falling || g.sortBy != title && g.columns[i].Number
	g.sortBy, g.offset = title, 0
	if g.OnSortBy != nil {
		g.OnSortBy(title)
	}
	g.Rearrange()
	g.host.ActionsChanged()
}

// Rearrange sorts the rows again, after StartSorted.
func (g *Grid[T]) Rearrange() {
	if g.OnSort != nil {
		g.OnSort(g.Order(g.columns))
	}
	g.arrange(g.coming)
}

// SortedBy returns the title of the column that orders the rows.
func (g *Grid[T]) SortedBy() string { return g.sortBy }

// SortMenu returns a "Sort by" item, so that the keyboard can sort too.
func (g *Grid[T]) SortMenu() *fyne.MenuItem {
	item := &fyne.MenuItem{Label: "Sort by", ChildMenu: fyne.NewMenu("")}
	for _, c := range g.columns {
		// Fyne keeps old menus for a minute, so the action must not hold the column, and through it the profile.
		if title := c.Title; c.Compare != nil {
			item.ChildMenu.Items = append(item.ChildMenu.Items, panel.Choice(title, title == g.sortBy, func() { g.SortBy(title) }))
		}
	}
	return item
}

// Order returns how the rows are sorted under some columns, with the direction, or nil if they are not.
func (g *Grid[T]) Order(columns []Column[T]) func(a, b T) int {
	i := slices.IndexFunc(columns, func(c Column[T]) bool { return c.Title == g.sortBy })
	if i < 0 || columns[i].Compare == nil {
		return nil
	}
	compare := columns[i].Compare
	if g.falling {
		return func(a, b T) int { return compare(b, a) }
	}
	return compare
}

// arrange filters and sorts, and then shows the rows together with their columns.
func (g *Grid[T]) arrange(columns []Column[T]) {
	g.slot.Cancel()
	g.coming = columns
	all, keep, compare := g.all, g.keep, g.Order(columns)
	if g.OnSort != nil || g.falling && g.sortBy == g.given {
		compare = nil
	}
	if len(all) <= atOnce || keep == nil && compare == nil {
		g.show(columns, arranged(all, keep, compare))
		return
	}
	background.Run(g.slot,
		func(context.Context) ([]T, error) { return arranged(all, keep, compare), nil },
		func(rows []T, err error) {
			if err != nil {
				g.host.Status(err.Error())
			}
			g.show(columns, rows)
		})
}

func arranged[T any](all []T, keep func(T) bool, compare func(a, b T) int) []T {
	if keep == nil && compare == nil {
		return all
	}
	var order []int
	for i, row := range all {
		if keep == nil || keep(row) {
			order = append(order, i)
		}
	}
	if compare != nil {
		slices.SortFunc(order, func(a, b int) int {
			if c := compare(all[a], all[b]); c != 0 {
				return c
			}
			return a - b
		})
	}
	rows := make([]T, len(order))
	for to, from := range order {
		rows[to] = all[from]
	}
	return rows
}

func (g *Grid[T]) show(columns []Column[T], rows []T) {
	g.columns, g.rows = columns, rows
	g.findCursor()
	if g.OnArranged != nil {
		g.OnArranged()
	}
}

func (g *Grid[T]) findCursor() {
	g.cursor = -1
	if g.Key != nil && g.cursorKey != "" {
		g.cursor = slices.IndexFunc(g.rows, func(row T) bool { return g.Key(row) == g.cursorKey })
	}
	g.anchor = g.cursor
	clear(g.toggled)
	g.Refresh()
}

// Rows returns the rows as they are shown.
func (g *Grid[T]) Rows() []T { return g.rows }

// Current returns the row under the cursor.
func (g *Grid[T]) Current() (row T, ok bool) {
	if g.cursor < 0 {
		return row, false
	}
	return g.rows[g.cursor], true
}

// SetCursor selects the row with a Key, now or when it arrives, without scrolling. An empty key selects nothing.
func (g *Grid[T]) SetCursor(key string) {
	if key != g.cursorKey {
		g.cursorKey = key
		g.findCursor()
	}
}

// Reveal selects the row with a Key and scrolls to it.
func (g *Grid[T]) Reveal(key string) {
	g.cursorKey, g.follow = key, true
	g.findCursor()
}

// Step moves the cursor down or up as the arrow keys do.
func (g *Grid[T]) Step(by int) { g.moveTo(g.cursor+by, false) }

// ScrollToTop shows the first row.
func (g *Grid[T]) ScrollToTop() {
	g.offset = 0
	g.Refresh()
}

func (g *Grid[T]) moveTo(row int, extend bool) {
	if len(g.rows) == 0 {
		return
	}
	row = max(min(row, len(g.rows)-1), 0)
	if !extend || g.cursor < 0 {
		g.anchor = row
	}
	clear(g.toggled)
	g.cursor, g.follow = row, true
	if g.Key != nil {
		g.cursorKey = g.Key(g.rows[row])
	}
	g.Refresh()
	if g.OnSelect != nil {
		g.OnSelect(g.rows[row])
	}
}

func (g *Grid[T]) selected(row int) bool {
	within := g.cursor >= 0 && row >= min(g.anchor, g.cursor) && row <= max(g.anchor, g.cursor)
	return within != g.toggled[row]
}

func (g *Grid[T]) style(row int) Style {
	if g.Style == nil {
		return Style{}
	}
	return g.Style(g.rows[row])
}

// Table returns every row and column for export, with figures in the profile's own unit.
func (g *Grid[T]) Table() tabular.Table {
	return g.table(func(int) bool { return true })
}

func (g *Grid[T]) table(include func(row int) bool) tabular.Table {
	var t tabular.Table
	columns := slices.DeleteFunc(slices.Clone(g.columns), func(c Column[T]) bool { return c.OnTap != nil || c.Title == "" })
	for _, c := range columns {
		if c.Unit != "" {
			c.Title += " (" + c.Unit + ")"
		}
		t.Columns = append(t.Columns, c.Title)
	}
	for i, row := range g.rows {
		if !include(i) {
			continue
		}
		cells := make([]tabular.Cell, len(columns))
		for j, c := range columns {
			if c.Value != nil {
				cells[j] = c.Value(row)
			} else {
				cells[j] = tabular.Text(c.Cell(row).Text)
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

// CopyRows puts the selected rows on the clipboard, in the form that spreadsheets paste.
func (g *Grid[T]) CopyRows() {
	var text strings.Builder
	if t := g.table(g.selected); len(t.Rows) > 0 && t.WriteTSV(&text) == nil {
		g.host.Copy(text.String())
	}
}
