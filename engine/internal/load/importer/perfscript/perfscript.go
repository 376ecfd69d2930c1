// Package perfscript imports the output of `perf script`, and of simpleperf's report_sample.py.
package perfscript

import (
	"bytes"
	"context"
	"regexp"
	"slices"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
)

// Recognizes reports whether the start of a text holds a sample.
func Recognizes(head []byte) bool {
	afterHeader := false
	for line := range bytes.Lines(head) {
		line = lines.TrimEnd(line)
		if len(line) == 0 || line[0] == '#' {
			continue
		}
		if afterHeader && lines.IsSpace(line[0]) {
			if f, ok := parseFrame(line); ok && (f.binary != nil || line[0] == '\t' && !f.source) {
				return true
			}
		}
		h, ok := parseHeader(line)
		if ok && h.timed && h.tid != nil && h.event != nil {
			return true
		}
		afterHeader = ok
	}
	return false
}

func hasTimes(head []byte) bool {
	for line := range bytes.Lines(head) {
		if h, ok := parseHeader(lines.TrimEnd(line)); ok && h.timed {
			return true
		}
	}
	return false
}

// Read converts the text that starts with head, at which it looks before it reads. It
// gives the sample types "samples" and one per event, and the tags thread, tid, pid and time.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in, head := input.Lines, input.Head
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"})
	r := reader{
		in: in, b: b, timed: hasTimes(head),
		frames: frames{b: b}, events: map[string]int{}, threads: map[string]builder.Labels{},
	}
	for in.Next() {
		r.readLine(in.Line())
	}
	r.endSample()
	NameEvents(b)
	return format.Output{Builder: b}, in.Err()
}

type reader struct {
	in *lines.Reader
	b  *builder.Builder
	// timed tells headers from other lines that end in a number.
	timed   bool
	frames  frames
	events  map[string]int // to a position among the sample types
	threads map[string]builder.Labels

	open    bool
	current sample
	chain   []frameID
	// only is the frame on the header line, which counts when no call chain follows.
	only []byte
}

type sample struct {
	labels        builder.Labels
	event         int // 0 when the text names none
	nanos, period int64
	timed         bool
}

func (r *reader) readLine(line []byte) {
	indented := lines.IsSpace(line[0])
	if indented && r.open {
		if id, ok := r.frames.known.Find(line); ok {
			r.addFrame(id)
			return
		}
	}
	if line[0] == '#' {
		return
	}
	// perf indents a header, with spaces, when it prints no call chains.
	if line[0] != '\t' {
		if h, ok := parseHeader(line); ok && (h.timed || !r.timed && (!indented || h.event != nil)) {
			r.startSample(h)
			return
		}
	}
	if indented && r.open {
		if id, ok := r.frames.add(line); ok {
			r.addFrame(id)
			return
		}
	}
	if !indented || r.in.AfterBlank() {
		// The frames below a damaged header are not those of the sample above it.
		r.endSample()
	}
	r.in.Skip("is not part of a perf sample")
}

func (r *reader) addFrame(id frameID) {
	r.chain = append(r.chain, id)
	if int64(len(r.chain)) > limits.Depth.Max {
		r.in.Fail(limits.Depth.Check(int64(len(r.chain))))
	}
}

func (r *reader) startSample(h header) {
	r.endSample()
	// --show-mmap-events and its kin print records that are not samples.
	if bytes.HasPrefix(h.event, []byte("PERF_RECORD_")) || bytes.HasPrefix(h.rest, []byte("PERF_RECORD_")) {
		return
	}
	r.current = sample{labels: r.thread(h), event: r.event(h), nanos: h.nanos, timed: h.timed, period: 1}
	if h.weighted {
		r.current.period = h.period
	}
	r.open, r.chain, r.only = true, r.chain[:0], append(r.only[:0], h.rest...)
	r.frames.warm(r.in.Ahead())
}

func (r *reader) endSample() {
	if !r.open {
		return
	}
	r.open = false
	if len(r.only) > 0 && (len(r.chain) == 0 || r.frames.list[r.chain[0]].source) {
		if id, ok := r.frames.add(r.only); ok {
			r.chain = slices.Insert(r.chain, 0, id)
		}
	}
	s, stack := r.current, r.frames.locate(r.chain)
	var row builder.Row
	if s.timed {
		row = r.b.SampleAt(stack, s.labels, s.nanos)
	} else {
		row = r.b.Sample(stack, s.labels)
	}
	r.b.Add(row, 0, 1)
	if s.event != 0 {
		r.b.Add(row, s.event, s.period)
	}
	r.in.Sampled()
	r.in.Fail(r.b.Err())
}

func (r *reader) thread(h header) builder.Labels {
	labels, ok := r.threads[string(h.thread)]
	if !ok {
		list := []builder.Label{{Key: "thread", Text: string(h.comm)}, {Key: "tid", Text: string(h.tid)}, {Key: "pid", Text: string(h.pid)}}
		labels = r.b.Labels(slices.DeleteFunc(list, func(l builder.Label) bool { return l.Text == "" })...)
		r.threads[string(h.thread)] = labels
	}
	return labels
}

func (r *reader) event(h header) int {
	name := h.event
	if len(name) == 0 {
		if !h.weighted {
			return 0
		}
		name = []byte("period")
	}
	position, ok := r.events[string(name)]
	if !ok {
		t := builder.ValueType{Type: string(name), Unit: "count"}
		if h.weighted {
			t = EventType(t.Type)
		}
		position = len(r.b.SampleTypes)
		r.events[t.Type] = position
		r.b.SampleTypes = append(r.b.SampleTypes, t)
		r.in.Fail(limits.SampleTypes.Check(int64(len(r.b.SampleTypes))))
	}
	return position
}

var (
	clockEvent = regexp.MustCompile(`^(?:cpu-clock|task-clock|offcpu-time)\b`)
	modifiers  = regexp.MustCompile(`:[ukhIGHpPSDWebR]+$`)
)

// EventType is the sample type that holds an event's periods.
func EventType(name string) builder.ValueType {
	if clockEvent.MatchString(name) {
		return builder.ValueType{Type: name, Unit: "nanoseconds"}
	}
	return builder.ValueType{Type: name, Unit: "count"}
}

// NameEvents takes the sample types "samples" and then the events, and makes the first event the default.
// It drops modifiers, so that a recording of cycles:P compares with one
// of cycles:ppp, unless they tell two events of this recording apart.
func NameEvents(b *builder.Builder) {
	uses := map[string]int{}
	for _, t := range b.SampleTypes {
		uses[modifiers.ReplaceAllString(t.Type, "")]++
	}
	for i, t := range b.SampleTypes {
		if name := modifiers.ReplaceAllString(t.Type, ""); uses[name] == 1 {
			b.SampleTypes[i].Type = name
		}
	}
	first := b.SampleTypes[min(1, len(b.SampleTypes)-1)]
	b.DefaultType, b.PeriodType = first.Type, first
}
