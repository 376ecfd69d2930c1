// Package search matches names against what a user types into a search box.
package search

import (
	"cmp"
	"regexp"
	"strings"

	"proflens/model"
)

// Matcher returns a test for frames that several goroutines may share.
func Matcher(s model.Search) func(model.Frame) bool {
	if s.Exact {
		return func(f model.Frame) bool { return f.Function == s.Text }
	}
	matches := Text(s.Text)
	return func(f model.Frame) bool { return matches(f.Name) }
}

// Text returns a test that passes a name which contains typed, in any case, or
// matches it as a regular expression. So "(*Server)" and "^net.*Read$" both work.
// Dots and slashes are alike, since Java profilers write com.acme.App either way.
// Space around the text is ignored, since a pasted name often brings some.
func Text(typed string) func(name string) bool {
	typed = cmp.Or(strings.TrimSpace(typed), typed)
	fold := strings.ToLower
	if strings.ContainsAny(typed, "./") {
		fold = func(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", ".") }
	}
	folded := fold(typed)
	contains := func(name string) bool { return strings.Contains(fold(name), folded) }
	// A dot alone is nearly always part of a name, and an expression is ten times as slow.
	if !strings.ContainsAny(typed, `\+*?|[{^$`) {
		return contains
	}
	expression, err := regexp.Compile("(?i)" + typed)
	if err != nil || expression.MatchString("") {
		return contains
	}
	dotted := func(name string) bool {
		return strings.Contains(name, "/") && expression.MatchString(strings.ReplaceAll(name, "/", "."))
	}
	return func(name string) bool { return contains(name) || expression.MatchString(name) || dotted(name) }
}
