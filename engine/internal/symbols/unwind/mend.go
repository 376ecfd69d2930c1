package unwind

import (
	"encoding/binary"

	"github.com/go-delve/delve/pkg/dwarf/frame"
)

const (
	// negateReturnState says that arm64 has signed the return address. Step strips every signature anyway.
	negateReturnState = 0x2d
	// The top bits of an opcode may stand for an instruction, with its first operand in the rest.
	shortForm = 0xc0
)

// mend rewrites a function's instructions for Delve's interpreter, which stops at
// negateReturnState and takes "restore" for "undefined". It fails at what that would get wrong.
func mend(initial, instructions []byte) (mended []byte, ok bool) {
	for len(instructions) > 0 {
		in, ok := nextInstruction(instructions)
		if !ok {
			return nil, false
		}
		instructions = instructions[len(in.bytes):]
		switch in.opcode {
		case negateReturnState:
		case frame.DW_CFA_restore, frame.DW_CFA_restore_extended:
			mended = append(mended, initialRule(initial, in.register)...)
		default:
			mended = append(mended, in.bytes...)
		}
	}
	return mended, true
}

// initialRule returns an instruction that gives a register the rule that it starts with.
func initialRule(initial []byte, register uint64) []byte {
	rule := binary.AppendUvarint([]byte{frame.DW_CFA_same_value}, register)
	for len(initial) > 0 {
		in, ok := nextInstruction(initial)
		if !ok {
			break
		}
		if in.setsRegister && in.register == register {
			rule = in.bytes
		}
		initial = initial[len(in.bytes):]
	}
	return rule
}

type instruction struct {
	opcode       byte
	setsRegister bool
	register     uint64
	bytes        []byte
}

// operands spells those of an opcode: r is the register that it sets, n a number
// of any length, b a block, and . one byte.
func operands(opcode byte) (spelling string, known bool) {
	switch opcode {
	case frame.DW_CFA_nop, frame.DW_CFA_advance_loc, frame.DW_CFA_restore, frame.DW_CFA_remember_state, frame.DW_CFA_restore_state, negateReturnState:
		return "", true
	case frame.DW_CFA_advance_loc1:
		return ".", true
	case frame.DW_CFA_advance_loc2:
		return "..", true
	case frame.DW_CFA_advance_loc4:
		return "....", true
	case frame.DW_CFA_offset, frame.DW_CFA_def_cfa_register, frame.DW_CFA_def_cfa_offset, frame.DW_CFA_def_cfa_offset_sf, frame.DW_CFA_GNU_args_size:
		return "n", true
	case frame.DW_CFA_def_cfa, frame.DW_CFA_def_cfa_sf:
		return "nn", true
	case frame.DW_CFA_def_cfa_expression:
		return "b", true
	case frame.DW_CFA_restore_extended, frame.DW_CFA_undefined, frame.DW_CFA_same_value:
		return "r", true
	case frame.DW_CFA_offset_extended, frame.DW_CFA_offset_extended_sf, frame.DW_CFA_register, frame.DW_CFA_val_offset_sf:
		return "rn", true
	case frame.DW_CFA_expression, frame.DW_CFA_val_expression:
		return "rb", true
	}
	return "", false
}

func nextInstruction(data []byte) (in instruction, ok bool) {
	in.opcode = data[0]
	if short := data[0] & shortForm; short != 0 {
		in = instruction{opcode: short, setsRegister: short != frame.DW_CFA_advance_loc, register: uint64(data[0] &^ shortForm)}
	}
	spelling, ok := operands(in.opcode)
	if !ok {
		return in, false
	}
	size := 1
	for _, operand := range spelling {
		value, length := binary.Uvarint(data[size:])
		switch operand {
		case '.':
			length = 1
		case 'r':
			in.setsRegister, in.register = true, value
		case 'b':
			length += int(min(value, uint64(len(data))))
		}
		size += length
		if length <= 0 || size > len(data) {
			return in, false
		}
	}
	in.bytes = data[:size]
	return in, true
}
