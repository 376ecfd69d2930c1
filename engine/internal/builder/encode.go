package builder

import (
	"context"
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/intern"
	"proflens/engine/internal/limits"
)

// Bytes returns the profile as uncompressed pprof, without the samples whose
// values are all 0. The field numbers are those of pprof's profile.proto.
func (b *Builder) Bytes(ctx context.Context) ([]byte, error) {
	b.check(limits.SampleTypes, int64(len(b.SampleTypes)))
	b.check(limits.Size, b.tableBytes+b.stackBytes+int64(len(b.samples))*int64(len(b.SampleTypes)))
	if b.err != nil {
		return nil, b.err
	}
	header := b.appendHeader(nil, b.clock.describe(b.Header))
	var timeKey, timeUnit uint64
	if b.clock.step != 0 {
		timeKey, timeUnit = b.text(TimeKey), b.text("nanoseconds")
	}

	out := append(make([]byte, 0, len(header)+b.room()), header...)
	var stack []uint32
	for row, s := range b.samples {
		if row%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if !b.packValues(row) {
			continue
		}
		stack = b.stacks.Append(stack[:0], s.stack)
		r := appendStack(b.record[:0], stack, s.stackBytes)
		r = appendRecord(r, 2, b.part)
		r = append(r, b.labelSets.At(uint32(s.labels))...)
		if s.tick != untimed {
			r = b.appendLabel(r, timeKey, 0, b.clock.nanos(s.tick), timeUnit)
		}
		out, b.record = appendRecord(out, 2, r), r
	}
	out = b.appendTable(out, 3, &b.mappings)
	out = b.appendTable(out, 4, &b.locations)
	out = b.appendTable(out, 5, &b.functions)
	for position := range uint32(b.strings.Len()) {
		out = appendRecord(out, 6, b.strings.At(position))
	}
	return out, limits.Size.Check(int64(len(out)))
}

// room returns a little more than the size of the samples and tables, so that the output is allocated once.
func (b *Builder) room() int {
	const framing, timeLabel = 10, 22
	entries := b.strings.Len() + b.mappings.Len() + b.functions.Len() + b.locations.Len()
	size := int(b.tableBytes+b.stackBytes) + framing*entries
	for _, s := range b.samples {
		size += framing + len(b.SampleTypes) + len(b.labelSets.At(uint32(s.labels)))
		if s.tick != untimed {
			size += timeLabel
		}
	}
	for _, column := range b.values {
		for _, value := range column {
			size += protowire.SizeVarint(uint64(value)) - 1
		}
	}
	return size
}

// packValues puts a row's values in b.part, and reports whether any is not 0.
func (b *Builder) packValues(row int) bool {
	b.part = b.part[:0]
	var bits int64
	for sampleType := range b.SampleTypes {
		var value int64
		if sampleType < len(b.values) && row < len(b.values[sampleType]) {
			value = b.values[sampleType][row]
		}
		b.part = binary.AppendUvarint(b.part, uint64(value))
		bits |= value
	}
	return bits != 0
}

func (b *Builder) appendHeader(dst []byte, h Header) []byte {
	valueType := func(t ValueType) []byte {
		return appendField(appendField(nil, 1, b.text(t.Type)), 2, b.text(t.Unit))
	}
	for _, t := range h.SampleTypes {
		dst = appendRecord(dst, 1, valueType(t))
	}
	dst = appendField(dst, 7, b.text(h.DropFrames))
	dst = appendField(dst, 8, b.text(h.KeepFrames))
	dst = appendField(dst, 9, uint64(h.TimeNanos))
	dst = appendField(dst, 10, uint64(h.DurationNanos))
	dst = appendRecord(dst, 11, valueType(h.PeriodType))
	dst = appendField(dst, 12, uint64(h.Period))
	for _, comment := range h.Comments {
		dst = appendField(dst, 13, b.text(comment))
	}
	dst = appendField(dst, 14, b.text(h.DefaultType))
	return appendField(dst, 15, b.text(h.DocURL))
}

// appendTable writes records with their ids, which count from 1.
func (b *Builder) appendTable(dst []byte, field byte, t *intern.Bytes) []byte {
	for position := range uint32(t.Len()) {
		b.record = append(appendField(b.record[:0], 1, uint64(position+1)), t.At(position)...)
		dst = appendRecord(dst, field, b.record)
	}
	return dst
}

func appendStack(dst []byte, stack []uint32, size uint32) []byte {
	if len(stack) == 0 {
		return dst
	}
	dst = binary.AppendUvarint(append(dst, 1<<3|byte(protowire.BytesType)), uint64(size))
	for _, id := range stack {
		dst = binary.AppendUvarint(dst, uint64(id))
	}
	return dst
}

func packedSize(stack []uint32) int {
	size := 0
	for _, id := range stack {
		size += protowire.SizeVarint(uint64(id))
	}
	return size
}

// appendField writes a number, unless it is protobuf's default of 0. Every field number of pprof fits one byte.
func appendField(dst []byte, field byte, value uint64) []byte {
	if value == 0 {
		return dst
	}
	return binary.AppendUvarint(append(dst, field<<3|byte(protowire.VarintType)), value)
}

func appendFlag(dst []byte, field byte, on bool) []byte {
	return appendField(dst, field, protowire.EncodeBool(on))
}

func appendRecord(dst []byte, field byte, record []byte) []byte {
	dst = binary.AppendUvarint(append(dst, field<<3|byte(protowire.BytesType)), uint64(len(record)))
	return append(dst, record...)
}
