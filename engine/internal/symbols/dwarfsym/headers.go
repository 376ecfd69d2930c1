package dwarfsym

import (
	"bytes"
	"crypto/md5"
	"encoding/binary"
)

// A cursor reads the few headers that debug/dwarf keeps to itself. Past the end it gives zeros.
type cursor struct {
	data  []byte
	order binary.ByteOrder
	// offsetSize is 4, or 8 in the 64-bit format.
	offsetSize uint64
}

func (c *cursor) take(n uint64) []byte {
	taken := c.data[:min(n, uint64(len(c.data)))]
	c.data = c.data[len(taken):]
	return taken
}

func (c *cursor) fixed(n uint64) []byte {
	var word [8]byte
	copy(word[:], c.take(n))
	return word[:]
}

func (c *cursor) uleb() uint64 {
	value, n := binary.Uvarint(c.data)
	if n <= 0 {
		c.data = nil
		return ^uint64(0)
	}
	c.data = c.data[n:]
	return value
}

// unit takes a block that has its length in front.
func (c *cursor) unit() cursor {
	length, offsetSize := uint64(c.order.Uint32(c.fixed(4))), uint64(4)
	if length == 0xffffffff {
		length, offsetSize = c.order.Uint64(c.fixed(8)), 8
	}
	return cursor{c.take(length), c.order, offsetSize}
}

func (c *cursor) skipUnitHeader() {
	const typeUnit, skeleton, splitCompile, splitType = 2, 4, 5, 6
	var kind byte
	if c.order.Uint16(c.fixed(2)) >= 5 {
		kind = c.fixed(1)[0]
	}
	c.take(1 + c.offsetSize) // the size of addresses, and the abbreviations
	switch kind {
	case skeleton, splitCompile:
		c.take(8)
	case typeUnit, splitType:
		c.take(8 + c.offsetSize)
	}
}

// A lineHeader is what debug/dwarf does not tell of a line table.
type lineHeader struct {
	version uint16
	// checksums has the MD5 of each file, in the table's order, if the compiler wrote them.
	checksums [][md5.Size]byte
}

// readLineHeader also reports whether a line table can hold as many directories and
// files as it claims. debug/dwarf allocates for them unseen, and no program
// survives running out of memory.
func readLineHeader(section cursor) (h lineHeader, sound bool) {
	const md5Content, data16 = 5, 0x1e
	type field struct{ content, form uint64 }
	c := section.unit()
	h.version = c.order.Uint16(c.fixed(2))
	if h.version < 5 {
		return h, len(c.data) > 0
	}
	c.take(2 + c.offsetSize + 5)
	c.take(uint64(c.fixed(1)[0]) - 1) // the lengths of the opcodes
	for range 2 {
		fields := make([]field, c.fixed(1)[0])
		for i := range fields {
			fields[i] = field{c.uleb(), c.uleb()}
		}
		count := c.uleb()
		if count > uint64(len(c.data)) {
			return h, false
		}
		for range count {
			for _, f := range fields {
				if f == (field{md5Content, data16}) && len(c.data) >= md5.Size {
					h.checksums = append(h.checksums, [md5.Size]byte(c.data))
				}
				if !c.skipForm(f.form) {
					return h, false
				}
			}
		}
	}
	return h, true
}

// skipForm knows the forms that DWARF 5 allows in the header of a line table.
func (c *cursor) skipForm(form uint64) (known bool) {
	switch form {
	case 0x08: // string
		_, c.data, known = bytes.Cut(c.data, []byte{0})
		return known
	case 0x09: // block
		c.take(c.uleb())
	case 0x0f, 0x1a: // udata, strx
		c.uleb()
	case 0x0e, 0x1d, 0x1f: // strp, strp_sup, line_strp
		c.take(c.offsetSize)
	case 0x0b, 0x25: // data1, strx1
		c.take(1)
	case 0x05, 0x26:
		c.take(2)
	case 0x27:
		c.take(3)
	case 0x06, 0x28:
		c.take(4)
	case 0x07:
		c.take(8)
	case 0x1e:
		c.take(16)
	default:
		return false
	}
	return len(c.data) > 0
}
