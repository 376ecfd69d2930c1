package perfdata

import (
	"fmt"
	"math/bits"
	"slices"

	"proflens/engine/internal/load/limits"
)

// A layout says which fields the samples of an event have.
type layout uint64

const (
	hasIP layout = 1 << iota
	hasTID
	hasTime
	hasAddr
	hasCounters
	hasChain
	hasID
	hasCPU
	hasPeriod
	hasStreamID
	hasRaw
	hasBranches
	hasUserRegisters
	hasUserStack
	_
	_
	hasIdentifier
)

func (l layout) has(field layout) bool { return l&field != 0 }

// count returns how many of some fields there are. Those that it is used for are each 8 bytes long.
func (l layout) count(some layout) int { return bits.OnesCount64(uint64(l & some)) }

// An event is one thing that was sampled, as its perf_event_attr describes it.
type event struct {
	name         string
	kind         uint32
	config       uint64
	layout       layout
	readFormat   uint64
	branchFormat uint64
	// period is 1 where samples were taken at a frequency.
	period, frequency uint64
	// stampsAll is set where records other than samples end in a time and an id.
	stampsAll bool
	inherited bool
	// recordsSwitches is set for --switch-events, and startsAtExec where perf started the program and recorded it from the first.
	recordsSwitches, startsAtExec bool
	// The modes that were left out of the count.
	withoutUser, withoutKernel bool
	registers                  uint64
	maxStack                   int
	// column is the position of the event's sample type.
	column int
	// core is the kind of core that the event counts on, where its name says.
	core string
	// role is only set in a recording that shows waiting.
	role role
}

func parseEvent(attr []byte) *event {
	const inherit, excludeUser, excludeKernel, frequency, sampleIDAll = 1 << 1, 1 << 4, 1 << 5, 1 << 10, 1 << 18
	const enableOnExec, contextSwitch = 1 << 12, 1 << 26
	const defaultMaxStack = 127
	f := fields{rest: attr} // the fields that an older kernel lacks read as zeros
	e := &event{kind: f.u32()}
	f.u32()
	e.config, e.period, e.layout, e.readFormat = f.u64(), f.u64(), layout(f.u64()), f.u64()
	flags := f.u64()
	f.words(3)
	e.branchFormat, e.registers = f.u64(), f.u64()
	f.words(2)
	f.u32()
	e.maxStack = int(uint16(f.u32()))
	if e.maxStack == 0 {
		e.maxStack = defaultMaxStack
	}
	e.stampsAll, e.inherited = flags&sampleIDAll != 0, flags&inherit != 0
	e.withoutUser, e.withoutKernel = flags&excludeUser != 0, flags&excludeKernel != 0
	e.recordsSwitches, e.startsAtExec = flags&contextSwitch != 0, flags&enableOnExec != 0
	if flags&frequency != 0 {
		e.frequency = e.period
	}
	if flags&frequency != 0 || e.period == 0 {
		e.period = 1
	}
	return e
}

// title returns the event's name. A recording that was cut short has only numbers.
func (e *event) title() string {
	const hardware, software, tracepoint, cache, raw = 0, 1, 2, 3, 4
	var names []string
	switch e.kind {
	case hardware:
		names = []string{
			"cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses",
			"bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
		}
	case software:
		names = []string{
			"cpu-clock", "task-clock", "page-faults", "context-switches", "cpu-migrations",
			"minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy",
		}
	}
	// On a processor with two kinds of core, the upper half says which.
	switch number := uint64(uint32(e.config)); {
	case e.name != "":
		return e.name
	case number < uint64(len(names)):
		return names[number] + e.modifier()
	case e.kind == cache:
		return fmt.Sprintf("event %d:%#x", e.kind, number)
	case e.kind == tracepoint:
		return fmt.Sprintf("tracepoint %d", e.config)
	case e.kind == raw:
		return fmt.Sprintf("r%x", e.config)
	}
	return fmt.Sprintf("event %d:%#x", e.kind, e.config)
}

// modifier is what perf would add to the name of an event that counts in one mode only.
func (e *event) modifier() string {
	switch {
	case e.withoutUser == e.withoutKernel:
		return ""
	case e.withoutKernel:
		return ":u"
	}
	return ":k"
}

// events are those of a recording. Each has a counter, with an id, for every processor or thread.
type events struct {
	list []*event
	byID map[uint64]*event
}

func (es *events) add(e *event, ids []byte) error {
	es.list = append(es.list, e)
	if es.byID == nil {
		es.byID = map[uint64]*event{}
	}
	for id := range slices.Chunk(ids[:len(ids)&^7], 8) {
		es.byID[order.Uint64(id)] = e
	}
	if err := eventIDs.Check(int64(len(es.byID))); err != nil {
		return err
	}
	return limits.SampleTypes.Check(int64(len(es.list)))
}

// ofSample returns the event of a sample, or nil. perf sees to it that all events have their id in one place.
func (es *events) ofSample(body []byte) *event {
	if len(es.list) == 0 {
		return nil
	}
	first := es.list[0]
	if len(es.list) == 1 || !first.layout.has(hasID|hasIdentifier) {
		return first
	}
	f := fields{rest: body}
	if !first.layout.has(hasIdentifier) {
		f.words(uint64(first.layout.count(hasIP | hasTID | hasTime | hasAddr)))
	}
	id := f.u64()
	if id == 0 { // perf made the record itself
		return first
	}
	return es.byID[id]
}

// timed reports whether samples and the other records can be put in order by their times.
func (es *events) timed() bool {
	return !slices.ContainsFunc(es.list, func(e *event) bool { return !e.stampsAll || !e.layout.has(hasTime) })
}

// timeOf returns the time at the end of a record that is not a sample.
func (es *events) timeOf(body []byte) uint64 {
	if len(es.list) == 0 {
		return 0
	}
	fromEnd := func(words int) uint64 {
		if 8*words > len(body) {
			return 0
		}
		return order.Uint64(body[len(body)-8*words:])
	}
	e := es.list[0]
	// Without an identifier, all events end alike.
	if own := es.byID[fromEnd(1)]; own != nil && e.layout.has(hasIdentifier) {
		e = own
	}
	if !e.stampsAll || !e.layout.has(hasTime) {
		return 0
	}
	return fromEnd(e.layout.count(hasTime | hasID | hasStreamID | hasCPU | hasIdentifier))
}
