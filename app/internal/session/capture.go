package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/internal/background"
	"proflens/views"
)

// maxEarlierInMenu keeps the menu quick to draw.
const maxEarlierInMenu = 30

// listCaptures adds the new captures of what is open to the list, where they stay whatever is opened next.
func (s *session) listCaptures() {
	if s.captures.Note(s.plan()) {
		s.program.stored = s.program.Archive.List()
	}
	for _, in := range s.plan().All() {
		if in.Remote() && s.server.Path == "" {
			s.server = in.Again()
		}
	}
	s.showLive()
}

func (s *session) dropCaptures() {
	s.stopWatching()
	s.captures.Close()
}

// showLive brings the strip about captures up to date.
func (s *session) showLive() {
	menu := submenu("Captures", s.captureItems()...)
	recovered := s.captures.Others(s.recovered)
	switch {
	case len(s.captures.Entries()) > 0:
		first, text := s.serverItem(), s.captures.Status()
		if s.watch != nil {
			first, text = item("Stop", true, s.stopWatching), s.watch.Status(s.program.now())
		}
		if inMemory := s.captures.InMemoryOnly(); len(inMemory) > 0 {
			text += fmt.Sprintf(" · %d in memory only: %v", len(inMemory), inMemory[len(inMemory)-1].KeepError)
		} else if s.watch == nil && len(recovered) > 0 {
			text += fmt.Sprintf(" · %d more recovered from last time", len(recovered))
		}
		s.workspace.ShowLive(text, first, item("Save…", len(s.captures.Unsaved()) > 0, s.saveCaptures), menu)
	case len(recovered) > 0:
		text := "Recovered from last time: " + recovered[0].Label()
		if len(recovered) > 1 {
			text += fmt.Sprintf(", and %d more", len(recovered)-1)
		}
		s.workspace.ShowLive(text, item("Open", true, func() { s.openEntry(recovered[0]) }), item("Dismiss", true, func() {
			s.recovered = nil
			s.showLive()
		}), menu)
	default:
		s.workspace.ShowLive("")
	}
}

// captureItems lists this window's captures, and below them those that the archive has from others.
func (s *session) captureItems() []*fyne.MenuItem {
	var items, compare []*fyne.MenuItem
	add := func(e *live.Entry) {
		label, shown := e.Label(), e.IsIn(s.plan())
		if e.IsSaved() {
			label += " (saved)"
		}
		items = append(items, ticked(shown, item(label, !e.IsEmpty(), func() { s.openEntry(e) })))
		if !e.IsWatch() && !shown {
			compare = append(compare, item(label, true, func() { s.compareWithCapture(e) }))
		}
	}
	section := func(more ...*fyne.MenuItem) {
		if len(items) > 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		items = append(items, more...)
	}
	for _, e := range slices.Backward(s.captures.Entries()) {
		add(e)
	}
	stored := s.program.stored
	earlier := s.captures.Others(stored[:min(len(stored), maxEarlierInMenu)])
	if len(earlier) > 0 {
		section()
	}
	for _, e := range earlier {
		add(e)
	}
	if len(stored) > maxEarlierInMenu {
		items = append(items, item("Older captures…", true, func() { s.chooseFilesIn(s.program.Archive.Dir(), "Open a capture", s.openChosen) }))
	}
	if len(items) > 0 {
		compareWith := submenu("Compare with", compare...)
		if s.doc == nil || len(compare) == 0 {
			compareWith = item("Compare with", false, nil)
		}
		section(compareWith, item("Delete earlier captures…", len(earlier) > 0, s.askToClearArchive))
	}
	return items
}

// earlierCaptures lists what the welcome screen offers from the archive.
func (s *session) earlierCaptures() (entries []views.Entry) {
	s.program.stored = s.program.Archive.List()
	for _, stored := range s.program.stored[:min(len(s.program.stored), maxEarlierInMenu)] {
		title := stored.Kind + " from " + stored.Host
		if stored.IsWatch() {
			title += ", watched"
		}
		entries = append(entries, views.Entry{Title: title, Place: stored.Time.Format(time.DateTime), Open: func() { s.openEntry(stored.Entry()) }})
	}
	return entries
}

func (s *session) openEntry(e *live.Entry) {
	switch {
	case e.Watch != nil:
		s.openWatch(e.Watch)
	case e.IsWatch():
		s.openThen(document.Plan{New: []document.Input{e.Input}}, func(s *session) {
			s.workspace.Advise(views.Notice{}) // it only points to the trend
			s.workspace.TurnTo("trend")
		})
	default:
		s.open(document.Plan{New: []document.Input{e.Input}})
	}
}

// compareWithCapture compares the new side with a capture. Of two captures, the older is the base.
func (s *session) compareWithCapture(capture *live.Entry) {
	if s.doc == nil {
		return
	}
	plan := document.Plan{Base: s.doc.New, New: []document.Input{capture.Input}}
	shown, _ := s.program.Archive.Find(plan.Base[0].Path) // a file from elsewhere has the zero time, and stays the base
	if t := plan.Base[0].Taken(); t != nil {
		shown.Time = t.Time
	}
	if shown.Time.After(capture.Time()) {
		plan.Base, plan.New = plan.New, plan.Base
	}
	s.change(plan)
}

// lastRemote returns the latest input that came over the network.
func (s *session) lastRemote() (document.Input, bool) {
	for _, in := range slices.Backward(s.plan().All()) {
		if in.Remote() {
			return in, true
		}
	}
	return document.Input{}, false
}

// captureAgain compares the new side with a fresh capture.
func (s *session) captureAgain() {
	if last, ok := s.lastRemote(); ok {
		s.change(document.Plan{Base: s.doc.New, New: []document.Input{last.Again()}})
	}
}

func (s *session) askToClearArchive() {
	const text = "This deletes every kept capture that is not in an open window's list. Your saved copies stay."
	s.question("Delete earlier captures?", text, reply{"Delete", func() {
		archive := s.program.Archive
		background.Run(s.loop.NewSlot(), func(context.Context) (struct{}, error) { return struct{}{}, archive.Clear() }, func(_ struct{}, err error) {
			s.workspace.Fail(err)
			s.program.stored = archive.List()
			for _, each := range s.program.sessions {
				each.recovered = nil
				each.showLive()
				each.workspace.RefreshMenus()
				if each.idle() {
					each.workspace.Welcome()
				}
			}
		})
	}})
}
