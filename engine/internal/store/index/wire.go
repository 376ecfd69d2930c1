package index

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

var errMalformed = errors.New("malformed protobuf")

// fields steps through the fields of one protobuf message. After a malformed
// field, next returns false and err is set.
type fields struct {
	data []byte
	// at is where the next field begins. It is an offset, since storing a slice for every field is slower.
	at  int
	err error

	number protowire.Number
	kind   protowire.Type
	// value is that of a varint field, or the length of a length-delimited one.
	value uint64
}

func (f *fields) next() bool {
	b, at := f.data, f.at
	if at == len(b) || f.err != nil {
		return false
	}
	// Nearly every field has a one-byte tag, and is a varint or length-delimited.
	tag := b[at]
	f.number, f.kind = protowire.Number(tag>>3), protowire.Type(tag&7)
	if tag < 0x80 && f.number != 0 {
		f.value, at = varint(b, at+1)
		switch {
		case at < 0:
		case f.kind == protowire.VarintType:
			f.at = at
			return true
		case f.kind == protowire.BytesType && f.value <= uint64(len(b)-at):
			f.at = at + int(f.value)
			return true
		}
	}
	return f.nextUnusual()
}

// varint reads the number at an offset, and returns the offset after it, or -1 if it is malformed. Unlike protowire's, it is inlined.
func varint(b []byte, at int) (value uint64, end int) {
	for shift := 0; shift < 64 && at < len(b); shift += 7 {
		c := b[at]
		value |= uint64(c&0x7f) << shift
		if at++; c < 0x80 && (shift < 63 || c < 2) {
			return value, at
		}
	}
	return 0, -1
}

// nextUnusual reads any field, and tells a truncated one from a malformed one.
func (f *fields) nextUnusual() bool {
	var n int
	f.number, f.kind, n = protowire.ConsumeTag(f.data[f.at:])
	if n < 0 {
		return f.stop(n)
	}
	b := f.data[f.at+n:]
	switch f.kind {
	case protowire.VarintType, protowire.BytesType:
		f.value, _ = protowire.ConsumeVarint(b)
	case protowire.Fixed32Type, protowire.Fixed64Type:
	default:
		f.err = errMalformed
		return false
	}
	size := protowire.ConsumeFieldValue(f.number, f.kind, b)
	if size < 0 {
		return f.stop(size)
	}
	f.at += n + size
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
	return f.data[f.at-int(f.value) : f.at]
}

// message returns the fields inside the current one. Pass them to end when done.
func (f *fields) message() fields { return fields{data: f.bytes()} }

func (f *fields) end(inner *fields) {
	if inner.err != nil {
		f.err = errMalformed
	}
}

// integers reads the current field as a message whose fields 1 to len(values) are varints, and puts each at its number less one.
func (f *fields) integers(values []uint64) {
	b := f.bytes()
	for at := 0; at < len(b); {
		if position := int(b[at]>>3) - 1; b[at]&0x87 == 0 && uint(position) < uint(len(values)) {
			if values[position], at = varint(b, at+1); at < 0 {
				f.err = errMalformed
				return
			}
			continue
		}
		other := fields{data: b, at: at}
		if other.next() && int(other.number) <= len(values) {
			values[other.number-1] = other.uint()
		}
		if f.end(&other); f.err != nil {
			return
		}
		at = other.at
	}
}

// numbers appends the current field of a repeated integer, packed or not.
func (f *fields) numbers(to []uint64) []uint64 {
	if f.kind != protowire.BytesType {
		return append(to, f.uint())
	}
	for b, at := f.bytes(), 0; at < len(b); {
		var value uint64
		if value, at = varint(b, at); at < 0 {
			f.err = errMalformed
			break
		}
		to = append(to, value)
	}
	return to
}
