package perfscript

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"proflens/engine/internal/load/lines"
)

// A header is the line that starts a sample. `perf script -F` can leave out any part:
//
//	COMM  PID/TID [CPU] FLAGS DATE SECONDS: PERIOD EVENT: REST
type header struct {
	// thread is the text from comm to tid, which is the same for all of a thread's samples.
	thread, comm, pid, tid []byte
	nanos, period          int64
	timed, weighted        bool
	event                  []byte
	// rest is a tracepoint's fields, or the one frame of a sample without a call chain.
	rest []byte
	// extra is the flags and date of `-F +misc,+tod`, and cpu whether the processor is given.
	extra []byte
	cpu   bool
}

// noTime stands for the stamp that sums of off-CPU waits get, which lies 584 years ahead.
const noTime = -1

// perf pads these columns to a width, which with the space before them tells them from ids.
const (
	periodWidth  = 11
	addressWidth = 17
)

// parseHeader finds the time or else the event, the first column that ends in a
// colon and follows an id, since a thread's name may hold spaces, digits and colons.
func parseHeader(line []byte) (header, bool) {
	line = skipSpace(line)
	for rest := line; len(rest) > 0; {
		before := line[:len(line)-len(rest)]
		var column []byte
		column, rest = firstColumn(rest)
		if column[len(column)-1] != ':' {
			continue
		}
		var h header
		h.nanos, h.timed = parseSeconds(column[:len(column)-1])
		if h.timed {
			h.parseThread(before)
			h.parseEvent(rest)
			return h, true
		}
		if hasTime(rest) {
			continue
		}
		if left, period := lastColumn(before); isNumber(period) && h.parseThread(left) {
			h.parseEvent(line[len(left):])
			return h, true
		}
		if left, period := lastColumn(before); isNumber(period) && len(lines.TrimEnd(before))-len(left) >= periodWidth {
			h.parseEvent(line[len(left):])
			return h, true
		}
		h.event, h.rest = column[:len(column)-1], rest
		return h, h.parseThread(before)
	}
	var h header
	return h, h.parseThread(line)
}

// hasTime looks as far ahead as a thread's name and ids can reach.
func hasTime(rest []byte) bool {
	for range 12 {
		var column []byte
		column, rest = firstColumn(rest)
		if seconds, ok := bytes.CutSuffix(column, []byte(":")); ok {
			if _, ok := parseSeconds(seconds); ok {
				return true
			}
		}
	}
	return false
}

// parseThread reads "COMM PID/TID [CPU]", and reports whether it holds an id.
func (h *header) parseThread(text []byte) bool {
	text, h.extra = cutExtra(lines.TrimEnd(text))
	left, id := lastColumn(text)
	if n := len(id); n > 2 && id[0] == '[' && id[n-1] == ']' && isNumber(id[1:n-1]) {
		text, h.cpu = left, true
		left, id = lastColumn(text)
	}
	pid, tid, both := bytes.Cut(id, []byte("/"))
	if !both {
		pid, tid = nil, id
	}
	h.thread, h.comm, h.pid, h.tid = text, text, nil, nil
	if !isID(tid) || both && !isID(pid) {
		return false
	}
	h.comm, h.pid, h.tid = left, pid, tid
	return true
}

// parseEvent reads "PERIOD EVENT: REST".
func (h *header) parseEvent(text []byte) {
	h.rest = text
	column, rest := firstColumn(text)
	if isNumber(column) {
		next, after := firstColumn(rest)
		// Without an event, a number before a symbol is an address.
		if len(next) > 0 && next[len(next)-1] != ':' {
			width := len(skipSpace(text)) - len(column) - len(rest) + len(next)
			if _, hex := parseHex(next); !hex || width < addressWidth {
				return
			}
		}
		h.period, h.weighted = parseNumber(column)
		h.rest, column, rest = rest, next, after
	}
	if event, ok := bytes.CutSuffix(column, []byte(":")); ok {
		h.event, h.rest = event, rest
	}
}

