package views

import (
	"runtime"
	"slices"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/views/internal/panel"
)

// shortcut is a key with Ctrl, or Cmd on macOS.
func shortcut(key fyne.KeyName, more fyne.KeyModifier) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | more}
}

func (w *Workspace) menus() Menus {
	m := Menus{Edit: w.editMenu(), View: w.viewMenu(), Filter: w.filterMenu(), Function: w.functionMenu(), Panel: fyne.NewMenu("Panel"), Scaling: w.scalingItems()}
	if actor, ok := shown[panel.Actor](w); ok {
		m.Panel.Items = actor.Actions()
	}
	if side := w.tabs.pages[panel.Details]; side != nil && w.open && w.tabs.details {
		if actor, ok := side.Panel.(panel.Actor); ok {
			m.Panel.Items = append(slices.Clip(m.Panel.Items), &fyne.MenuItem{Label: "Details", ChildMenu: fyne.NewMenu("", actor.Actions()...)})
		}
	}
	if len(m.Panel.Items) == 0 {
		m.Panel.Items = []*fyne.MenuItem{{Label: "This panel has no actions of its own", Disabled: true}}
	}
	for _, menu := range []*fyne.Menu{m.Edit, m.View, m.Filter, m.Function} {
		for _, item := range menu.Items {
			item.Disabled = item.Disabled || !w.open
		}
	}
	// Entries in dialogs need Copy and Select all with nothing open too, and the palette has commands.
	for _, item := range m.Edit.Items[:4] {
		item.Disabled = false
	}
	return m
}

func (w *Workspace) editMenu() *fyne.Menu {
	send := func(label string, s fyne.Shortcut) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Shortcut: s, Action: func() {
			target, ok := w.options.Window.Canvas().Focused().(fyne.Shortcutable)
			if p, open := shown[panel.Panel](w); !ok && open && !w.covered() {
				target, ok = p.Keyboard().(fyne.Shortcutable)
			}
			if ok {
				target.TypedShortcut(s)
			}
		}}
	}
	return fyne.NewMenu("Edit",
		send("Copy", &fyne.ShortcutCopy{Clipboard: fyne.CurrentApp().Clipboard()}),
		send("Select all", &fyne.ShortcutSelectAll{}),
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Find a command or function…", Shortcut: shortcut(fyne.KeyP, 0), Action: w.showPrompt},
		&fyne.MenuItem{Label: "Search", Shortcut: shortcut(fyne.KeyF, 0), Action: w.startSearch},
		&fyne.MenuItem{Label: "Next match", Shortcut: shortcut(fyne.KeyG, 0), Action: func() { w.stepMatch(1) }},
		&fyne.MenuItem{Label: "Previous match", Shortcut: shortcut(fyne.KeyG, fyne.KeyModifierShift), Action: func() { w.stepMatch(-1) }},
	)
}

func (w *Workspace) viewMenu() *fyne.Menu {
	var back, forward fyne.Shortcut = &desktop.CustomShortcut{KeyName: fyne.KeyLeft, Modifier: fyne.KeyModifierAlt},
		&desktop.CustomShortcut{KeyName: fyne.KeyRight, Modifier: fyne.KeyModifierAlt}
	if runtime.GOOS == "darwin" {
		back, forward = shortcut(fyne.KeyLeftBracket, 0), shortcut(fyne.KeyRightBracket, 0)
	}
	menu := fyne.NewMenu("View",
		&fyne.MenuItem{Label: "Back", Shortcut: back, Disabled: !w.history.can(-1), Action: func() { w.travel(-1) }},
		&fyne.MenuItem{Label: "Forward", Shortcut: forward, Disabled: !w.history.can(1), Action: func() { w.travel(1) }},
		fyne.NewMenuItemSeparator())
	menu.Items = append(menu.Items, w.tabs.menuItems()...)
	menu.Items = append(menu.Items,
		&fyne.MenuItem{Label: "Details", Checked: w.tabs.details, Shortcut: shortcut(fyne.KeyI, 0), Action: func() { w.ShowDetails(!w.tabs.details) }},
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Sample type", ChildMenu: w.sampleTypeMenu()},
		&fyne.MenuItem{Label: "Granularity", ChildMenu: w.granularityMenu()})
	return menu
}

