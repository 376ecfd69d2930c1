// Package jsonstream walks a large JSON document one small value at a time.
package jsonstream

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"proflens/engine/internal/load/limits"
)

// nesting is what encoding/json allows within one value, applied to the walk too.
var nesting = limits.Limit{Max: 10_000, What: "levels of nesting in JSON"}

var passed = limits.Limit{Max: 500_000_000, What: "values in a part of the JSON that is not used"}

// A Reader is a place in a document.
type Reader struct {
	d        *json.Decoder
	feed     *feed
	warnings []string
	leftKeys []string // the first few keys given to LeaveOut
	leftOut  int
	depth    int
}

// NewReader reads a document that starts on the given line of its file.
func NewReader(r io.Reader, line int64) *Reader {
	s := &feed{r: r, line: line}
	return &Reader{d: json.NewDecoder(s), feed: s}
}

// Document calls member for each key of the outermost object, as Object does,
// and gives any error its line number.
func (r *Reader) Document(member func(key string) error) error {
	return r.locate(r.end(r.Object(member)))
}

// Documents calls read before each of the documents that follow one another, as in JSON
// Lines. One that is cut off after whole ones gives a warning.
func (r *Reader) Documents(read func() error) error {
	for whole := 0; r.d.More(); whole++ {
		if bytes.HasPrefix(r.next(), []byte(",")) {
			return r.locate(errors.New("a comma follows a whole JSON object; remove the commas between them, or put [ before the first"))
		}
		if !bytes.HasPrefix(r.next(), []byte("{")) {
			break
		}
		err := read()
		if isCut(err) && whole > 0 {
			r.warnings = []string{fmt.Sprintf("the JSON is cut off in line %d, which was skipped", r.line())}
			return r.locate(nil)
		}
		if err != nil {
			return r.locate(err)
		}
	}
	return r.locate(r.end(nil))
}

// Log is Document for one that a program adds to while it runs, and may leave open or end with
// a comma. It is an object, or else an array, for whose values it calls element.
func (r *Reader) Log(member func(key string) error, element func() error) (err error) {
	isArray := r.d.More() && bytes.HasPrefix(r.next(), []byte("["))
	if isArray {
		err = r.Array(element)
	} else {
		err = r.Object(member)
	}
	var syntax *json.SyntaxError
	switch {
	case isArray && errors.Is(err, io.EOF):
	case isCut(err):
		r.warnings = []string{fmt.Sprintf("the JSON is cut off in line %d; what comes before was read", r.line())}
	case errors.As(err, &syntax) && len(bytes.Trim(r.unread(), "]} \t\r\n")) == 0 && r.feed.atEnd():
	default:
		return r.locate(r.end(err))
	}
	return r.locate(nil)
}

func isCut(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// end looks at what follows a document that was read without an error.
func (r *Reader) end(err error) error {
	if err != nil || !r.d.More() {
		return err
	}
	if bytes.HasPrefix(r.next(), []byte("{")) {
		return errors.New("more follows the JSON document; keep one profile in a file")
	}
	r.warnings = []string{fmt.Sprintf("line %d and the rest come after the profile and were skipped", r.line())}
	return nil
}

// locate puts an error in the user's words, with its line number.
func (r *Reader) locate(err error) error {
	var mismatch *json.UnmarshalTypeError
	var syntax *json.SyntaxError
	switch {
	case r.feed.err != nil:
		err = r.feed.err
	case err == nil:
		return nil
	case isCut(err):
		err = errors.New("the JSON is cut off")
	case errors.As(err, &syntax) && strings.HasPrefix(syntax.Error(), "invalid character ','"):
		err = errors.New("the JSON has a comma with no value before it")
	case errors.As(err, &mismatch):
		err = fmt.Errorf("the JSON has an unexpected %.40s", mismatch.Value)
	}
	return fmt.Errorf("line %d: %w", r.line(), err)
}

// Warnings tells of fields that were left out, and of text after the document.
func (r *Reader) Warnings() []string {
	if r.leftOut == 0 {
		return r.warnings
	}
	return append(r.warnings, fmt.Sprintf("unknown fields were left out, %d in all: %s", r.leftOut, strings.Join(r.leftKeys, ", ")))
}

// LeaveOut is Skip for the value of a key that the format does not define, and gives a warning.
func (r *Reader) LeaveOut(key string) error {
	const named = 6
	r.leftOut++
	quoted := fmt.Sprintf("%.40q", key)
	if len(r.leftKeys) < named && !slices.Contains(r.leftKeys, quoted) {
		r.leftKeys = append(r.leftKeys, quoted)
	}
	return r.Skip()
}

// unread returns what the decoder holds, from its next token on.
func (r *Reader) unread() []byte {
	text, _ := io.ReadAll(r.d.Buffered()) // from memory
	return bytes.TrimLeft(text, " \t\r\n")
}

// next returns the first byte of the token that More has found.
func (r *Reader) next() []byte {
	first := make([]byte, 1)
	n, _ := r.d.Buffered().Read(first) // from memory
	return first[:n]
}

func (r *Reader) line() int64 { return r.feed.line - newlines(r.unread()) }

func newlines(text []byte) int64 { return int64(bytes.Count(text, []byte("\n"))) }

// Object calls member for each key, which must read or Skip the value. Null is an empty object.
func (r *Reader) Object(member func(key string) error) error {
	return r.members(limits.JSONKeys, member)
}

// Table is Object for one whose keys are data, of which it may have as many as an array.
func (r *Reader) Table(member func(key string) error) error {
	return r.members(limits.JSONElements, member)
}

func (r *Reader) members(limit limits.Limit, member func(key string) error) error {
	return r.container('{', limit, func() error {
		token, err := r.d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string) // the decoder allows nothing else here
		return member(key)
	})
}

