package views

import (
	"cmp"
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/tabular"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/strip"
)

// A Workspace is the content of one window. It lays out its parts and keeps them in step with the state, which its host owns.
type Workspace struct {
	*Messages

	options Options
	host    *panel.Host
	// desk holds all that shows while a profile is open.
	desk       *fyne.Container
	welcome    *welcome
	toolbar    *toolbar
	comparison *comparison
	offer      *runtimeOffer
	strip      *strip.Strip
	tabs       *tabs
	totals     *totals
	queries    *queryMenus
	menuBar    *menuBar
	firstRows  *firstRows
}

// New fills a window with a workspace that has nothing open. Follow with Welcome, ShowProgress or Show.
func New(options Options) *Workspace {
	w := &Workspace{options: options, host: panel.NewHost(options.Loop, options.App)}
	w.totals, w.queries, w.menuBar, w.firstRows = newTotals(w), &queryMenus{w, w.host}, &menuBar{w: w}, &firstRows{w: w}
	w.comparison = newComparison(w)
	w.toolbar, w.offer = newToolbar(w), newRuntimeOffer(w)
	w.strip, w.tabs = strip.New(w.host), newTabs(w)
	w.Messages = newMessages(w)
	w.desk = control.Column(w.tabs.content, w.toolbar.content, w.strip.Content(), w.tabs.content, w.offer.content, w.status.content)
	w.desk.Hidden = true
	w.stage.Objects = append([]fyne.CanvasObject{w.desk}, w.stage.Objects...)

	w.host.OnChange, w.host.OnJump, w.host.OnActionsChanged = w.update, w.tabs.jump, w.RefreshMenus
	w.host.OnStatus, w.host.OnBusy, w.host.OnFail = w.status.text.SetText, w.setBusy, w.Fail
	w.host.OnRowsDrawn, w.host.Destinations = w.firstRows.drawn, func() []panel.Destination { return destinations(w.host.Contents()) }

	options.Window.SetPadded(false)
	options.Window.SetContent(container.NewStack(w.frame, w.host.Tip.Layer))
	options.Window.Canvas().SetOnTypedKey(keyboard{w}.typedKey)
	options.Window.Canvas().SetOnTypedRune(keyboard{w}.typedRune)
	// Fyne parses a font when it is first used. For the summary's bold headline, that would delay the first table.
	options.Loop.Post(func() { fyne.MeasureText("A", look.TextSize, fyne.TextStyle{Bold: true}) })
	return w
}

func (w *Workspace) isOpen() bool { return w.host.Reporter() != nil }

// covered reports whether a dialog or a pop-up menu has the keys.
func (w *Workspace) covered() bool { return w.options.Window.Canvas().Overlays().Top() != nil }

// Welcome closes what is open, and shows the ways to open something.
func (w *Workspace) Welcome() {
	w.stopWork()
	w.tabs.drop()
	w.host.Open(nil)
	w.strip.Update(w.host.State())
	w.Advise(Notice{})
	w.options.Window.Canvas().Unfocus()
	if w.welcome == nil {
		w.welcome = newWelcome(w)
		w.stage.Add(w.welcome.content)
	}
	w.welcome.list(w.options.Earlier())
	control.Reveal(w.stage, w.desk, false)
	control.Reveal(w.stage, w.welcome.content, true)
	w.RefreshMenus()
}

func (w *Workspace) hideWelcome() {
	if w.welcome != nil {
		control.Reveal(w.stage, w.welcome.content, false)
	}
}

// stopWork ends the jobs that belong to no panel, before what is open changes.
func (w *Workspace) stopWork() {
	w.host.CancelErrands()
	w.totals.forget()
	w.offer.withdraw()
}

// Show opens profiles with a new request: no filters, no history, and the panel that suits them.
func (w *Workspace) Show(r model.Reporter) {
	w.hideWelcome()
	control.Reveal(w.stage, w.desk, true)
	w.stopWork()
	w.tabs.drop()
	w.firstRows.wantsSelection, w.firstRows.selected, w.offer.answered = true, "", false
	w.totals.startProfile()
	w.host.Open(r)
	w.focusPanel()
}

// Replace changes the profiles that are open, and keeps the request.
func (w *Workspace) Replace(r model.Reporter) {
	w.stopWork()
	w.tabs.unloadHidden()
	if !slices.Equal(r.Contents().SampleTypes, w.host.Contents().SampleTypes) {
		w.totals.substitute = ""
	}
	if r.Contents().Compared() && !w.host.State().Compared && w.host.State().Selected == w.firstRows.selected {
		w.host.Select("") // a comparison starts at its first finding, unless the user has chosen a function
	}
	w.firstRows.wantsSelection = w.host.State().Selected == "" // symbols can arrive before the first row was selected
	w.host.Replace(r)
	w.focusPanel()
}

