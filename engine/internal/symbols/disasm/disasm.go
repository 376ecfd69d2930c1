// Package disasm turns machine code into instructions, written as objdump writes them.
package disasm

import (
	"fmt"
	"strings"
)

// An Instruction is one step of a linear sweep.
type Instruction struct {
	Address uint64
	Size    int
	// Text ends in the Target, where there is one. An instruction that is not known shows as its bytes.
	Text string
	Flow Flow
	// Target is where a direct jump or call leads. Slot is the pointer that an indirect one reads, if that is fixed.
	Target, Slot uint64
}

// Flow says how an instruction passes control on.
type Flow uint8

// The flows.
const (
	Onward Flow = iota
	Jump
	Call
)

// A Decoder reads the instruction with which code starts. Code is not empty.
type Decoder func(code []byte, addr uint64) Instruction

// For returns the decoder of a machine, as Go names it, or nil.
func For(machine string) Decoder {
	switch machine {
	case "amd64":
		return decodeAMD64
	case "arm64":
		return decodeARM64
	}
	return nil
}

// All reads the code that lies at an address.
func (decode Decoder) All(code []byte, addr uint64) []Instruction {
	var all []Instruction
	for len(code) > 0 {
		in := decode(code, addr)
		all = append(all, in)
		code, addr = code[in.Size:], addr+uint64(in.Size)
	}
	return all
}

// Holding returns the instruction that holds an address, in code that lies at start.
// It decodes no other, and so is many times as fast as All.
func Holding(machine string, code []byte, start, addr uint64) (Instruction, bool) {
	decode := For(machine)
	if decode == nil || addr-start >= uint64(len(code)) {
		return Instruction{}, false
	}
	for {
		size := uint64(4)
		if machine == "amd64" {
			size = uint64(lengthAMD64(code))
		}
		if addr < start+size {
			return decode(code, start), true
		}
		code, start = code[size:], start+size
	}
}

func unknown(code []byte, addr uint64) Instruction {
	bytes := strings.ReplaceAll(fmt.Sprintf("% #x", code), " ", ",")
	return Instruction{Address: addr, Size: len(code), Text: ".byte " + bytes}
}
