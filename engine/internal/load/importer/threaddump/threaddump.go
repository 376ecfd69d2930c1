// Package threaddump imports Java's thread dumps: those of jstack, jcmd, SIGQUIT and ThreadMXBean.
package threaddump

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/load/lines"
	"proflens/engine/internal/support/memory"
)

// Several is the format of a text with more than one dump. Snapshots must not
// be added up, so each has a sample type of its own: see TimeOf.
const Several = "Java thread dumps"

// Threads is the sample type of a single dump.
var Threads = builder.ValueType{Type: "threads", Unit: "count"}

// TimeOf returns the time of one of several dumps, given the name of its sample type. It is zero if the dump has none.
func TimeOf(sampleType string) time.Time {
	_, text, _ := strings.Cut(sampleType, " at ")
	at, _ := time.Parse(time.RFC3339, text)
	return at
}

// Recognizes reports whether the start of a text holds the title of a dump, or the first line of a thread.
func Recognizes(head []byte) bool {
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(line)
		if _, isThread := parseThread(line); isThread || titleAt(line) >= 0 {
			return true
		}
	}
	return false
}

// Read counts threads by stack, with the tags thread, tid, state, class, "blocked by" and deadlock.
// Text around the dumps, such as the rest of a log, is passed over.
func Read(_ context.Context, input format.Input) (format.Output, error) {
	r := reader{in: input.Lines, b: builder.New(), locations: map[string]uint32{}, gaps: format.Tally{}}
	for r.in.Next() {
		r.readLine(r.in.Line())
	}
	r.endDump()
	if err := r.in.Err(); err != nil {
		return format.Output{}, err
	}
	out := format.Output{Builder: r.b, Warnings: r.gaps.Note("the thread dump is incomplete")}
	switch types := r.b.SampleTypes; len(types) {
	case 0:
		return format.Output{}, errors.New("the Java thread dump ends before its first thread")
	case 1:
		if at := TimeOf(types[0].Type); !at.IsZero() {
			r.b.TimeNanos = at.UnixNano()
		}
		types[0] = Threads
	default:
		out.Name = Several
	}
	r.b.PeriodType, r.b.Period = Threads, 1
	return out, nil
}

type reader struct {
	in        *lines.Reader
	b         *builder.Builder
	locations map[string]uint32 // by the text of a frame
	gaps      format.Tally
	gauge     memory.Gauge
	// held is about how many bytes the reader holds, and rows how many distinct samples there are.
	held, rows int64

	// time is the last one that was seen outside a thread, and prefix the width of what a log puts before each line.
	time   time.Time
	prefix int
	dump   *dump
	// afterBlank is set if the line before held nothing but that prefix.
	afterBlank bool

	// thread is nil between threads. carrier has its own frames while those of its virtual thread are read.
	thread         *thread
	stack, carrier []uint32
}

func (r *reader) readLine(line []byte) {
	if at := titleAt(line); at >= 0 {
		r.startDump(true)
		r.prefix = at
		return
	}
	whole, afterBlank := line, r.afterBlank || r.in.AfterBlank()
	line = bytes.TrimSpace(line[min(r.prefix, len(line)):])
	r.afterBlank = len(line) == 0
	if len(line) == 0 || r.thread != nil && r.readInThread(line) {
		return
	}
	if t, ok := parseThread(line); ok {
		r.startThread(t)
		return
	}
	if at := parseTime(whole); !at.IsZero() {
		r.time = at
		return
	}
	switch d := r.dump; {
	case d == nil:
	case bytes.HasPrefix(line, []byte("JNI global ref")), bytes.HasPrefix(line, []byte("Found one Java-level deadlock")):
		r.endThread()
		d.ended = true
	case d.ended:
		// The report of a deadlock names its threads, and repeats their stacks.
		if name, ok := bytes.CutSuffix(line, []byte(`":`)); ok && len(name) > 0 && name[0] == '"' {
			d.deadlocked[string(name[1:])] = true
		}
	case !remark().Match(line):
		if afterBlank { // frames that follow are another's, such as those of an exception in the same log
			r.endThread()
		}
		r.in.Skip("is not part of a thread")
	}
}

