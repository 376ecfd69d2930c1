package views

import (
	"image"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/background"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/panel"
)

// tabs holds the panels. Each is made when it is first shown.
type tabs struct {
	w             *Workspace
	content       fyne.CanvasObject
	buttons       map[panel.ID]*control.Button
	bar, split    *fyne.Container
	main, side    *fyne.Container
	pages         map[panel.ID]*page
	current, seen panel.ID
	details       bool
}

// A page is a panel behind a body that can report the panel's faults.
type page struct {
	panel.Panel
	body *panel.Body
}

func newTabs(w *Workspace) *tabs {
	t := &tabs{w: w, buttons: map[panel.ID]*control.Button{}, pages: map[panel.ID]*page{}, current: panel.Top}
	t.bar = control.TabRow()
	for _, kind := range panels {
		button := control.NewButton(w.host, kind.title, panel.Keyed(kind.title, kind.key), func() { t.turnTo(kind.id) })
		button.Kind = control.Tab
		t.buttons[kind.id] = button
		t.bar.Objects = append(t.bar.Objects, button)
	}
	t.buttons[panel.Details] = control.NewButton(w.host, detailsPanel.title, "Callers, callees, tags and source of the selected function (D)",
		func() { w.ShowDetails(!t.details) })
	t.main, t.side = container.NewStack(), container.NewStack()
	t.side.Hidden = true
	t.split = control.Split(t.main, t.side, 0.68)
	find := control.NewIconButton(w.host, theme.SearchIcon(), "Find a command or a function ( : )", w.showPrompt)
	row := control.Pad(0, 4, control.Row(t.bar, t.bar, control.Pad(3, 2, control.Row(nil, find, t.buttons[panel.Details]))))
	t.content = control.Column(t.split, control.OnChrome(row), control.Rule(), t.split)
	return t
}

func (t *tabs) page(id panel.ID) *page {
	if t.pages[id] == nil {
		p := kindOf(id).create(t.w.host)
		t.pages[id] = &page{p, panel.NewBody(p.Content())}
		// Pages stay in the window while hidden, so that they follow a change of theme.
		t.parentOf(id).Add(t.pages[id].body)
	}
	return t.pages[id]
}

func (t *tabs) parentOf(id panel.ID) *fyne.Container {
	if id == panel.Details {
		return t.side
	}
	return t.main
}

// run keeps a fault in one panel from taking the window with it.
func (p *page) run(f func()) {
	if err := background.Guard(f); err != nil {
		p.body.Fail(err)
	} else {
		p.body.ShowContent()
	}
}

func (t *tabs) update(s panel.State) {
	if t.seen != t.current {
		if old := t.pages[t.seen]; old != nil {
			old.run(old.Pause)
			control.Reveal(t.main, old.body, false)
		}
		t.seen = t.current
		t.w.host.Tip.Hide()
		t.w.host.Status("")
		control.Reveal(t.main, t.page(t.current).body, true)
	}
	for _, kind := range panels {
		t.buttons[kind.id].SetOn(kind.id == t.current)
		control.Reveal(t.bar, t.buttons[kind.id], kind.id == t.current || kind.applies(t.w.host.Backend()))
	}
	main := t.page(t.current)
	main.run(func() { main.Update(s) })

	t.buttons[panel.Details].SetOn(t.details)
	if t.details {
		side := t.page(panel.Details)
		side.run(func() { side.Update(s) })
	} else if side := t.pages[panel.Details]; side != nil {
		side.run(side.Pause)
	}
	control.Reveal(t.split, t.side, t.details)
}

// unloadHidden has the panels out of sight let go of a profile that is being replaced. Those in sight do so when they show the next.
//
// The panels themselves are used again, since making new ones would pile up: Fyne keeps every widget and
// its texture for a minute after it was last drawn, and for as long after that as the window is idle.
func (t *tabs) unloadHidden() {
	for id, p := range t.pages {
		if id != t.current && (id != panel.Details || !t.details) {
			p.unload()
		}
	}
}

// drop removes all panels, so that the next profile starts with a new view. What Fyne still keeps of them is empty.
func (t *tabs) drop() {
	for id, p := range t.pages {
		p.unload()
		t.parentOf(id).Remove(p.body)
	}
	clear(t.pages)
}

func (p *page) unload() {
	p.run(func() {
		p.Pause()
		p.Unload()
	})
	canvas.Refresh(p.body) // this frees its textures
}

// menuItems turn to each panel.
func (t *tabs) menuItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, kind := range panels {
		item := panel.Choice(panel.Keyed(kind.title, kind.letter()), t.w.open && kind.id == t.current, func() { t.turnTo(kind.id) })
		if unicode.IsDigit(kind.key) {
			item.Shortcut = shortcut(fyne.KeyName(kind.key), 0)
		}
		items = append(items, item)
	}
	return items
}

// turnByKey turns to the panel that has a key, if any does.
func (t *tabs) turnByKey(key rune) {
	if kind, found := findPanel(func(k panelKind) bool { return k.key == key }); found {
		t.turnTo(kind.id)
	}
}

func (t *tabs) turnTo(id panel.ID) {
	t.current = id
	t.w.update()
	t.focus()
}

func (t *tabs) focus() {
	if keys := t.page(t.current).Keyboard(); keys != nil {
		t.w.options.Window.Canvas().Focus(keys)
	} else {
		t.w.options.Window.Canvas().Unfocus()
	}
}

func (t *tabs) jump(to panel.ID, function string) {
	if to == panel.Details {
		t.w.ShowDetails(true)
		return
	}
	t.w.history.jumped(t.current, to)
	t.turnTo(to)
	t.reveal(function)
}

// reveal has the panel in sight show a function, if it can.
func (t *tabs) reveal(function string) {
	p := t.page(t.current)
	if r, ok := p.Panel.(panel.Revealer); ok && function != "" {
		p.run(func() { r.Reveal(function) })
	}
}

// shown returns the panel in sight if it is a T.
func shown[T any](w *Workspace) (T, bool) {
	var p panel.Panel
	if page := w.tabs.pages[w.tabs.current]; w.open && page != nil {
		p = page.Panel
	}
	t, ok := p.(T)
	return t, ok
}

// DetailsShown reports whether the details stand beside the panel.
func (w *Workspace) DetailsShown() bool { return w.tabs.details }

// ShowDetails shows or hides the details.
func (w *Workspace) ShowDetails(show bool) {
	w.tabs.details = show
	w.update()
	if w.open && !show {
		w.tabs.focus()
	}
}

// Table returns a function that gives the table in sight, or nil if there is none.
func (w *Workspace) Table() func() tabular.Table {
	if t, ok := shown[panel.Tabler](w); ok {
		return t.Table
	}
	return nil
}

// Picture returns a function that gives the flame graph in sight, or nil if there is none.
func (w *Workspace) Picture() func() image.Image {
	if g, ok := shown[panel.Grapher](w); ok {
		return g.Picture
	}
	return nil
}

// TreeOptions returns how the flame graph is shaped, or was when it was last in sight.
func (w *Workspace) TreeOptions() model.TreeOptions {
	if p := w.tabs.pages[panel.Flame]; p != nil {
		if g, ok := p.Panel.(panel.Grapher); ok {
			return g.TreeOptions()
		}
	}
	return model.TreeOptions{}
}
