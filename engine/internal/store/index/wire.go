package index

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

var errMalformed = errors.New("malformed protobuf")

// fields steps through the fields of one protobuf message. After a malformed
// field, next returns false and err is set.
type fields struct {
	rest []byte
	err  error

	number protowire.Number
	kind   protowire.Type
	value  uint64 // of a varint field
	data   []byte // of a length-delimited field
}

func (f *fields) next() bool {
	b := f.rest
	if len(b) == 0 || f.err != nil {
		return false
	}
	// Nearly every field has a one-byte tag and a one-byte value or length.
	if len(b) >= 2 && b[0]|b[1] < 0x80 && b[0] >= 8 {
		f.number, f.kind = protowire.Number(b[0]>>3), protowire.Type(b[0]&7)
		if f.kind == protowire.VarintType {
			f.value, f.rest = uint64(b[1]), b[2:]
			return true
		}
		if end := 2 + int(b[1]); f.kind == protowire.BytesType && end <= len(b) {
			f.data, f.rest = b[2:end], b[end:]
			return true
		}
	}
	// Most of the rest are ids and addresses.
	if b[0] < 0x80 && b[0] >= 8 && b[0]&7 == byte(protowire.VarintType) {
		if len(b) >= 4 && b[2]&b[3] < 0x80 {
			third := b[2] >> 7 // whether the number has a third byte, without a branch
			f.number, f.kind, f.rest = protowire.Number(b[0]>>3), protowire.VarintType, b[3+third:]
			f.value = uint64(b[1]&0x7f) | uint64(b[2]&0x7f)<<7 | uint64(b[3]&-third)<<14
			return true
		}
		if value, n := protowire.ConsumeVarint(b[1:]); n > 0 {
			f.number, f.kind, f.value, f.rest = protowire.Number(b[0]>>3), protowire.VarintType, value, b[1+n:]
			return true
		}
	}
	return f.nextLong()
}

func (f *fields) nextLong() bool {
	var n int
	f.number, f.kind, n = protowire.ConsumeTag(f.rest)
	if n < 0 {
		return f.stop(n)
	}
	b := f.rest[n:]
	switch f.kind {
	case protowire.VarintType:
		f.value, n = protowire.ConsumeVarint(b)
	case protowire.BytesType:
		f.data, n = protowire.ConsumeBytes(b)
	case protowire.Fixed32Type, protowire.Fixed64Type:
		n = protowire.ConsumeFieldValue(f.number, f.kind, b)
	default:
		f.err = errMalformed
		return false
	}
	if n < 0 {
		return f.stop(n)
	}
	f.rest = b[n:]
	return true
}

func (f *fields) stop(code int) bool {
	f.err = protowire.ParseError(code)
	return false
}

// uint returns the current field, which must be a varint.
func (f *fields) uint() uint64 {
	if f.kind != protowire.VarintType {
		f.err = errMalformed
	}
	return f.value
}

func (f *fields) int() int64 { return int64(f.uint()) }

// bytes returns the current field, which must be length-delimited.
func (f *fields) bytes() []byte {
	if f.kind != protowire.BytesType {
		f.err = errMalformed
		return nil
	}
	return f.data
}

// message returns the fields inside the current one. Pass them to end when done.
func (f *fields) message() fields { return fields{rest: f.bytes()} }

func (f *fields) end(inner *fields) {
	if inner.err != nil {
		f.err = errMalformed
	}
}

// numbers appends the current field of a repeated integer, packed or not.
func (f *fields) numbers(to []uint64) []uint64 {
	if f.kind != protowire.BytesType {
		return append(to, f.uint())
	}
	for b := f.data; len(b) > 0; {
		// The short forms cover the ids of all but the very largest profiles.
		switch {
		case b[0] < 0x80:
			to, b = append(to, uint64(b[0])), b[1:]
		case len(b) > 1 && b[1] < 0x80:
			to, b = append(to, uint64(b[0]&0x7f)|uint64(b[1])<<7), b[2:]
		case len(b) > 2 && b[2] < 0x80:
			to, b = append(to, uint64(b[0]&0x7f)|uint64(b[1]&0x7f)<<7|uint64(b[2])<<14), b[3:]
		default:
			v, n := protowire.ConsumeVarint(b)
			if n < 0 {
				f.err = errMalformed
				return to
			}
			to, b = append(to, v), b[n:]
		}
	}
	return to
}
