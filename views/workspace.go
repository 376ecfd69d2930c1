package views

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/strip"
)

// A Workspace is the content of one window.
type Workspace struct {
	options Options
	host    *panel.Host

	root, frame, stage *fyne.Container
	failure, advice    *banner
	opening, working   *progress
	cancel             func() // set while a progress shows
	welcome            *welcome
	live               *liveStrip
	desk               *fyne.Container // all that shows while a profile is open
	toolbar            *toolbar
	comparison         *comparison
	offer              *runtimeOffer
	strip              *strip.Strip
	tabs               *tabs
	status             *statusBar

	open    bool
	history history
	now     func() time.Time
	scaling describe.Mode
	// summed is the state that the summary is for, and sides what it found.
	summed  panel.State
	summary *background.Slot
	sides   describe.Sides
	// unsummed is set until a new profile has its first summary. standIn is the sample type shown in place of an empty default.
	unsummed bool
	standIn  string
	// updating and again turn a change made during an update into another round.
	updating, again bool
	// painted is set once any rows have been, and untouched until those of this profile have.
	painted, untouched bool
	menuBar            *fyne.MainMenu
}

// New fills a window with a workspace that has nothing open. Follow with Welcome, ShowProgress or Show.
func New(options Options) *Workspace {
	w := &Workspace{options: options, host: panel.NewHost(options.Loop), scaling: describe.Auto, now: time.Now}
	w.summary = w.host.NewSlot()
	w.comparison = newComparison(w)
	w.toolbar, w.offer = newToolbar(w), newRuntimeOffer(w)
	w.strip, w.tabs, w.status = newStrip(w), newTabs(w), newStatusBar(w)
	w.desk = control.Column(w.tabs.content, w.toolbar.content, w.strip.Content(), w.tabs.content, w.offer.content, w.status.content)
	w.desk.Hidden = true
	w.opening, w.working = newProgress(w, true), newProgress(w, false)
	w.stage = container.NewStack(w.desk, w.opening.content)
	w.frame = control.Column(w.stage)
	w.failure, w.advice = newBanner(w, look.Regressed), newBanner(w, look.Warning)
	w.frame.Objects = []fyne.CanvasObject{w.failure.content, w.advice.content, w.stage, w.working.content}
	w.root = container.NewStack(w.frame, w.host.Tip.Layer)

	w.host.OnChange, w.host.OnJump, w.host.OnActionsChanged = w.update, w.tabs.jump, w.RefreshMenus
	w.host.OnStatus, w.host.OnBusy = w.status.text.SetText, w.setBusy
	w.host.OnPickSourceFolder, w.host.OnCompare, w.host.OnRowsDrawn = options.PickSourceFolder, options.Compare, w.rowsDrawn
	w.host.OnFail, w.host.Destinations = w.Fail, w.destinations
	if options.Edit != nil {
		w.host.OnEdit = options.Edit
	}

	options.Window.SetPadded(false)
	options.Window.SetContent(w.root)
	options.Window.Canvas().SetOnTypedKey(w.typedKey)
	options.Window.Canvas().SetOnTypedRune(w.typedRune)
	return w
}

// Welcome closes what is open, and shows the ways to open something.
func (w *Workspace) Welcome() {
	w.open = false
	w.summary.Cancel()
	w.offer.withdraw()
	w.tabs.drop()
	w.sides = describe.Sides{}
	w.host.Select("")
	w.host.Open(Backend{}, model.Query{})
	w.strip.Update(w.host.State())
	w.Advise(Notice{})
	w.options.Window.Canvas().Unfocus()
	if w.welcome == nil {
		w.welcome = newWelcome(w)
		w.stage.Add(w.welcome.content)
	}
	w.welcome.list()
	control.Reveal(w.stage, w.desk, false)
	control.Reveal(w.stage, w.welcome.content, true)
	w.RefreshMenus()
}

func (w *Workspace) hideWelcome() {
	if w.welcome != nil {
		control.Reveal(w.stage, w.welcome.content, false)
	}
}

// Show opens a back end with a new view: no filters, no history, and the panel that suits it.
func (w *Workspace) Show(b Backend) {
	w.open = false // until the state is whole again
	w.history, w.untouched, w.offer.answered = history{}, true, false
	w.unsummed, w.standIn, w.scaling = true, "", describe.Auto
	w.host.Select("")
	w.host.SetSearch("")
	w.tabs.current = panel.Top
	w.show(b, model.Query{})
}

// Replace changes the back end and keeps the view. A comparison that begins or ends turns to the panel that suits it.
func (w *Workspace) Replace(b Backend) {
	old, q := w.host.Backend(), w.Query()
	q.Time = w.rangeAfter(b)
	if swapped(old, b) {
		q.Work = model.Work{Base: q.Work.New, New: q.Work.Base}
	}
	if !slices.Equal(b.SampleTypes, old.SampleTypes) {
		w.standIn = ""
	}
	w.untouched = w.host.State().Selected == "" // symbols can arrive before the first row was selected
	w.show(b, q)
}

