// Package ui has the dialogs and menu items that all parts of a window use. Everything here is called on the UI thread.
package ui

import (
	"fyne.io/fyne/v2"

	"proflens/app/internal/document"
	"proflens/app/internal/prefs"
	"proflens/internal/background"
	"proflens/views"
)

// A Window is one of the program's windows, with its workspace.
type Window struct {
	*views.Workspace
	Fyne     fyne.Window
	Loop     *background.Loop
	Settings Settings

	owner   Owner
	dialogs *Dialogs
	// choosing is busy while one of the system's dialogs is open.
	choosing *background.Slot
}

// Settings are those that all windows share.
type Settings interface {
	Get() prefs.Settings
	// Change saves a change, and brings the menus of all windows up to date.
	Change(func(*prefs.Settings)) error
}

// An Owner knows what a window has open, as far as its dialogs need that.
type Owner interface {
	// StartFolder is where dialogs start.
	StartFolder() string
	// CheckDestination says why nothing may be saved at a path.
	CheckDestination(path string) error
	// OpenAnywhere returns what each of the program's windows has loaded.
	OpenAnywhere() []document.Loaded
	// Loading reports whether a load is showing its progress.
	Loading() bool
	// ShowIdle takes any progress away, and brings the welcome screen back if nothing is open.
	ShowIdle()
}

// NewWindow returns a window whose Workspace is still to be set.
func NewWindow(window fyne.Window, loop *background.Loop, settings Settings, dialogs *Dialogs, owner Owner) *Window {
	return &Window{Fyne: window, Loop: loop, Settings: settings, owner: owner, dialogs: dialogs, choosing: loop.NewSlot()}
}

// Remember changes the settings, and reports a failure.
func (w *Window) Remember(change func(*prefs.Settings)) {
	if err := w.Settings.Change(change); err != nil {
		w.Fail(err)
	}
}
