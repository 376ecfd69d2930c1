package views

import (
	"slices"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/model"
	"proflens/views/internal/panel"
)

// keyboard handles the keys that belong to the whole window.
type keyboard struct{ *Workspace }

// typedKey takes the keys that no widget wants. Fyne runs only those menu shortcuts that have a modifier.
func (k keyboard) typedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeyEscape {
		k.escape()
		return
	}
	if k.covered() {
		return
	}
	if e.Name == fyne.KeyF3 {
		k.stepMatch(1)
	}
	for _, menu := range k.menuBar.menu.Items {
		for _, item := range menu.Items {
			if s, ok := item.Shortcut.(*desktop.CustomShortcut); ok && s.Modifier == 0 && s.KeyName == e.Name && item.Action != nil {
				item.Action()
				return
			}
		}
	}
}

// escape closes a dialog, cancels a job, or clears a message or the search, whichever it finds first.
func (k keyboard) escape() {
	switch overlay := k.options.Window.Canvas().Overlays().Top(); {
	case overlay != nil:
		overlay.Hide()
	case k.cancel != nil:
		k.cancel()
	case k.failure.content.Visible():
		k.Fail(nil)
	case k.host.State().Search != "":
		k.host.SetSearch("")
	case k.offer.content.Visible():
		k.offer.dismiss()
	default:
		k.Advise(Notice{})
	}
}

func (k keyboard) typedRune(r rune) {
	r = unicode.ToLower(r) // the menus write capitals
	switch {
	case k.covered():
	case r == ':':
		showPalette(k.Workspace)
	case !k.isOpen():
	case r == 'r':
		k.host.QueryAction(toggleRuntime)()
	case r == 'o':
		k.host.QueryAction(func(q *model.Query) { q.OnlyMine = !q.OnlyMine })()
	case r == 'u':
		k.host.QueryAction(removeLastFilter)()
	case r == '/':
		k.startSearch()
	case r == 'd':
		k.ShowDetails(!k.tabs.details)
	case !k.actOnSelected(r):
		k.tabs.turnByKey(r)
	}
}

// actOnSelected runs the action that a key has for the selected function, and reports whether there is one.
func (k keyboard) actOnSelected(key rune) bool {
	actions := slices.Concat(k.host.FunctionActions(k.host.State().Selected)...)
	i := slices.IndexFunc(actions, func(a panel.Action) bool { return a.Key == key })
	switch {
	case i < 0:
		return false
	case k.host.State().Selected == "":
		k.host.Status("Select a function first")
		return false
	}
	actions[i].Do()
	return true
}

// searchKey takes the keys that leave the search box or step through its matches.
func (k keyboard) searchKey(e *fyne.KeyEvent) bool {
	switch e.Name {
	case fyne.KeyEscape:
		k.host.SetSearch("")
		k.tabs.focus()
	case fyne.KeyDown:
		k.tabs.focus()
		k.stepMatch(1)
	case fyne.KeyReturn, fyne.KeyEnter:
		k.stepMatch(1)
	case fyne.KeyF1, fyne.KeyF3, fyne.KeyF5:
		k.typedKey(e)
	default:
		return false
	}
	return true
}

func (k keyboard) stepMatch(by int) {
	if s, ok := shown[panel.Stepper](k.Workspace); ok {
		s.StepMatch(by)
	}
}

func (k keyboard) startSearch() {
	k.options.Window.Canvas().Focus(k.toolbar.search)
	k.toolbar.search.TypedShortcut(&fyne.ShortcutSelectAll{})
}
