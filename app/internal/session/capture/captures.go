// Package capture is a window's share of the captures: their strip and menus, the running watch, and saving them.
package capture

import (
	"context"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/live"
	"proflens/app/internal/session/ui"
	"proflens/internal/background"
	"proflens/model"
	"proflens/views"
)

// maxEarlierInMenu keeps the menu quick to draw.
const maxEarlierInMenu = 30

// A Host is the window that captures open in.
type Host interface {
	// Loaded returns what is open, or the zero value.
	Loaded() document.Loaded
	Loading() bool
	// Open calls then, unless that is nil, once the plan shows. Change keeps the request, where Open starts a new one.
	Open(plan document.Plan, then func())
	Change(plan document.Plan)
	OpenFiles(paths []string)
	// OpenLatest opens the latest point of a series on its trend.
	OpenLatest(*document.Series)
	// MoveToLatest shows the latest point of a series without a progress strip. It calls otherwise if it could not.
	MoveToLatest(series *document.Series, otherwise func())
	// SetSeries changes the series, and nothing else that is open.
	SetSeries(*document.Series)
	NewLoader() *document.Loader
	// ServerItem is the menu item that asks the last server for more.
	ServerItem() *fyne.MenuItem
	// NoteSaved lists the user's new copies under Recent.
	NoteSaved(paths []string)
	// ArchiveCleared has all windows stop offering the earlier captures.
	ArchiveCleared()
}

// Shared is what the captures of all windows have in common.
type Shared struct {
	Archive *live.Archive
	// Now and AfterFunc are those of package time, except in tests.
	Now       func() time.Time
	AfterFunc func(time.Duration, func()) *time.Timer
	// stored is what the archive had when it was last listed. Menus are made too often to ask it each time.
	stored []live.Stored
}

// Relist reads the archive's list again.
func (sh *Shared) Relist() { sh.stored = sh.Archive.List() }

// Captures are all that one window has taken or opened. They stay listed whatever is opened next.
type Captures struct {
	*live.List
	window *ui.Window
	host   Host
	shared *Shared
	// watch is nil unless one of them is still growing.
	watch *runningWatch
	// recovered were in use when an earlier process ended without closing its windows. The first window offers them.
	recovered []live.Stored
}

// New returns the captures of a window, of which there are none yet.
func New(window *ui.Window, host Host, shared *Shared) *Captures {
	return &Captures{List: live.NewList(shared.Archive), window: window, host: host, shared: shared}
}

// OfferRecovered puts captures from an earlier process into the strip, in place of any that are there.
func (c *Captures) OfferRecovered(recovered []live.Stored) {
	c.recovered = recovered
	c.showLive()
}

// NoteOpened lists the new captures of what has been opened.
func (c *Captures) NoteOpened(plan document.Plan) {
	if c.Note(plan) {
		c.shared.Relist()
	}
	c.showLive()
}

// AsFile returns a capture's input as the file that holds it, if there is one. That gives the same figures.
func (c *Captures) AsFile(in document.Input) document.Input {
	if in.Taken() == nil {
		return in
	}
	if file := c.FileOf(in.Taken()); file != "" {
		in.Kind, in.Path = document.Disk, file
	}
	return in
}

// SeriesInputs returns what gives a series again. For a watch that is a folder with all its captures, if there is one.
func (c *Captures) SeriesInputs(series *document.Series) []document.Input {
	if folder := c.FolderOf(series); folder != "" {
		return document.Inputs(folder)
	}
	return series.Inputs
}

// FileItems returns the File menu's items about captures.
func (c *Captures) FileItems() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		ui.Item("Stop watching", c.watch != nil, c.stopWatching),
		ui.Submenu("Captures", c.captureItems()...),
		ui.Item("Save the captures…", len(c.Unsaved()) > 0, c.Save, ui.Key(fyne.KeyS)),
	}
}

// Drop stops any watch and empties the list.
func (c *Captures) Drop() {
	c.stopWatching()
	c.Close()
}

// showLive brings the strip about captures up to date.
func (c *Captures) showLive() {
	menu := ui.Submenu("Captures", c.captureItems()...)
	recovered := c.Others(c.recovered)
	switch {
	case len(c.Entries()) > 0:
		first, text := c.host.ServerItem(), c.Status()
		if c.watch != nil {
			first, text = ui.Item("Stop", true, c.stopWatching), c.watch.Status(c.shared.Now())
		}
		if inMemory := c.InMemoryOnly(); len(inMemory) > 0 {
			text += fmt.Sprintf(" · %d in memory only: %v", len(inMemory), inMemory[len(inMemory)-1].KeepError)
		} else if c.watch == nil && len(recovered) > 0 {
			text += fmt.Sprintf(" · %d more recovered from last time", len(recovered))
		}
		c.window.ShowLive(text, first, ui.Item("Save…", len(c.Unsaved()) > 0, c.Save), menu)
	case len(recovered) > 0:
		text := "Recovered from last time: " + recovered[0].Label()
		if len(recovered) > 1 {
			text += fmt.Sprintf(", and %d more", len(recovered)-1)
		}
		c.window.ShowLive(text, ui.Item("Open", true, func() { c.openEntry(recovered[0]) }), ui.Item("Dismiss", true, func() { c.OfferRecovered(nil) }), menu)
	default:
		c.window.ShowLive("")
	}
}

