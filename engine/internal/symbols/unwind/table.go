// Package unwind finds the callers in a copy of a thread's registers and stack,
// from the call frame information (CFI) that compilers put in binaries.
package unwind

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/frame"
	"github.com/go-delve/delve/pkg/dwarf/op"

	"proflens/engine/internal/support/parallel"
	"proflens/engine/internal/symbols/objfile"
)

// A Rule says how to get from one instruction to its function's caller.
type Rule struct {
	kind ruleKind
	// cfa gives the canonical frame address: the stack pointer before the call.
	cfa   frame.DWRule
	saved []savedRegister
	// signal is set for the code that a signal handler returns to. Its caller was interrupted, and made no call.
	signal bool
	// goCode keeps a frame pointer that its CFI does not mention.
	goCode bool
}

type ruleKind uint8

const (
	unreadable ruleKind = iota
	described
	// undescribed is code of a binary that has no CFI for it, and generated is that of a JIT.
	undescribed
	generated
	outermost
)

type savedRegister struct {
	register uint64
	frame.DWRule
}

// Generated is the rule for code that a JIT has made, which can only be left through its frame pointer.
var Generated = &Rule{kind: generated}

// A Table has the rules of one binary. It is for one goroutine.
type Table struct {
	machine *Machine
	entry   uint64
	isGo    bool
	// stubs is the procedure linkage table, or nil.
	stubs *objfile.Section
	// The sections are parsed when first needed: most code is in eh_frame, and debug_frame is often compressed.
	ehFrame, debugFrame *section
	rules               map[uint64]*Rule
}

// NewTable takes a binary and its debug file, which may be nil. They stay open while it is used.
func NewTable(m *Machine, code, debug *objfile.File) *Table {
	t := &Table{
		machine: m, entry: code.Entry, isGo: code.Go, stubs: code.Section("plt"), rules: map[uint64]*Rule{},
		ehFrame: &section{Section: code.Section("eh_frame")}, debugFrame: &section{Section: code.Section("debug_frame")},
	}
	if !t.debugFrame.Present() && debug != nil {
		t.debugFrame.Section = debug.Section("debug_frame")
	}
	return t
}

// Rule returns the rule at one of the binary's own addresses.
func (t *Table) Rule(addr uint64) *Rule {
	rule := t.rules[addr]
	if rule == nil {
		rule = &Rule{}
		// The parser panics on damaged data, which leaves the rule unreadable.
		_ = parallel.Guard(func() error {
			*rule = t.read(addr)
			return nil
		})
		t.rules[addr] = rule
	}
	return rule
}

// Extent returns where the function at an address starts and ends, which even a stripped binary says here.
func Extent(code *objfile.File) func(addr uint64) (start, end uint64) {
	s := &section{Section: code.Section("eh_frame")}
	return func(addr uint64) (start, end uint64) {
		if fde := s.find(addr); fde != nil {
			return fde.Begin(), fde.End()
		}
		return 0, 0
	}
}

func (t *Table) read(addr uint64) Rule {
	if fde := t.ehFrame.find(addr); fde != nil {
		return t.ruleOf(fde, addr)
	}
	if fde := t.debugFrame.find(addr); fde != nil {
		rule := t.ruleOf(fde, addr)
		rule.goCode = t.isGo
		return rule
	}
	// The dynamic loader's first instructions have no CFI to say that nothing called them.
	const entrySize = 128
	switch {
	case t.ehFrame.damaged || t.debugFrame.damaged:
		return Rule{}
	case t.machine.linked && t.isStub(addr):
		return Rule{kind: described, cfa: frame.DWRule{Rule: frame.RuleCFA, Reg: t.machine.sp}}
	case t.entry != 0 && addr-t.entry < entrySize:
		return Rule{kind: outermost}
	}
	return Rule{kind: undescribed}
}

// isStub is true for the entries of the PLT, which on arm64 have no CFI and leave
// the stack alone. In a table with lazy binding, the first 32 bytes do push.
func (t *Table) isStub(addr uint64) bool {
	const headerSize, pushesLinkRegister = 32, "\xf0\x7b\xbf\xa9"
	if t.stubs == nil || !t.stubs.Holds(addr) {
		return false
	}
	code, err := t.stubs.Data()
	return err == nil && (addr-t.stubs.Addr >= headerSize || !bytes.HasPrefix(code, []byte(pushesLinkRegister)))
}

func (t *Table) ruleOf(fde *frame.FrameDescriptionEntry, addr uint64) Rule {
	const newestVersion = 3 // the parser misreads the header of version 4
	mended := *fde
	instructions, ok := mend(fde.CIE.InitialInstructions, fde.Instructions)
	if !ok || fde.CIE.Version > newestVersion || fde.CIE.ReturnAddressRegister != t.machine.returnAddress {
		return Rule{}
	}
	mended.Instructions = instructions
	row, err := mended.EstablishFrame(addr)
	if err != nil || !harmless(row.CFA) {
		return Rule{}
	}
	rule := Rule{kind: described, cfa: row.CFA, signal: strings.Contains(fde.CIE.Augmentation, "S")}
	for register, how := range row.Regs {
		switch {
		case register == t.machine.returnAddress && how.Rule == frame.RuleUndefined:
			return Rule{kind: outermost}
		case register < registers && how.Rule != frame.RuleSameVal && harmless(how):
			rule.saved = append(rule.saved, savedRegister{register, how})
		}
	}
	return rule
}

// harmless is false for an expression that may hold the one operation which allocates whatever it asks for.
func harmless(how frame.DWRule) bool {
	return bytes.IndexByte(how.Expression, byte(op.DW_OP_implicit_value)) < 0
}

// A section holds frame description entries (FDEs), one for each function.
type section struct {
	*objfile.Section
	parsed, damaged bool
	entries         frame.FrameDescriptionEntries
}

func (s *section) find(addr uint64) *frame.FrameDescriptionEntry {
	if !s.parsed && s.Present() {
		s.parsed = true
		s.damaged = parallel.Guard(s.parse) != nil
	}
	after, _ := slices.BinarySearchFunc(s.entries, addr+1, func(e *frame.FrameDescriptionEntry, addr uint64) int {
		return cmp.Compare(e.Begin(), addr)
	})
	if after == 0 || !s.entries[after-1].Cover(addr) {
		return nil
	}
	return s.entries[after-1]
}

func (s *section) parse() error {
	data, err := s.Data()
	if err != nil {
		return err
	}
	entries, err := frame.Parse(wholeEntries(data), binary.LittleEndian, 0, wordSize, s.Addr)
	// What the linker discarded is left at address 0, or with no size.
	entries = slices.DeleteFunc(entries, func(e *frame.FrameDescriptionEntry) bool { return e.Begin() == 0 || e.Begin() == e.End() })
	slices.SortFunc(entries, func(a, b *frame.FrameDescriptionEntry) int { return cmp.Compare(a.Begin(), b.Begin()) })
	s.entries = entries
	return err
}

// wholeEntries leaves out an entry that is cut short, which would give wrong rules.
func wholeEntries(data []byte) []byte {
	rest := data
	for len(rest) >= 4 {
		size := 4 + uint64(binary.LittleEndian.Uint32(rest))
		if size > uint64(len(rest)) {
			break
		}
		rest = rest[size:]
	}
	return data[:len(data)-len(rest)]
}
