package views

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/model"
	"proflens/views/internal/panel"
)

// A menuBar keeps the window's menus in step with the state.
type menuBar struct {
	w    *Workspace
	menu *fyne.MainMenu
}

// shortcut is a key with Ctrl, or Cmd on macOS.
func shortcut(key fyne.KeyName, more fyne.KeyModifier) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | more}
}

func (b *menuBar) ownMenus() Menus {
	w := b.w
	m := Menus{Edit: b.editMenu(), View: b.viewMenu(), Filter: w.queries.filterMenu(), Function: b.functionMenu(), Panel: fyne.NewMenu("Panel"), Scaling: w.queries.scalingItems()}
	if actor, ok := shown[panel.Actor](w); ok {
		m.Panel.Items = actor.Actions()
	}
	if side := w.tabs.pages[model.DetailsPanel]; side != nil && w.isOpen() && w.tabs.details {
		if actor, ok := side.Panel.(panel.Actor); ok {
			m.Panel.Items = append(slices.Clip(m.Panel.Items), &fyne.MenuItem{Label: "Details", ChildMenu: fyne.NewMenu("", actor.Actions()...)})
		}
	}
	if len(m.Panel.Items) == 0 {
		m.Panel.Items = []*fyne.MenuItem{{Label: "This panel has no actions of its own", Disabled: true}}
	}
	for _, menu := range []*fyne.Menu{m.Edit, m.View, m.Filter, m.Function} {
		for _, item := range menu.Items {
			item.Disabled = item.Disabled || !w.isOpen()
		}
	}
	// Entries in dialogs need Copy and Select all with nothing open too, and the palette has commands.
	for _, item := range m.Edit.Items[:4] {
		item.Disabled = false
	}
	return m
}

func (b *menuBar) editMenu() *fyne.Menu {
	w := b.w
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
		&fyne.MenuItem{Label: "Find a command or function…", Shortcut: shortcut(fyne.KeyP, 0), Action: func() { showPalette(w) }},
		&fyne.MenuItem{Label: "Search", Shortcut: shortcut(fyne.KeyF, 0), Action: keyboard{w}.startSearch},
		&fyne.MenuItem{Label: "Next match", Shortcut: shortcut(fyne.KeyG, 0), Action: func() { keyboard{w}.stepMatch(1) }},
		&fyne.MenuItem{Label: "Previous match", Shortcut: shortcut(fyne.KeyG, fyne.KeyModifierShift), Action: func() { keyboard{w}.stepMatch(-1) }},
	)
}

func (b *menuBar) viewMenu() *fyne.Menu {
	w := b.w
	var back, forward fyne.Shortcut = &desktop.CustomShortcut{KeyName: fyne.KeyLeft, Modifier: fyne.KeyModifierAlt},
		&desktop.CustomShortcut{KeyName: fyne.KeyRight, Modifier: fyne.KeyModifierAlt}
	if runtime.GOOS == "darwin" {
		back, forward = shortcut(fyne.KeyLeftBracket, 0), shortcut(fyne.KeyRightBracket, 0)
	}
	menu := fyne.NewMenu("View",
		&fyne.MenuItem{Label: "Back", Shortcut: back, Disabled: !w.host.CanTravel(-1), Action: func() { w.tabs.travel(-1) }},
		&fyne.MenuItem{Label: "Forward", Shortcut: forward, Disabled: !w.host.CanTravel(1), Action: func() { w.tabs.travel(1) }},
		fyne.NewMenuItemSeparator())
	menu.Items = append(menu.Items, w.tabs.menuItems()...)
	menu.Items = append(menu.Items,
		&fyne.MenuItem{Label: "Details", Checked: w.tabs.details, Shortcut: shortcut(fyne.KeyI, 0), Action: func() { w.ShowDetails(!w.tabs.details) }},
		fyne.NewMenuItemSeparator(),
		&fyne.MenuItem{Label: "Sample type", ChildMenu: w.queries.sampleTypeMenu()},
		&fyne.MenuItem{Label: "Granularity", ChildMenu: w.queries.granularityMenu()})
	return menu
}

func (b *menuBar) functionMenu() *fyne.Menu {
	w := b.w
	selected := w.host.State().Selected
	menu := w.host.FunctionMenu(selected)
	for _, item := range menu.Items {
		item.Disabled = selected == ""
	}
	return menu
}

func (b *menuBar) refresh() {
	menus := b.w.options.MenuBar(b.ownMenus())
	for _, menu := range menus {
		disarm(menu)
		b.holdUnderDialogs(menu)
	}
	// Rebuilding the bar would close an open menu, so mostly only the actions are renewed.
	if b.menu == nil || !slices.EqualFunc(b.menu.Items, menus, renew) {
		b.menu = fyne.NewMainMenu(menus...)
		b.w.options.Window.SetMainMenu(b.menu)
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

// holdUnderDialogs makes a menu's actions wait while a dialog is open: Fyne runs
// shortcuts whatever is on top. Those that edit text are for the dialog's own entries.
func (b *menuBar) holdUnderDialogs(menu *fyne.Menu) {
	w := b.w
	for _, item := range menu.Items {
		if item.ChildMenu != nil {
			b.holdUnderDialogs(item.ChildMenu)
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
