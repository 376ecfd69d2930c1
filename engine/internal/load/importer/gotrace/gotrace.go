// Package gotrace imports Go's execution traces. It cuts the life of every
// goroutine into stretches, each of which counts in wall time and in one other sample type.
package gotrace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/exp/trace"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/lazy"
	"proflens/internal/units"
	"proflens/model"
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
	wall
)

var sampleTypes = []builder.ValueType{
	running:     {Type: "running", Unit: "nanoseconds"},
	schedWait:   {Type: "sched", Unit: "nanoseconds"},
	syncWait:    {Type: "sync", Unit: "nanoseconds"},
	syscallWait: {Type: "syscall", Unit: "nanoseconds"},
	netWait:     {Type: "net", Unit: "nanoseconds"},
	otherWait:   {Type: "other_wait", Unit: "nanoseconds"},
	cpuSamples:  {Type: "samples", Unit: "count"},
	wall:        {Type: model.WallType, Unit: "nanoseconds"},
}

var header = lazy.Regexp(`^go 1\.\d{1,3} trace\x00`)

// Recognizes reports whether data starts like a trace.
func Recognizes(head []byte) bool { return header().Match(head) }

// Read converts a trace.
func Read(ctx context.Context, input format.Input) (format.Output, error) {
	in := &feed{r: input.Stream, first: []byte{}}
	f, damage, err := follow(ctx, in)
	mended := err == nil && damage != nil && len(f.goroutines) == 0
	if mended {
		f, _, err = follow(ctx, &feed{r: bytes.NewReader(mend(in.first))})
	}
	switch {
	case err != nil:
		return format.Output{}, err
	case len(f.goroutines) == 0 && damage != nil:
		return format.Output{}, fmt.Errorf("the Go trace is cut off or unreadable before its first goroutine: %.100q", damage.Error())
	case len(f.goroutines) == 0:
		return format.Output{}, errors.New("the Go trace has no goroutines; call trace.Stop before the program ends")
	}
	f.finish()
	out := format.Output{Builder: f.b, Warnings: f.warnings()}
	length := units.Format(f.b.DurationNanos, "nanoseconds")
	if mended {
		out.Warnings = append(out.Warnings, fmt.Sprintf("the trace is cut off within its first generation, whose stacks and names come last. Its first %s were read; "+
			"names that are missing show as %s, and waits whose reason is missing count as other waits", length, lost))
	} else if damage != nil {
		out.Warnings = append(out.Warnings, fmt.Sprintf("the trace is cut off or damaged, and only its first %s were read: %.100q", length, damage.Error()))
	}
	return out, nil
}

// follow decodes events on one core, and follows the goroutines on another.
func follow(ctx context.Context, in *feed) (f *follower, damage, err error) {
	b := builder.New(slices.Clone(sampleTypes)...)
	b.DefaultType, b.PeriodType = sampleTypes[running].Type, sampleTypes[running]
	f = newFollower(b)
	damage, err = pipe(ctx, in, f.follow)
	return f, damage, cmp.Or(in.err, err)
}

// A batch is a run of events. Their tasks come apart, since the decoder goes on changing what those are read from.
type batch struct {
	events []trace.Event
	tasks  []trace.Task
	// begins says of each region event whether it is a beginning: see regionFilter.
	begins []bool
	// noSamples is set if it is known that no CPU sample comes up to the end of these events' generation.
	noSamples bool
}

// pipe hands a trace to use. It returns what ended the trace early, and the error of use.
func pipe(ctx context.Context, in *feed, use func(*batch) error) (damage, err error) {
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
		d := decoder{in: in, regions: newRegionFilter(in)}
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
	in      *feed
	regions *regionFilter
	r       *trace.Reader
	err     error
}

func (d *decoder) fill(into *batch) {
	const size = 2048
	defer func() {
		if cause := recover(); cause != nil {
			d.err = fmt.Errorf("%v", cause)
		}
	}()
	defer func() { into.noSamples = d.regions.hasBatches && !d.regions.sawSamples }()
	into.events, into.tasks, into.begins = into.events[:0], into.tasks[:0], into.begins[:0]
	if d.r == nil {
		d.r, d.err = trace.NewReader(d.regions)
	}
	for d.err == nil && len(into.events) < size {
		e, err := d.r.ReadEvent()
		if err != nil {
			d.err = err
			return
		}
		d.in.held = 0
		switch e.Kind() {
		case trace.EventTaskBegin, trace.EventTaskEnd:
			into.tasks = append(into.tasks, e.Task())
		case trace.EventRegionBegin, trace.EventRegionEnd:
			into.begins = append(into.begins, d.regions.isBeginning(&e))
		case trace.EventStateTransition:
			d.in.first = nil
		}
		into.events = append(into.events, e)
	}
}

// A feed limits what the decoder gathers before it gives an event: a generation, or
// before Go 1.22 the whole trace. It keeps its own errors, which the decoder takes for damage.
type feed struct {
	r    io.Reader
	held int64
	// first, unless it is nil, gathers what is read, in case the first generation must be mended.
	first []byte
	err   error
}

func (s *feed) Read(p []byte) (int, error) {
	s.err = cmp.Or(s.err, limits.TraceStretch.Check(s.held))
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	s.held += int64(n)
	if s.first != nil {
		s.first = append(s.first, p[:n]...)
	}
	if err != io.EOF {
		s.err = err
	}
	return n, err
}
