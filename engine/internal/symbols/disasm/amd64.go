package disasm

import (
	"cmp"
	"strings"
	"sync"

	"golang.org/x/arch/x86/x86asm"
)

// spelled are common instructions that the library lacks or misreads.
var spelled = map[string]string{
	"\xf3\x0f\x1e\xfa": "endbr64", "\xf3\x0f\x1e\xfb": "endbr32",
	"\xc5\xf8\x77": "vzeroupper", "\xc5\xfc\x77": "vzeroall",
}

// decodeAMD64 finds the instruction's end by itself, so that one which the library misreads costs only its own text.
func decodeAMD64(code []byte, addr uint64) Instruction {
	code = code[:lengthAMD64(code)]
	if text, ok := spelled[string(code)]; ok {
		return Instruction{Address: addr, Size: len(code), Text: text}
	}
	inst, err := x86asm.Decode(code, 64)
	if err != nil || inst.Op == 0 || inst.Len != len(code) {
		return unknown(code, addr)
	}
	mendVector(&inst, code)
	in := Instruction{Address: addr, Size: len(code), Text: modern(x86asm.GNUSyntax(inst, addr, nil))}
	next := addr + uint64(len(code))
	distance, direct := inst.Args[0].(x86asm.Rel)
	switch {
	case inst.Op == x86asm.CALL:
		in.Flow = Call
	case inst.Op == x86asm.JMP || direct:
		in.Flow = Jump
	default:
		return in
	}
	if direct {
		in.Target = next + uint64(distance)
	} else if pointer, ok := inst.Args[0].(x86asm.Mem); ok && pointer.Base == x86asm.RIP {
		in.Slot = next + uint64(int32(pointer.Disp))
	}
	return in
}

// mendVector corrects how the library reads an instruction with a VEX or EVEX prefix: it would print the
// prefix's bytes as prefixes of their own, and an address that is relative to the instruction as an absolute one.
func mendVector(inst *x86asm.Inst, code []byte) {
	var modRM int
	switch code[0] {
	case vex2:
		modRM = 3
	case vex3:
		modRM = 4
	case evex:
		modRM = 5
	default:
		return
	}
	inst.Prefix = x86asm.Prefixes{}
	const modeAndBase, relative = 0xc7, 0x05
	for i, arg := range inst.Args {
		if memory, ok := arg.(x86asm.Mem); ok && code[modRM]&modeAndBase == relative {
			memory.Base = x86asm.RIP
			inst.Args[i] = memory
		}
	}
}

// respelled are the words that objdump no longer writes as the library does.
var respelled = map[string]string{
	"callq": "call", "retq": "ret", "jmpq": "jmp", "leaveq": "leave", "pushq": "push", "popq": "pop",
	"movsxd": "movslq", "cdqe": "cltq", "cqo": "cqto", "data32": "data16",
}

func modern(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = cmp.Or(respelled[word], word)
	}
	return withoutNoise().Replace(strings.Join(words, " "))
}

// withoutNoise drops the index register that stands for none.
var withoutNoise = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(",%riz)", ")", ",%eiz)", ")", " {", "{") })
