package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/plain"
)

// Item returns a menu item. Its label may come from a profile.
func Item(label string, enabled bool, action func(), shortcut ...fyne.Shortcut) *fyne.MenuItem {
	i := &fyne.MenuItem{Label: plain.Text(label), Disabled: !enabled, Action: action}
	for _, s := range shortcut {
		i.Shortcut = s
	}
	return i
}

// Ticked gives an item a tick, or takes it away.
func Ticked(on bool, i *fyne.MenuItem) *fyne.MenuItem {
	i.Checked = on
	return i
}

// Submenu returns an item that opens into others.
func Submenu(label string, items ...*fyne.MenuItem) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, ChildMenu: fyne.NewMenu("", items...)}
}

// Key is a shortcut with Ctrl, or Cmd on macOS.
func Key(name fyne.KeyName, more ...fyne.KeyModifier) fyne.Shortcut {
	s := &desktop.CustomShortcut{KeyName: name, Modifier: fyne.KeyModifierShortcutDefault}
	for _, m := range more {
		s.Modifier |= m
	}
	return s
}
