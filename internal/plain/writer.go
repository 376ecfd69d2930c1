package plain

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"
)

// A Writer is the last step of every text that the programs write. It escapes what Text does, except for
// line feeds and tabs, so no report can steer a terminal, whichever of its fields holds text from a profile.
// Like a bufio.Writer, it keeps its first error for Flush.
type Writer struct {
	out *bufio.Writer
	// partial is the start of a character that the next write will complete.
	partial []byte
}

// NewWriter returns a buffered writer to w.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(w, 64<<10)} }

func (w *Writer) Write(p []byte) (int, error) {
	text := p
	if len(w.partial) > 0 {
		text = append(w.partial, p...)
	}
	written, i := 0, 0
	for i < len(text) {
		if c := text[i]; c >= ' ' && c <= '~' || c == '\n' || c == '\t' {
			i++
			continue
		}
		if !utf8.FullRune(text[i:]) {
			break
		}
		r, size := utf8.DecodeRune(text[i:])
		if steers(r) || r == utf8.RuneError {
			_, _ = w.out.Write(text[written:i]) // the last write reports any error
			_, _ = w.out.WriteString(Text(string(r)))
			written = i + size
		}
		i += size
	}
	w.partial = bytes.Clone(text[i:])
	if _, err := w.out.Write(text[written:i]); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Flush ends the text, and writes all that is buffered.
func (w *Writer) Flush() error {
	_, _ = w.out.WriteString(Text(string(w.partial))) // Flush reports any error
	w.partial = nil
	return w.out.Flush()
}
