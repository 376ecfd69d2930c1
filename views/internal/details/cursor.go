package details

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/search"
	"proflens/model"
	"proflens/views/internal/panel"
)

// line returns the number of the line with the cursor, or of the nearest one above it that is in the file.
func (c *code) line() int {
	for i := min(c.cursor, len(c.rows)-1); i >= 0; i-- {
		if row := c.rows[i]; row.Line > 0 && !row.OfBase {
			return row.Line
		}
	}
	return 1
}

// moveTo puts the cursor on a row, and scrolls no more than it takes to see it. The last row brings the notes into sight.
func (c *code) moveTo(row int) {
	c.cursor = max(0, min(row, len(c.rows)-1))
	top := float32(c.cursor) * codeLine
	if row >= len(c.rows) {
		c.offset.Y = c.extent()
	}
	c.scrollBy(0, min(max(c.offset.Y, top+codeLine-c.page()), top)-c.offset.Y)
}

// jumpTo has a row that is out of sight in the middle.
func (c *code) jumpTo(row int) {
	top := float32(row) * codeLine
	c.seek = top < c.offset.Y || top+codeLine > c.offset.Y+c.page()
	c.cursor = row
	c.scrollBy(0, 0)
}

func (c *code) goToHottest() { c.jumpTo(c.hottest) }

func (c *code) setSearch(text string) {
	c.matches = nil
	if text != "" {
		c.matches = search.Text(text)
	}
}

// step goes to the next (1) or previous (-1) line that matches the search or, without one, that has a cost.
func (c *code) step(by int) {
	for i := range c.rows {
		at := (c.cursor + by*(i+1) + len(c.rows)) % len(c.rows)
		row := c.rows[at]
		if c.matches == nil && row.Cost != (model.Cost{}) || c.matches != nil && c.matches(textOf(row)) {
			c.jumpTo(at)
			return
		}
	}
	if c.matches != nil {
		c.host.Status("No line of this listing matches")
	}
}

func (c *code) copyLine() {
	if c.cursor < len(c.rows) {
		c.host.Copy(strings.TrimSpace(textOf(c.rows[c.cursor])))
	}
}

func (c *code) showMenu(at fyne.Position) {
	c.host.ShowMenu(c, fyne.NewMenu("",
		fyne.NewMenuItem("Open this line in the editor (E)", c.onEdit),
		fyne.NewMenuItem("Copy the line", c.copyLine),
		fyne.NewMenuItem("Go to the costliest line (H)", c.goToHottest)), at)
}

// TypedRune implements fyne.Focusable.
func (c *code) TypedRune(r rune) {
	switch r {
	case 'h':
		c.goToHottest()
	case 'e':
		c.edit()
	default:
		panel.PassRune(c, r)
	}
}

// edit is for the function when there is no listing in sight, since what is left of the last one is of another.
func (c *code) edit() {
	if len(c.rows) > 0 {
		c.onEdit()
	} else {
		panel.PassRune(c, 'e')
	}
}

// TypedKey implements fyne.Focusable.
func (c *code) TypedKey(e *fyne.KeyEvent) {
	page := max(1, int(c.page()/codeLine)-1)
	switch e.Name {
	case fyne.KeyUp:
		c.moveTo(c.cursor - 1)
	case fyne.KeyDown:
		c.moveTo(c.cursor + 1)
	case fyne.KeyPageUp:
		c.moveTo(c.cursor - page)
	case fyne.KeyPageDown:
		c.moveTo(c.cursor + page)
	case fyne.KeyHome:
		c.moveTo(0)
	case fyne.KeyEnd:
		c.moveTo(len(c.rows))
	case fyne.KeyLeft:
		c.scrollBy(-figureWidth, 0)
	case fyne.KeyRight:
		c.scrollBy(figureWidth, 0)
	case fyne.KeyReturn, fyne.KeyEnter:
		c.edit()
	case desktop.KeyMenu, fyne.KeyF10:
		c.showMenu(fyne.CurrentApp().Driver().AbsolutePositionForObject(c).AddXY(c.gutter(), float32(c.cursor+2)*codeLine-c.offset.Y))
	default:
		panel.PassKey(c, e)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (c *code) TypedShortcut(s fyne.Shortcut) {
	if _, ok := s.(*fyne.ShortcutCopy); ok {
		c.copyLine()
	}
}
