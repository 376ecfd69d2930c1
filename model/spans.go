package model

import (
	"fmt"
	"strings"
	"time"
)

// A span is a request, a task or another named piece of work with a start and an end.

// AsyncType is the sample type of the time in asynchronous spans.
const AsyncType = "async_time"

// WhereSpansComeFrom is for the user of a profile that has none.
const WhereSpansComeFrom = "They come from the tasks and regions of a Go trace (see runtime/trace), and from Trace Event JSON."

// A SpanPick picks the spans that match all its fields. The zero SpanPick narrows nothing.
type SpanPick struct {
	Name string `json:"name,omitempty"`
	// Lasting is a range of durations.
	Lasting TimeRange `json:"lasting,omitzero"`
	// Number is a SpanEntry.Number.
	Number int `json:"number,omitempty"`
}

// IsPart reports whether the pick may leave out some of the spans that have its name.
func (p SpanPick) IsPart() bool { return p != SpanPick{Name: p.Name} }

// Words describes the pick for a reader: "book spans of 20ms to 25ms".
func (p SpanPick) Words() string {
	text := p.Name + " spans"
	switch {
	case p.Number != 0:
		text = fmt.Sprintf("%s span %d", p.Name, p.Number)
	case p.Lasting.To != 0:
		text += " of " + p.Lasting.Words()
	case p.Lasting.From != 0:
		text += fmt.Sprintf(" of %v or more", RoundTime(p.Lasting.From, p.Lasting.From))
	}
	return strings.TrimSpace(text)
}

// Spans describes a recording's spans by name, the name with the most time first. It covers those
// that start in the query's range of time, and in which a sample passes the filters.
type Spans struct {
	Notes []string
	Names []SpanGroup
}

// A SpanGroup is the spans of one name, or those of them that were picked.
type SpanGroup struct {
	Name string
	// Count and all figures leave out the Unfinished, which had not ended when the recording did.
	Count, Unfinished         int
	Total, P50, P90, P99, Max time.Duration
	// Histogram has no gaps, and runs from the fastest to the slowest.
	Histogram []SpanBin
	// Slowest come slowest first.
	Slowest []SpanEntry
	Explanation
}

// A SpanBin counts the spans whose duration lies in a range.
type SpanBin struct {
	Lasting TimeRange
	Count   int
}

// A SpanEntry is a single span.
type SpanEntry struct {
	// Number counts the spans of all names in the file, from 1.
	Number          int
	Start, Duration time.Duration
	Logs            []SpanLog
}

// A SpanLog is a message that was written for a span, so long after its start.
type SpanLog struct {
	After   time.Duration
	Message string
}

// An Explanation says why some spans are slower than the faster half of those with their name.
type Explanation struct {
	Outcome SpanOutcome
	// Slow counts the spans that are explained. They take Extra longer than typical ones, on average.
	Slow  int
	Extra time.Duration
	// SlowFrom is the duration of the fastest of them.
	SlowFrom time.Duration
	// Picked is set if the user chose them. Otherwise they are the slowest.
	Picked bool
	// Causes come largest first.
	Causes []Cause
}

// A SpanOutcome says whether slow spans have a cause, or why not.
type SpanOutcome string

// The outcomes.
const (
	Explained   SpanOutcome = "explained"
	TooFewSpans SpanOutcome = "too-few-spans"
	OnlyNoise   SpanOutcome = "within-noise"
	// Stalled is a delay in which the whole program stood still, as it does on a busy machine.
	Stalled SpanOutcome = "stalled"
	// NoSingleCause is a real delay that no place holds much of.
	NoSingleCause SpanOutcome = "no-single-cause"
)

// A Cause is a place where slow spans lose time.
type Cause struct {
	// Name is the program's function that waited or ran.
	Name   string
	Status Status
	// Extra is how much longer a slow span spends there than a typical one, on average.
	Extra time.Duration
	// Spans counts the slow spans that lose time there.
	Spans int
	// WaitsFor is the function that it was kept waiting by, if that is known. Lock is set if that held a lock.
	WaitsFor string
	Lock     bool
	// Pause is the runtime's name for what stopped the program, where that was no collection.
	Pause string
}
