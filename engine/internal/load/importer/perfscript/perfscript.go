// Package perfscript imports the output of `perf script`, and of simpleperf's report_sample.py.
package perfscript

import (
	"bytes"
	"context"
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
		if len(line) == 0 {
			continue
		}
		if afterHeader {
			if f, ok := parseFrame(line); ok && (f.placed || line[0] == '\t' && !f.source) {
				return true
			}
		}
		h, ok := parseHeader(line)
		if ok && h.timed && h.tid != nil && h.event != nil {
			return true
		}
		if ok && (h.timed || h.event != nil) {
			text, _ := cutFrame(h.rest)
			if f, ok := parseFrame(text); ok && f.placed {
				return true
			}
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

// Read gives the sample types "samples" and one per event, the times, and the tags thread, tid, pid and core.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	in, head := input.Lines, input.Head
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"})
	r := reader{
		in: in, b: b, timed: hasTimes(head),
		frames: frames{b: b}, events: map[string]event{}, threads: map[string][]coreLabels{},
		left: omissions{records: format.Tally{}},
	}
	for in.Next() {
		if !in.Unterminated() || !r.takePartialLine(in.Line()) {
			r.readLine(in.Line())
		}
	}
	r.dropCutSample()
	r.endSample()
	NameEvents(b)
	b.Comments = append(b.Comments, r.left.comments()...)
	warnings := r.left.warnings()
	if r.end.cut {
		warnings = append(warnings, cutWarning)
	}
	return format.Output{Builder: b, Warnings: warnings}, in.Err()
}

type reader struct {
	in *lines.Reader
	b  *builder.Builder
	// timed tells headers from other lines that end in a number.
	timed   bool
	frames  frames
	events  map[string]event // by the name as printed
	threads map[string][]coreLabels
	left    omissions
	end     ending

	open bool
	// tabbed is set when the call chain is indented with tabs, as perf prints it.
	tabbed  bool
	current sample
	chain   []frameID
	// only is the frame on the header line, which counts when no call chain follows.
	only []byte
}

type event struct {
	// column is the position among the sample types, and 0 when the text names no event.
	column int
	core   string
	waits  bool
}

// coreLabels are those of a thread on one kind of core.
type coreLabels struct {
	core   string
	labels builder.Labels
}

type sample struct {
	labels        builder.Labels
	event         event
	nanos, period int64
	timed         bool
	// extra is set once the sample is counted as having columns that are not read.
	extra bool
}

func (r *reader) readLine(line []byte) {
	indented := lines.IsSpace(line[0])
	if indented && r.open {
		if id, ok := r.frames.known.Find(line); ok {
			r.addFrame(id, line)
			return
		}
	}
	if h, ok := r.header(line); ok {
		r.startSample(h)
		return
	}
	if line[0] == '#' {
		if r.in.AfterBlank() && len(r.chain) > 0 {
			r.endSample() // it may be a header that we do not understand
		}
		return
	}
	if r.open && r.readBelowHeader(line) {
		return
	}
	if !indented || r.in.AfterBlank() {
		// The frames below a damaged header are not those of the sample above it.
		r.endSample()
	}
	r.in.Skip("is not part of a perf sample")
}

// header parses a line that starts a sample. perf indents it, with spaces, when it prints no call chains.
func (r *reader) header(line []byte) (header, bool) {
	if line[0] == '\t' {
		return header{}, false
	}
	h, ok := parseHeader(line)
	switch {
	case !ok:
		return h, false
	case line[0] == '#': // a comment, unless it is a thread's name
		return h, h.tid != nil && (h.timed || !r.timed && bytes.HasPrefix(r.in.Ahead(), []byte("\t")))
	}
	return h, h.timed || !r.timed && (line[0] != ' ' || h.event != nil)
}

// readBelowHeader takes a frame, or the columns that perf prints after a call chain.
func (r *reader) readBelowHeader(line []byte) bool {
	f, ok := parseFrame(line)
	switch {
	case line[0] == ' ' && r.tabbed && (!ok || !f.source && !f.placed), line[0] == ' ' && !ok && trailingColumn().Match(line):
		r.leaveOut(line)
		return true
	case !ok || !lines.IsSpace(line[0]) && !f.placed: // a pasted call chain may have lost its indent
		return false
	}
	if line[0] == '\t' {
		r.end.chains.add(line)
	}
	r.addFrame(r.frames.add(line, f), line)
	return true
}

func (r *reader) leaveOut(columns []byte) {
	if len(columns) > 0 && !r.current.extra {
		r.current.extra = true
		r.left.addColumns(columns)
	}
}

func (r *reader) addFrame(id frameID, line []byte) {
	r.tabbed = r.tabbed || line[0] == '\t'
	r.chain = append(r.chain, id)
	if int64(len(r.chain)) > limits.Depth.Max {
		r.in.Fail(limits.Depth.Check(int64(len(r.chain))))
	}
}

func (r *reader) startSample(h header) {
	r.endSample()
	if r.left.addRecord(h.event, h.rest) {
		return
	}
	e := r.event(h)
	r.end.knownLines = len(r.frames.list)
	r.current = sample{labels: r.labels(h, e.core), event: e, nanos: h.nanos, timed: h.timed && h.nanos != noTime, period: 1}
	r.tabbed = false
	r.leaveOut(h.extra)
	r.left.cpu = r.left.cpu || h.cpu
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
	if len(r.chain) > 0 {
		r.frames.list[r.chain[len(r.chain)-1]].outermost = true
	} else {
		r.end.headers.add(r.only)
	}
	r.readOnlyFrame()
	s, stack := r.current, r.frames.locate(r.chain)
	var row builder.Row
	switch {
	case s.timed && s.event.waits:
		row = r.b.SampleDuring(stack, s.labels, s.nanos-min(s.period, s.nanos), min(s.period, s.nanos))
	case s.timed:
		row = r.b.SampleAt(stack, s.labels, s.nanos)
	default:
		row = r.b.Sample(stack, s.labels)
		if s.event.waits && r.timed {
			r.left.untimedWaits++
		}
	}
	r.b.Add(row, 0, 1)
	if s.event.column != 0 {
		r.b.Add(row, s.event.column, s.period)
	}
	r.in.Sampled()
	r.in.Fail(r.b.Err())
}

// readOnlyFrame takes the frame from the header's line, when no call chain followed.
func (r *reader) readOnlyFrame() {
	if len(r.only) == 0 {
		return
	}
	if len(r.chain) > 0 && !r.frames.list[r.chain[0]].source {
		r.leaveOut(r.only)
		return
	}
	text, other := cutFrame(r.only)
	f, ok := parseFrame(text)
	if !ok || f.source {
		r.leaveOut(r.only)
		return
	}
	r.leaveOut(other)
	r.chain = slices.Insert(r.chain, 0, r.frames.add(text, f))
}

func (r *reader) labels(h header, core string) builder.Labels {
	for _, known := range r.threads[string(h.thread)] {
		if known.core == core {
			return known.labels
		}
	}
	list := []builder.Label{{Key: "thread", Text: string(h.comm)}, {Key: "tid", Text: string(h.tid)}, {Key: "pid", Text: string(h.pid)}, {Key: CoreKey, Text: core}}
	labels := r.b.Labels(builder.WithText(list)...)
	r.threads[string(h.thread)] = append(r.threads[string(h.thread)], coreLabels{core, labels})
	return labels
}

func (r *reader) event(h header) event {
	printed := h.event
	if len(printed) == 0 {
		if !h.weighted {
			return event{}
		}
		printed = []byte("period")
	}
	e, ok := r.events[string(printed)]
	if ok {
		return e
	}
	name, core := SplitCore(string(printed))
	e = event{core: core, waits: name == OffCPUEvent && h.weighted}
	e.column = 1 + slices.IndexFunc(r.b.SampleTypes[1:], func(t builder.ValueType) bool { return t.Type == name })
	if e.column == 0 {
		t := builder.ValueType{Type: name, Unit: "count"}
		if h.weighted {
			t = EventType(name)
		}
		e.column, r.b.SampleTypes = len(r.b.SampleTypes), append(r.b.SampleTypes, t)
	}
	r.events[string(printed)] = e
	r.in.Fail(limits.SampleTypes.Check(int64(1 + len(r.events))))
	return e
}
