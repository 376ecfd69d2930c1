// Package views is all that a Proflens window shows: the welcome screen, the
// toolbar and the panels. It knows nothing of files or of the engine.
// Everything here is called on the UI thread.
package views

import (
	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

type (
	// A Backend holds the functions that answer the panels' queries.
	Backend = panel.Backend
	// A Tree is what Backend.Tree returns.
	Tree = panel.Tree
)

// Theme returns the theme for the mode "light" or "dark", or else one that follows the system.
func Theme(mode string) fyne.Theme { return look.Theme(mode) }

// Options connect a workspace to its window and to the program. All must be set.
type Options struct {
	Window fyne.Window
	Loop   *background.Loop

	// These do what the buttons of the same names say.
	Open, OpenURL, OpenSample      func()
	OpenRecent                     func(path string)
	Compare, Swap, CloseComparison func()
	PickSourceFolder               func()
	// Edit, which may be nil, opens a file at a line in the user's editor.
	Edit func(path string, line int)
	// Recent lists the files for the welcome screen.
	Recent func() []string
	// Earlier, if set, takes the place of Recent and OpenRecent. Last is the zero Entry unless there are windows to have back.
	Earlier func() (last Entry, recent []Entry)
	// Captures, if set, lists the captures that the welcome screen offers, the latest first.
	Captures func() []Entry
	// ExportMenu drops down from the toolbar.
	ExportMenu func() *fyne.Menu
	// MenuBar returns the whole menu bar, given the workspace's own menus. It is asked again after each change.
	MenuBar func(own Menus) []*fyne.Menu
	// Idle is called whenever the last of the panels' jobs has ended.
	Idle func()
	// FirstTable is called once, after the first rows have been painted.
	FirstTable func()
}

// Menus are the workspace's share of the menu bar.
type Menus struct {
	Edit, View, Filter, Function, Panel *fyne.Menu
	// Scaling has the ways to hold two sides against each other.
	Scaling []*fyne.MenuItem
}

// A Notice is a message in a strip above the panels. It stays until it is dismissed or replaced.
type Notice struct {
	Text string
	// Brief, if set, stands in the status line instead, until a click on it brings up the strip.
	Brief string
	// Action, if set, is the text of a button that calls Do.
	Action string
	Do     func()
}
