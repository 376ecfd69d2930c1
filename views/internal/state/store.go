package state

import (
	"slices"
	"time"

	"proflens/internal/describe"
	"proflens/model"
)

// A Store owns the state of one window. Every change goes through it, on the UI thread.
type Store struct {
	// OnChange is called after each change. One that OnChange itself makes is followed by another call, once that has returned.
	OnChange func()
	// Now is the clock by which quick selections are told from deliberate ones.
	Now func() time.Time

	reporter model.Reporter
	contents model.Contents
	state    State
	history  history
	// notifying is set while OnChange runs, and changedAgain if it has made a change.
	notifying, changedAgain bool
}

// NewStore returns a store with nothing open.
func NewStore() *Store {
	return &Store{OnChange: func() {}, Now: time.Now, state: State{Scale: describe.Unscaled}, history: newHistory(model.Request{})}
}

// Notify has OnChange called, as any change does.
func (s *Store) Notify() {
	s.changedAgain = true
	if s.notifying {
		return
	}
	s.notifying = true
	defer func() { s.notifying = false }()
	for s.changedAgain {
		s.changedAgain = false
		s.OnChange()
	}
}

// Settled is false while OnChange is running and will be called again.
func (s *Store) Settled() bool { return !s.notifying || !s.changedAgain }

// State returns the shared state.
func (s *Store) State() State { return s.state }

// Reporter returns what answers requests, or nil if nothing is open. Take it on the UI thread, before the work starts.
func (s *Store) Reporter() model.Reporter { return s.reporter }

// Contents describes what is open.
func (s *Store) Contents() model.Contents { return s.contents }

// Open shows a reporter with a new request: no filters, no history, and the panel that suits it. Nil closes what is open.
func (s *Store) Open(r model.Reporter) {
	s.setData(r)
	s.state.Request, s.state.Search = model.Request{Panel: model.TopPanel}, ""
	if s.state.Compared {
		s.state.Panel = model.DiffPanel
	}
	s.history = newHistory(s.state.Request)
	s.Notify()
}

// Replace shows another reporter and keeps the request. A comparison that begins or ends turns to the panel that suits it.
func (s *Store) Replace(r model.Reporter) {
	old, request := s.contents, s.state.Request
	request.Query.Time, _ = s.Ranges() // a comparison of ranges that ends leaves its range selected
	s.setData(r)
	if swapped(old, s.contents) {
		request.Query.Work = model.Work{Base: request.Query.Work.New, New: request.Query.Work.Base}
	}
	switch {
	case s.state.Compared && !old.Compared():
		request.Panel = model.DiffPanel
	case !s.state.Compared && old.Compared() && request.Panel == model.DiffPanel:
		request.Panel = model.TopPanel
	}
	request = fitted(request, s.contents)
	if request.Query.Equal(s.state.Query) {
		s.history.amend(request)
	} else {
		s.history.push(step{request: request})
	}
	s.state.Request = request
	s.Notify()
}

func (s *Store) setData(r model.Reporter) {
	s.reporter, s.contents = r, model.Contents{}
	if r != nil {
		s.contents = r.Contents()
	}
	s.state.Data++
	s.state.Compared, s.state.Scale = s.contents.Compared(), describe.Unscaled
}

// swapped reports whether two comparisons have the same sides, the other way round.
func swapped(old, next model.Contents) bool {
	same := func(a, b []model.Info) bool {
		return slices.EqualFunc(a, b, func(x, y model.Info) bool { return x.Name == y.Name && x.Path == y.Path && x.Time.Equal(y.Time) })
	}
	return same(old.Base, next.New) && same(old.New, next.Base) && !same(old.Base, old.New)
}

// Refresh takes a reporter of the same profiles, such as one whose series has grown. The panels keep their reports.
func (s *Store) Refresh(r model.Reporter) {
	s.reporter, s.contents = r, r.Contents()
	s.state.Request = fitted(s.state.Request, s.contents)
	s.Notify()
}

// RefreshSources is Refresh for a reporter that may find more source or binaries.
func (s *Store) RefreshSources(r model.Reporter) {
	s.state.Sources++
	s.Refresh(r)
}

// Change changes the request, as one step of the history.
func (s *Store) Change(change func(*model.Request)) {
	before := s.state.Request
	s.set(change, func(r model.Request) {
		// Going back over this step must show the panel, unless the step is visible in any panel.
		before.Query, before.Scaling, before.Selected = r.Query, r.Scaling, r.Selected
		s.history.push(step{request: r, showsPanel: !before.Equal(r)})
	})
}

// Amend changes the request without a step of the history.
func (s *Store) Amend(change func(*model.Request)) { s.set(change, s.history.amend) }

// Select makes a Frame.Function the selection of all panels.
func (s *Store) Select(function string) {
	s.set(func(r *model.Request) { r.Selected = function }, func(r model.Request) { s.history.noteSelection(r, s.Now()) })
}

// set applies a change as far as what is open allows. If that changes anything, it has the result recorded.
func (s *Store) set(change func(*model.Request), record func(model.Request)) {
	request := s.state.Request
	change(&request)
	if request = fitted(request, s.contents); !request.Equal(s.state.Request) {
		s.state.Request = request
		record(request)
		s.Notify()
	}
}

// SetQuery changes the query of all panels, as one step of the history.
func (s *Store) SetQuery(q model.Query) { s.Change(func(r *model.Request) { r.Query = q }) }

// AddFilter narrows the query.
func (s *Store) AddFilter(filters ...model.Filter) { s.SetQuery(s.state.Query.With(filters...)) }

// TurnTo shows a panel. Like a click on its tab, that is no step of the history.
func (s *Store) TurnTo(panel model.PanelID) { s.Amend(func(r *model.Request) { r.Panel = panel }) }

// CanTravel reports whether the history has a step back (-1) or forward (1).
func (s *Store) CanTravel(by int) bool { return s.history.can(by) }

// Travel goes back (-1) or forward (1) in the history.
func (s *Store) Travel(by int) {
	if s.history.can(by) {
		request := s.history.travel(by, s.state.Panel)
		request.Query.Mine, request.Query.NotMine = s.state.Query.Mine, s.state.Query.NotMine // they are facts about the program
		s.state.Request = fitted(request, s.contents)
		s.history.amend(s.state.Request)
		s.Notify()
	}
}

// SetSearch changes the text of the search box.
func (s *Store) SetSearch(text string) {
	if s.state.Search != text {
		s.state.Search = text
		s.Notify()
	}
}

// SetScale changes how the sides of a comparison are set against each other.
func (s *Store) SetScale(scale describe.Scale) {
	if s.state.Scale != scale {
		s.state.Scale = scale
		s.Notify()
	}
}

// Ranges returns the selected range of time, and the one that it is compared with. Either may be zero.
func (s *Store) Ranges() (selected, second model.TimeRange) {
	switch r := s.contents.Recording; {
	case !s.contents.ComparesTimes():
		return s.state.Query.Time, model.TimeRange{}
	case r.New == model.TimeRange{}:
		return r.Base, r.New
	default:
		return r.New, r.Base
	}
}
