// Package lines reads text a line at a time, within limits, and keeps the
// account of the lines that an importer could not read.
package lines

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"proflens/engine/internal/load/limits"
	"proflens/internal/units"
)

// shown is how many unreadable lines get a warning each.
const shown = 10

// A Reader gives the lines of a text that are not blank.
type Reader struct {
	r    *bufio.Reader
	line []byte
	long []byte // gathers a line that is longer than r's buffer
	// number is that of the current line, and previous that of the one given before it.
	number, previous int64
	idle             int64 // bytes since the last sample
	samples          int64
	unreadable       int64
	warnings         []string
	err              error
}

// NewReader reads lines that end in LF or CRLF.
func NewReader(r *bufio.Reader) *Reader { return &Reader{r: r} }

// Next moves to the next line, and reports false at the end or after an error.
func (r *Reader) Next() bool {
	r.previous = r.number
	for r.err == nil {
		r.number++
		line, err := r.r.ReadSlice('\n')
		if err != nil {
			line, r.err = r.finish(line, err)
			if r.Err() != nil {
				return false
			}
		}
		r.idle += int64(len(line))
		if r.idle > limits.IdleText.Max {
			r.Fail(limits.IdleText.Check(r.idle))
			return false
		}
		r.line = TrimEnd(line)
		if len(r.line) > 0 {
			return true
		}
	}
	return false
}

// finish reads the rest of a line whose first part came with err.
func (r *Reader) finish(part []byte, err error) ([]byte, error) {
	r.long = append(r.long[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) {
		part, err = r.r.ReadSlice('\n')
		if err := limits.Line.Check(int64(len(r.long) + len(part))); err != nil {
			return nil, r.locate(err)
		}
		r.long = append(r.long, part...)
	}
	if err != nil && err != io.EOF { // a wrapped EOF is a failure of the source
		return nil, r.locate(err)
	}
	return r.long, err
}

// Line returns the current line without trailing space. It is valid until Next.
func (r *Reader) Line() []byte { return r.line }

// Ahead returns the text after the current line that has been read already. It is valid until Next.
func (r *Reader) Ahead() []byte {
	text, _ := r.r.Peek(r.r.Buffered()) // reads nothing, so it cannot fail
	return text
}

// AfterBlank reports whether a blank line came just before the current one.
func (r *Reader) AfterBlank() bool { return r.number > r.previous+1 }

// Unterminated reports whether the text stops within the current line, without a line end.
func (r *Reader) Unterminated() bool { return r.err == io.EOF } //nolint:errorlint // as in finish

// Sampled notes that the text has given one more sample.
func (r *Reader) Sampled() {
	r.idle = 0
	r.samples++
	if r.samples > limits.Samples.Max {
		r.Fail(limits.Samples.Check(r.samples))
	}
}

// Samples returns the number of calls of Sampled.
func (r *Reader) Samples() int64 { return r.samples }

// Skip notes that the current line is left out, and why: "is not a stack".
func (r *Reader) Skip(why string) {
	r.unreadable++
	if r.unreadable <= shown {
		r.Warn(fmt.Sprintf("%s and was skipped: %s", why, Quote(r.line)))
	}
	r.Fail(limits.BadLines.Check(r.unreadable))
}

// Warn adds a warning about the current line.
func (r *Reader) Warn(predicate string) {
	r.warnings = append(r.warnings, fmt.Sprintf("line %d %s", r.number, predicate))
}

// Warnings returns what Skip and Warn were told.
func (r *Reader) Warnings() []string {
	if r.unreadable > shown {
		return append(r.warnings, fmt.Sprintf("%s unreadable lines were skipped in all", units.Count(r.unreadable)))
	}
	return r.warnings
}

// Fail ends the reading at the current line, unless err is nil.
func (r *Reader) Fail(err error) {
	if err != nil && r.Err() == nil {
		r.err = r.locate(err)
	}
}

// Err returns what ended the reading early.
func (r *Reader) Err() error {
	if r.err == io.EOF { //nolint:errorlint // as in finish
		return nil
	}
	return r.err
}

func (r *Reader) locate(err error) error { return fmt.Errorf("line %d: %w", r.number, err) }

// WithLineFeeds makes a line end of every carriage return that lacks its line feed.
func WithLineFeeds(r io.Reader) io.Reader { return lineFeeds{bufio.NewReaderSize(r, 16)} }

type lineFeeds struct{ r *bufio.Reader }

func (l lineFeeds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	for rest := p[:n]; ; {
		at := bytes.IndexByte(rest, '\r')
		if at < 0 {
			return n, err
		}
		next := rest[at+1:]
		if len(next) == 0 && err == nil {
			next, err = l.r.Peek(1)
		}
		if len(next) == 0 || next[0] != '\n' {
			rest[at] = '\n'
		}
		rest = rest[at+1:]
	}
}

// TrimEnd drops trailing space and line ends.
func TrimEnd(line []byte) []byte {
	n := len(line)
	for n > 0 && (IsSpace(line[n-1]) || line[n-1] == '\n' || line[n-1] == '\r') {
		n--
	}
	return line[:n]
}

// IsSpace reports whether c separates the columns of a line.
func IsSpace(c byte) bool { return c == ' ' || c == '\t' }

// Quote returns the start of a text for a message, quoted and on one line.
func Quote(text []byte) string {
	const most = 160
	text = bytes.TrimSpace(text)
	if len(text) > most {
		return fmt.Sprintf("%q…", bytes.ToValidUTF8(text[:most], nil))
	}
	return fmt.Sprintf("%q", text)
}
