// Package goroutines imports Go's goroutine dumps: debug=2, a panic, or SIGQUIT.
package goroutines

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/internal/lazy"
)

var (
	// goroutine 7 [chan receive, 5 minutes, locked to thread]:
	headerLine = lazy.Regexp(`^goroutine \d+ (?:gp=\S+ m=\S+ (?:mp=\S+ )?)?\[(.*?)(?: labels:\{(.*)\})?\](?: \{(.*)\})?:$`)
	sourceLine = lazy.Regexp(`^\s*(.*):(\d+)(?: \+0x[[:xdigit:]]+)?(?: fp=.*| pc=.*)?$`)
	labelPair  = lazy.Regexp(`("(?:[^"\\]|\\.)*"|[^\s,:]+): ("(?:[^"\\]|\\.)*"|[^\s,]+)`)
)

// Recognizes reports whether the start of a text holds the first line of a goroutine.
func Recognizes(head []byte) bool {
	for line := range bytes.Lines(head) {
		if headerLine().Match(bytes.TrimSpace(line)) {
			return true
		}
	}
	return false
}

// Read counts goroutines by stack, with the tags state, waiting, locked and "created by".
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in := input.Lines
	count := builder.ValueType{Type: "goroutine", Unit: "count"}
	r := reader{in: in, b: builder.New(count), locations: map[string]uint32{}, gaps: format.Tally{}}
	r.b.PeriodType, r.b.Period = count, 1
	for in.Next() {
		r.readLine(in.Line())
	}
	r.endGoroutine()
	return format.Output{Builder: r.b, Warnings: r.gaps.Note("Go did not print the whole stack of some goroutines")}, in.Err()
}

type reader struct {
	in        *lines.Reader
	b         *builder.Builder
	locations map[string]uint32 // by function and source line
	gaps      format.Tally

	open bool
	// ended is set by "created by": what follows is the creator's stack, not this one's.
	ended  bool
	labels []builder.Label
	stack  []uint32
	call   []byte // the function whose source line comes next
}

func (r *reader) readLine(line []byte) {
	line = bytes.TrimLeft(line, " \t")
	if m := headerLine().FindSubmatch(line); m != nil {
		r.endGoroutine()
		r.open, r.ended, r.stack = true, false, r.stack[:0]
		r.labels = append(stateLabels(string(m[1])), ownLabels(string(m[2])+string(m[3]))...)
		return
	}
	if !r.open {
		r.in.Skip("is not part of a goroutine")
		return
	}
	if len(r.call) > 0 && r.addFrame(line) {
		return
	}
	creator, created := bytes.CutPrefix(line, []byte("created by "))
	arguments := bytes.LastIndexByte(line, '(')
	switch {
	case bytes.HasPrefix(line, []byte("goroutine ")) && bytes.Contains(line, []byte("stack unavailable")):
		r.gaps.Add("running on another thread", 1)
	case bytes.HasPrefix(line, []byte("goroutine ")):
		r.endGoroutine()
		r.in.Skip("is not the start of a goroutine")
	case created && !r.ended:
		name, _, _ := strings.Cut(string(creator), " in goroutine ")
		r.labels, r.ended = append(r.labels, builder.Label{Key: "created by", Text: name}), true
	case bytes.HasPrefix(line, []byte("[originating from goroutine ")):
		r.ended = true
	case bytes.HasPrefix(line, []byte("...")) && bytes.HasSuffix(line, []byte(" elided...")):
		if !r.ended {
			r.gaps.Add("with frames elided", 1)
		}
	case arguments > 0 && line[len(line)-1] == ')':
		if !r.ended {
			r.call = append(r.call, line[:arguments]...)
		}
	case !r.ended || !created && !sourceLine().Match(line):
		r.in.Skip("is not part of a goroutine")
	}
}

// addFrame adds the pending call, and reports whether line was its source line.
func (r *reader) addFrame(line []byte) bool {
	length := len(r.call)
	key := append(append(r.call, '\n'), line...)
	location, found := r.locations[string(key)]
	if !found {
		name := string(key[:length])
		f, number := builder.Function{Name: name, SystemName: name}, int64(0)
		m := sourceLine().FindSubmatch(line)
		found = m != nil
		if found {
			f.File = string(m[1])
			number, _ = strconv.ParseInt(string(m[2]), 10, 64) // too many digits give the largest number
		}
		location = r.b.Frame(f, number)
		if found {
			r.locations[string(key)] = location
		}
	}
	r.stack, r.call = append(r.stack, location), key[:0]
	r.in.Fail(limits.Depth.Check(int64(len(r.stack))))
	return found
}

func (r *reader) endGoroutine() {
	if !r.open {
		return
	}
	if len(r.call) > 0 {
		r.addFrame(nil)
	}
	r.open = false
	r.b.Add(r.b.Sample(r.stack, r.b.Labels(r.labels...)), 0, 1)
	r.in.Sampled()
	r.in.Fail(r.b.Err())
}

func stateLabels(text string) []builder.Label {
	parts := strings.Split(text, ", ")
	labels := []builder.Label{{Key: "state", Text: parts[0]}}
	for _, part := range parts[1:] {
		if minutes, err := strconv.ParseInt(strings.TrimSuffix(part, " minutes"), 10, 32); err == nil {
			labels = append(labels, builder.Label{Key: "waiting", Number: 60 * minutes, Unit: "seconds"})
		} else if part == "locked to thread" {
			labels = append(labels, builder.Label{Key: "locked", Text: "to thread"})
		}
	}
	return labels
}

// ownLabels reads the program's labels, which GODEBUG=tracebacklabels=1 prints.
func ownLabels(list string) []builder.Label {
	unquote := func(s string) string {
		if text, err := strconv.Unquote(s); err == nil {
			return text
		}
		return s
	}
	var labels []builder.Label
	for _, pair := range labelPair().FindAllStringSubmatch(list, -1) {
		if text := unquote(pair[2]); text != "" {
			labels = append(labels, builder.Label{Key: unquote(pair[1]), Text: text})
		}
	}
	return labels
}
