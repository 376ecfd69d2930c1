package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/panel"
)

const (
	chipGap      = 6
	maxChipWidth = 220
	// minSearchWidth is the width that the search box keeps however many chips there are.
	minSearchWidth = 110
)

// A chip shows one part of the query, such as a filter, and removes it when clicked.
type chip struct {
	text   string
	remove func(*model.Query)
}

// A chipRow shares the toolbar's spare room between the chips and the search box. The chips that have no room are in a menu.
type chipRow struct {
	w       *Workspace
	content *fyne.Container
	search  fyne.CanvasObject
	more    *control.Button
	chips   []chip
	buttons []*control.Button
}

func newChipRow(w *Workspace, search fyne.CanvasObject) *chipRow {
	r := &chipRow{w: w, search: search}
	r.more = control.NewMenuButton(w.host, "", "All filters and options in use", r.menu)
	r.more.Kind, r.more.Hidden = control.Chip, true
	r.content = container.New(r, r.more, search)
	return r
}

func (r *chipRow) show(chips []chip) {
	w := r.w
	if b, ok := w.options.Window.Canvas().Focused().(*control.Button); ok && (b == r.more || slices.Contains(r.buttons, b)) {
		w.tabs.focus()
	}
	r.chips, r.buttons, r.content.Objects = chips, nil, nil
	for _, c := range chips {
		b := control.NewButton(w.host, c.text, "Remove: "+c.text, w.host.QueryAction(c.remove))
		b.Kind, b.After, b.Widest = control.Chip, theme.CancelIcon(), maxChipWidth
		r.buttons, r.content.Objects = append(r.buttons, b), append(r.content.Objects, b)
	}
	r.content.Objects = append(r.content.Objects, r.more, r.search)
	r.content.Refresh()
}

func (r *chipRow) menu() *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, c := range r.chips {
		menu.Items = append(menu.Items, panel.Choice(c.text, true, r.w.host.QueryAction(c.remove)))
	}
	return menu
}

// moreWidth is room enough for the chip that counts the others.
const moreWidth = 84

// MinSize implements fyne.Layout.
func (r *chipRow) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(moreWidth+chipGap+minSearchWidth, r.search.MinSize().Height)
}

// Layout implements fyne.Layout.
func (r *chipRow) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	shown := r.fitting(size.Width - minSearchWidth)
	if shown < len(r.buttons) {
		shown = r.fitting(size.Width - minSearchWidth - moreWidth - chipGap)
	}
	var x float32
	place := func(b *control.Button, visible bool) {
		b.Hidden = !visible
		if visible {
			b.Move(fyne.NewPos(x, float32(int(size.Height-control.Height)/2)))
			b.Resize(b.MinSize())
			x += b.Size().Width + chipGap
		}
	}
	for i, b := range r.buttons {
		place(b, i < shown)
	}
	switch rest := len(r.buttons) - shown; {
	case shown > 0:
		r.more.SetText(fmt.Sprintf("%d more", rest))
	case rest == 1:
		r.more.SetText("1 filter")
	default:
		r.more.SetText(fmt.Sprintf("%d filters", rest))
	}
	place(r.more, shown < len(r.buttons))
	r.search.Move(fyne.NewPos(x, 0))
	r.search.Resize(fyne.NewSize(size.Width-x, size.Height))
}

// fitting counts the first chips that have room.
func (r *chipRow) fitting(room float32) int {
	for i, b := range r.buttons {
		room -= b.MinSize().Width + chipGap
		if room < 0 {
			return i
		}
	}
	return len(r.buttons)
}
