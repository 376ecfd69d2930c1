package views

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"proflens/internal/background"
	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/details"
	"proflens/views/internal/diff"
	"proflens/views/internal/flame"
	"proflens/views/internal/info"
	"proflens/views/internal/panel"
	"proflens/views/internal/pools"
	"proflens/views/internal/tags"
	"proflens/views/internal/top"
	"proflens/views/internal/tree"
)

var tabNames = []panel.Name{panel.Top, panel.Flame, panel.CallTree, panel.Tags, panel.Threadpools, panel.Diff, panel.Info}

// tabs holds the panels. Each is made when it is first shown.
type tabs struct {
	w             *Workspace
	content       fyne.CanvasObject
	buttons       map[panel.Name]*control.Button
	split         *fyne.Container
	main, side    *fyne.Container
	pages         map[panel.Name]*page
	current, seen panel.Name
	details       bool
}

// A page is a panel behind a body that can report the panel's faults.
type page struct {
	panel.Panel
	body *panel.Body
}

func newTabs(w *Workspace) *tabs {
	t := &tabs{w: w, buttons: map[panel.Name]*control.Button{}, pages: map[panel.Name]*page{}, current: panel.Top}
	bar := container.New(layout.NewCustomPaddedHBoxLayout(0))
	for _, name := range tabNames {
		t.buttons[name] = control.NewButton(w.host, string(name), "", func() { t.turnTo(name) })
		t.buttons[name].Kind = control.Tab
		bar.Objects = append(bar.Objects, t.buttons[name])
	}
	t.buttons[panel.Details] = control.NewButton(w.host, "Details", "Callers, callees, tags and source of the selected function (D)",
		func() { w.ShowDetails(!t.details) })
	t.main, t.side = container.NewStack(), container.NewStack()
	t.side.Hidden = true
	t.split = control.Split(t.main, t.side, 0.68)
	row := control.Pad(0, 4, control.Row(bar, bar, control.Pad(3, 4, t.buttons[panel.Details])))
	t.content = control.Column(t.split, control.OnChrome(row), control.Rule(), t.split)
	return t
}

func (t *tabs) newPanel(name panel.Name) panel.Panel {
	host := t.w.host
	switch name {
	case panel.Flame:
		return flame.New(host)
	case panel.CallTree:
		return tree.New(host)
	case panel.Details:
		return details.New(host)
	case panel.Tags:
		return tags.New(host)
	case panel.Threadpools:
		return pools.New(host)
	case panel.Diff:
		return diff.New(host, t.w.options.Compare)
	case panel.Info:
		return info.New(host)
	}
	return top.New(host)
}

func (t *tabs) page(name panel.Name) *page {
	if t.pages[name] == nil {
		p := t.newPanel(name)
		t.pages[name] = &page{p, panel.NewBody(p.Content())}
		// Pages stay in the window while hidden, so that they follow a change of theme.
		parent := t.main
		if name == panel.Details {
			parent = t.side
		}
		parent.Add(t.pages[name].body)
	}
	return t.pages[name]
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
			t.buttons[t.seen].SetOn(false)
		}
		t.seen = t.current
		t.w.host.Tip.Hide()
		t.w.host.Status("")
		t.buttons[t.current].SetOn(true)
		control.Reveal(t.main, t.page(t.current).body, true)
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

// release has the panels let go of the profile. Unless all must, those in sight keep it, and with it their place, until the next arrives.
func (t *tabs) release(all bool) {
	for name, p := range t.pages {
		if !all && (name == t.current || name == panel.Details && t.details) {
			continue
		}
		p.run(p.Pause)
		if r, ok := p.Panel.(panel.Releaser); ok {
			p.run(r.Release)
		}
	}
}

func (t *tabs) turnTo(name panel.Name) {
	t.current = name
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

func (t *tabs) jump(to panel.Name, function string) {
	if to == panel.Details {
		t.w.ShowDetails(true)
		return
	}
	t.turnTo(to)
	p := t.page(to)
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

// Panel returns the title of the tab in sight.
func (w *Workspace) Panel() string { return string(w.tabs.current) }

// TurnTo shows the tab with a title, if there is one.
func (w *Workspace) TurnTo(title string) {
	if name := panel.Name(title); w.open && slices.Contains(tabNames, name) {
		w.tabs.turnTo(name)
	}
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
