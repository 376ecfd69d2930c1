package source

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"proflens/engine/internal/report/source/code"
	"proflens/internal/lazy"
)

var (
	goFunc    = lazy.Regexp(`^func (?:\([^)]*\) )?([\pL\pN_]+)[(\[]`)
	goClosure = lazy.Regexp(`\.func\d+(?:\.\d+)*$`)
	// scriptFunction is what stands at the column where V8 starts a function.
	scriptFunction = lazy.Regexp(`^(?:\(|(?:async|function|class|static)\b|[\w$]+\s*=>)`)
	macroCall      = lazy.Regexp(`\b[A-Z][A-Z0-9_]{2,}\s*\(|\w!\s*[({]|^\s*#\[`)

	javaMarks = strings.Fields("@ class interface enum record")

	// fragments hold parts of functions that start in another file.
	fragments = strings.Fields(".inc .def .gen .y .yy .l .ll .rl .re .erb .haml .slim")
)

// objection says why a text cannot be the one that ran; empty if it can. Compilers and profilers
// sometimes record odd lines, so the weaker signs count only with strict, for a text that is in doubt already.
func (e *evidence) objection(text code.Text, strict bool) string {
	functions := e.inOrder()
	var strays []string
	lines := 0
	for _, f := range functions {
		if why := f.wrongStart(text, strict); why != "" {
			return why
		}
		for _, line := range linesOf(f.places) {
			lines++
			if why := f.wrongLine(text, line, strict); why != "" {
				strays = append(strays, why)
			}
		}
	}
	const usualStrays = 0.1
	switch {
	case len(strays) > 0 && (strict || float64(len(strays)) > usualStrays*float64(lines)):
		return strays[0]
	case strict:
		return e.editWithinFunction(text)
	}
	return ""
}

func (f *function) wrongStart(text code.Text, strict bool) string {
	// Some profilers give every line as the start of a function of its own.
	if slices.Contains(fragments, path.Ext(text.Name)) || len(f.starts) > 1 && maps.Equal(f.starts, f.places) {
		return ""
	}
	for _, start := range linesOf(f.starts) {
		if !f.canStart(text, start, strict) {
			return fmt.Sprintf("%s does not start on line %d", f.recorded, start)
		}
	}
	return ""
}

func (f *function) canStart(text code.Text, start int, strict bool) bool {
	line := text.Line(start)
	switch {
	case text.IsJavaScript() && !f.fitsColumn(line, start):
		return false
	case text.IsGo() && goClosure().MatchString(f.recorded):
		return strings.Contains(line, "func") || strings.Contains(line, "go ") || strings.Contains(line, "defer ")
	case f.word == "" || f.isNamedAt(text, start):
		return true
	case text.IsGo():
		return !slices.ContainsFunc(text.Lines, goFunc().MatchString) || goFunc().MatchString(line) && f.isLinked(text)
	case macroCall().MatchString(line):
		return true // a macro puts names together
	}
	for n := range text.Lines {
		if text.Calls(n+1, f.word) && !strings.HasSuffix(text.Lines[n], ";") {
			return false
		}
	}
	// The text does not define the name, which the preprocessor or a script may have given.
	return !strict || strings.ContainsAny(line, "(>") && !strings.HasSuffix(line, ";") || !slices.ContainsFunc(text.Lines, func(l string) bool { return strings.Contains(l, "(") })
}

func (f *function) isNamedAt(text code.Text, start int) bool {
	line, above := strings.TrimSpace(text.Line(start)), strings.TrimSpace(text.Line(start-1))
	switch {
	case text.IsJavaScript() && strings.Contains(line, "constructor"):
		return true
	case text.IsJavaScript() && (strings.HasSuffix(above, "=") || strings.HasSuffix(above, ":")):
		line = above + line
	case strings.HasSuffix(line, "::"): // GCC starts a method at the name of its class
		line += text.Line(start + 1)
	case strings.HasPrefix(line, "@"): // Python starts a function at its first decorator
		for n := start; n <= len(text.Lines) && !strings.HasPrefix(line, "def ") && !strings.HasPrefix(line, "class "); n++ {
			line = strings.TrimPrefix(strings.TrimSpace(text.Line(n)), "async ")
		}
		return strings.Contains(line, f.word)
	}
	// A comment above a function often has its name too.
	return strings.Contains(line, f.word) && text.HasCode(start)
}

