package perfdata

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/perfscript"
	"proflens/engine/internal/symbols"
	"proflens/model"
)

// A converter adds samples to a profile.
type converter struct {
	*recording
	history  *history
	timed    bool
	b        *builder.Builder
	sites    sites
	unwinder unwinder
	// readings has the last value of each counter that samples read.
	readings map[counter]uint64
	earliest uint64
	// schedule is nil unless the recording shows waiting.
	schedule *schedule

	sample sample
	stack  []uint32
}

// A counter that threads inherit counts for each of them.
type counter struct {
	id  uint64
	tid int32
}

func newConverter(ctx context.Context, r *recording, h *history) *converter {
	b := builder.New(builder.ValueType{Type: "samples", Unit: "count"})
	for _, e := range r.header.list {
		name, core := perfscript.SplitCore(e.title())
		t := perfscript.EventType(name)
		e.core = core
		e.column = 1 + slices.Index(b.SampleTypes[1:], t)
		if e.column == 0 {
			e.column = len(b.SampleTypes)
			b.SampleTypes = append(b.SampleTypes, t)
		}
	}
	c := &converter{recording: r, history: h, timed: r.header.timed(), b: b, readings: map[counter]uint64{}, earliest: math.MaxUint64}
	c.schedule = newSchedule(&r.header)
	c.sites = newSites(b, &r.binaries)
	c.unwinder = unwinder{recording: r, sites: &c.sites}
	c.unwinder.find = func(f *symbols.Finder, m symbols.Mapping) (*symbols.Binary, error) { return f.Open(ctx, m) }
	return c
}

func (c *converter) take(r record, position uint64) error {
	if r.kind != recordSample {
		if c.schedule == nil {
			return nil
		}
		return c.schedule.takeRecord(r, &c.header.events)
	}
	s := &c.sample
	e := c.header.ofSample(r.body)
	if e == nil || !s.parse(e, r) {
		c.tally.unreadable++
		return nil
	}
	moment := position
	if c.timed {
		moment = s.time
	}
	if e.isOffCPU() {
		c.history.mendIDs(s)
	}
	c.locate(s, moment)
	c.tally.samples++
	if len(s.counters) == 0 {
		c.add(e, s.period, moment)
	}
	// Each counter that has moved makes a sample of its own, as in perf.
	for _, r := range s.counters {
		key := counter{id: r.id}
		if e.inherited {
			key.tid = s.tid
		}
		if member, before := c.header.byID[r.id], c.readings[key]; member != nil && r.value > before {
			c.readings[key] = r.value
			c.add(member, r.value-before, moment)
		}
	}
	if c.schedule != nil {
		return cmp.Or(c.schedule.takeSample(c.b, s, c.stack), c.b.Err())
	}
	return c.b.Err()
}

func (c *converter) add(e *event, period, moment uint64) {
	s, labels := &c.sample, c.named(c.sample.pid, c.sample.tid, e.core, moment).labels
	var row builder.Row
	switch {
	case !s.event.layout.has(hasTime):
		row = c.b.Sample(c.stack, labels)
	case s.time >= placeholderTime:
		row = c.b.Sample(c.stack, labels)
		c.tally.untimedWaits++
	default:
		var lasted uint64
		if e.isOffCPU() {
			lasted = min(period, s.time, math.MaxInt64)
		}
		row = c.b.SampleDuring(c.stack, labels, int64(s.time-lasted), int64(lasted))
		c.earliest = min(c.earliest, s.time-lasted)
	}
	c.b.Add(row, 0, 1)
	c.b.Add(row, e.column, int64(min(period, math.MaxInt64)))
}

// named returns a thread with the labels that it has at a moment.
func (c *converter) named(pid, tid int32, core string, moment uint64) *thread {
	t := c.history.threadAt(tid, moment)
	// A process has the name of its first thread.
	process := t.name
	if pid != tid {
		process = ""
		if first := c.history.threads[pid].at(moment); first != nil {
			process = first.name
		}
	}
	if t.labels == 0 || t.process != process || t.core != core {
		t.process, t.core = process, core
		t.labels = c.b.Labels(builder.WithText(t.labelList(pid, tid))...)
	}
	return t
}

func (t *thread) labelList(pid, tid int32) []builder.Label {
	id := strconv.Itoa(int(tid))
	return []builder.Label{
		{Key: "thread", Text: cmp.Or(t.name, ":"+id)}, {Key: "tid", Text: id},
		{Key: "process", Text: t.process}, {Key: "pid", Text: strconv.Itoa(int(pid))}, {Key: perfscript.CoreKey, Text: t.core},
	}
}

