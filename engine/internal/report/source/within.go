package source

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"proflens/engine/internal/report/source/code"
	"proflens/engine/internal/support/namesake"
)

// maxShift is how far from its recorded line a call or a loop is looked for.
const maxShift = 12

var (
	loopWords = strings.Fields("for while do")
	// impliedCalls are those that a C compiler adds by itself, and replaces with instructions where they are written.
	impliedCalls = strings.Fields("memcpy memmove memset memcmp strlen strcpy strcmp puts putchar fputs fputc fwrite")
)

// editWithinFunction says why a text must have been edited inside a function; empty if nothing shows that.
// The start lines miss such an edit when no function that ran stands below it.
func (e *evidence) editWithinFunction(text code.Text) string {
	known := e.lines()
	for _, c := range slices.SortedFunc(maps.Keys(known.calls), func(a, b call) int { return cmp.Or(a.line-b.line, cmp.Compare(a.callee, b.callee)) }) {
		// A function that calls its own name is often another overload or instance, with lines of its own.
		if c.line < 1 || c.caller.starts[position{line: c.line}] || text.IsJavaScript() || c.callee == c.caller.word || strings.Contains(text.Line(c.line), c.callee) {
			continue
		}
		if why := cmp.Or(known.movedCall(text, c), known.replacedCall(text, c)); why != "" {
			return why
		}
	}
	for _, line := range slices.Sorted(maps.Keys(known.compiled)) {
		switch {
		case !text.HasCode(line):
			return fmt.Sprintf("the binary has instructions for line %d, which has no code", line)
		case text.IsGo() && onlyClosesBlock(text, line):
			return fmt.Sprintf("the binary has instructions for line %d, which only closes a block", line)
		}
	}
	for _, f := range e.inOrder() {
		if line := known.hottest[f]; line > 0 && namesake.IsScript(text.Name) && f.missesItsLoop(text, line) {
			return fmt.Sprintf("%s has its cost on line %d, which does no work, and none in the loop beside it", f.recorded, line)
		}
	}
	return ""
}

// movedCall finds a call on a line close to the recorded one. That alone says little, since macros, destructors and
// C++'s loops make calls that the line does not spell out. The calls below it must have moved too, or another into its place.
func (known lineEvidence) movedCall(text code.Text, c call) string {
	body := c.caller.body(text)
	for n := max(body.First+1, c.line-maxShift); n <= min(body.Last, c.line+maxShift); n++ {
		deferred := strings.Contains(text.Line(n), "defer ")
		if text.Calls(n, c.callee) && !known.calls[call{c.caller, n, c.callee}] && !deferred && endsStatement(text, min(n, c.line)) &&
			(known.allMovedBy(text, c.line, n-c.line) || known.isDisplaced(text, c)) {
			return fmt.Sprintf("%s calls %s on line %d, not %d", c.caller.recorded, c.callee, n, c.line)
		}
	}
	return ""
}

// allMovedBy is false if a call at or below a line is still where it was recorded, and not also shift lines away.
func (known lineEvidence) allMovedBy(text code.Text, line, shift int) bool {
	for c := range known.calls {
		if c.line >= line && text.Calls(c.line, c.callee) && !text.Calls(c.line+shift, c.callee) {
			return false
		}
	}
	return true
}

// isDisplaced reports whether another of the function's calls has left its recorded line and taken this one's.
func (known lineEvidence) isDisplaced(text code.Text, c call) bool {
	for other := range known.calls {
		hasLeft := other.caller == c.caller && !strings.Contains(text.Line(other.line), other.callee)
		if hasLeft && text.Calls(c.line, other.callee) && !known.calls[call{c.caller, c.line, other.callee}] {
			return true
		}
	}
	return false
}

// endsStatement is false for a line that goes on, since compilers put a call on any line of its statement.
func endsStatement(text code.Text, line int) bool {
	tokens := text.Tokens(line)
	return len(tokens) == 0 || !strings.Contains(",(.=|&?*/<", tokens[len(tokens)-1])
}

// replacedCall finds a line of Go that calls only functions of other packages, and none of those that ran there.
// Any other call may be of a variable, which can hold a function of any name, and so may a deferred one.
func (known lineEvidence) replacedCall(text code.Text, c call) string {
	if !text.IsGo() || !token.IsExported(c.callee) {
		return ""
	}
	body := c.caller.body(text)
	if slices.ContainsFunc(text.Lines[body.First-1:body.Last], func(l string) bool { return strings.Contains(l, c.callee) || strings.Contains(l, "defer ") }) {
		return ""
	}
	tokens, written := text.Tokens(c.line), ""
	for i := 1; i < len(tokens); i++ {
		if tokens[i] != "(" {
			continue
		}
		if written = tokens[i-1]; i < 3 || tokens[i-2] != "." || !importsGoPackage(text, tokens[i-3]) || known.calls[call{c.caller, c.line, written}] {
			return ""
		}
	}
	if written == "" {
		return ""
	}
	return fmt.Sprintf("%s calls %s on line %d, not %s", c.caller.recorded, written, c.line, c.callee)
}

func importsGoPackage(text code.Text, name string) bool {
	return slices.ContainsFunc(text.Lines, func(line string) bool {
		return strings.HasSuffix(line, `"`+name+`"`) || strings.HasSuffix(line, "/"+name+`"`)
	})
}

// onlyClosesBlock reports whether a line ends an "if" or a counting loop, for which Go's compiler has no instruction.
// It does have some for the end of a function, and the body of a loop over an iterator is one.
func onlyClosesBlock(text code.Text, line int) bool {
	if !slices.Equal(text.Tokens(line), []string{"}"}) {
		return false
	}
	opener := line - 1
	for opener > 1 && (text.Indent(opener) > text.Indent(line) || !text.HasCode(opener)) {
		opener--
	}
	tokens := text.Tokens(opener)
	return slices.Contains(tokens, "if") && !slices.Contains(tokens, "func") || slices.Contains(tokens, "for") && !slices.Contains(tokens, "range")
}

// missesItsLoop reports whether a line that does no work lies outside all loops, and beside one in which nothing was recorded.
func (f *function) missesItsLoop(text code.Text, line int) bool {
	body := f.body(text)
	isLoop := func(n int) bool { return text.HasCode(n) && slices.Contains(loopWords, text.Tokens(n)[0]) }
	if text.Header(line) != body.First || isLoop(line) || !doesNoWork(text, line) {
		return false
	}
	for n := max(body.First+1, line-maxShift); n <= min(body.Last, line+maxShift); n++ {
		loop := code.Span{First: n, Last: text.BlockEnd(n)}
		if isLoop(n) && text.Header(n) == body.First && !slices.ContainsFunc(linesOf(f.places), loop.Has) {
			return true
		}
	}
	return false
}

// doesNoWork reports whether a line only assigns, or calls functions of its own file, whose cost would be theirs.
func doesNoWork(text code.Text, line int) bool {
	tokens := text.Tokens(line)
	for i, t := range tokens {
		switch {
		case t == "(":
			if i == 0 || !definesScriptFunction(text, tokens[i-1]) {
				return false
			}
		case !code.IsWord(t) && !strings.Contains("=,;)}", t) && !strings.ContainsAny(t[:1], `0123456789"'`):
			return false
		}
	}
	return true
}

func definesScriptFunction(text code.Text, name string) bool {
	return slices.ContainsFunc(text.Lines, func(line string) bool {
		return strings.Contains(line, "function "+name+"(") || strings.Contains(line, "def "+name+"(")
	})
}
