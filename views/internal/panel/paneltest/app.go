package paneltest

import (
	"fmt"

	"proflens/model"
)

// App is a panel.App that only notes what it is asked to do.
type App struct {
	// Calls has a line for each call, such as "open {2 3}".
	Calls []string
}

// Take returns the calls so far, and forgets them.
func (a *App) Take() []string {
	calls := a.Calls
	a.Calls = nil
	return calls
}

func (a *App) note(call string) { a.Calls = append(a.Calls, call) }

// The methods of panel.App.

func (a *App) Compare() { a.note("compare with") }
func (a *App) CompareTimes(next, base model.TimeRange) {
	a.note(fmt.Sprintf("compare %v with %v", next, base))
}
func (a *App) OpenPoints(span model.Span)          { a.note(fmt.Sprintf("open %v", span)) }
func (a *App) ComparePoints(base, next model.Span) { a.note(fmt.Sprintf("compare %v %v", base, next)) }
func (a *App) OpenValue(label, value string)       { a.note("open " + label + "=" + value) }
func (a *App) CompareValues(label, base, next string) {
	a.note("compare " + label + " " + base + " " + next)
}
func (a *App) PickSourceFolder()            { a.note("pick a folder") }
func (a *App) PickRevisions()               { a.note("pick revisions") }
func (a *App) DownloadModule(module string) { a.note("download " + module) }
func (a *App) Edit(path string, line int)   { a.note(fmt.Sprintf("edit %s:%d", path, line)) }