// ReplaceNames is Replace for the same profiles with more symbols. The first row, if it was selected for the user, may have lost its name.
func (w *Workspace) ReplaceNames(r model.Reporter) {
	if _, selects := shown[panel.Starter](w); selects && w.host.State().Selected == w.firstRows.selected {
		w.host.Amend(func(r *model.Request) { r.Selected = "" })
	}
	w.Replace(r)
}

// Refresh takes a reporter of the same profiles, such as one whose series has grown.
func (w *Workspace) Refresh(r model.Reporter) { w.host.Refresh(r) }

// RefreshSources takes a reporter of the same profiles that may find more source or binaries.
func (w *Workspace) RefreshSources(r model.Reporter) { w.host.RefreshSources(r) }

// focusPanel gives the keys to the panel, unless the user is typing a search.
func (w *Workspace) focusPanel() {
	if w.options.Window.Canvas().Focused() != fyne.Focusable(w.toolbar.search) {
		w.tabs.focus()
	}
}

// Request returns what is shown.
func (w *Workspace) Request() model.Request {
	r := w.host.State().Request
	if !w.totals.allows(r.Scaling) {
		r.Scaling = ""
	}
	return r
}

// Apply shows a stored request, as one step of the history. If that selects nothing, the selection stays.
func (w *Workspace) Apply(stored model.Request) {
	if !w.isOpen() {
		return
	}
	function := stored.Selected
	w.firstRows.wantsSelection = w.firstRows.wantsSelection && function == ""
	w.host.Change(func(r *model.Request) {
		if _, known := kindOf(stored.Panel); !known {
			stored.Panel = r.Panel
		}
		stored.Selected = cmp.Or(function, r.Selected)
		stored.Query.Mine, stored.Query.NotMine = r.Query.Mine, r.Query.NotMine // they belong to the program, and not to a view
		*r = stored
	})
	w.tabs.focus()
	if stored.Sandwich.Middle == "" { // or else the function would take the middle's place
		w.tabs.reveal(function)
	}
	if w.host.State().Query.Time != stored.Query.Time {
		w.Status("The view's range of time, " + stored.Query.Time.Words() + ", does not apply to what is open")
	}
}

// SetCorrections says which packages and modules are the program's own, and which are not.
func (w *Workspace) SetCorrections(mine, notMine []string) {
	w.host.Amend(func(r *model.Request) { r.Query.Mine, r.Query.NotMine = mine, notMine })
}

// TurnTo shows a panel.
func (w *Workspace) TurnTo(id model.PanelID) {
	if _, known := kindOf(id); known && w.isOpen() {
		w.tabs.turnTo(id)
	}
}

// update brings everything in sight in line with the state.
func (w *Workspace) update() {
	if !w.isOpen() {
		return
	}
	s := w.host.State()
	if before := w.totals.asked; !s.SameView(before) {
		if s.Data == before.Data && (!slices.Equal(s.Query.Mine, before.Query.Mine) || !slices.Equal(s.Query.NotMine, before.Query.NotMine)) {
			w.options.Corrected(s.Query.Mine, s.Query.NotMine)
		}
		w.host.Status("")
		w.toolbar.chips.show(chipsOf(s.Query, w.host.TagUnit))
	}
	w.totals.update(s)
	w.comparison.update(s)
	w.toolbar.update(s)
	control.Reveal(w.desk, w.strip.Content(), w.host.Contents().Recording != nil)
	w.strip.Update(s)
	w.tabs.update(s)
	w.offer.update(s)
	if w.options.Window.Canvas().Focused() == nil && !w.covered() {
		w.tabs.focus() // a click on a button has taken the keys from the panel
	}
	w.RefreshMenus()
}

// setBusy is told when the panels start and end their work.
func (w *Workspace) setBusy(busy bool) {
	w.status.setBusy(busy)
	if !busy && w.strip.Dragging() {
		w.options.Loop.Post(w.strip.Follow) // once the result that has come is shown
	}
}

// RefreshMenus brings the menu bar up to date.
func (w *Workspace) RefreshMenus() {
	if w.host.Settled() { // otherwise another round of the update follows
		w.menuBar.refresh()
	}
}

// DetailsShown reports whether the details stand beside the panel.
func (w *Workspace) DetailsShown() bool { return w.tabs.details }

// ShowDetails shows or hides the details.
func (w *Workspace) ShowDetails(show bool) {
	w.tabs.details = show
	w.host.Notify()
	if w.isOpen() && !show {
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

// Zoom returns the span of the flame graph that is in sight. The whole graph, or none, is 0 to 1.
func (w *Workspace) Zoom() (from, to float64) {
	if g, ok := shown[panel.Grapher](w); ok {
		return g.Zoom()
	}
	return 0, 1
}
