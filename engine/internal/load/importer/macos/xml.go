package macos

import (
	"bytes"
	"encoding/xml"
	"io"
	"unicode/utf8"

	"proflens/engine/internal/load/lines"
)

// An xmlText feeds a decoder from a line reader, which keeps the limits on text and knows the line of an error.
type xmlText struct {
	in   *lines.Reader
	rest []byte
	// ended is set once the decoder has asked for more than there is.
	ended bool
}

// decoder starts at a position in the current line.
func (t *xmlText) decoder(start int) *xml.Decoder {
	t.take(t.in.Line()[start:])
	d := xml.NewDecoder(t)
	d.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return d
}

func (t *xmlText) take(line []byte) {
	t.rest = line
	if !utf8.Valid(line) {
		t.rest = bytes.ToValidUTF8(line, []byte("\ufffd"))
	}
}

// ReadByte keeps the decoder from reading ahead.
func (t *xmlText) ReadByte() (byte, error) {
	if len(t.rest) > 0 {
		c := t.rest[0]
		t.rest = t.rest[1:]
		return c, nil
	}
	if !t.in.Next() {
		t.ended = true
		return 0, io.EOF
	}
	t.take(t.in.Line())
	return '\n', nil
}

func (t *xmlText) Read(p []byte) (n int, err error) {
	for ; n < len(p); n++ {
		if p[n], err = t.ReadByte(); err != nil {
			break
		}
	}
	return n, err
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
