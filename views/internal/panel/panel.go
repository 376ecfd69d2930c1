// Package panel is the contract between the workspace and its panels.
//
// A panel is made by New(host *panel.Host). The workspace calls Update on the
// visible panels whenever the shared state changes. A panel answers with Load,
// which computes in the background only if its report is out of date.
//
// A panel keeps no options of its own: it reads them from the state's Request, and
// changes them through its Host. Everything here runs on the UI thread.
// Package paneltest runs one panel without a workspace.
package panel

import (
	"image"

	"fyne.io/fyne/v2"

	"proflens/internal/tabular"
	"proflens/views/internal/state"
)

// A Panel is one way to look at a profile.
type Panel interface {
	// Content returns the same object each time, usually a Body.
	Content() fyne.CanvasObject
	// Update is called when the panel comes into sight, and on each change while it stays there.
	Update(state.State)
	// Pause is called when the panel goes out of sight, and stops its work.
	Pause()
	// Unload follows Pause when what is open has changed. The panel lets go of its report, and with it of the
	// profile, but keeps the user's place for the next Update.
	Unload()
	// Keyboard returns what gets the keys when the panel is switched to, or nil.
	Keyboard() fyne.Focusable
}

// A Revealer can bring a function into sight. Reveal follows an Update whose result may still be on its way.
type Revealer interface{ Reveal(function string) }

// A Stepper goes to the next (1) or previous (-1) match of the search: Enter in the search box, F3, Ctrl+G and Ctrl+Shift+G.
type Stepper interface{ StepMatch(by int) }

// A Starter selects the function that its report leads with, so that the details have something to show.
type Starter interface{ SelectFirst() }

// An Actor has actions of its own. The workspace asks for them after each Update and on Host.ActionsChanged.
type Actor interface{ Actions() []*fyne.MenuItem }

// A Tabler offers its table for export.
type Tabler interface{ Table() tabular.Table }

// A Grapher offers its flame graph for export. Picture returns nil when nothing is drawn.
type Grapher interface {
	Picture() image.Image
	// Zoom is the span in sight, of a graph that runs from 0 to 1.
	Zoom() (from, to float64)
}
