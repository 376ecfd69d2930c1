// Package chrome imports the Trace Event format: the recordings of Chrome's DevTools with
// their CPU samples, and the spans that many compilers, build tools and libraries write.
package chrome

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/importer/v8"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/lazy"
)

// What comes before the events can be longer than the head that is looked at.
var ownKeys = lazy.Regexp(`"traceEvents"\s*:|^\s*\[(?s:.*)"ph"\s*:|"source"\s*:\s*"DevTools"|"enhancedTraceVersion"\s*:|` +
	`^\s*\{\s*"(?:displayTimeUnit|stackFrames|systemTraceEvents|otherData|deviceProperties)"\s*:`)

// Recognizes reports whether JSON starts like a trace.
func Recognizes(head []byte) bool { return ownKeys().Match(head) || startsWithEvent(head) }

// startsWithEvent reports whether a trace is JSON Lines: one event after another, with no list around them.
func startsWithEvent(head []byte) bool {
	const longestEvent = 16 << 10
	head = head[:min(len(head), longestEvent)]
	before, _, found := bytes.Cut(head, []byte(`"ph"`))
	if !found {
		return false
	}
	var first struct{ Ph string }
	err := jsonfile.NewReader(bytes.NewReader(head), 1).Value(&first)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return false
	}
	if _, damaged := errors.AsType[*jsontext.SyntacticError](err); damaged {
		return bytes.Count(before, []byte("{")) == 1 && !bytes.Contains(before, []byte("[")) // the reader will name the damage
	}
	return first.Ph != ""
}

// Events come in any order, and a thread's name may come last. So they are
// gathered in a compact form, and become samples at the end.
type reader struct {
	in      *jsonfile.Reader
	relay   *parallel.Relay[batch]
	decoder eventDecoder
	b       *builder.Builder
	threads threads
	spans   spans
	cpu     cpuProfiles
	sampled sampled
	heap    []heapSize
	// unused counts events of kinds that a profile cannot show, and flaws those that make no sense.
	unused, flaws format.Tally
	// summaries counts the spans that repeat the time of others.
	summaries format.Tally
	warnings  []string
	// llvm is set for a trace of clang or lld.
	llvm bool
}

// Read converts a trace. It has the sample types of a V8 profile, span_time, async_time and busy_time, as far as they are used.
func Read(ctx context.Context, input format.Input) (format.Output, error) {
	r := &reader{in: input.JSON, b: v8.NewBuilder(), threads: newThreads(), unused: format.Tally{}, flaws: format.Tally{}, summaries: format.Tally{}}
	r.spans, r.relay = newSpans(r.flaws), parallel.NewRelay(r.takeAll)
	r.cpu = cpuProfiles{byID: map[profileID]*cpuProfile{}}
	r.sampled = sampled{frames: map[jsonfile.Text]stackFrame{}, byThread: map[*thread][]sample{}}
	if err := r.readAll(input.Head); err != nil {
		return format.Output{}, err
	}
	for _, add := range []func() error{r.chooseCPUProfiles, r.addSampled, func() error { return r.addThreads(ctx) }} {
		if err := add(); err != nil {
			return format.Output{}, err
		}
	}
	if !r.chooseTypes() {
		const none = "the trace has no CPU samples and no spans that last"
		return format.Output{}, errors.New(cmp.Or(slices.Concat(r.unused.Note(none+". It has"), r.flaws.Note(none+". It has"), r.summaries.Note(none+". It has"), []string{none})...))
	}
	r.b.Comments = append(r.b.Comments, r.summaries.Note("Summaries of other spans, which are not counted")...)
	warnings := slices.Concat(r.warnings, r.unused.Note("events that a profile cannot show were left out"), r.flaws.Note("the trace has flaws"))
	return format.Output{Builder: r.b, Warnings: warnings}, nil
}

func (r *reader) readAll(head []byte) (err error) {
	if startsWithEvent(head) {
		err = r.in.Documents(r.readEvent)
	} else {
		err = r.in.Log(r.readMember, r.readEvent)
	}
	return cmp.Or(r.relay.Drain(), err) // the scanner has gone on, so its line is not that of an error in the relay
}

// chooseTypes makes busy_time the default, or else the first type of time, and reports whether anything has a value.
func (r *reader) chooseTypes() bool {
	b := r.b
	if !b.HasValues() {
		return false
	}
	b.DropUnusedTypes()
	chosen := b.SampleTypes[max(slices.IndexFunc(b.SampleTypes, func(t builder.ValueType) bool { return t.Unit != "count" }), 0)]
	b.DefaultType, b.PeriodType = chosen.Type, chosen
	if slices.Contains(b.SampleTypes, busyTime) {
		b.DefaultType = busyTime.Type
	}
	return true
}

func (r *reader) readMember(key string) error {
	if err := r.relay.Drain(); err != nil {
		return err
	}
	switch key {
	case "traceEvents":
		return r.in.Array(r.readEvent)
	case "stackFrames":
		return r.in.Table(r.readStackFrame)
	case "samples":
		return jsonfile.Each(r.in, r.readSample)
	case "beginningOfTime":
		r.llvm = true
		return r.in.Skip()
	case "metadata", "otherData", "displayTimeUnit", "controllerTraceDataKey",
		"schemaVersion", "deviceProperties", "distributedInfo", "traceName", "baseTimeNanoseconds": // PyTorch's header
		return r.in.Skip()
	}
	return r.in.LeaveOut(key)
}

const instants = "instants"

// unusedKinds are by phase, the letter that says what an event is.
var unusedKinds = map[jsonfile.Text]string{
	"i": instants, "I": instants, "n": instants, "R": instants, "T": instants, "p": instants, "C": "counter values",
	"s": "links of flows", "t": "links of flows", "f": "links of flows", "N": "object events", "O": "object events", "D": "object events",
	"v": "memory dumps", "V": "memory dumps", "P": "samples without a stack",
}

func (r *reader) readEvent() error {
	if err := r.relay.Filling.read(r.in); err != nil || !r.relay.Filling.isFull() {
		return err
	}
	return r.relay.HandOver()
}

func (r *reader) takeAll(b *batch) error {
	for i := range b.events {
		if err := r.take(r.decoder.decode(&b.events[i], b.written)); err != nil {
			return err
		}
	}
	b.events, b.written = b.events[:0], b.written[:0]
	return nil
}

func (r *reader) take(e *event) error {
	switch {
	case e.Name == "Profile" && e.Ph == "P", e.Name == "ProfileChunk", e.Name == "CpuProfile" && e.Ph != "X":
		return r.readProfileEvent(e)
	case e.Ph == "M":
		r.threads.readMetadata(e)
	case e.Ph == "X" && summaryKind(e) != "":
		r.summaries.Add(summaryKind(e), 1)
		r.llvm = r.llvm || isLLVMTotal(e)
	case len(e.Ph) == 1 && slices.Contains([]byte("XBEbeSF"), e.Ph[0]):
		r.spans.add(e, r.threads.of(e.Pid, e.Tid))
		if isCollection(e.Name) {
			r.readHeap(e)
		}
	case e.Name == "UpdateCounters" && r.readHeap(e), unusedKinds[e.Ph] == instants && r.readMessage(e):
	case e.Ph != "" || e.Name != "": // producers close the list with an empty object
		r.unused.Add(cmp.Or(unusedKinds[e.Ph], "of other kinds"), 1)
	}
	return cmp.Or(r.b.Err(), limits.Metadata.Check(int64(len(r.threads.byID)+len(r.threads.processes))), limits.Samples.Check(r.spans.count))
}
