// Package code reads a program's text roughly, by what most languages share: words, comments
// and indentation. Lines are numbered from 1.
package code

import (
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/support/namesake"
	"proflens/internal/lazy"
)

var (
	token = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//.*|/\*.*?(?:\*/|$)|[\pL\pN_$]+|\S`)
	word  = lazy.Regexp(`^[\pL_$][\pL\pN_$]*$`)
	// madeUp matches the names that compilers give to closures, wrappers and parts of functions.
	madeUp = lazy.Regexp(`^(?:(?:func|gowrap|deferwrap)\d+|init|cold|operator|anonymous|default)$`)
	// arguments are what follows a name: the types of an instance, parameters, or the file of a namesake.
	arguments = lazy.Regexp(`\[.*\]|<[^<>]*>| \(.*|\([^*].*|\(\).*`)
	// importLine matches a line that brings in another file, or one in a list of Go's imports.
	importLine = lazy.Regexp(`^\s*(?:#\s*include|import|use|using)\b|\b(?:require|from)\b|^\t(?:\w+ )?"[^" ]+"$`)
	importPart = lazy.Regexp(`[\w-]+`)

	hashComments = strings.Fields(".py .pyw .pyx .rb .rake .pl .pm .r .jl .ex .exs .cr .nim .tcl")
)

// A Text is the lines of a file, whose name tells the language.
type Text struct {
	Name  string
	Lines []string
}

// IsGo reports whether the text is of Go.
func (t Text) IsGo() bool { return path.Ext(t.Name) == ".go" }

// IsJavaScript includes TypeScript, and the pages and components that hold scripts.
func (t Text) IsJavaScript() bool {
	return namesake.IsScript(t.Name) && !strings.HasPrefix(path.Ext(t.Name), ".py")
}

// Line returns one line, which is empty outside the text.
func (t Text) Line(n int) string {
	if n < 1 || n > len(t.Lines) {
		return ""
	}
	return t.Lines[n-1]
}

// Tokens returns the words, strings and signs of a line, without its comments.
func (t Text) Tokens(n int) []string {
	const longest = 2000 // beyond that it is minified code or data
	line := strings.TrimSpace(t.Line(n))
	if t.inBlockComment(n) {
		_, line, _ = strings.Cut(line, "*/")
	}
	tokens := token().FindAllString(line[:min(len(line), longest)], -1)
	if slices.Contains(hashComments, strings.ToLower(path.Ext(t.Name))) {
		if at := slices.Index(tokens, "#"); at >= 0 {
			return tokens[:at]
		}
		return tokens
	}
	return slices.DeleteFunc(tokens, func(s string) bool { return strings.HasPrefix(s, "//") || strings.HasPrefix(s, "/*") })
}

// inBlockComment knows only the comments whose lines start with a star.
func (t Text) inBlockComment(n int) bool {
	for at := n; ; at-- {
		line := strings.TrimSpace(t.Line(at))
		if at < n && strings.Contains(line, "*/") {
			return false
		}
		if !strings.HasPrefix(line, "*") {
			return at < n && strings.HasPrefix(line, "/*")
		}
	}
}

// HasCode reports whether a line holds more than comments and spaces.
func (t Text) HasCode(n int) bool { return len(t.Tokens(n)) > 0 }

// Calls reports whether a line has a name with a parenthesis after it.
func (t Text) Calls(n int, name string) bool {
	if name == "" || !strings.Contains(t.Line(n), name) {
		return false
	}
	tokens := t.Tokens(n)
	for i := 1; i < len(tokens); i++ {
		if tokens[i-1] == name && tokens[i] == "(" {
			return true
		}
	}
	return false
}

// Imported returns the parts of the paths and names in the text's imports and includes.
func (t Text) Imported() map[string]bool {
	parts := map[string]bool{}
	for _, line := range t.Lines {
		if importLine().MatchString(line) {
			for _, part := range importPart().FindAllString(line, -1) {
				parts[part] = true
			}
		}
	}
	return parts
}

// Indent counts the spaces and tabs at the start of a line.
func (t Text) Indent(n int) int { return len(t.Line(n)) - len(strings.TrimLeft(t.Line(n), " \t")) }

// BlockEnd returns the last of the lines that are indented under a line, or that line itself.
func (t Text) BlockEnd(header int) int {
	last := header
	for n := header + 1; n <= len(t.Lines); n++ {
		line := strings.TrimSpace(t.Line(n))
		switch {
		case t.Indent(n) > t.Indent(header) && line != "":
			last = n
		case t.isAside(n), line[0] == ')' && strings.ContainsAny(line, "{:"):
		default:
			return last
		}
	}
	return last
}

// Header returns the line that a line is indented under, or 0.
func (t Text) Header(n int) int {
	for above := n - 1; above > 0 && t.Indent(n) > 0; above-- {
		if t.Indent(above) < t.Indent(n) && !t.isAside(above) {
			return above
		}
	}
	return 0
}

// isAside reports whether a line's indentation says nothing: it has no code, or a lone brace, a directive or a label.
func (t Text) isAside(n int) bool {
	tokens := t.Tokens(n)
	isLabel := len(tokens) == 2 && tokens[1] == ":" && !slices.Contains([]string{"else", "default", "try", "except", "finally"}, tokens[0])
	return len(tokens) == 0 || tokens[0] == "#" || len(tokens) == 1 && tokens[0] == "{" || isLabel
}

// IsWord reports whether a token is a name or a keyword.
func IsWord(token string) bool { return word().MatchString(token) }

// NameOf returns the word by which the source names a function: "Get" for "cache.(*LRU[...]).Get".
// It is empty where the source has none, as for a closure.
func NameOf(function string) string {
	name := function
	for arguments().MatchString(name) { // they nest
		name = arguments().ReplaceAllString(name, "")
	}
	name = name[strings.LastIndexAny(name, ".:# ")+1:]
	if !IsWord(name) || madeUp().MatchString(name) || strings.Contains(function, "operator") || strings.HasPrefix(name, "_Z") || strings.HasPrefix(function, "block ") {
		return ""
	}
	return name
}
