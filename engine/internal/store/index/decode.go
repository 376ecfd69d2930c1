package index

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/memory"
)

// The fields of the Profile message in profile.proto.
const (
	fieldSampleType = iota + 1
	fieldSample
	fieldMapping
	fieldLocation
	fieldFunction
	fieldString
	fieldDropFrames
	fieldKeepFrames
	fieldTime
	fieldDuration
	fieldPeriodType
	fieldPeriod
	fieldComment
	fieldDefaultSampleType
	fieldDocURL
)

// A decoder takes a profile record by record, as its bytes arrive.
type decoder struct {
	x        Index
	events   *events.Table // that came with the bytes
	timeless bool          // set where labels are not to become events
	done     int           // bytes decoded
	expected int           // the likely size of the whole, or 0
	gauge    memory.Gauge
	// firstOf has, by field, the offset of the first record that needed room.
	firstOf [fieldString + 1]int

	locations, functions, mappings ids
	sets                           labelSets
	waiting                        waitingLabels
	highestString                  uint64

	// Scratch space for one record.
	values []uint64
	labels []Label

	emptySamples, metadata int64
	deepest, mostLines     int64 // of one stack, and of one location
	// oddSample is the first with another number of values than sample 0, or 0.
	oddSample, oddValues int
	// Several runs of sample types, and several empty strings, betray appended profiles.
	lastField              protowire.Number
	typeRuns, emptyStrings int
	warnings               []string
}

func newDecoder(expected int) *decoder {
	d := &decoder{expected: expected}
	d.locations.kind, d.functions.kind, d.mappings.kind = "location", "function", "mapping"
	d.x.StackStarts, d.x.LineStarts, d.x.LabelStarts = []uint32{0}, []uint32{0}, []uint32{0, 0}
	return d
}

// Decode indexes a whole profile, and keeps data. The warnings are for the user.
func Decode(data []byte) (x *Index, warnings []string, err error) {
	return DecodeWith(data, nil)
}

// DecodeWith is Decode for what a builder made: its bytes, and its events or nil.
func DecodeWith(data []byte, table *events.Table) (x *Index, warnings []string, err error) {
	d := newDecoder(len(data))
	d.events = table
	if err := d.feed(data); err != nil {
		return nil, nil, err
	}
	return d.finish(data)
}

// feed decodes the records that are complete in data, which is the profile so far.
func (d *decoder) feed(data []byte) error {
	if err := limits.Size.Check(int64(len(data))); err != nil {
		return err
	}
	f := fields{data: data, at: d.done}
	for f.next() {
		end := f.at
		err := limits.Record.Check(int64(end - d.done))
		if err == nil {
			err = d.gauge.Check(int64(end))
		}
		if err == nil {
			err = d.record(&f, end)
		}
		if err != nil {
			return err
		}
		if f.err == nil {
			d.done, d.lastField = end, f.number
		}
	}
	switch err := d.flushLabels(); {
	case err != nil:
		return err
	case errors.Is(f.err, io.ErrUnexpectedEOF): // the rest of this record is still to come
		return limits.Record.Check(int64(len(data) - f.at))
	case f.err != nil && onlyZeros(data[d.done:]): // finish refuses them, unless they go on and on
		return limits.Padding.Check(int64(len(data) - d.done))
	case f.err != nil:
		return malformedAt(d.done)
	}
	return nil
}

func malformedAt(offset int) error {
	return fmt.Errorf("not a pprof profile, or a damaged one: malformed protobuf at byte %d", offset)
}

func onlyZeros(b []byte) bool { return len(bytes.TrimLeft(b, "\x00")) == 0 }

// record decodes the current field of the profile, which ends at the given offset.
func (d *decoder) record(f *fields, end int) error {
	x := &d.x
	switch f.number {
	case fieldSample:
		return d.sample(f)
	case fieldLocation:
		return d.location(f)
	case fieldFunction:
		return d.function(f)
	case fieldString:
		length := len(f.bytes())
		if length == 0 {
			d.emptyStrings++
		}
		x.Strings = append(roomFor(d, fieldString, x.Strings, 1), Span{uint64(end - length), uint64(length)})
		return cmp.Or(limits.Entries.Check(int64(len(x.Strings))), limits.EmptyStrings.Check(int64(d.emptyStrings)))
	}
	d.metadata++
	d.meta(f)
	return cmp.Or(limits.SampleTypes.Check(int64(len(x.SampleTypes))), limits.Metadata.Check(d.metadata))
}

func (d *decoder) meta(f *fields) {
	x := &d.x
	switch f.number {
	case fieldSampleType:
		if d.lastField != fieldSampleType {
			d.typeRuns++
		}
		x.SampleTypes = append(x.SampleTypes, d.valueType(f))
	case fieldMapping:
		d.mapping(f)
	case fieldDropFrames:
		x.DropFrames = d.string(f.uint())
	case fieldKeepFrames:
		x.KeepFrames = d.string(f.uint())
	case fieldTime:
		x.TimeNanos = f.int()
	case fieldDuration:
		x.DurationNanos = f.int()
	case fieldPeriodType:
		x.PeriodType = d.valueType(f)
	case fieldPeriod:
		x.Period = f.int()
	case fieldComment:
		d.values = f.numbers(d.values[:0])
		d.metadata += int64(len(d.values))
		for _, id := range d.values {
			x.Comments = append(x.Comments, d.string(id))
		}
	case fieldDefaultSampleType:
		x.DefaultSampleType = d.string(f.uint())
	case fieldDocURL:
		x.DocURL = d.string(f.uint())
	}
}

// string notes a reference to the string table, which finish checks.
func (d *decoder) string(id uint64) StringID {
	d.highestString = max(d.highestString, id)
	return StringID(id)
}

// roomFor is room for a column that the records of one field fill. Once a fair part of them
// has been seen, it is sized as if they went on to the end. What is never filled costs no memory.
func roomFor[T any](d *decoder, field int, column []T, n int) []T {
	if len(column)+n <= cap(column) {
		return column
	}
	return grown(d, field, column, n)
}

func grown[T any](d *decoder, field int, column []T, n int) []T {
	const fairPart = 256 << 10
	const trusted = 8 << 20 // elements to reserve on a file's own word
	first := &d.firstOf[field]
	*first = cmp.Or(*first, d.done)
	if d.done-*first < fairPart || d.expected <= d.done {
		return room(column, n)
	}
	whole := int(1.05 * float64(len(column)) * float64(d.expected-*first) / float64(d.done-*first))
	if len(column) < trusted {
		whole = min(whole, trusted)
	}
	return memory.Grow(column, n+max(whole, len(column)*5/4))
}

// room makes space for n more elements by doubling, where append would grow a
// large column by a quarter and copy it many times over.
func room[T any](column []T, n int) []T {
	if len(column)+n <= cap(column) {
		return column
	}
	return memory.Grow(column, 2*len(column)+n)
}
