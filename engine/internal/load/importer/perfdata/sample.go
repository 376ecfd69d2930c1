package perfdata

import "math/bits"

// A sample points into its record.
type sample struct {
	event    *event
	mode     mode
	ip       uint64
	pid, tid int32
	time     uint64
	period   uint64
	// counters are the readings that an event such as {cycles,instructions}:S takes.
	counters []reading
	// chain has 64-bit addresses from the leaf outwards, and marks for changes of mode.
	chain []byte
	// raw has the fields of a tracepoint.
	raw []byte
	// calls has the processor's own record of the open calls, with --call-graph lbr.
	calls []byte
	// wide is set where registers are those of a 64-bit process.
	wide             bool
	registers, stack []byte
}

type reading struct{ id, value uint64 }

const branchSize = 3 * 8

// parse reads a sample of an event, and reports whether all of it was there.
func (s *sample) parse(e *event, r record) bool {
	const callStack, hardwareIndex, branchCounters = 1 << 11, 1 << 17, 1 << 19
	const abi64 = 2
	*s = sample{event: e, mode: r.mode(), pid: -1, tid: -1, period: e.period, counters: s.counters[:0]}
	l, f := e.layout, fields{rest: r.body}
	f.u64If(l.has(hasIdentifier))
	s.ip = f.u64If(l.has(hasIP))
	if l.has(hasTID) {
		s.pid, s.tid = f.i32(), f.i32()
	}
	s.time = f.u64If(l.has(hasTime))
	f.words(uint64(l.count(hasAddr | hasID | hasStreamID | hasCPU)))
	if l.has(hasPeriod) {
		s.period = f.u64()
	}
	if l.has(hasCounters) {
		s.parseCounters(&f)
	}
	if l.has(hasChain) {
		s.chain = f.words(f.u64())
	}
	if l.has(hasRaw) {
		if s.raw = f.bytes(uint64(f.u32())); e.isOffCPU() && !s.parseWait(s.raw) {
			return false
		}
	}
	if l.has(hasBranches) {
		n := uint64(uint32(f.u64()))
		f.u64If(e.branchFormat&hardwareIndex != 0)
		branches := f.bytes(n * branchSize)
		if e.branchFormat&callStack != 0 {
			s.calls = branches
		}
		if e.branchFormat&branchCounters != 0 {
			f.words(n)
		}
	}
	if abi := f.u64If(l.has(hasUserRegisters)); abi != 0 {
		s.wide, s.registers = abi == abi64, f.words(uint64(bits.OnesCount64(e.registers)))
	}
	if size := f.u64If(l.has(hasUserStack)); size != 0 {
		room := f.bytes(size)
		s.stack = room[:min(f.u64(), uint64(len(room)))]
	}
	return !f.short
}

func (s *sample) parseCounters(f *fields) {
	const times, withID, group, withLost = 1<<0 | 1<<1, 1 << 2, 1 << 3, 1 << 4
	format := s.event.readFormat
	timeWords := uint64(bits.OnesCount64(format & times))
	n := uint64(1)
	if format&group != 0 {
		n = f.u64()
		f.words(timeWords)
		timeWords = 0
	}
	for ; n > 0 && !f.short; n-- {
		value := f.u64()
		f.words(timeWords)
		if format&withID != 0 {
			s.counters = append(s.counters, reading{f.u64(), value})
		}
		f.u64If(format&withLost != 0)
	}
}

// register returns a register of the process, by perf's number for it.
func (s *sample) register(number int) (value uint64, ok bool) {
	mask := s.event.registers
	if mask&(1<<number) == 0 || len(s.registers) == 0 {
		return 0, false
	}
	return order.Uint64(s.registers[8*bits.OnesCount64(mask&(1<<number-1)):]), true
}
