// Package importer recognizes the inputs that are not pprof protobuf. It
// converts those that are profiles, and says what the others are.
package importer

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"proflens/engine/internal/load/importer/format"
	"proflens/engine/internal/load/lines"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/parallel"
)

// HeadSize is how much of an input Claims looks at.
const HeadSize = 64 << 10

// textHeadSize is how much of a text decides its format. The header of
// `perf script --header` on a large machine is longer than HeadSize.
const textHeadSize = 512 << 10

// A Result is an input converted to pprof.
type Result struct {
	// Data is uncompressed pprof.
	Data []byte
	// Events has the times of the samples, or is nil.
	Events   *events.Table
	Format   string
	Warnings []string
	format.Needs
	// FramesRead counts the frames of all samples, and FramesStored those left after sharing.
	FramesRead, FramesStored int64
}

// Claims reports whether Convert can convert or explain the input that starts
// with head. It is false for pprof protobuf, whole or damaged.
func Claims(head []byte) bool {
	return recognize(Binary, head) != nil || explainBinary(head) != nil || isText(head)
}

// Convert reads an input that Claims accepted. The buffer of r must hold HeadSize bytes.
func Convert(ctx context.Context, r *bufio.Reader, place format.Place) (Result, error) {
	head, err := peek(r, HeadSize)
	if err != nil {
		return Result{}, err
	}
	stream := memory.NewReader(cancellable{ctx, r})
	result, err := convertStream(ctx, stream, head, place)
	if err := stream.Err(); err != nil {
		return Result{}, err // a reader may have taken it for the end of a damaged file
	}
	return result, err
}

func convertStream(ctx context.Context, stream io.Reader, head []byte, place format.Place) (Result, error) {
	if f := recognize(Binary, head); f != nil {
		out, err := f.read(ctx, format.Input{Stream: stream, Head: head, Place: place})
		if err != nil {
			return Result{}, err
		}
		return f.encode(ctx, out)
	}
	if err := explainBinary(head); err != nil {
		return Result{}, err
	}
	var result Result
	err := readAhead(lines.WithLineFeeds(transform.NewReader(stream, textDecoder())), func(text io.Reader) (err error) {
		result, err = convertText(ctx, bufio.NewReaderSize(text, textHeadSize), format.Place{Path: place.Path})
		return err
	})
	return result, err
}

// readAhead inflates and decodes the next block of r on one core while use parses the last on another.
func readAhead(r io.Reader, use func(io.Reader) error) error {
	out, in := io.Pipe()
	return parallel.Do(2, func(role int) error {
		if role == 0 {
			defer func() { _ = out.Close() }()
			return use(out)
		}
		defer func() { _ = in.Close() }()
		block := bufio.NewWriterSize(in, textHeadSize/2)
		_, err := block.ReadFrom(r)
		return in.CloseWithError(cmp.Or(block.Flush(), err))
	})
}

func textDecoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func convertText(ctx context.Context, r *bufio.Reader, place format.Place) (Result, error) {
	head, err := peek(r, textHeadSize)
	if err != nil {
		return Result{}, err
	}
	f, err := textFormat(head)
	if err != nil {
		return Result{}, err
	}
	input := format.Input{Head: head, Place: place}
	if f.Syntax == JSON {
		return f.convertJSON(ctx, r, input)
	}
	unknown := explainText(head) // first, since head is valid only until r is read
	input.Lines = lines.NewReader(r)
	out, err := f.read(ctx, input)
	if err != nil {
		return Result{}, err
	}
	if f.unmarked && input.Lines.Samples() == 0 {
		return Result{}, unknown
	}
	out.Warnings = append(input.Lines.Warnings(), out.Warnings...)
	return f.encode(ctx, out)
}

// textFormat returns the format of the text that starts with head, or an error that says what else it is.
func textFormat(head []byte) (*Format, error) {
	if f := recognize(JSON, jsonHead(head)); f != nil {
		return f, nil
	}
	// A marked format counts even amid other text: a service's JSON log may hold a goroutine dump.
	f := recognize(Lines, head)
	if f == nil || f.unmarked && explainKnownText(head) != nil {
		return nil, explainText(head)
	}
	return f, nil
}

// IsNoProfile reports whether the input that starts with head is plainly
// something else, such as a program or a page of notes.
func IsNoProfile(head []byte) bool {
	if recognize(Binary, head) != nil {
		return false
	}
	if !isText(head) {
		return explainBinary(head) != nil
	}
	_, err := textFormat(decode(head))
	return err != nil
}

// encode turns what the format's reader gave into pprof bytes.
func (f *Format) encode(ctx context.Context, out format.Output) (result Result, err error) {
	result = Result{Format: cmp.Or(out.Name, f.Name), Warnings: out.Warnings, Needs: out.Needs}
	if out.Builder != nil {
		out.Builder.SeparateNamesakes()
		result.Data, err = out.Builder.Bytes(ctx)
		if err != nil {
			return Result{}, err
		}
		result.Events = out.Builder.Events()
		result.FramesRead, result.FramesStored = out.Builder.Frames()
		return result, nil
	}
	for _, s := range out.Profile.Sample {
		result.FramesRead += int64(len(s.Location))
	}
	var data bytes.Buffer
	err = out.Profile.WriteUncompressed(&data)
	result.Data, result.FramesStored = data.Bytes(), result.FramesRead
	return result, err
}

func peek(r *bufio.Reader, size int) ([]byte, error) {
	head, err := r.Peek(size)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading: %w", err)
	}
	return head, nil
}

// cancellable stops every importer at its next read.
type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
