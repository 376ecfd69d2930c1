package grid

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// FocusGained implements fyne.Focusable.
func (g *Grid[T]) FocusGained() {
	g.focused = true
	g.Refresh()
}

// FocusLost implements fyne.Focusable.
func (g *Grid[T]) FocusLost() {
	g.focused, g.shift = false, false
	g.Refresh()
}

// KeyDown implements desktop.Keyable: Fyne's typed keys do not say whether Shift is held.
func (g *Grid[T]) KeyDown(e *fyne.KeyEvent) { g.shift = g.shift || panel.IsShift(e) }

// KeyUp implements desktop.Keyable.
func (g *Grid[T]) KeyUp(e *fyne.KeyEvent) { g.shift = g.shift && !panel.IsShift(e) }

// TypedRune implements fyne.Focusable.
func (g *Grid[T]) TypedRune(r rune) {
	g.shift = false // a key such as the colon opens a dialog, which then gets the release of Shift
	if g.OnRune == nil || !g.OnRune(r) {
		panel.PassRune(g, r)
	}
}

// TypedKey implements fyne.Focusable.
func (g *Grid[T]) TypedKey(e *fyne.KeyEvent) {
	g.host.Tip.Hide()
	page := max(int(g.page()/look.RowHeight)-1, 1)
	switch e.Name {
	case fyne.KeyDown:
		g.moveTo(g.cursor+1, g.shift)
	case fyne.KeyUp:
		g.moveTo(g.cursor-1, g.shift)
	case fyne.KeyPageDown:
		g.moveTo(g.cursor+page, g.shift)
	case fyne.KeyPageUp:
		g.moveTo(g.cursor-page, g.shift)
	case fyne.KeyHome:
		g.moveTo(0, g.shift)
	case fyne.KeyEnd:
		g.moveTo(len(g.rows)-1, g.shift)
	case fyne.KeyRight:
		g.stepIn()
	case fyne.KeyLeft:
		g.stepOut()
	case fyne.KeyReturn, fyne.KeyEnter:
		g.activate()
	case desktop.KeyMenu, fyne.KeyF10:
		if row, ok := g.Current(); ok {
			corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(g)
			g.showMenu(row, corner.AddXY(g.Size().Width/3, g.rowTop(g.cursor+1)))
		}
	default:
		if g.OnKey == nil || !g.OnKey(e.Name) {
			panel.PassKey(g, e)
		}
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (g *Grid[T]) TypedShortcut(s fyne.Shortcut) {
	switch s.(type) {
	case *fyne.ShortcutCopy:
		g.CopyRows()
	case *fyne.ShortcutSelectAll:
		clear(g.toggled)
		g.anchor, g.cursor = len(g.rows)-1, min(0, len(g.rows)-1)
		g.Refresh()
	}
}

// activate calls OnActivate, or else opens or closes a branch.
func (g *Grid[T]) activate() {
	switch row, ok := g.Current(); {
	case ok && g.OnActivate != nil:
		g.OnActivate(row)
	case ok && g.OnToggle != nil && g.style(g.cursor).Branch:
		g.OnToggle(row, !g.style(g.cursor).Open)
	}
}

func (g *Grid[T]) stepIn() {
	switch row, ok := g.Current(); {
	case !ok || g.OnToggle == nil || !g.style(g.cursor).Branch:
	case g.style(g.cursor).Open:
		g.Step(1)
	default:
		g.OnToggle(row, true)
	}
}

func (g *Grid[T]) stepOut() {
	row, ok := g.Current()
	if !ok || g.OnToggle == nil {
		return
	}
	style := g.style(g.cursor)
	if style.Branch && style.Open {
		g.OnToggle(row, false)
		return
	}
	for parent := g.cursor - 1; parent >= 0; parent-- {
		if g.style(parent).Depth < style.Depth {
			g.moveTo(parent, false)
			return
		}
	}
}
