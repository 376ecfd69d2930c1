package session

import (
	"slices"

	"proflens/app/internal/prefs"
	"proflens/internal/background"
)

// corrections remembers, for each program, what the user has said of whose code is whose.
type corrections struct{ *session }

// withProgram finds the name of the open program in the background. It calls then if there is one.
func (c corrections) withProgram(then func(name string, stillOpen bool)) {
	doc := c.doc
	background.Run(c.window.Loop.NewSlot(), doc.Program, func(name string, err error) {
		if err == nil && name != "" { // an error is the panels' to show
			then(name, c.doc != nil && c.doc.Analysis == doc.Analysis)
		}
	})
}

// restore applies what is stored for the open program.
func (c corrections) restore() {
	if len(c.program.Prefs.Get().Programs) == 0 {
		return
	}
	c.withProgram(func(name string, stillOpen bool) {
		stored := c.program.Prefs.Get().Programs
		if i := slices.IndexFunc(stored, func(p prefs.Program) bool { return p.Name == name }); i >= 0 && stillOpen {
			c.window.SetCorrections(stored[i].Mine, stored[i].NotMine)
		}
	})
}

// save stores what the window has now. Several saves may end in any order, so each takes the latest.
func (c corrections) save(mine, notMine []string) {
	c.withProgram(func(name string, stillOpen bool) {
		if q := c.window.Request().Query; stillOpen {
			mine, notMine = q.Mine, q.NotMine
		}
		c.window.Remember(func(s *prefs.Settings) { s.SetProgram(prefs.Program{Name: name, Mine: mine, NotMine: notMine}) })
	})
}
