// Package views is all that a Proflens window shows: the welcome screen, the
// toolbar and the panels. It knows nothing of files or of the engine, and gets
// its reports from a model.Reporter. Everything here is called on the UI thread.
package views

import (
	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// Theme returns the theme for the mode "light" or "dark", or else one that follows the system.
func Theme(mode string) fyne.Theme { return look.Theme(mode) }

// Options connect a workspace to its window and to the program. All must be set.
type Options struct {
	Window fyne.Window
	Loop   *background.Loop
	// App does what the panels ask for.
	App panel.App

	// These do what the buttons of the same names say.
	Open, OpenURL, OpenSample func()
	Swap, CloseComparison     func()
	// Earlier lists what the welcome screen offers to open again.
	Earlier func() Earlier
	// ExportMenu drops down from the toolbar.
	ExportMenu func() *fyne.Menu
	// MenuBar returns the whole menu bar, given the workspace's own menus. It is asked again after each change.
	MenuBar func(own Menus) []*fyne.Menu
	// Corrected is told whenever the corrections of whose code is whose have changed.
	Corrected func(mine, notMine []string)
	// Idle is called whenever the last of the panels' jobs has ended.
	Idle func()
	// FirstTable is called once, after the first rows have been painted.
	FirstTable func()
}

// Menus are the workspace's share of the menu bar.
type Menus struct {
	Edit, View, Filter, Function, Panel *fyne.Menu
	// Scaling has the ways to set two sides against each other.
	Scaling []*fyne.MenuItem
}
