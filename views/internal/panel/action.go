package panel

import (
	"strings"

	"proflens/model"
)

// An Action is something to do, from a menu or by a single key.
type Action struct {
	Label string
	// Key is a character, or 0 for none.
	Key rune
	Do  func()
}

// A Destination is a panel that can show one function.
type Destination struct {
	ID    model.PanelID
	Label string
	Key   rune
}

// Keyed writes a single key behind a label. As a menu's shortcut, it would be taken from a text that is being typed.
func Keyed(label string, key rune) string {
	if key == 0 {
		return label
	}
	return label + " (" + strings.ToUpper(string(key)) + ")"
}
