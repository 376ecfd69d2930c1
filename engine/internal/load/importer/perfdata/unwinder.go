package perfdata

import (
	"proflens/engine/internal/symbols"
	"proflens/engine/internal/symbols/unwind"
	"proflens/model"
)

// A processor says how perf numbers the registers of a machine.
type processor struct {
	machine *unwind.Machine
	pc, sp  int
	// numbers has perf's number for each register, in DWARF's order.
	numbers []int
}

var (
	amd64 = processor{unwind.AMD64, 8, 7, []int{0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23}}
	arm64 = processor{unwind.ARM64, 32, 31, []int{
		0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
	}}
)

// linkRegister is where a call on arm64 leaves its return address.
const linkRegister = 30

// processorOf returns nil for one whose stacks cannot be unwound. A recording that
// was cut short does not name its machine, which then shows in the set of registers.
func processorOf(arch string, s *sample) *processor {
	const allOfAMD64, allOfARM64, vectorLength = 0xff0fff, 1<<33 - 1, 1 << 46
	switch registers := s.event.registers; {
	case !s.wide:
	case arch == "x86_64" || arch == "" && registers == allOfAMD64:
		return &amd64
	case arch == "aarch64" || arch == "arm64" || arch == "" && (registers&^vectorLength == allOfARM64 || registers == 1<<linkRegister):
		return &arm64
	}
	return nil
}

// An unwinder finds the callers in the samples of --call-graph dwarf, and the one that arm64's frame pointers skip.
type unwinder struct {
	*recording
	sites *sites
	// find opens a binary under the context of the load.
	find func(*symbols.Finder, symbols.Mapping) (*symbols.Binary, error)
	// finder is nil until a binary is needed.
	finder        *symbols.Finder
	lacksBinaries bool
	cursor        unwind.Cursor
}

// maxFrames ends a stack that goes round in circles. The largest copy of a stack holds no more.
const maxFrames = 64 << 10 / 8

// unwind adds the frames of the process to those that the call chain gave.
func (u *unwinder) unwind(stack []uint32, s *sample, p *process) []uint32 {
	cpu := processorOf(u.header.arch, s)
	if cpu == nil || !u.start(cpu, s) {
		u.tally.otherMachine++
		return append(stack, u.sites.unfinished())
	}
	if s.mode == modeUser {
		stack = stack[:0] // the sample's own address, which the registers repeat
	}
	memory := p.around(u.cursor.Address(), s)
	for depth := range maxFrames {
		addr := u.cursor.Address()
		at := u.sites.at(memory, addr)
		if at.mapping == u.sites.unknown && depth > 0 {
			break // not a return address
		}
		stack = append(stack, at.location)
		if at.rule == nil && at.mapping.lack == nil {
			at.rule = u.ruleAt(cpu, at.mapping, addr)
		}
		if at.rule == nil {
			at.mapping.stopped++
			return append(stack, u.sites.unfinished())
		}
		outcome := u.cursor.Step(at.rule)
		if outcome == unwind.Finished {
			return stack
		}
		if outcome == unwind.OutOfStack {
			u.tally.outOfStack++
			return append(stack, u.sites.unfinished())
		}
		if outcome == unwind.NoRule {
			break
		}
	}
	u.tally.noRule++
	return append(stack, u.sites.unfinished())
}

// addLeafsCaller follows the innermost frame of a process, which is at addr, with the caller that frame pointers skip
// on arm64. A function that has made no frame record has its caller only in the link register, which perf
// records for this. In any other function that register is stale, so the binary's rules must decide.
func (u *unwinder) addLeafsCaller(stack []uint32, s *sample, m *memory, addr uint64, callers []byte) []uint32 {
	link, ok := s.register(linkRegister)
	at := u.sites.at(m, addr)
	if !ok || processorOf(u.header.arch, s) != &arm64 {
		return stack
	}
	if at.rule == nil && at.mapping.lack == nil {
		at.rule = u.ruleAt(&arm64, at.mapping, addr)
	}
	if at.rule == nil {
		u.tally.uncheckedLeaves++
		return stack
	}
	caller, ok := arm64.machine.LinkedCaller(at.rule, link)
	if !ok || len(callers) > 0 && order.Uint64(callers) == caller {
		return stack
	}
	return append(stack, u.sites.at(m, caller-1).location)
}

func (u *unwinder) start(cpu *processor, s *sample) bool {
	pc, hasPC := s.register(cpu.pc)
	sp, hasSP := s.register(cpu.sp)
	u.cursor.Start(cpu.machine, pc, sp, s.stack)
	for register, number := range cpu.numbers {
		if value, ok := s.register(number); ok {
			u.cursor.Set(uint64(register), value)
		}
	}
	return hasPC && hasSP
}

// ruleAt returns nil when the binary is lacking.
func (u *unwinder) ruleAt(cpu *processor, m *mapping, addr uint64) *unwind.Rule {
	switch {
	case m.kind == generatedCode:
		return unwind.Generated
	case m.kind != userFile && m.path != symbols.VDSO:
		return &unwind.Rule{}
	case m.rules == nil:
		u.open(cpu, m.binary)
	}
	if m.lack != nil {
		return nil
	}
	own, ok := m.file.Address(model.Mapping{Start: m.start, Limit: m.limit, Offset: m.offset}, addr)
	if !ok {
		return &unwind.Rule{}
	}
	return m.rules.Rule(own)
}

func (u *unwinder) open(cpu *processor, b *binary) {
	if u.finder == nil {
		u.finder = symbols.NewFinder(u.request())
	}
	b.file, b.lack = u.find(u.finder, u.describe(b))
	if b.lack != nil {
		u.lacksBinaries = true
		return
	}
	b.rules = unwind.NewTable(cpu.machine, b.file.Code, b.file.Debug)
}

func (u *unwinder) request() symbols.Request {
	r := symbols.Request{Paths: u.place.Binaries, Beside: u.folder(), CodeOnly: true, Recorded: u.binaries.written}
	if len(r.Paths) == 0 {
		return r // the mappings only serve to share out the user's files
	}
	if main := u.sites.program; main != nil {
		r.Mappings = append(r.Mappings, u.describe(main.binary))
	}
	for _, b := range u.binaries.list {
		if b.kind == userFile || b.kind == kernelPage {
			r.Mappings = append(r.Mappings, u.describe(b))
		}
	}
	return r
}

func (u *unwinder) describe(b *binary) symbols.Mapping {
	id := u.binaries.buildID(b)
	// Without an id or addresses to check, a namesake beside the recording would be taken for the file.
	return symbols.Mapping{Mapping: model.Mapping{File: b.path, BuildID: id}, AtPath: id == "" && b.kind == userFile}
}

func (u *unwinder) close() {
	for _, b := range u.binaries.list {
		if b.file != nil {
			b.file.Close()
		}
	}
	if u.finder != nil {
		u.finder.Close()
	}
}
