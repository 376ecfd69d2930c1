package disasm

// The length of an x86-64 instruction follows from its encoding, without knowing what it does.
// These tables have a letter for each opcode, after appendix A of Intel's manual, volume 2:
//
//	. nothing follows    m ModRM    b w imm8, imm16    z imm16 or imm32    v those or imm64
//	B Z ModRM, then b or z    f F those for TEST, and else only ModRM    a an address    e imm16 and imm8
//	p a prefix    r REX    ^ an escape to another map    x invalid
const (
	oneByteMap = "" +
		"mmmmbzxxmmmmbzx^" + "mmmmbzxxmmmmbzxx" + "mmmmbzpxmmmmbzpx" + "mmmmbzpxmmmmbzpx" +
		"rrrrrrrrrrrrrrrr" + "................" + "xx^mppppzZbB...." + "bbbbbbbbbbbbbbbb" +
		"BZxBmmmmmmmmmmmm" + "..........x....." + "aaaa....bz......" + "bbbbbbbbvvvvvvvv" +
		"BBw.^^BZe.w..bx." + "mmmmxxx.mmmmmmmm" + "bbbbbbbbzzxb...." + "p.pp..fF......mm"
	twoByteMap = "" +
		"mmmmx.....x.xm.B" + "mmmmmmmmmmmmmmmm" + "bbbbxxxxmmmmmmmm" + "......x.^x^xxxxx" +
		"mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "BBBBmmm.mmxxmmmm" +
		"zzzzzzzzzzzzzzzz" + "mmmmmmmmmmmmmmmm" + "...mBmmm...mBmmm" + "mmmmmmmmmmBmmmmm" +
		"mmBmBBBm........" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm" + "mmmmmmmmmmmmmmmm"
)

const (
	longest = 15

	escape = 0x0f
	evex   = 0x62
	xop    = 0x8f
	wait   = 0x9b
	vex3   = 0xc4
	vex2   = 0xc5
)

// A measure walks over the parts of one instruction. Beyond the code it reads zeros.
type measure struct {
	code []byte
	at   int
	// The prefixes that change a size: 66, 67 and REX.W; and F2, which picks an instruction.
	short, shortAddress, wide, repeatNot bool
}

func (m *measure) peek() byte {
	if m.at < len(m.code) {
		return m.code[m.at]
	}
	return 0
}

func (m *measure) next() byte {
	b := m.peek()
	m.at++
	return b
}

// lengthAMD64 returns the length of the instruction with which code starts. What is no instruction counts as one byte.
func lengthAMD64(code []byte) int {
	m := measure{code: code}
	if !m.instruction() || m.at > min(len(code), longest) {
		return 1
	}
	return m.at
}

func (m *measure) instruction() (valid bool) {
	m.prefixes()
	const firstOfX87, lastOfX87, lowestXOPMap = 0xd8, 0xdf, 8
	switch opcode := m.next(); {
	case opcode == wait && m.peek() >= firstOfX87 && m.peek() <= lastOfX87: // objdump takes the two for one
		m.at++
		return m.operands('m')
	case opcode == escape:
		return m.escaped()
	case opcode == vex2:
		return m.vector(1, 1)
	case opcode == vex3, opcode == xop && m.peek()&0x1f >= lowestXOPMap:
		return m.vector(m.peek()&0x1f, 2)
	case opcode == evex:
		return m.vector(m.peek()&7, 3)
	default:
		return m.operands(oneByteMap[opcode])
	}
}

func (m *measure) prefixes() {
	for m.at < longest && oneByteMap[m.peek()] == 'p' {
		switch m.next() {
		case 0x66:
			m.short = true
		case 0x67:
			m.shortAddress = true
		case 0xf2:
			m.repeatNot = true
		}
	}
	if oneByteMap[m.peek()] == 'r' {
		m.wide = m.next()&8 != 0
	}
}

func (m *measure) escaped() (valid bool) {
	const withoutImmediate, withImmediate, bitField = 0x38, 0x3a, 0x78
	switch opcode := m.next(); {
	case opcode == withoutImmediate:
		m.at++
		return m.operands('m')
	case opcode == withImmediate:
		m.at++
		return m.operands('B')
	case opcode == bitField && (m.short || m.repeatNot): // AMD's extrq and insertq
		return m.operands('B') && m.operands('b')
	default:
		return m.operands(twoByteMap[opcode])
	}
}

// vector steps over the rest of a VEX, EVEX or XOP prefix, which names a map of opcodes.
func (m *measure) vector(opcodeMap byte, prefixSize int) (valid bool) {
	const zeroUpper = 0x77
	m.at += prefixSize
	opcode := m.next()
	switch opcodeMap {
	case 1:
		if opcode == zeroUpper || twoByteMap[opcode] == 'B' {
			return m.operands(twoByteMap[opcode])
		}
		return m.operands('m')
	case 2, 5, 6, 9:
		return m.operands('m')
	case 3, 8:
		return m.operands('B')
	case 10:
		return m.operands('Z')
	}
	return false
}

func (m *measure) operands(letter byte) (valid bool) {
	isTest := m.peek()>>3&7 < 2
	switch letter {
	case '.':
	case 'm':
		m.modRM()
	case 'b':
		m.at++
	case 'w':
		m.at += 2
	case 'e':
		m.at += 3
	case 'z', 'v':
		m.at += m.immediate(letter)
	case 'a':
		m.at += 8
		if m.shortAddress {
			m.at -= 4
		}
	case 'B', 'f':
		m.modRM()
		if letter == 'B' || isTest {
			m.at++
		}
	case 'Z', 'F':
		m.modRM()
		if letter == 'Z' || isTest {
			m.at += m.immediate('z')
		}
	default:
		return false
	}
	return true
}

func (m *measure) immediate(letter byte) (size int) {
	switch {
	case m.wide && letter == 'v':
		return 8
	case m.short && !m.wide:
		return 2
	}
	return 4
}

// modRM steps over that byte, and the index and displacement that it calls for.
func (m *measure) modRM() {
	const registerMode, hasIndex, noBase = 3, 4, 5
	b := m.next()
	mode, base := b>>6, b&7
	if mode == registerMode {
		return
	}
	if base == hasIndex {
		base = m.next() & 7
	}
	switch {
	case mode == 1:
		m.at++
	case mode == 2 || base == noBase:
		m.at += 4
	}
}
