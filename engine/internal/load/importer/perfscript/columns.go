package perfscript

import (
	"bytes"

	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

var (
	// extraColumns are the flags of `-F +misc` and the date of `-F +tod`, after an id or a processor.
	extraColumns = lazy.Regexp(`(?:\s-?\d+|/-?\d+|\[\d+\])((?:\s+[KUHGgMESp]{1,5})?(?:\s+\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+)?)$`)
	// trailingColumn starts an instruction, the registers or a branch stack.
	trailingColumn = lazy.Regexp(`\s(?:insn:|ilen:|ABI:\d|IPC:|0x[[:xdigit:]]+/0x)`)
)

// cutExtra takes extraColumns off the text before the time.
func cutExtra(text []byte) (rest, extra []byte) {
	_, last := lastColumn(text)
	if len(last) == 0 || last[0] < 'A' && bytes.IndexByte(last, ':') < 0 || last[0] == '[' {
		return text, nil // the usual id or processor
	}
	m := extraColumns().FindSubmatchIndex(text)
	if m == nil {
		return text, nil
	}
	return text[:m[2]], text[m[2]:]
}

// cutFrame finds the frame on a header's line, between columns such as a data address
// before it and an instruction after it. It also returns some of those, if there are any.
func cutFrame(text []byte) (frame, other []byte) {
	text, other = cutTrailing(text)
	// The frame starts at the last padded address that something follows.
	start := 0
	for end := 0; end < len(text); {
		rest := skipSpace(text[end:])
		column, after := firstColumn(rest)
		at := len(text) - len(rest)
		if at-end+len(column) >= addressWidth && len(after) > 0 && isHex(column) {
			start = at
		}
		end = at + len(column)
	}
	if start > 0 {
		other = text[:start]
	}
	return text[start:], other
}

// cutTrailing takes off what follows a frame's binary, or what is known by its label.
func cutTrailing(text []byte) (rest, trailing []byte) {
	if len(text) == 0 || text[len(text)-1] == ')' {
		return text, nil
	}
	end := len(text)
	if at := trailingColumn().FindIndex(text); at != nil {
		end = at[0]
	}
	closed := bytes.LastIndexByte(text[:end], ')') + 1
	if open := binaryStart(text[:closed]); open >= 0 && (text[open+1] == '/' || text[open+1] == '[') {
		end = closed
	}
	return lines.TrimEnd(text[:end]), text[end:]
}

func isHex(text []byte) bool { return len(bytes.TrimLeft(text, "0123456789abcdef")) == 0 }