// A frame is one line of a call chain, "ADDRESS SYMBOL+OFFSET (BINARY)", or the
// "FILE:LINE" that `-F +srcline` prints below it. Either may end in "(inlined)".
type frame struct {
	address         uint64
	symbol, binary  []byte
	file            []byte
	line            int64
	source, inlined bool
	// placed is set when the line ends in a binary, even an unknown one.
	placed bool
	// offset is the distance from the start of the symbol, if hasOffset.
	offset    uint64
	hasOffset bool
}

const unknown = "[unknown]"

func parseFrame(text []byte) (frame, bool) {
	var f frame
	text, f.inlined = bytes.CutSuffix(skipSpace(text), []byte(" (inlined)"))
	column, symbol := firstColumn(text)
	var ok bool
	f.address, ok = parseHex(column)
	if !ok {
		return f, f.parseSource(text)
	}
	if open := binaryStart(symbol); open >= 0 && !f.inlined {
		symbol, f.binary = lines.TrimEnd(symbol[:open]), symbol[open+1:len(symbol)-1]
		f.placed = true
	}
	if plus := bytes.LastIndex(symbol, []byte("+0x")); plus > 0 {
		f.offset, f.hasOffset = parseHex(symbol[plus+3:])
		if f.hasOffset {
			symbol = symbol[:plus]
		}
	}
	if string(symbol) != unknown {
		f.symbol = symbol
	}
	if string(f.binary) == unknown {
		f.binary = nil
	}
	return f, true
}

// parseSource reads "FILE:LINE", or the "BINARY[ADDRESS]" of code without line numbers.
func (f *frame) parseSource(text []byte) bool {
	f.source = true
	if open := bytes.LastIndexByte(text, '['); open > 0 && text[len(text)-1] == ']' {
		_, ok := parseHex(text[open+1 : len(text)-1])
		return ok
	}
	colon := bytes.LastIndexByte(text, ':')
	line, ok := parseNumber(text[colon+1:])
	if colon < 0 || !ok {
		return false
	}
	if file := text[:colon]; string(file) != "??" {
		f.file, f.line = file, line
	}
	return true
}

// binaryStart finds the bracket that opens the last column, or -1. Both symbols
// and paths hold brackets: "f(int) (/lib/a.so (deleted))".
func binaryStart(text []byte) int {
	if !bytes.HasSuffix(text, []byte(")")) {
		return -1
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			depth--
			if depth > 0 {
				continue
			}
			if i == 0 || lines.IsSpace(text[i-1]) {
				return i
			}
			return -1
		}
	}
	return -1
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && lines.IsSpace(text[0]) {
		text = text[1:]
	}
	return text
}

func firstColumn(text []byte) (column, rest []byte) {
	text = skipSpace(text)
	end := 0
	for end < len(text) && (text[end] > ' ' || !lines.IsSpace(text[end])) {
		end++
	}
	return text[:end], skipSpace(text[end:])
}

func lastColumn(text []byte) (left, column []byte) {
	text = lines.TrimEnd(text)
	start := len(text)
	for start > 0 && !lines.IsSpace(text[start-1]) {
		start--
	}
	return lines.TrimEnd(text[:start]), text[start:]
}

func parseSeconds(text []byte) (nanos int64, ok bool) {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	seconds, ok := parseNumber(whole)
	if !ok || len(whole) > 11 || len(fraction) > 9 {
		return 0, false
	}
	nanos, ok = parseNumber(fraction)
	if seconds >= math.MaxInt64/int64(time.Second) {
		return noTime, ok
	}
	for range 9 - len(fraction) {
		nanos *= 10
	}
	return seconds*1e9 + nanos, ok
}

func parseNumber(text []byte) (n int64, ok bool) {
	const mostDigits = 18 // that always fit
	for _, c := range text {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= mostDigits
}

func isNumber(text []byte) bool {
	_, ok := parseNumber(text)
	return ok
}

// isID accepts the -1 that perf prints for a thread that has ended.
func isID(text []byte) bool { return isNumber(text) || string(text) == "-1" }

func parseHex(text []byte) (uint64, bool) {
	n, err := strconv.ParseUint(string(text), 16, 64)
	return n, err == nil
}
