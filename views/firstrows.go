package views

import "proflens/views/internal/panel"

// firstRows does what waits until a table has been drawn.
type firstRows struct {
	w *Workspace
	// painted reports whether any table has been drawn yet.
	painted bool
	// wantsSelection is set until a table of the open profile has been drawn. Its first row is then selected.
	wantsSelection bool
	// selected is the function that selectFirst has chosen, to tell it from the user's own choice.
	selected string
}

// drawn is called while rows are being painted. What it posts runs once the frame is on the screen.
func (f *firstRows) drawn() {
	if !f.painted {
		f.painted = true
		f.w.options.Loop.Post(f.w.options.FirstTable)
	}
	if f.wantsSelection {
		f.wantsSelection = false
		f.w.options.Loop.Post(f.selectFirst)
	}
}

// selectFirst gives the details something to show.
func (f *firstRows) selectFirst() {
	if starter, ok := shown[panel.Starter](f.w); ok && f.w.tabs.details && f.w.host.State().Selected == "" {
		starter.SelectFirst()
		f.selected = f.w.host.State().Selected
		f.wantsSelection = f.selected == "" // another table was drawn while the panel was still loading
	}
}
