// Package gotrace imports Go's execution traces. It cuts the life of every
// goroutine into stretches, each of which counts in one sample type.
package gotrace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/lazy"
)

// The positions of the sample types.
const (
	running = iota
	schedWait
	syncWait
	syscallWait
	netWait
	otherWait
	cpuSamples
)

var sampleTypes = []builder.ValueType{
	running:     {Type: "running", Unit: "nanoseconds"},
	schedWait:   {Type: "sched", Unit: "nanoseconds"},
	syncWait:    {Type: "sync", Unit: "nanoseconds"},
	syscallWait: {Type: "syscall", Unit: "nanoseconds"},
	netWait:     {Type: "net", Unit: "nanoseconds"},
	otherWait:   {Type: "other_wait", Unit: "nanoseconds"},
}

var header = lazy.Regexp(`^go 1\.\d{1,3} trace\x00`)

// Recognizes reports whether data starts like a trace.
func Recognizes(head []byte) bool { return header().Match(head) }

// Read converts a trace. One core decodes its events while another follows the goroutines.
func Read(ctx context.Context, input format.Input) (format.Output, error) {
	b := builder.New(slices.Clone(sampleTypes)...)
	b.DefaultType, b.PeriodType = sampleTypes[running].Type, sampleTypes[running]
	f, in := newFollower(b), &source{r: input.Stream}
	damage, err := pipe(ctx, in, f.follow)
	if err := cmp.Or(in.err, err); err != nil {
		return format.Output{}, err
	}
	if len(f.goroutines) == 0 {
		const none = "the Go trace has no whole generation, the stretch of about a second after which its stacks are written; call trace.Stop before the program ends"
		if damage != nil {
			return format.Output{}, fmt.Errorf("%s. It is cut off or unreadable: %.100q", none, damage.Error())
		}
		return format.Output{}, errors.New(none)
	}
	f.finish()
	out := format.Output{Builder: b, Warnings: f.warnings()}
	if damage != nil {
		length := time.Duration(b.DurationNanos).Round(time.Millisecond)
		out.Warnings = append(out.Warnings, fmt.Sprintf("the trace is cut off or damaged, and only its first %v were read: %.100q", length, damage.Error()))
	}
	return out, nil
}

// A batch is a run of events. Their tasks come apart, since the decoder goes on changing what those are read from.
type batch struct {
	events []trace.Event
	tasks  []trace.Task
}

// pipe hands a trace to use. It returns what ended the trace early, and the error of use.
func pipe(ctx context.Context, in *source, use func(*batch) error) (damage, err error) {
	const batches = 8
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	full, empty := make(chan *batch, batches), make(chan *batch, batches)
	for range batches {
		empty <- &batch{}
	}
	err = parallel.Do(2, func(role int) error {
		if role == 0 {
			defer cancel()
			for next := range full {
				if err := cmp.Or(use(next), ctx.Err()); err != nil {
					return err
				}
				empty <- next
			}
			return ctx.Err()
		}
		defer close(full)
		d := decoder{in: in}
		for d.err == nil {
			select {
			case next := <-empty:
				d.fill(next)
				full <- next
			case <-ctx.Done():
				return nil
			}
		}
		if d.err != io.EOF { //nolint:errorlint // a wrapped one is a cut
			damage = d.err
		}
		return nil
	})
	return damage, err
}

type decoder struct {
	in  *source
	r   *trace.Reader
	err error
}

func (d *decoder) fill(into *batch) {
	const size = 2048
	defer func() {
		if cause := recover(); cause != nil {
			d.err = fmt.Errorf("%v", cause)
		}
	}()
	into.events, into.tasks = into.events[:0], into.tasks[:0]
	if d.r == nil {
		d.r, d.err = trace.NewReader(d.in)
	}
	for d.err == nil && len(into.events) < size {
		e, err := d.r.ReadEvent()
		if err != nil {
			d.err = err
			return
		}
		d.in.held = 0
		if kind := e.Kind(); kind == trace.EventTaskBegin || kind == trace.EventTaskEnd {
			into.tasks = append(into.tasks, e.Task())
		}
		into.events = append(into.events, e)
	}
}

// A source limits what the decoder gathers before it gives an event: a generation, or
// before Go 1.22 the whole trace. It keeps its own errors, which the decoder takes for damage.
type source struct {
	r    io.Reader
	held int64
	err  error
}

func (s *source) Read(p []byte) (int, error) {
	s.err = cmp.Or(s.err, limits.TraceStretch.Check(s.held))
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	s.held += int64(n)
	if err != io.EOF {
		s.err = err
	}
	return n, err
}
