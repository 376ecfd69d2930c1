package perfscript

import (
	"bytes"
	"strings"
)

const cutWarning = "the text is cut off within a sample, which was left out; any later samples are missing"

// An ending tells a text that was cut from one whose last line ends were trimmed, as editors and pasting do.
// It holds the last sample against those before it.
type ending struct {
	// chains and headers are the lines of call chains, and the headers of samples without one.
	chains, headers closings
	// knownLines is how many distinct frames there were before the current sample.
	knownLines int
	cut        bool
}

// closings says whether the lines of one kind all end in a bracket, as they do where perf prints the binary.
type closings struct{ closed, open bool }

func (c *closings) add(line []byte) {
	if bytes.HasSuffix(line, []byte(")")) {
		c.closed = true
	} else {
		c.open = true
	}
}

func (c *closings) seen() bool { return c.closed || c.open }

func (c *closings) always() bool { return c.closed && !c.open }

// takePartialLine is given a last line that has no line end, and reports whether it is only the start of one.
func (r *reader) takePartialLine(line []byte) bool {
	f, _ := parseFrame(line)
	switch {
	case line[0] == '\t':
		if r.end.chains.always() && !f.placed && !f.inlined {
			r.end.cut, r.open = true, false
		}
	case r.end.chains.seen():
		r.end.cut = line[0] != ' ' && r.startsHeader(line)
	default:
		r.endSample()
		r.end.cut = r.end.headers.always() && line[len(line)-1] != ')' && r.startsHeader(skipSpace(line))
	}
	return r.end.cut
}

func (r *reader) startsHeader(line []byte) bool {
	if _, ok := parseHeader(line); ok {
		return line[0] != '#'
	}
	for thread := range r.threads {
		if strings.HasPrefix(thread, string(line)) || thread != "" && bytes.HasPrefix(line, []byte(thread)) {
			return true
		}
	}
	return false
}

// dropCutSample is for a text that was cut between two lines. perf puts a blank line after each call chain.
// Where that is missing, the chain is cut if it stops at a frame that had a caller every other time.
func (r *reader) dropCutSample() {
	if !r.open || r.end.cut || r.in.AfterBlank() || !r.end.chains.seen() {
		return
	}
	if len(r.chain) == 0 {
		r.end.cut = !r.end.headers.seen()
	} else {
		last := r.chain[len(r.chain)-1]
		r.end.cut = int(last) < r.end.knownLines && !r.frames.list[last].outermost
	}
	r.open = !r.end.cut
}
