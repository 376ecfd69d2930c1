package session

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/internal/address"
	"proflens/views"
)

// mostNames keeps the settings small. A folder is one name, however many files it has.
const mostNames = 1000

// names returns how to ask for inputs another day, and false if one of them cannot be had again.
func (s *session) names(inputs []document.Input) ([]string, bool) {
	var names []string
	for _, in := range inputs {
		in = s.asFile(in)
		name, _ := in.Operand()
		if in.Kind != document.Disk && in.Kind != document.Store || !document.MayBeStored(name) {
			return nil, false
		}
		names = append(names, name)
	}
	return names, len(names) <= mostNames
}

// opening describes what is open, and reports whether any of it can be had again.
func (s *session) opening() (prefs.Opening, bool) {
	plan := s.plan()
	o := prefs.Opening{SourceTag: plan.SourceTag}
	if plan.Series != nil {
		if series, ok := s.names(s.seriesInputs()); ok {
			o.Series = series
		}
	}
	base, hasBase := s.names(plan.Base)
	next, hasNew := s.names(plan.New)
	if hasBase && hasNew {
		o.Base, o.New, o.Sum, o.BaseTime, o.NewTime = base, next, plan.Sum, plan.BaseTime, plan.NewTime
	}
	return o, len(o.Names()) > 0
}

func planOf(o prefs.Opening) document.Plan {
	plan := document.Plan{
		Base: document.Inputs(o.Base...), New: document.Inputs(o.New...),
		SourceTag: o.SourceTag, Sum: o.Sum, BaseTime: o.BaseTime, NewTime: o.NewTime,
	}
	if len(o.Series) > 0 && !slices.Equal(o.Series, o.New) {
		plan.Series = document.SeriesOf(document.Inputs(o.Series...))
	}
	return plan
}

// rememberOpened puts what is open at the head of Recent. A series is one entry, whichever of its points show.
func (s *session) rememberOpened() {
	o, ok := s.opening()
	if !ok {
		return
	}
	entry := prefs.Opening{Base: o.Base, New: o.New}
	if len(o.Series) > 0 && (len(o.Base) == 0 || s.doc.Series.Locate(s.doc.Base) != document.Span{}) && s.doc.Series.Locate(s.doc.New) != (document.Span{}) {
		entry = prefs.Opening{New: o.Series}
	}
	if slices.ContainsFunc(entry.Names(), s.program.Archive.Contains) {
		return // captures have a list of their own, and would push the user's files out of this one
	}
	// The list is a convenience, not worth a message on every file where settings cannot be saved.
	_ = s.program.remember(func(p *prefs.Settings) {
		p.RememberOpening(entry)
		if names := entry.Names(); len(names) == 1 && filepath.IsAbs(names[0]) {
			prefs.Remember(&p.Recent, names[0])
		}
	})
}

func rememberPath(p *prefs.Settings, path string) {
	p.RememberOpening(prefs.Opening{New: []string{path}})
	prefs.Remember(&p.Recent, path)
}

// RememberWindows records all windows as they are, for a program that has been ended from outside.
func (p *Program) RememberWindows() {
	for _, s := range p.sessions {
		s.rememberWindow()
	}
}

func (s *session) rememberWindow() {
	size, details := s.window.Canvas().Size(), s.workspace.DetailsShown()
	o, isOpen := s.opening()
	window := prefs.Window{Opening: o, Panel: s.workspace.PanelID(), Query: s.workspace.Query(), Selected: s.workspace.Selected(), Closed: time.Now()}
	// There is no window left to report a failure in.
	_ = s.program.Prefs.Change(func(p *prefs.Settings) {
		if !s.tiled {
			p.Width, p.Height, p.HideDetails = float64(size.Width), float64(size.Height), !details
		}
		if isOpen {
			p.RememberWindow(window, s.opened)
		}
	})
}

// lastWindows leaves out those that showed a capture which has been deleted since.
func (p *Program) lastWindows() []prefs.Window {
	isDeleted := func(name string) bool { return p.Archive.Contains(name) && len(document.Existing([]string{name})) == 0 }
	return slices.DeleteFunc(slices.Clone(p.Prefs.Get().Windows), func(w prefs.Window) bool {
		names := w.Names()
		return len(names) == 0 || isDeleted(names[0]) || isDeleted(names[len(names)-1])
	})
}

// restore opens the last windows as they were: the first in this one, if it is empty.
func (s *session) restore() {
	for _, w := range s.program.lastWindows() {
		l := s.program.start(planOf(w.Opening), s.program.binaryPaths(), false)
		l.then = func(s *session) {
			s.workspace.SetQuery(w.Query)
			s.workspace.TurnTo(w.Panel)
			s.workspace.Select(w.Selected)
		}
		if s.idle() {
			s.await(l, true)
		} else {
			s.program.newSession(l)
		}
	}
}

// earlier lists what the welcome screen offers.
func (s *session) earlier() (last views.Entry, recent []views.Entry) {
	settings := s.program.Prefs.Get()
	var titles []string
	for _, w := range s.program.lastWindows() {
		title, _ := describeOpening(w.Opening)
		titles = append(titles, title)
	}
	switch len(titles) {
	case 0:
	case 1:
		last = views.Entry{Title: "Reopen the last window", Place: titles[0], Open: s.restore}
	default:
		last = views.Entry{Title: fmt.Sprintf("Reopen the last %d windows", len(titles)), Place: strings.Join(titles, ", "), Open: s.restore}
	}
	for _, o := range settings.Openings() {
		title, place := describeOpening(o)
		recent = append(recent, views.Entry{Title: title, Place: place, Open: func() { s.open(planOf(o)) }})
	}
	return last, recent
}

func (s *session) recentItems() []*fyne.MenuItem {
	last, recent := s.earlier()
	var items []*fyne.MenuItem
	if last.Open != nil {
		items = append(items, item(last.Title, true, last.Open), fyne.NewMenuItemSeparator())
	}
	for _, entry := range recent {
		items = append(items, item(entry.Title+" — "+entry.Place, true, entry.Open))
	}
	if len(items) == 0 {
		return nil
	}
	return append(items, fyne.NewMenuItemSeparator(), item("Clear the list", true, func() {
		s.remember(func(p *prefs.Settings) { p.Recent, p.Opened, p.Windows = nil, nil, nil })
		if s.idle() {
			s.workspace.Welcome()
		}
	}))
}

// describeOpening returns a title, and the folder or server of the last input.
func describeOpening(o prefs.Opening) (title, place string) {
	side := func(names []string) string {
		var first string
		first, place = describeName(names[0])
		if len(names) > 1 {
			return fmt.Sprintf("%s and %d more", first, len(names)-1)
		}
		return first
	}
	switch {
	case len(o.Base) > 0 && len(o.New) > 0:
		title = side(o.Base) + " → " + side(o.New)
	case len(o.Series) > 0:
		title = side(o.Series)
	default:
		title = side(o.Names())
	}
	return title, place
}

func describeName(name string) (title, place string) {
	a, err := address.Parse(name)
	if err != nil || a.Store == "" {
		return filepath.Base(name), filepath.Dir(name)
	}
	fleet, err := document.Inputs(name)[0].Fleet()
	if err != nil {
		return a.Name(), a.Store
	}
	return fleet.Query().Title(), a.Store + " at " + a.URL.Host
}
