package views

import (
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/panel"
	"proflens/views/internal/state"
)

// tabs holds the panels. Each is made when it is first shown.
type tabs struct {
	w          *Workspace
	content    fyne.CanvasObject
	buttons    map[model.PanelID]*control.Button
	bar, split *fyne.Container
	main, side *fyne.Container
	pages      map[model.PanelID]*page
	// dividers stand before each group of tabs but the first.
	dividers []fyne.CanvasObject
	// seen is the tab that was last put in sight.
	seen    model.PanelID
	details bool
}

// A page is a panel behind a body that can report the panel's faults.
type page struct {
	panel.Panel
	body *panel.Body
}

func newTabs(w *Workspace) *tabs {
	t := &tabs{w: w, buttons: map[model.PanelID]*control.Button{}, pages: map[model.PanelID]*page{}}
	t.bar = control.TabRow()
	for i, group := range panelGroups {
		if i > 0 {
			t.dividers = append(t.dividers, control.TabDivider())
			t.bar.Objects = append(t.bar.Objects, t.dividers[i-1])
		}
		for _, kind := range group {
			button := control.NewButton(w.host, kind.title, panel.Keyed(kind.title, kind.key), func() { t.turnTo(kind.id) })
			button.Kind = control.Tab
			t.buttons[kind.id] = button
			t.bar.Objects = append(t.bar.Objects, button)
		}
	}
	t.buttons[model.DetailsPanel] = control.NewButton(w.host, detailsPanel.title, "Callers, callees, tags and source of the selected function (D)",
		func() { w.ShowDetails(!t.details) })
	t.main, t.side = container.NewStack(), container.NewStack()
	t.side.Hidden = true
	t.split = control.Split(t.main, t.side, 0.68)
	find := control.NewIconButton(w.host, theme.SearchIcon(), "Find a command or a function ( : )", func() { showPalette(w) })
	row := control.Pad(0, 4, control.Row(t.bar, t.bar, control.Pad(3, 2, control.Row(nil, find, t.buttons[model.DetailsPanel]))))
	t.content = control.Column(t.split, control.OnChrome(row), control.Rule(), t.split)
	return t
}

func (t *tabs) page(id model.PanelID) *page {
	if t.pages[id] == nil {
		kind, isTab := kindOf(id)
		if !isTab {
			kind = detailsPanel
		}
		p := kind.create(t.w.host)
		t.pages[id] = &page{p, panel.NewBody(p.Content())}
		// Pages stay in the window while hidden, so that they follow a change of theme.
		t.parentOf(id).Add(t.pages[id].body)
	}
	return t.pages[id]
}

func (t *tabs) parentOf(id model.PanelID) *fyne.Container {
	if id == model.DetailsPanel {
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

func (t *tabs) update(s state.State) {
	if t.seen != t.current() {
		if old := t.pages[t.seen]; old != nil {
			old.run(old.Pause)
			control.Reveal(t.main, old.body, false)
		}
		t.seen = t.current()
		t.w.host.Tip.Hide()
		t.w.host.Status("")
		control.Reveal(t.main, t.page(t.current()).body, true)
	}
	t.showTabs(s.Request)
	main := t.page(t.current())
	main.run(func() { main.Update(s) })

	t.buttons[model.DetailsPanel].SetOn(t.details)
	if t.details {
		side := t.page(model.DetailsPanel)
		side.run(func() { side.Update(s) })
	} else if side := t.pages[model.DetailsPanel]; side != nil {
		side.run(side.Pause)
	}
	control.Reveal(t.split, t.side, t.details)
}

func (t *tabs) showTabs(r model.Request) {
	contents := t.w.host.Contents()
	for i, group := range panelGroups {
		anyShown := false
		for _, kind := range group {
			shown := kind.hasTab(contents, r)
			t.buttons[kind.id].SetOn(kind.id == r.Panel)
			control.Reveal(t.bar, t.buttons[kind.id], shown)
			anyShown = anyShown || shown
		}
		if i > 0 {
			control.Reveal(t.bar, t.dividers[i-1], anyShown)
		}
	}
}

// unloadHidden has the panels out of sight let go of a profile that is being replaced. Those in sight do so when they show the next.
//
// The panels themselves are used again, since making new ones would pile up: Fyne keeps every widget and
// its texture for a minute after it was last drawn, and for as long after that as the window is idle.
func (t *tabs) unloadHidden() {
	for id, p := range t.pages {
		if id != t.current() && (id != model.DetailsPanel || !t.details) {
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
	t.seen = ""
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
	for i, group := range panelGroups {
		if i > 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		for _, kind := range group {
			item := panel.Choice(panel.Keyed(kind.title, kind.letter()), t.w.isOpen() && kind.id == t.current(), func() { t.turnTo(kind.id) })
			if unicode.IsDigit(kind.key) {
				item.Shortcut = shortcut(fyne.KeyName(kind.key), 0)
			}
			items = append(items, item)
		}
	}
	return items
}

// turnByKey turns to the panel that has a key, if any does.
func (t *tabs) turnByKey(key rune) {
	if kind, found := findPanel(func(k panelKind) bool { return k.key == key }); found {
		t.turnTo(kind.id)
	}
}

func (t *tabs) current() model.PanelID { return t.w.host.State().Panel }

func (t *tabs) turnTo(id model.PanelID) {
	t.w.host.TurnTo(id)
	t.focus()
}

// travel goes back (-1) or forward (1) in the history, and brings the selected function into sight.
func (t *tabs) travel(by int) {
	before := t.w.host.State()
	t.w.host.Travel(by)
	after := t.w.host.State()
	if after.Panel != before.Panel {
		t.focus()
	}
	if (after.Panel != before.Panel || after.Selected != before.Selected) && after.Sandwich.Middle == "" {
		t.reveal(after.Selected)
	}
}

func (t *tabs) focus() {
	if keys := t.page(t.current()).Keyboard(); keys != nil {
		t.w.options.Window.Canvas().Focus(keys)
	} else {
		t.w.options.Window.Canvas().Unfocus()
	}
}

func (t *tabs) jump(to model.PanelID, function string) {
	if to == model.DetailsPanel {
		t.w.ShowDetails(true)
		return
	}
	t.w.host.Change(func(r *model.Request) { r.Panel = to })
	t.focus()
	t.reveal(function)
}

// reveal has the panel in sight show a function, if it can.
func (t *tabs) reveal(function string) {
	p := t.page(t.current())
	if r, ok := p.Panel.(panel.Revealer); ok && function != "" {
		p.run(func() { r.Reveal(function) })
	}
}

// shown returns the panel in sight if it is a T.
func shown[T any](w *Workspace) (T, bool) {
	var p panel.Panel
	if page := w.tabs.pages[w.tabs.current()]; w.isOpen() && page != nil {
		p = page.Panel
	}
	t, ok := p.(T)
	return t, ok
}
