package builder

import (
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/intern"
	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/parallel"
)

// Bytes returns the profile as uncompressed pprof, without its times: see Events.
func (b *Builder) Bytes(ctx context.Context) ([]byte, error) {
	e, err := b.Encode(ctx)
	if err != nil {
		return nil, err
	}
	if err := memory.Reserve(int64(e.Size)); err != nil {
		return nil, err
	}
	e.out = slices.Grow(e.out, e.Size)
	if err := e.advance(math.MaxInt); err != nil {
		return nil, err
	}
	return e.out, limits.Size.Check(int64(len(e.out)))
}

// An Encoder reads a finished Builder as uncompressed pprof, without the samples
// whose values are all 0. The field numbers are those of pprof's profile.proto.
type Encoder struct {
	// Size is a little more than there is to read.
	Size int

	b   *Builder
	ctx context.Context //nolint:containedctx // io.Reader has no place for one
	// times is set where each event is written as a sample, with labels for its time.
	times *timeLabels
	// next counts through the samples, any events to be written, and then the entries of the tables.
	next  int
	out   []byte
	read  int
	stack []uint32
}

// Encode starts the encoding, which ends early when ctx does.
func (b *Builder) Encode(ctx context.Context) (*Encoder, error) {
	b.check(limits.SampleTypes, int64(len(b.SampleTypes)))
	b.check(limits.Size, b.tableBytes+b.stackBytes+int64(len(b.samples))*int64(len(b.SampleTypes)))
	if err := parallel.Guard(b.finishEvents); err != nil {
		return nil, err
	}
	header := b.Header
	if table := b.Events(); table != nil {
		header.DurationNanos = cmp.Or(header.DurationNanos, table.End)
	}
	e := &Encoder{b: b, ctx: ctx, out: b.appendHeader(nil, header)}
	e.Size = len(e.out) + b.room()
	return e, nil
}

func (e *Encoder) Read(p []byte) (int, error) {
	if e.read == len(e.out) {
		e.out, e.read = e.out[:0], 0
		if err := e.advance(max(len(p), 1)); err != nil {
			return 0, err
		}
		if len(e.out) == 0 {
			return 0, io.EOF
		}
	}
	n := copy(p, e.out[e.read:])
	e.read += n
	return n, nil
}

// advance adds records to the output until it has a size, or all are there.
func (e *Encoder) advance(size int) error {
	for ; len(e.out) < size; e.next++ {
		if e.next%4096 == 0 && e.ctx.Err() != nil {
			return e.ctx.Err()
		}
		switch event := e.next - len(e.b.samples); {
		case event < 0:
			e.writeSample(e.next)
		case event < e.times.len():
			e.writeEvent(event)
		case !e.writeEntry(event - e.times.len()):
			return nil
		}
	}
	return nil
}

func (e *Encoder) writeSample(row int) {
	b := e.b
	if !b.written(row) || e.times != nil && (b.samples[row].timed || !b.hasValue(row)) {
		return
	}
	b.part = b.part[:0]
	for sampleType := range b.SampleTypes {
		b.part = binary.AppendUvarint(b.part, uint64(b.value(row, sampleType)))
	}
	b.record = e.sampleRecord(row)
	e.out = appendRecord(e.out, 2, b.record)
}

// sampleRecord returns a row's stack and labels, with the values in b.part.
func (e *Encoder) sampleRecord(row int) []byte {
	b, s := e.b, e.b.samples[row]
	e.stack = b.stacks.Append(e.stack[:0], s.stack)
	r := appendStack(b.record[:0], e.stack, s.stackBytes)
	r = appendRecord(r, 2, b.part)
	return append(r, b.labelSets.At(uint32(s.labels))...)
}

// writeEntry writes a mapping, location or function with its id, or a string. It is false after the last.
func (e *Encoder) writeEntry(position int) bool {
	b := e.b
	for i, t := range [...]*intern.Bytes{&b.mappings, &b.locations, &b.functions} {
		if position < t.Len() {
			b.record = appendField(b.record[:0], 1, uint64(position+1))
			if t == &b.functions {
				b.record = b.appendFunction(b.record, uint32(position))
			} else {
				b.record = append(b.record, t.At(uint32(position))...)
			}
			e.out = appendRecord(e.out, byte(3+i), b.record)
			return true
		}
		position -= t.Len()
	}
	if position >= b.strings.Len() {
		return false
	}
	e.out = appendRecord(e.out, 6, b.strings.At(uint32(position)))
	return true
}

// room returns a little more than the size of the samples and tables, so that the output is allocated once.
func (b *Builder) room() int {
	const framing = 10
	entries := b.strings.Len() + b.mappings.Len() + b.functions.Len() + b.locations.Len()
	size := int(b.tableBytes+b.stackBytes) + framing*entries
	if len(b.namesakes.full) > 0 {
		size += 2 * binary.MaxVarintLen32 * b.functions.Len() // a whole name comes later in the string table
	}
	for _, s := range b.samples {
		size += framing + len(b.SampleTypes) + len(b.labelSets.At(uint32(s.labels)))
	}
	for _, column := range b.values {
		for _, value := range column {
			size += protowire.SizeVarint(uint64(value)) - 1
		}
	}
	return size
}

func (b *Builder) value(row, sampleType int) int64 {
	if sampleType < len(b.values) && row < len(b.values[sampleType]) {
		return b.values[sampleType][row]
	}
	return 0
}

// written reports whether a row has a value or an event, or holds the stack of a wakeup.
func (b *Builder) written(row int) bool {
	return b.hasValue(row) || b.timing.recorder.Has(row) || b.marks.wakers[Row(row)]
}

func (b *Builder) hasValue(row int) bool {
	for sampleType := range b.values {
		if b.value(row, sampleType) != 0 {
			return true
		}
	}
	return false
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
