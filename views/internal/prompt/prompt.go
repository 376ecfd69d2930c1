// Package prompt finds commands and functions for the command palette.
package prompt

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/search"
	"proflens/model"
)

// An Item is a command, which has Do, or a function.
type Item struct {
	// Aside is a command's shortcut, or a function's file.
	Text, Aside string
	Checked     bool
	Do          func()
	Function    string
}

// Commands lists the entries of menus that can be chosen now, each under its path: "View › Theme › Dark".
func Commands(menus []*fyne.Menu) (all []Item) {
	for _, menu := range menus {
		all = appendMenu(all, menu.Label, menu)
	}
	return all
}

func appendMenu(all []Item, path string, menu *fyne.Menu) []Item {
	for _, item := range menu.Items {
		switch text := path + " › " + item.Label; {
		case item.Disabled:
		case item.ChildMenu != nil:
			all = appendMenu(all, text, item.ChildMenu)
		case item.Action != nil:
			all = append(all, Item{Text: text, Aside: keysOf(item.Shortcut), Checked: item.Checked, Do: item.Action})
		}
	}
	return all
}

func keysOf(shortcut fyne.Shortcut) string {
	s, ok := shortcut.(fyne.KeyboardShortcut)
	if !ok {
		return ""
	}
	super := "Super+"
	if runtime.GOOS == "darwin" {
		super = "Cmd+"
	}
	var text strings.Builder
	for _, m := range []struct {
		modifier fyne.KeyModifier
		name     string
	}{{fyne.KeyModifierControl, "Ctrl+"}, {fyne.KeyModifierSuper, super}, {fyne.KeyModifierAlt, "Alt+"}, {fyne.KeyModifierShift, "Shift+"}} {
		if s.Mod()&m.modifier != 0 {
			text.WriteString(m.name)
		}
	}
	return text.String() + string(s.Key())
}

// mostFunctions is more than anyone scrolls through before typing on.
const mostFunctions = 500

// Match returns the items that have every typed word: a function of exactly that name, the commands,
// the functions whose own name it is, and the others. Frames keep their order within each of these.
func Match(ctx context.Context, typed string, commands []Item, frames []model.Frame) ([]Item, error) {
	typed = strings.TrimSpace(typed)
	var tests []func(string) bool
	for _, word := range strings.Fields(typed) {
		tests = append(tests, search.Text(word))
	}
	var exact, named, others []Item
	seen := map[string]bool{}
	for i, f := range frames {
		if i%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if seen[f.Function] || slices.ContainsFunc(tests, func(passes func(string) bool) bool { return !passes(f.Function) }) {
			continue
		}
		group := &others
		switch {
		case f.Function == typed:
			group = &exact
		case isOwnName(typed, f.Function):
			group = &named
		}
		if len(*group) < mostFunctions {
			seen[f.Function] = true
			*group = append(*group, Item{Text: f.Function, Aside: describe.BaseName(f.File), Function: f.Function})
		}
	}
	if len(caption.Tails(typed)) > 1 { // a qualified name, such as store.Open, is hardly meant as a command
		exact, named = append(exact, named...), nil
	}
	return slices.Concat(exact, matchCommands(typed, commands), named, others), nil
}

// isOwnName reports whether typed is a function's name without some of its packages and classes.
func isOwnName(typed, function string) bool {
	return len(typed) <= len(function) && strings.EqualFold(function[len(function)-len(typed):], typed) &&
		slices.ContainsFunc(caption.Tails(function), func(tail string) bool { return len(tail) == len(typed) })
}

// matchCommands takes each typed word as the start of one, so that "read" does not find "Threadpools".
// Entries that start with what was typed come before those that only have it somewhere.
func matchCommands(typed string, commands []Item) []Item {
	wanted := wordsOf(typed)
	var first, rest []Item
	for _, command := range commands {
		words := wordsOf(command.Text)
		lacks := func(start string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, start) })
		}
		switch {
		case slices.ContainsFunc(wanted, lacks), len(wanted) == 0 && typed != "":
		case strings.HasPrefix(strings.ToLower(command.Text[strings.LastIndex(command.Text, "› ")+len("› "):]), strings.ToLower(typed)):
			first = append(first, command)
		default:
			rest = append(rest, command)
		}
	}
	return append(first, rest...)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