func (w *Workspace) show(b Backend, q model.Query) {
	compared := len(b.Base) > 0
	switch {
	case compared && (!w.open || !w.host.State().Compared):
		w.tabs.current = panel.Diff
	case !compared && w.tabs.current == panel.Diff && w.host.State().Compared:
		w.tabs.current = panel.Top
	}
	w.hideWelcome()
	control.Reveal(w.stage, w.desk, true)
	if w.open {
		w.tabs.unloadHidden()
	} else {
		w.tabs.drop()
	}
	w.offer.withdraw()
	w.sides, w.open = describe.Sides{}, true
	w.host.Open(b, fitted(q, b))
	if w.options.Window.Canvas().Focused() != fyne.Focusable(w.toolbar.search) {
		w.tabs.focus()
	}
}

// Query returns the current view.
func (w *Workspace) Query() model.Query { return w.host.State().Query }

// SetQuery changes the view, as one step of the history.
func (w *Workspace) SetQuery(q model.Query) {
	fit := fitted(q, w.host.Backend())
	w.host.SetQuery(fit)
	if fit.Time != q.Time {
		w.Status("The view's range of time, " + q.Time.Words() + ", does not apply to what is open")
	}
}

// edit returns an action that changes the query as it is when the action runs.
func (w *Workspace) edit(change func(*model.Query)) func() {
	return func() {
		q := w.Query()
		change(&q)
		w.SetQuery(q)
	}
}

// update brings everything in sight in line with the state.
func (w *Workspace) update() {
	w.again = true
	if w.updating || !w.open {
		return
	}
	w.updating = true
	defer func() { w.updating = false }()
	for w.again {
		w.again = false
		w.host.SetPanel(w.tabs.current)
		s := w.host.State()
		w.history.visit(s.Query, s.Selected, w.now())
		if !s.SameView(w.summed) {
			w.host.Status("")
			w.toolbar.chips.show(w.chipsOf(s.Query))
			w.summarize(s)
		}
		w.comparison.update(s)
		w.toolbar.update(s)
		control.Reveal(w.desk, w.strip.Content(), hasTimes(w.host.Backend()))
		w.strip.Update(s)
		w.tabs.update(s)
		w.offer.update(s)
	}
	if w.options.Window.Canvas().Focused() == nil && !w.covered() {
		w.tabs.focus() // a click on a button has taken the keys from the panel
	}
	w.RefreshMenus()
}

// summarize gets the totals of a view, and for a comparison the scale that all panels share.
func (w *Workspace) summarize(s panel.State) {
	w.summed = s
	b := w.host.Backend()
	background.Run(w.summary, func(ctx context.Context) (describe.Sides, error) { return sidesOf(ctx, b, s.Query) }, func(sides describe.Sides, err error) {
		w.sides = sides
		h := sides.Header
		w.status.summarize(h)
		notes := h.Notes
		if w.standIn != "" && s.Query.SampleType == w.standIn {
			notes = append([]string{"The default sample type, " + b.SampleTypes[b.DefaultType].Name + ", has no values"}, notes...)
		}
		w.status.note(notes)
		w.setScaling(w.scaling)
		if w.unsummed && err == nil && s.Query.SampleType == "" && h.Total == 0 && h.Base.Total == 0 {
			w.leaveEmptyType()
		}
		w.unsummed = false
	})
}

// rowsDrawn follows the first table of a profile. What it posts runs once the frame is on the screen.
func (w *Workspace) rowsDrawn() {
	if !w.painted {
		w.painted = true
		w.options.Loop.Post(w.options.FirstTable)
	}
	if w.untouched {
		w.untouched = false
		w.options.Loop.Post(w.selectFirst)
	}
}

// selectFirst gives the details something to show.
func (w *Workspace) selectFirst() {
	if starter, ok := shown[panel.Starter](w); ok && w.tabs.details && w.host.State().Selected == "" {
		starter.SelectFirst()
	}
}

// SourcesChanged has the details look for their source again.
func (w *Workspace) SourcesChanged() { w.host.SourcesChanged() }

// Status puts a line into the status bar.
func (w *Workspace) Status(text string) { w.host.Status(text) }

// Fail shows an error above whatever is open. Nil takes it away.
func (w *Workspace) Fail(err error) {
	if err == nil {
		w.failure.show(Notice{})
	} else {
		w.failure.show(Notice{Text: err.Error()})
	}
}

// Advise shows a notice about what is open. One without text takes it away.
func (w *Workspace) Advise(n Notice) {
	w.status.advise(n)
	if n.Brief != "" {
		n = Notice{}
	}
	w.advice.show(n)
}
