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
	"proflens/app/internal/session/ui"
	"proflens/internal/address"
	"proflens/views"
)

// recent remembers what a window has had open, and offers it again.
type recent struct{ *session }

// maxRememberedNames keeps the settings small. A folder is one name, however many files it has.
const maxRememberedNames = 1000

// names returns how to ask for inputs another day, and false if one of them cannot be had again.
func (r recent) names(inputs []document.Input) ([]string, bool) {
	var names []string
	for _, in := range inputs {
		in = r.captures.AsFile(in)
		name, _ := in.Operand()
		if in.Kind != document.Disk && in.Kind != document.Store || !document.MayBeStored(name) {
			return nil, false
		}
		names = append(names, name)
	}
	return names, len(names) <= maxRememberedNames
}

// opening describes what is open, and reports whether any of it can be had again.
func (r recent) opening() (prefs.Opening, bool) {
	plan := r.plan()
	o := prefs.Opening{SourceTag: plan.SourceTag}
	if r.loaded().Series != nil {
		if series, ok := r.names(r.captures.SeriesInputs(r.doc.Series)); ok {
			o.Series = series
		}
	}
	base, hasBase := r.names(plan.Base)
	next, hasNew := r.names(plan.New)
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
		plan.Series = document.Inputs(o.Series...)
	}
	return plan
}

// rememberOpened puts what is open at the head of Recent. A series is one entry, whichever of its points show.
func (r recent) rememberOpened() {
	o, ok := r.opening()
	if !ok {
		return
	}
	entry := prefs.Opening{Base: o.Base, New: o.New}
	if series := r.doc.Contents().Series; len(o.Series) > 0 && series.Shown.Len() > 0 && (len(o.Base) == 0 || series.Base.Len() > 0) {
		entry = prefs.Opening{New: o.Series}
	}
	if slices.ContainsFunc(entry.Names(), r.program.Archive.Contains) {
		return // captures have a list of their own, and would push the user's files out of this one
	}
	// The list is a convenience, not worth a message on every file where settings cannot be saved.
	_ = r.program.remember(func(p *prefs.Settings) { p.RememberOpening(entry) })
}

// rememberSaved lists the files or folders that captures have been saved as.
func (r recent) rememberSaved(paths []string) {
	_ = r.program.remember(func(p *prefs.Settings) { // as in rememberOpened
		for _, path := range paths {
			p.RememberOpening(prefs.Opening{New: []string{path}})
		}
	})
	r.rememberOpened()
}

// RememberWindows records all windows as they are, for a program that has been ended from outside.
func (p *Program) RememberWindows() {
	for _, each := range p.sessions {
		recent{each}.rememberWindow()
	}
}

func (r recent) rememberWindow() {
	size, details := r.window.Fyne.Canvas().Size(), r.window.DetailsShown()
	o, isOpen := r.opening()
	window := prefs.Window{Opening: o, Request: r.window.Request(), Closed: time.Now()}
	// There is no window left to report a failure in.
	_ = r.program.Prefs.Change(func(p *prefs.Settings) {
		if !r.tiled {
			p.Width, p.Height, p.HideDetails = float64(size.Width), float64(size.Height), !details
		}
		if isOpen {
			p.RememberWindow(window, r.opened)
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
func (r recent) restore() {
	for _, w := range r.program.lastWindows() {
		l := r.program.start(document.Loaded{Plan: planOf(w.Opening)}, nil, false)
		l.then = func(opened *session) { opened.window.Apply(w.Request) }
		if r.idle() {
			r.loads.await(l, true)
		} else {
			r.program.newSession(l)
		}
	}
}

// earlier lists what the welcome screen offers.
func (r recent) earlier() views.Earlier {
	last, opened := r.entries()
	return views.Earlier{Last: last, Recent: opened, Captures: r.captures.Earlier()}
}

// entries returns what brings back the last windows, and what opens each recent input.
func (r recent) entries() (last views.Entry, opened []views.Entry) {
	var titles []string
	for _, w := range r.program.lastWindows() {
		title, _ := describeOpening(w.Opening)
		titles = append(titles, title)
	}
	switch len(titles) {
	case 0:
	case 1:
		last = views.Entry{Title: "Reopen the last window", Place: titles[0], Open: r.restore}
	default:
		last = views.Entry{Title: fmt.Sprintf("Reopen the last %d windows", len(titles)), Place: strings.Join(titles, ", "), Open: r.restore}
	}
	for _, o := range r.program.Prefs.Get().Opened {
		if len(o.Names()) == 0 {
			continue // it may be of a kind that only a later release knows
		}
		title, place := describeOpening(o)
		opened = append(opened, views.Entry{Title: title, Place: place, Open: func() { r.loads.open(planOf(o)) }})
	}
	return last, opened
}

func (r recent) recentItems() []*fyne.MenuItem {
	last, opened := r.entries()
	var items []*fyne.MenuItem
	if last.Open != nil {
		items = append(items, ui.Item(last.Title, true, last.Open), fyne.NewMenuItemSeparator())
	}
	for _, entry := range opened {
		items = append(items, ui.Item(entry.Title+" — "+entry.Place, true, entry.Open))
	}
	if len(items) == 0 {
		return nil
	}
	return append(items, fyne.NewMenuItemSeparator(), ui.Item("Clear the list", true, func() {
		r.window.Remember(func(p *prefs.Settings) { p.Opened, p.Windows = nil, nil })
		if r.idle() {
			r.window.Welcome()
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