func (w *Workspace) functionMenu() *fyne.Menu {
	selected := w.host.State().Selected
	menu := w.host.FunctionMenu(selected)
	for _, item := range menu.Items {
		item.Disabled = selected == ""
	}
	return menu
}

// RefreshMenus brings the menu bar up to date.
func (w *Workspace) RefreshMenus() {
	if w.updating && w.again {
		return // another round follows
	}
	menus := w.options.MenuBar(w.menus())
	for _, menu := range menus {
		disarm(menu)
		w.holdUnderDialogs(menu)
	}
	// Rebuilding the bar would close an open menu, so mostly only the actions are renewed.
	if w.menuBar == nil || !slices.EqualFunc(w.menuBar.Items, menus, renew) {
		w.menuBar = fyne.NewMainMenu(menus...)
		w.options.Window.SetMainMenu(w.menuBar)
	}
}

// disarm empties disabled items: Fyne would still run their shortcuts and open their submenus.
func disarm(menu *fyne.Menu) {
	for _, item := range menu.Items {
		if item.Disabled || item.ChildMenu != nil && len(item.ChildMenu.Items) == 0 {
			item.Action, item.ChildMenu, item.Disabled = nil, nil, true
		} else if item.ChildMenu != nil {
			disarm(item.ChildMenu)
		}
	}
}

// covered reports whether a dialog or a pop-up menu has the keys.
func (w *Workspace) covered() bool { return w.options.Window.Canvas().Overlays().Top() != nil }

// holdUnderDialogs makes a menu's actions wait while a dialog is open: Fyne runs
// shortcuts whatever is on top. Those that edit text are for the dialog's own entries.
func (w *Workspace) holdUnderDialogs(menu *fyne.Menu) {
	for _, item := range menu.Items {
		if item.ChildMenu != nil {
			w.holdUnderDialogs(item.ChildMenu)
		}
		switch item.Shortcut.(type) {
		case *fyne.ShortcutCopy, *fyne.ShortcutSelectAll:
			continue
		}
		if act := item.Action; act != nil {
			item.Action = func() {
				if !w.covered() {
					act()
				}
			}
		}
	}
}

// renew gives old the actions of next, and reports whether the two look the same.
func renew(old, next *fyne.Menu) bool {
	if old == nil || next == nil {
		return old == next
	}
	return slices.EqualFunc(old.Items, next.Items, func(a, b *fyne.MenuItem) bool {
		same := a.Label == b.Label && a.Checked == b.Checked && a.Disabled == b.Disabled
		if same {
			a.Action = b.Action
		}
		return same && renew(a.ChildMenu, b.ChildMenu)
	})
}

// typedKey takes the keys that no widget wants. Fyne runs only those menu shortcuts that have a modifier.
func (w *Workspace) typedKey(e *fyne.KeyEvent) {
	if e.Name == fyne.KeyEscape {
		w.escape()
		return
	}
	if w.covered() {
		return
	}
	if e.Name == fyne.KeyF3 {
		w.stepMatch(1)
	}
	for _, menu := range w.menuBar.Items {
		for _, item := range menu.Items {
			if s, ok := item.Shortcut.(*desktop.CustomShortcut); ok && s.Modifier == 0 && s.KeyName == e.Name && item.Action != nil {
				item.Action()
				return
			}
		}
	}
}

// escape undoes the most pressing thing.
func (w *Workspace) escape() {
	switch overlay := w.options.Window.Canvas().Overlays().Top(); {
	case overlay != nil:
		overlay.Hide()
	case w.cancel != nil:
		w.cancel()
	case w.failure.content.Visible():
		w.Fail(nil)
	case w.host.State().Search != "":
		w.host.SetSearch("")
	case w.offer.content.Visible():
		w.offer.dismiss()
	default:
		w.Advise(Notice{})
	}
}

func (w *Workspace) typedRune(r rune) {
	r = unicode.ToLower(r) // the menus write capitals
	switch {
	case w.covered():
	case r == ':':
		w.showPrompt()
	case !w.open:
	case r == 'r':
		w.toggleRuntime()
	case r == 'u':
		w.edit(removeLastFilter)()
	case r == '/':
		w.startSearch()
	case r == 'd':
		w.ShowDetails(!w.tabs.details)
	case !w.actOnSelected(r):
		w.tabs.turnByKey(r)
	}
}
