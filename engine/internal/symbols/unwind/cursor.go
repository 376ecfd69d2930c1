package unwind

import (
	"encoding/binary"
	"slices"

	"github.com/go-delve/delve/pkg/dwarf/frame"
)

const (
	wordSize = 8
	// registers covers the general registers of both machines, by their numbers in DWARF.
	registers = 32
)

// A Machine is a kind of processor.
type Machine struct {
	sp, fp, returnAddress uint64
	// addressBits keeps the bits of a return address that are not a signature.
	addressBits uint64
	// linked is set where a call leaves the return address in a register, and not on the stack.
	linked bool
}

// The machines whose stacks can be unwound.
var (
	AMD64 = &Machine{sp: 7, fp: 6, returnAddress: 16, addressBits: 1<<64 - 1}
	ARM64 = &Machine{sp: 31, fp: 29, returnAddress: 30, addressBits: 1<<48 - 1, linked: true}
)

// LinkedCaller returns the return address in the link register, if the rule says that it is still there.
func (m *Machine) LinkedCaller(rule *Rule, link uint64) (addr uint64, ok bool) {
	addr = link & m.addressBits
	saved := slices.ContainsFunc(rule.saved, func(s savedRegister) bool { return s.register == m.returnAddress })
	return addr, m.linked && rule.kind == described && !rule.signal && !saved && addr != 0
}

// An Outcome is what came of a step.
type Outcome uint8

// The outcomes.
const (
	Stepped Outcome = iota
	// Finished means that the function has no caller.
	Finished
	// OutOfStack means that the caller lies beyond the copy of the stack.
	OutOfStack
	// NoRule means that nothing says where the caller is, or that what does makes no sense.
	NoRule
)

// A Cursor is a thread in one of its frames. Start puts it in the innermost.
type Cursor struct {
	machine *Machine
	pc      uint64
	// called is set when pc is a return address, and not an instruction that was about to run.
	called bool
	// chained is set when this frame was reached through a frame pointer.
	chained bool
	values  [registers]uint64
	known   uint32
	stack   []byte
	base    uint64
}

// Start begins with an instruction, and a copy of the stack from its pointer upwards. The registers follow through Set.
func (c *Cursor) Start(m *Machine, pc, sp uint64, stack []byte) {
	*c = Cursor{machine: m, pc: pc, stack: stack, base: sp}
	c.Set(m.sp, sp)
}

// Set gives a value to a register, by its number in DWARF.
func (c *Cursor) Set(register, value uint64) {
	c.values[register] = value
	c.known |= 1 << register
}

func (c *Cursor) get(register uint64) (value uint64, ok bool) {
	if register >= registers || c.known&(1<<register) == 0 {
		return 0, false
	}
	return c.values[register], true
}

// Address returns an address within the frame's instruction: in a caller, within the call.
func (c *Cursor) Address() uint64 {
	if c.called {
		return c.pc - 1
	}
	return c.pc
}

func (c *Cursor) word(addr uint64) (value uint64, ok bool) {
	at := addr - c.base
	if at >= uint64(len(c.stack)) || uint64(len(c.stack))-at < wordSize {
		return 0, false
	}
	return binary.LittleEndian.Uint64(c.stack[at:]), true
}

// Step moves to the caller, given the rule at Address.
func (c *Cursor) Step(rule *Rule) Outcome {
	switch {
	case rule.kind == described:
		return c.stepByRule(rule)
	case rule.kind == outermost:
		return Finished
	// On arm64, code without CFI is mostly stubs and the return from a signal, where the frame pointer would skip a function.
	case rule.kind == generated || rule.kind == undescribed && !c.machine.linked:
		return c.stepByFramePointer()
	}
	return NoRule
}