// fitsColumn leaves out line 1, where a module starts and a wrapper may shift the columns, and lines whose characters are not bytes.
func (f *function) fitsColumn(line string, start int) bool {
	if start == 1 || strings.Contains(f.recorded, "<") || strings.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
		return true
	}
	known := false
	for p := range f.places {
		if p.line == start && p.column > 0 {
			if scriptFunction().MatchString(line[min(p.column-1, len(line)):]) {
				return true
			}
			known = true
		}
	}
	return !known
}

// isLinked reports whether a Go file may give the function's name to one that it calls otherwise.
func (f *function) isLinked(text code.Text) bool {
	return slices.ContainsFunc(text.Lines, func(line string) bool {
		return strings.HasPrefix(line, "//go:linkname") && strings.HasSuffix(line, "."+f.word)
	})
}

func (f *function) wrongLine(text code.Text, line int, strict bool) string {
	switch {
	case f.starts[position{line: line}]:
	case text.IsJavaScript() && (!strict || f.mostlyOnCode(text)): // V8 gives a function some lines of other files, from code that it has inlined
	case line > len(text.Lines) && path.Ext(text.Name) == ".kt": // Kotlin numbers inlined code past the end
	case line > len(text.Lines):
		return fmt.Sprintf("%s has a cost on line %d, past the end", f.recorded, line)
	case !text.HasCode(line):
		return fmt.Sprintf("%s has a cost on line %d, which has no code", f.recorded, line)
	case path.Ext(text.Name) == ".java" && !f.holdsInJava(text, line):
		return fmt.Sprintf("%s has a cost on line %d, outside it", f.recorded, line)
	case text.IsGo() && len(f.starts) == 0 && !f.isLinked(text):
		if name := goFuncAt(text, line); !strings.Contains(f.recorded, name) {
			return fmt.Sprintf("%s has a cost on line %d, within %s", f.recorded, line, name)
		}
	}
	return ""
}

// holdsInJava reports whether a line lies under the method's name. The compiler
// puts the methods that it makes on an annotation or on the line of their class.
func (f *function) holdsInJava(text code.Text, line int) bool {
	tokens := text.Tokens(line)
	if f.word == "" || strings.Contains(f.word, "$") || slices.ContainsFunc(tokens, func(t string) bool { return slices.Contains(javaMarks, t) }) {
		return true
	}
	if tokens[0] == "}" {
		for line--; line > 1 && !text.HasCode(line); {
			line--
		}
	}
	for ; line > 0; line = text.Header(line) {
		if slices.Contains(text.Tokens(line), f.word) {
			return true
		}
	}
	return false
}

func (f *function) mostlyOnCode(text code.Text) bool {
	lines := slices.DeleteFunc(linesOf(f.places), func(line int) bool { return f.starts[position{line: line}] || !f.startsAbove(text, line) })
	all := len(lines)
	return 2*len(slices.DeleteFunc(lines, text.HasCode)) <= all
}

// startsAbove reports whether a line lies in the block under one of the function's starts.
func (f *function) startsAbove(text code.Text, line int) bool {
	return slices.ContainsFunc(linesOf(f.starts), func(start int) bool { return start < line && line <= text.BlockEnd(start) })
}

// goFuncAt returns the name of the function around a line. It is empty outside any.
func goFuncAt(text code.Text, line int) string {
	for at := line; at > 0; at-- {
		if above := text.Line(at); above == "}" && at < line || strings.HasPrefix(above, "var ") {
			break
		}
		if m := goFunc().FindStringSubmatch(text.Line(at)); m != nil {
			return m[1]
		}
	}
	return ""
}
