package disasm

import (
	"fmt"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

// hints are the instructions for branch protection, which the library knows only by number.
var hints = map[string]string{
	"hint #0x7": "xpaclri", "hint #0x19": "paciasp", "hint #0x1b": "pacibsp", "hint #0x1d": "autiasp", "hint #0x1f": "autibsp",
	"hint #0x20": "bti", "hint #0x22": "bti c", "hint #0x24": "bti j", "hint #0x26": "bti jc",
}

func decodeARM64(code []byte, addr uint64) Instruction {
	const size, pageMask = 4, 1<<12 - 1
	code = code[:min(size, len(code))]
	inst, err := arm64asm.Decode(code)
	if err != nil {
		return unknown(code, addr)
	}
	in := Instruction{Address: addr, Size: size, Text: strings.TrimSpace(arm64asm.GNUSyntax(inst))}
	if name, ok := hints[in.Text]; ok {
		in.Text = name
	}
	switch inst.Op {
	case arm64asm.BL, arm64asm.BLR:
		in.Flow = Call
	case arm64asm.B, arm64asm.BR, arm64asm.CBZ, arm64asm.CBNZ, arm64asm.TBZ, arm64asm.TBNZ:
		in.Flow = Jump
	}
	for _, arg := range inst.Args {
		distance, ok := arg.(arm64asm.PCRel)
		if !ok {
			continue
		}
		target := addr + uint64(distance)
		if inst.Op == arm64asm.ADRP {
			target &^= pageMask
		}
		in.Text = strings.Replace(in.Text, distance.String(), fmt.Sprintf("%#x", target), 1)
		if in.Flow != Onward {
			in.Target = target
		}
	}
	return in
}