// Array calls element before each value, which it must read. Null is an empty array.
func (r *Reader) Array(element func() error) error {
	return r.container('[', limits.JSONElements, element)
}

func (r *Reader) container(open json.Delim, limit limits.Limit, each func() error) error {
	token, err := r.d.Token()
	if err != nil || token == nil {
		return err
	}
	if token != open {
		return fmt.Errorf("the JSON has %.40q where %q belongs", fmt.Sprint(token), open.String())
	}
	r.depth++
	defer func() { r.depth-- }()
	if err := nesting.Check(int64(r.depth)); err != nil {
		return err
	}
	for n := int64(1); r.d.More(); n++ {
		if err := limit.Check(n); err != nil {
			return err
		}
		if err := each(); err != nil {
			return err
		}
	}
	_, err = r.d.Token()
	return err
}

// Value decodes the next value.
func (r *Reader) Value(into any) error {
	defer func() { r.feed.unused = 0 }()
	return r.d.Decode(into)
}

// Skip steps over the next value.
func (r *Reader) Skip() error { return r.d.Decode(new(skipped)) }

// Pass is Skip for a value of any size, and slower.
func (r *Reader) Pass() error {
	for depth, tokens := 0, int64(1); ; tokens++ {
		token, err := r.d.Token()
		r.feed.unused = 0
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		err = cmp.Or(err, nesting.Check(int64(depth)), passed.Check(tokens))
		if err != nil || depth == 0 {
			return err
		}
	}
}

// A Text is a string, or a number or other value as it is written. Null is empty.
type Text string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	switch {
	case data[0] == '"' && bytes.IndexByte(data, '\\') < 0:
		*t = Text(data[1 : len(data)-1])
	case data[0] == '"':
		return json.Unmarshal(data, (*string)(t))
	case string(data) != "null":
		*t = Text(data)
	}
	return nil
}

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// Each decodes the elements of an array one by one.
func Each[T any](r *Reader, use func(T) error) error {
	return r.Array(func() error {
		var element T
		if err := r.Value(&element); err != nil {
			return err
		}
		return use(element)
	})
}

// Append adds the elements of an array to a list.
func Append[T any](r *Reader, list *[]T) error {
	return Each(r, func(element T) error {
		*list = append(*list, element)
		return limits.JSONElements.Check(int64(len(*list)))
	})
}

// A feed counts lines, and limits what the decoder may gather between two values.
type feed struct {
	r      io.Reader
	line   int64
	unused int64
	err    error
}

// Read fills p, because the decoder scans blank space anew after every read.
func (s *feed) Read(p []byte) (n int, err error) {
	if s.err == nil {
		s.err = limits.JSONValue.Check(s.unused)
	}
	for s.err == nil && n < len(p) && err == nil {
		var more int
		more, err = s.r.Read(p[n:])
		n += more
		if err != nil && !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
	s.line += newlines(p[:n])
	s.unused += int64(n)
	if s.err != nil {
		return n, s.err
	}
	return n, err
}

// atEnd reports whether no more than blank space is left.
func (s *feed) atEnd() bool {
	rest, err := io.ReadAll(s) // which the limit on one value bounds
	return err == nil && len(bytes.TrimSpace(rest)) == 0
}
