package perfdata

import (
	"bytes"
	encoding "encoding/binary"
)

var order = encoding.LittleEndian

// fields reads the parts of a record in turn. Past the end it gives zeros, and sets short.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) bytes(n uint64) []byte {
	if n > uint64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

// words returns the bytes of n 64-bit numbers.
func (f *fields) words(n uint64) []byte { return f.bytes(8 * min(n, uint64(len(f.rest))+1)) }

func (f *fields) u64() uint64 {
	if b := f.bytes(8); b != nil {
		return order.Uint64(b)
	}
	return 0
}

func (f *fields) u32() uint32 {
	if b := f.bytes(4); b != nil {
		return order.Uint32(b)
	}
	return 0
}

func (f *fields) i32() int32 { return int32(f.u32()) }

// u64If reads a number that is only there under a condition.
func (f *fields) u64If(present bool) uint64 {
	if !present {
		return 0
	}
	return f.u64()
}

// text reads a length and a padded string.
func (f *fields) text() string { return cString(f.bytes(uint64(f.u32()))) }

func cString(b []byte) string {
	text, _, _ := bytes.Cut(b, []byte{0})
	return string(text)
}