// readInThread reports whether a line belongs to the current thread.
func (r *reader) readInThread(line []byte) bool {
	if location, ok := r.location(line); ok {
		r.stack = append(r.stack, location)
		r.in.Fail(limits.Depth.Check(int64(len(r.stack) + len(r.carrier))))
	} else if state, ok := bytes.CutPrefix(line, []byte("java.lang.Thread.State: ")); ok {
		r.thread.state, _, _ = strings.Cut(string(state), " ")
	} else if verb, l, ok := parseLock(line); ok {
		r.readLock(verb, l)
	} else if bytes.HasPrefix(line, []byte("Mounted virtual thread")) {
		r.stack, r.carrier = nil, append(r.stack, r.carrier...)
	} else if string(line) == "..." {
		r.markTruncated()
	} else {
		return false
	}
	return true
}

func (r *reader) location(line []byte) (uint32, bool) {
	location, ok := r.locations[string(line)]
	if ok || line[len(line)-1] != ')' {
		return location, ok
	}
	f, number, ok := parseFrame(line)
	if ok {
		location = r.b.Frame(f, number)
		r.locations[string(line)] = location
		r.hold(len(line))
	}
	return location, ok
}

func (r *reader) readLock(verb string, l lock) {
	switch t := r.thread; verb {
	case "waiting on", "blocked on", "waiting to lock", "waiting to re-lock in wait()", "parking to wait for":
		if t.awaited.address == "" {
			// A thread that has been notified in Object.wait is BLOCKED until it has the monitor again.
			// ThreadInfo also says "waiting on" of a synchronizer, whose holder the thread does wait for.
			l.notified = verb == "waiting on" && t.state != "BLOCKED" && !strings.HasPrefix(l.class, "java.util.concurrent.locks.")
			t.awaited = l
		}
	case "locked", "": // the latter is an ownable synchronizer
		if l.address != t.awaited.address { // Object.wait has released the monitor that an outer frame locked
			r.dump.holders[l.address] = t.name
			r.hold(len(l.address))
		}
	}
}

func (r *reader) markTruncated() {
	r.stack = append(r.stack, r.b.Frame(builder.Function{Name: "(truncated)"}, 0))
	r.gaps.Add("stacks were cut at a depth limit, and start at (truncated)", 1)
}

func (r *reader) startThread(t thread) {
	r.endThread()
	// Without titles, a thread that comes again is the only sign of the next dump.
	if d := r.dump; d == nil || d.ended || !d.titled && d.ids[t.id] {
		r.startDump(false)
	}
	r.thread, r.dump.ids[t.id] = &t, true
	r.in.Sampled()
	r.hold(len(t.name))
}

// hotSpotDepth is how many frames HotSpot prints unless -XX:MaxJavaStackTraceDepth is set. It does not mark the cut.
const hotSpotDepth = 1024

func (r *reader) endThread() {
	if r.thread == nil {
		return
	}
	if r.dump.titled && len(r.stack) == hotSpotDepth {
		r.markTruncated()
	}
	r.thread.stack = r.b.Stack(append(r.stack, r.carrier...))
	r.dump.threads = append(r.dump.threads, *r.thread)
	r.thread, r.stack, r.carrier = nil, r.stack[:0], nil
	r.in.Fail(r.b.Err())
}

func (r *reader) startDump(titled bool) {
	r.endDump()
	r.dump, r.time = newDump(r.time, titled), time.Time{}
}

// endDump adds a sample type for the current dump.
func (r *reader) endDump() {
	r.endThread()
	d := r.dump
	if d != nil && d.titled && !d.ended {
		r.gaps.Add("cut off before its last thread", 1)
	}
	if d == nil || len(d.threads) == 0 {
		return
	}
	position := len(r.b.SampleTypes)
	name := fmt.Sprint("dump ", position+1)
	if !d.time.IsZero() {
		name += " at " + d.time.Format(time.RFC3339Nano)
	}
	r.b.SampleTypes = append(r.b.SampleTypes, builder.ValueType{Type: name, Unit: Threads.Unit})
	for _, t := range d.threads {
		row := r.b.SampleOf(t.stack, r.b.Labels(d.labels(t)...))
		r.b.Add(row, position, 1)
		r.rows = max(r.rows, int64(row)+1)
	}
	dumps := int64(position + 1)
	r.held += 8 * r.rows
	r.in.Fail(cmp.Or(r.b.Err(), limits.ThreadDumps.Check(dumps), limits.DumpedThreads.Check(dumps*r.rows), r.gauge.Check(r.held)))
}

// hold accounts for a text that is kept in a map or a list.
func (r *reader) hold(length int) {
	const overhead = 128
	r.held += int64(length + overhead)
	r.in.Fail(r.gauge.Check(r.held))
}
