// Package otlp imports OpenTelemetry profiles: protobuf, JSON, and the files of the collector.
// The layout changed from OTLP 1.4 to 1.10 under one name, so it looks for the marks of the older ones.
package otlp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/inflate"
	"proflens/engine/internal/load/jsonfile"
	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
)

const lengthSize = 4

// RecognizesBinary reports whether data starts like a message, bare or after its length.
func RecognizesBinary(head []byte) bool { return isMessage(head) || isFramed(head) }

// isFramed knows the collector's files, in which each message follows its length and may be compressed.
func isFramed(head []byte) bool {
	const firstTag = 8 // no protobuf starts with less
	if len(head) <= lengthSize || head[0] >= firstTag {
		return false
	}
	contents, err := inflate.Open(bytes.NewReader(head[lengthSize:]), len(head))
	if err != nil {
		return false
	}
	inside, _ := contents.Peek(len(head)) // the head may end within the first block
	return len(contents.Layers) > 0 && len(inside) == 0 || isMessage(inside) || RecognizesJSON(inside)
}

// isMessage tells OTLP from pprof, whose fields 1 and 2 hold numbers where these hold messages.
func isMessage(head []byte) bool {
	number, inside, _ := firstMessage(head)
	if number == 2 {
		return isDictionary(inside)
	}
	if number != 1 {
		return false
	}
	// A resource holds a scope, which holds a profile. Each may start with a description.
	for range 2 {
		var rest []byte
		number, inside, rest = firstMessage(inside)
		if number == 1 {
			number, inside, _ = firstMessage(rest)
		}
		if number != 2 {
			return false
		}
	}
	return true
}

// isDictionary looks for tables that start with their empty entry. A pprof sample has no field beyond 3.
func isDictionary(data []byte) bool {
	const emptyEntry, many = 32, 16
	entries := 0
	for first := true; ; first = false {
		number, entry, rest := firstMessage(data)
		if number == 0 || number > 7 || first && len(entry) > emptyEntry {
			return false
		}
		if number != 3 {
			entries++
		}
		if number > 3 && len(entry) <= emptyEntry || entries > many {
			return true
		}
		data = rest
	}
}

// firstMessage returns the first field, as much of it as there is, or the number 0 if that holds no bytes.
func firstMessage(data []byte) (number protowire.Number, inside, rest []byte) {
	number, kind, n := protowire.ConsumeTag(data)
	if n < 0 || kind != protowire.BytesType {
		return 0, nil, nil
	}
	size, m := protowire.ConsumeVarint(data[n:])
	if m < 0 {
		return 0, nil, nil
	}
	data = data[n+m:]
	size = min(size, uint64(len(data)))
	return number, data[:size], data[size:]
}

// ReadBinary converts protobuf, or a file of the collector, a message at a time.
func ReadBinary(_ context.Context, input format.Input) (format.Output, error) {
	c := newConverter()
	if !isFramed(input.Head) {
		if err := c.readMessage(input.Stream); err != nil {
			return format.Output{}, err
		}
		return c.finish()
	}
	var frame bytes.Buffer
	for count := 1; ; count++ {
		err := readFrame(input.Stream, &frame)
		switch {
		case errors.Is(err, io.EOF):
			return c.finish()
		case errors.Is(err, errDamaged) && count > 1:
			c.warnings = append(c.warnings, fmt.Sprintf("OpenTelemetry message %d is cut off, and was skipped", count))
			return c.finish()
		case err == nil:
			err = c.readMessage(&frame)
		}
		if err := cmp.Or(err, limits.Entries.Check(int64(count))); err != nil {
			return format.Output{}, fmt.Errorf("message %d: %w", count, err)
		}
	}
}

// readFrame returns io.EOF after the last frame, and errDamaged for one that is cut off.
func readFrame(r io.Reader, into *bytes.Buffer) error {
	into.Reset()
	n, err := io.CopyN(into, r, lengthSize)
	if err == nil {
		length := int64(binary.BigEndian.Uint32(into.Next(lengthSize)))
		// The buffer doubles as it fills.
		if err := cmp.Or(limits.OTLPMessage.Check(length), memory.Reserve(2*length)); err != nil {
			return err
		}
		_, err = io.CopyN(into, r, length)
	}
	if errors.Is(err, io.EOF) && n > 0 {
		return errDamaged
	}
	return err
}

// readMessage holds a whole message, since its dictionary may come last.
func (c *converter) readMessage(r io.Reader) error {
	contents, err := inflate.Open(r, 16)
	if err != nil {
		return err
	}
	if start, _ := contents.Peek(1); string(start) == "{" {
		in := jsonfile.NewReader(memory.NewReader(contents), 1)
		err := in.Documents(func() error { return c.readDocument(in) })
		c.warnings = append(c.warnings, in.Warnings()...)
		return cmp.Or(err, limits.Metadata.Check(int64(len(c.warnings))))
	}
	data, err := io.ReadAll(io.LimitReader(memory.NewReader(contents), limits.OTLPMessage.Max+1))
	if err := cmp.Or(err, limits.OTLPMessage.Check(int64(len(data)))); err != nil {
		return err
	}
	return c.decode(field{kind: protowire.BytesType, data: data})
}

func (c *converter) decode(whole field) error {
	d := decoder{mismatch: errDamaged, unknown: c.unknown}
	var tables *dictionary
	for f := range d.fields(whole) {
		if f.number == 2 && tables != nil {
			return errors.New("several OpenTelemetry messages follow one another without their lengths; keep one in a file")
		}
		if f.number == 2 {
			tables = d.dictionary(f)
		}
	}
	m := c.startMessage(tables)
	for f := range d.fields(whole) {
		if f.number != 1 {
			continue
		}
		if tables == nil {
			return errNoDictionary
		}
		resource := d.resourceProfiles(f)
		if d.err == nil {
			d.fail(m.add(&resource))
		}
	}
	return cmp.Or(d.err, m.checkLayout())
}