// The marks in a call chain, which say whose addresses follow.
const (
	markKernel = 1<<64 - 128
	markUser   = 1<<64 - 512
	// markDeferred is followed by a number that stands for the process's part of the chain.
	markDeferred = 1<<64 - 640
	lowestMark   = 1<<64 - 4095
)

// locate puts the locations of a sample into c.stack, leaf first.
func (c *converter) locate(s *sample, moment uint64) {
	var p process
	if state := c.history.processes[s.pid].at(moment); state != nil {
		p = *state
	}
	var kernel *memory
	if state := c.history.kernel.at(moment); state != nil {
		kernel = *state
	}
	c.sites.meet(p.program)
	c.stack = c.stack[:0]

	mode, first, reachedUser := s.mode, true, false
	memoryOf := func(addr uint64) *memory {
		switch mode {
		case modeKernel:
			return kernel
		case modeForeign:
			return nil
		}
		return p.around(addr, s)
	}
	var current *memory
	for chain := s.chain; len(chain) > 0; chain = chain[8:] {
		addr := order.Uint64(chain)
		switch {
		case addr == markDeferred:
			c.tally.deferred++
			c.stack = append(c.stack, c.sites.unfinished())
			return
		case addr >= lowestMark:
			mode, first = modeOf(addr), true
		case first:
			current, first = memoryOf(addr), false
			c.stack = append(c.stack, c.sites.at(current, addr).location)
			if mode == modeUser && !reachedUser && len(s.registers) > 0 && !s.event.layout.has(hasUserStack) {
				c.stack = c.unwinder.addLeafsCaller(c.stack, s, current, addr, chain[8:])
			}
			reachedUser = reachedUser || mode == modeUser
		case c.header.simpleperf.wrote:
			// simpleperf has moved its return addresses into the calls already.
			c.stack = append(c.stack, c.sites.at(current, addr).location)
		case mode != modeUser || len(s.calls) == 0:
			// The others are return addresses, and a profile has an address within the call.
			c.stack = append(c.stack, c.sites.at(current, max(addr, 1)-1).location)
		}
	}
	if len(c.stack) >= s.event.maxStack && !c.header.simpleperf.wrote { // its chains are mostly not the kernel's
		c.tally.atMaxStack++
	}
	for calls := s.calls; len(calls) > 0 && reachedUser; calls = calls[branchSize:] {
		c.stack = append(c.stack, c.sites.at(p.memory, order.Uint64(calls)).location)
	}
	if len(c.stack) == 0 && s.event.layout.has(hasIP) && !s.event.isOffCPU() {
		mode = s.mode
		c.stack = append(c.stack, c.sites.at(memoryOf(s.ip), s.ip).location)
	}
	if s.event.layout.has(hasChain) && s.event.layout.has(hasUserStack) && len(s.registers) > 0 && !reachedUser {
		c.stack = c.unwinder.unwind(c.stack, s, &p)
	}
}

func modeOf(mark uint64) mode {
	switch mark {
	case markKernel:
		return modeKernel
	case markUser:
		return modeUser
	}
	return modeForeign
}

// around returns the memory of a sample whose innermost address in the process is given.
func (p *process) around(addr uint64, s *sample) *memory {
	if s.mode == modeKernel && p.beforeExec != nil && p.memory.at(addr) == nil {
		return p.beforeExec
	}
	return p.memory
}

func (c *converter) finish(ctx context.Context) error {
	if c.schedule != nil {
		if err := c.addWall(ctx); err != nil {
			return err
		}
	}
	c.b.DropUnusedTypes()
	perfscript.NameEvents(c.b)
	if last := c.b.SampleTypes[len(c.b.SampleTypes)-1]; c.schedule != nil && c.schedule.hasWaitStacks && last.Type == model.WallType {
		c.b.DefaultType = last.Type
	}
	h := &c.header
	if h.wallOffset != 0 && c.earliest != math.MaxUint64 {
		c.b.TimeNanos = h.wallOffset + int64(c.earliest)
	} else {
		c.b.TimeNanos = h.simpleperf.started
	}
	if h.command != "" {
		c.b.Comments = append(c.b.Comments, h.command)
	}
	if h.release != "" {
		c.b.Comments = append(c.b.Comments, fmt.Sprintf("Recorded on %s, Linux %s, %s", h.hostname, h.release, h.arch))
	}
	return nil
}
