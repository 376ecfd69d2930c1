package folded

import (
	"bytes"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/support/python"
)

// isPySpy reports whether stacks have frames as py-spy writes them. Then its other frames,
// of native code or of a script without an extension, have a file and line in the same way.
func isPySpy(head []byte) bool {
	for rest := head; ; {
		var found bool
		if _, rest, found = bytes.Cut(rest, []byte(".py:")); !found {
			return false
		}
		if after := bytes.TrimLeft(rest, "0123456789"); len(after) < len(rest) && bytes.HasPrefix(after, []byte(")")) {
			return true
		}
	}
}

// parseFrame takes the file and line out of a frame of a Python profiler. Any other frame is all name.
func parseFrame(text string, pySpy bool) (f builder.Function, line int64) {
	name, file := text, ""
	if inside, closed := strings.CutSuffix(text, ")"); closed {
		// py-spy: "work (app.py:12)", or "work (app.py)" with --nolineno.
		if open := opening(inside); open > len(" ") && inside[open-1] == ' ' {
			place, number, hasLine := cutLine(inside[open+1:])
			if isPythonFile(place) || pySpy && hasLine {
				name, file, line = inside[:open-1], place, number
			}
		}
	} else if rest, number, hasLine := cutLine(text); hasLine {
		// Austin, and Python's own sampler: "app.py:work:12".
		if colon := strings.LastIndexByte(rest, ':'); colon > 0 && colon < len(rest)-1 && isPythonFile(rest[:colon]) {
			name, file, line = rest[colon+1:], rest[:colon], number
			if !strings.ContainsAny(file, `/\`) {
				file = python.Paths([]python.File{{Base: file, Functions: []string{name}}})[0]
			}
		}
	}
	return builder.Function{Name: name, SystemName: name, File: file}, line
}

// opening finds the parenthesis that is still open at the end of a text, or -1. A path may hold a pair of its own.
func opening(text string) int {
	depth := 0
	for at := len(text) - 1; at >= 0; at-- {
		switch text[at] {
		case ')':
			depth++
		case '(':
			if depth == 0 {
				return at
			}
			depth--
		}
	}
	return -1
}

func cutLine(text string) (rest string, line int64, ok bool) {
	if rest, unknown := strings.CutSuffix(text, ":-1"); unknown {
		return rest, 0, true
	}
	colon := strings.LastIndexByte(text, ':')
	if colon <= 0 || colon == len(text)-1 || text[colon+1] < '0' || text[colon+1] > '9' {
		return text, 0, false
	}
	number, err := strconv.ParseInt(text[colon+1:], 10, 32)
	if err != nil {
		return text, 0, false
	}
	return text[:colon], number, true
}

func isPythonFile(file string) bool {
	return strings.HasSuffix(file, ".py") || strings.HasSuffix(file, ".pyw") || strings.HasSuffix(file, ".pyx") ||
		strings.HasPrefix(file, "<frozen ") || file == "<string>" || file == "<stdin>"
}