// captureItems lists this window's captures, and below them those that the archive has from others.
func (c *Captures) captureItems() []*fyne.MenuItem {
	var items, compare []*fyne.MenuItem
	add := func(e *live.Entry) {
		label, shown := e.Label(), e.IsIn(c.host.Loaded())
		if e.IsSaved() {
			label += " (saved)"
		}
		items = append(items, ui.Ticked(shown, ui.Item(label, !e.IsEmpty(), func() { c.openEntry(e) })))
		if !e.IsWatch() && !shown {
			compare = append(compare, ui.Item(label, true, func() { c.compareWithCapture(e) }))
		}
	}
	section := func(more ...*fyne.MenuItem) {
		if len(items) > 0 {
			items = append(items, fyne.NewMenuItemSeparator())
		}
		items = append(items, more...)
	}
	for _, e := range slices.Backward(c.Entries()) {
		add(e)
	}
	stored := c.shared.stored
	earlier := c.Others(stored[:min(len(stored), maxEarlierInMenu)])
	if len(earlier) > 0 {
		section()
	}
	for _, e := range earlier {
		add(e)
	}
	if len(stored) > maxEarlierInMenu {
		items = append(items, ui.Item("Older captures…", true, func() { c.window.ChooseFilesIn(c.shared.Archive.Dir(), "Open a capture", c.host.OpenFiles) }))
	}
	if len(items) > 0 {
		compareWith := ui.Submenu("Compare with", compare...)
		if len(c.plan().New) == 0 || len(compare) == 0 {
			compareWith = ui.Item("Compare with", false, nil)
		}
		section(compareWith, ui.Item("Delete earlier captures…", len(earlier) > 0, c.askToClearArchive))
	}
	return items
}

// Earlier lists what the welcome screen offers from the archive.
func (c *Captures) Earlier() (entries []views.Entry) {
	c.shared.Relist()
	for _, stored := range c.shared.stored[:min(len(c.shared.stored), maxEarlierInMenu)] {
		title := stored.Kind + " from " + stored.Host
		if stored.IsWatch() {
			title += ", watched"
		}
		entries = append(entries, views.Entry{Title: title, Place: stored.Time.Format(time.DateTime), Open: func() { c.openEntry(stored.Entry()) }})
	}
	return entries
}

func (c *Captures) openEntry(e *live.Entry) {
	switch {
	case e.Watch != nil:
		c.openWatch(e.Watch)
	case e.IsWatch():
		c.host.Open(document.Plan{New: []document.Input{e.Input}}, func() {
			c.window.Advise(views.Notice{}) // it only points to the trend
			c.window.TurnTo(model.TrendPanel)
		})
	default:
		c.host.Open(document.Plan{New: []document.Input{e.Input}}, nil)
	}
}

// compareWithCapture compares the new side with a capture. Of two captures, the older is the base.
func (c *Captures) compareWithCapture(capture *live.Entry) {
	if len(c.plan().New) == 0 {
		return
	}
	plan := document.Plan{Base: c.plan().New, New: []document.Input{capture.Input}}
	shown, _ := c.shared.Archive.Find(plan.Base[0].Path) // a file from elsewhere has the zero time, and stays the base
	if t := plan.Base[0].Taken(); t != nil {
		shown.Time = t.Time
	}
	if shown.Time.After(capture.Time()) {
		plan.Base, plan.New = plan.New, plan.Base
	}
	c.host.Change(plan)
}

// AgainItem returns the menu item that compares the new side with a fresh capture from the same server.
func (c *Captures) AgainItem() *fyne.MenuItem {
	lastRemote := func() (document.Input, bool) {
		for _, in := range slices.Backward(c.plan().All()) {
			if in.Remote() {
				return in, true
			}
		}
		return document.Input{}, false
	}
	_, found := lastRemote()
	return ui.Item("Capture again and compare", found, func() {
		if last, ok := lastRemote(); ok {
			c.host.Change(document.Plan{Base: c.plan().New, New: []document.Input{last.Again()}})
		}
	}, ui.Key(fyne.KeyL, fyne.KeyModifierShift))
}

func (c *Captures) plan() document.Plan { return c.host.Loaded().Plan }

func (c *Captures) askToClearArchive() {
	const text = "This deletes every kept capture that is not in an open window's list. Your saved copies stay."
	c.window.Question("Delete earlier captures?", text, ui.Reply{Label: "Delete", Do: func() {
		archive := c.shared.Archive
		background.Do(c.window.Loop.NewSlot(), func(context.Context) error { return archive.Clear() }, func(err error) {
			c.window.Fail(err)
			c.shared.Relist()
			c.host.ArchiveCleared()
		})
	}})
}