func (c *Cursor) stepByRule(rule *Rule) Outcome {
	m := c.machine
	fp, hasFP := c.get(m.fp)
	if rule.goCode && c.called && hasFP && fp == 0 && !m.linked {
		return Finished
	}
	cfa, ok := c.frameAddress(rule)
	if !ok {
		return NoRule
	}
	sp, hasSP := c.get(m.sp)
	// A frame takes room, unless it is a leaf that has its return address in a register.
	if hasSP && !rule.signal && (cfa < sp || cfa == sp && c.called) {
		return NoRule
	}

	// Every rule reads the registers as they are in this frame, so none is written until all are known.
	var values [registers]uint64
	var found, lost uint32
	for i := range rule.saved {
		s := &rule.saved[i]
		if value, ok := c.callersValue(s, cfa); ok {
			values[s.register] = value
			found |= 1 << s.register
		} else {
			lost |= 1 << s.register
		}
	}
	c.known &^= lost
	c.Set(m.sp, cfa)
	for i := range rule.saved {
		if register := rule.saved[i].register; found&(1<<register) != 0 {
			c.Set(register, values[register])
		}
	}
	if rule.goCode && hasFP && fp == cfa-2*wordSize && !m.linked {
		if saved, ok := c.word(fp); ok {
			c.Set(m.fp, saved)
		}
	}

	if lost&(1<<m.returnAddress) != 0 {
		return OutOfStack
	}
	pc, ok := c.get(m.returnAddress)
	if !ok {
		return NoRule
	}
	c.chained = false
	return c.arrive(pc, !rule.signal)
}

func (c *Cursor) arrive(pc uint64, called bool) Outcome {
	c.pc, c.called = pc&c.machine.addressBits, called
	c.known &^= 1 << c.machine.returnAddress // the call has overwritten it
	if c.pc == 0 {
		return Finished
	}
	return Stepped
}

func (c *Cursor) frameAddress(rule *Rule) (cfa uint64, ok bool) {
	if rule.cfa.Rule == frame.RuleExpression {
		return c.evaluate(rule.cfa.Expression, 0)
	}
	if base, ok := c.get(rule.cfa.Reg); ok {
		return base + uint64(rule.cfa.Offset), rule.cfa.Rule == frame.RuleCFA
	}
	// After a step through a frame pointer on arm64, only that is known. It points to where the caller's is saved.
	if fp, ok := c.get(c.machine.fp); ok && c.chained {
		for _, s := range rule.saved {
			if s.register == c.machine.fp && s.Rule == frame.RuleOffset {
				return fp - uint64(s.Offset), true
			}
		}
	}
	return 0, false
}

func (c *Cursor) callersValue(s *savedRegister, cfa uint64) (value uint64, ok bool) {
	switch s.Rule {
	case frame.RuleOffset:
		addr := cfa + uint64(s.Offset)
		if addr < c.base {
			// Compilers leave the rule standing after an epilogue has popped the register.
			return c.get(s.register)
		}
		return c.word(addr)
	case frame.RuleValOffset:
		return cfa + uint64(s.Offset), true
	case frame.RuleRegister:
		return c.get(s.Reg)
	case frame.RuleExpression, frame.RuleValExpression:
		value, ok = c.evaluate(s.Expression, cfa)
		if ok && s.Rule == frame.RuleExpression {
			return c.word(value)
		}
		return value, ok
	}
	return 0, false
}

// stepByFramePointer reads the pair of the caller's frame pointer and the return address.
func (c *Cursor) stepByFramePointer() Outcome {
	m := c.machine
	fp, ok := c.get(m.fp)
	if ok && fp == 0 && c.chained {
		return Finished
	}
	// A register that is used for something else seldom points into the stack.
	const largestStack = 8 << 20
	if !ok || fp%wordSize != 0 || fp-c.values[m.sp] > largestStack {
		return NoRule
	}
	callersFP, _ := c.word(fp)
	pc, ok := c.word(fp + wordSize)
	if !ok {
		return OutOfStack
	}
	c.known, c.chained = 0, true
	c.Set(m.fp, callersFP)
	c.Set(m.sp, fp+2*wordSize)
	if m.linked {
		c.known &^= 1 << m.sp // the pair may lie anywhere in the frame, so that is only a lower bound
	}
	return c.arrive(pc, true)
}
