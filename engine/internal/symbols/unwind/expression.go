package unwind

import (
	"encoding/binary"
	"errors"

	"github.com/go-delve/delve/pkg/dwarf/op"

	"proflens/engine/internal/support/parallel"
)

var errBeyondCopy = errors.New("beyond the copy of the stack")

// evaluate runs a DWARF expression, which starts with the frame's address on its stack.
func (c *Cursor) evaluate(expression []byte, cfa uint64) (value uint64, ok bool) {
	register, offset, rest, ok := cutRegisterOffset(expression)
	// Nearly all are a register plus an offset, or the word there. A signal frame has one for each register.
	if base, known := c.get(register); ok && known {
		if len(rest) == 0 {
			return base + offset, true
		}
		if len(rest) == 1 && op.Opcode(rest[0]) == op.DW_OP_deref {
			return c.word(base + offset)
		}
	}
	pushCFA := binary.LittleEndian.AppendUint64([]byte{byte(op.DW_OP_const8u)}, cfa)
	return c.interpret(append(pushCFA, expression...))
}

func cutRegisterOffset(expression []byte) (register, offset uint64, rest []byte, ok bool) {
	if len(expression) == 0 || op.Opcode(expression[0]) < op.DW_OP_breg0 || op.Opcode(expression[0]) > op.DW_OP_breg31 {
		return 0, 0, nil, false
	}
	digits, length := binary.Uvarint(expression[1:])
	if length <= 0 || length > wordSize {
		return 0, 0, nil, false
	}
	unused := 64 - 7*length // the highest bit of the digits is the sign
	return uint64(expression[0] - byte(op.DW_OP_breg0)), uint64(int64(digits<<unused) >> unused), expression[1+length:], true
}

func (c *Cursor) interpret(expression []byte) (value uint64, ok bool) {
	var values [registers]op.DwarfRegister
	known := make([]*op.DwarfRegister, registers)
	for register := range known {
		if value, ok := c.get(uint64(register)); ok {
			values[register].Uint64Val = value
			known[register] = &values[register]
		}
	}
	if !c.machine.linked {
		// The return address's column is the instruction pointer, which the stubs of a PLT ask for.
		known[c.machine.returnAddress] = &op.DwarfRegister{Uint64Val: c.pc}
	}
	read := func(to []byte, addr uint64) (int, error) {
		if at := addr - c.base; at < uint64(len(c.stack)) && copy(to, c.stack[at:]) == len(to) {
			return len(to), nil
		}
		return 0, errBeyondCopy
	}
	err := parallel.Guard(func() error {
		result, _, err := op.ExecuteStackProgram(*op.NewDwarfRegisters(0, known, binary.LittleEndian, 0, 0, 0, 0), expression, wordSize, read)
		value = uint64(result)
		return err
	})
	return value, err == nil
}
