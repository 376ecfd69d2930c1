// Package jsonfile adds to the JSON library's decoder what the importers share: limits,
// errors with line numbers, and the ways in which producers leave a file unfinished.
package jsonfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"proflens/engine/internal/load/limits"
	"proflens/internal/lazy"
)

// Producers write names in whatever encoding the program had, and some repeat a key.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), json.MatchCaseInsensitiveNames(true))

// nesting is the library's own limit.
var nesting = limits.Limit{Max: 10_000, What: "levels of nesting in JSON"}

const space = " \t\r\n"

// Unmarshal decodes a value that is in memory, as a Reader would.
func Unmarshal[T any](data []byte, into *T) error { return json.Unmarshal(data, into, lenient) }

// A Reader is a place in a document, which it never holds whole.
type Reader struct {
	d        *jsontext.Decoder
	feed     *feed
	key      []byte // for Fields
	warnings []string
	leftKeys []string // the first few keys given to LeaveOut
	leftOut  int
}

// NewReader reads a document that starts on the given line of its file.
func NewReader(r io.Reader, line int64) *Reader {
	s := &feed{r: r, line: line}
	return &Reader{d: jsontext.NewDecoder(s, lenient), feed: s}
}

// Document calls member for each key of the outermost object, as Object does,
// and gives any error its line number.
func (r *Reader) Document(member func(key string) error) error {
	return r.locate(r.end(r.Object(member)))
}

// Documents calls read before each of the documents that follow one another, as in JSON
// Lines. One that is cut off after whole ones gives a warning.
func (r *Reader) Documents(read func() error) error {
	for whole := 0; r.d.PeekKind() == '{'; whole++ {
		err := read()
		if isCut(err) && whole > 0 {
			r.warnings = []string{fmt.Sprintf("the JSON is cut off in line %d, which was skipped", r.line())}
			return r.locate(nil)
		}
		if err != nil {
			return r.locate(err)
		}
	}
	if bytes.HasPrefix(r.unread(), []byte(",")) {
		return r.locate(errors.New("a comma follows a whole JSON object; remove the commas between them, or put [ before the first"))
	}
	return r.locate(r.end(nil))
}

// Log is Document for one that a program adds to while it runs, and may leave open or end with
// a comma. It is an object, or else an array, for whose values it calls element.
func (r *Reader) Log(member func(key string) error, element func() error) (err error) {
	isArray, listDepth := r.d.PeekKind() == '[', 1
	if isArray {
		err = r.Array(element)
	} else {
		err, listDepth = r.Object(member), 2
	}
	_, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	rest := bytes.TrimPrefix(r.unread(), []byte(","))
	afterLastEntry := isSyntax && r.d.StackDepth() <= listDepth && len(bytes.Trim(rest, "]}"+space)) == 0
	switch {
	case isCut(err) && isArray && afterLastEntry: // the format lets a bare array stay open
	case isCut(err):
		r.warnings = []string{fmt.Sprintf("the JSON is cut off in line %d; what comes before was read", r.line())}
	case afterLastEntry:
		located := r.locate(err) // now, since reading on counts more lines
		if !r.feed.atEnd() {
			return located
		}
	default:
		return r.locate(r.end(err))
	}
	return r.locate(nil)
}

func isCut(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// end looks at what follows a document that was read without an error.
func (r *Reader) end(err error) error {
	if err != nil {
		return err
	}
	if r.d.PeekKind() == '{' {
		return errors.New("more follows the JSON document; keep one profile in a file")
	}
	if len(bytes.Trim(r.unread(), "]}"+space)) > 0 {
		r.warnings = []string{fmt.Sprintf("line %d and the rest come after the profile and were skipped", r.line())}
	}
	return nil
}

var lastComma = lazy.Regexp(`^,\s*[\]}]`)

// locate puts an error in the user's words, with its line number.
func (r *Reader) locate(err error) error {
	if err = cmp.Or(r.feed.err, err); err == nil {
		return nil
	}
	syntax, _ := errors.AsType[*jsontext.SyntacticError](err)
	mismatch, _ := errors.AsType[*json.SemanticError](err)
	rest := r.unread()
	if syntax != nil && !isCut(err) {
		rest = r.d.UnreadBuffer()
		rest = rest[min(max(syntax.ByteOffset-r.d.InputOffset(), 0), int64(len(rest))):]
	}
	switch {
	case r.feed.err != nil:
	case isCut(err):
		err = errors.New("the JSON is cut off")
	case syntax != nil && lastComma().Match(rest):
		err = errors.New("the JSON has a comma with no value after it")
	case syntax != nil && bytes.HasPrefix(rest, []byte(",")) && strings.Contains(syntax.Err.Error(), "at start of"):
		err = errors.New("the JSON has a comma with no value before it")
	case syntax != nil && syntax.Err.Error() == "exceeded max depth": // the library does not export this error
		err = limits.Error{Limit: nesting}
	case syntax != nil:
		err = syntax.Err
	case mismatch != nil:
		err = explain(mismatch)
	}
	return fmt.Errorf("line %d: %w", r.feed.line-newlines(rest), err)
}

var kindNames = map[jsontext.Kind]string{'{': "object", '[': "array", '"': "string", '0': "number", 't': "true", 'f': "false", 'n': "null"}

// explain says that a value is of the wrong kind, unless the type that refused it has words of its own.
func explain(e *json.SemanticError) error {
	if e.Err != nil && !errors.Is(e.Err, strconv.ErrSyntax) && !errors.Is(e.Err, strconv.ErrRange) {
		return e.Err
	}
	found := strings.TrimSpace(fmt.Sprintf("%s %.40s", kindNames[e.JSONKind], []byte(e.JSONValue)))
	if e.JSONPointer == "" {
		return fmt.Errorf("the JSON has an unexpected %s", found)
	}
	return fmt.Errorf("the JSON has an unexpected %s at %.80q", found, e.JSONPointer)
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
func (r *Reader) unread() []byte { return bytes.TrimLeft(r.d.UnreadBuffer(), space) }

func (r *Reader) line() int64 { return r.feed.line - newlines(r.unread()) }

func newlines(text []byte) int64 { return int64(bytes.Count(text, []byte("\n"))) }

// A feed counts lines, and limits what the decoder may gather between two values.
type feed struct {
	r      io.Reader
	line   int64
	unused int64
	err    error
}

func (s *feed) Read(p []byte) (n int, err error) {
	if s.err = cmp.Or(s.err, limits.JSONValue.Check(s.unused)); s.err != nil {
		return 0, s.err
	}
	n, err = s.r.Read(p)
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	s.line += newlines(p[:n])
	s.unused += int64(n)
	return n, err
}

// atEnd reports whether no more than closing brackets and blank space are left.
func (s *feed) atEnd() bool {
	rest, err := io.ReadAll(s) // which the limit on one value bounds
	return err == nil && len(bytes.Trim(rest, "]}"+space)) == 0
}
