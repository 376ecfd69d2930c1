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

	"github.com/google/pprof/profile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"proflens/engine/internal/load/builder"
	"proflens/engine/internal/load/importer/folded"
	"proflens/engine/internal/load/importer/goroutines"
	"proflens/engine/internal/load/importer/jfr"
	"proflens/engine/internal/load/importer/legacy"
	"proflens/engine/internal/load/importer/perfscript"
	"proflens/engine/internal/load/lines"
	"proflens/engine/internal/support/parallel"
)

// HeadSize is how much of an input Claims looks at.
const HeadSize = 64 << 10

// textHeadSize is how much of a text decides its format. The header of
// `perf script --header` on a large machine is longer than HeadSize.
const textHeadSize = 512 << 10

// The Formats of text.
const (
	FoldedFormat = "folded stacks"
	// TwoColumnFormat holds both sides of a comparison: the base, then the new side.
	TwoColumnFormat = "folded stacks in two columns"

	perfFormat       = "perf script"
	legacyFormat     = "legacy text profile"
	goroutinesFormat = "goroutine dump"
	v8Format         = "V8 cpuprofile"
	speedscopeFormat = "speedscope"
)

// A Result is an input converted to pprof.
type Result struct {
	// Data is uncompressed pprof.
	Data     []byte
	Format   string
	Warnings []string
	// FramesRead counts the frames of all samples, and FramesStored those left after sharing.
	FramesRead, FramesStored int64
}

// Claims reports whether Convert can convert or explain the input that starts
// with head. It is false for pprof protobuf, whole or damaged.
func Claims(head []byte) bool {
	return legacy.RecognizesBinary(head) || jfr.Recognizes(head) || explainBinary(head) != nil || isText(head)
}

// Convert reads an input that Claims accepted. The buffer of r must hold HeadSize bytes.
func Convert(ctx context.Context, r *bufio.Reader) (Result, error) {
	head, err := peek(r, HeadSize)
	if err != nil {
		return Result{}, err
	}
	source := cancellable{ctx, r}
	if legacy.RecognizesBinary(head) {
		p, warnings, err := legacy.ReadBinary(source)
		if err != nil {
			return Result{}, err
		}
		return fromProfile("legacy CPU profile", p, warnings)
	}
	if jfr.Recognizes(head) {
		b, warnings, err := jfr.Read(source)
		if err != nil {
			return Result{}, err
		}
		return fromBuilder(ctx, "JFR", b, warnings)
	}
	if err := explainBinary(head); err != nil {
		return Result{}, err
	}
	var result Result
	err = readAhead(lines.WithLineFeeds(transform.NewReader(source, textDecoder())), func(text io.Reader) (err error) {
		result, err = convertText(ctx, bufio.NewReaderSize(text, textHeadSize))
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

func convertText(ctx context.Context, r *bufio.Reader) (Result, error) {
	head, err := peek(r, textHeadSize)
	if err != nil {
		return Result{}, err
	}
	format, err := textFormat(head)
	if err != nil {
		return Result{}, err
	}
	unknown := explainText(head) // now, since head is valid only until r is read
	in := lines.NewReader(r)
	var b *builder.Builder
	switch format {
	case v8Format, speedscopeFormat:
		return convertJSON(ctx, r, format, head[:findJSON(head)])
	case legacyFormat:
		p, err := legacy.ReadText(in)
		if err != nil {
			return Result{}, err
		}
		return fromProfile(format, p, in.Warnings())
	case goroutinesFormat:
		b, err = goroutines.Read(in)
	case perfFormat:
		b, err = perfscript.Read(in, head)
	default:
		b, err = folded.Read(in, head)
		if len(b.SampleTypes) == 2 {
			format = TwoColumnFormat
		}
	}
	if err != nil {
		return Result{}, err
	}
	if in.Samples() == 0 {
		return Result{}, unknown
	}
	return fromBuilder(ctx, format, b, in.Warnings())
}

// textFormat returns the format of the text that starts with head, or an error that says what else it is.
func textFormat(head []byte) (string, error) {
	var otherJSON error
	if start := findJSON(head); start >= 0 {
		format, err := jsonFormat(head[start:])
		if err == nil {
			return format, nil
		}
		otherJSON = err // a service's log may still hold a goroutine dump
	}
	switch {
	case legacy.RecognizesText(head):
		return legacyFormat, nil
	case goroutines.Recognizes(head):
		return goroutinesFormat, nil
	case otherJSON != nil:
		return "", otherJSON
	case markup.Match(head):
	case perfscript.Recognizes(head):
		return perfFormat, nil
	case folded.Recognizes(head) || undecided(head):
		return FoldedFormat, nil
	}
	return "", explainText(head)
}

// IsNoProfile reports whether the input that starts with head is plainly
// something else, such as a program or a page of notes.
func IsNoProfile(head []byte) bool {
	if legacy.RecognizesBinary(head) || !isText(head) {
		return explainBinary(head) != nil
	}
	_, err := textFormat(decode(head))
	return err != nil
}

// undecided reports whether head ends before its first line of substance does, as with a very deep stack.
func undecided(head []byte) bool {
	for line := range bytes.Lines(head) {
		if line[0] != '#' && line[len(line)-1] == '\n' && len(lines.TrimEnd(line)) > 0 {
			return false
		}
	}
	return len(head) >= HeadSize
}

func fromBuilder(ctx context.Context, format string, b *builder.Builder, warnings []string) (Result, error) {
	data, err := b.Bytes(ctx)
	if err != nil {
		return Result{}, err
	}
	read, stored := b.Frames()
	return Result{Data: data, Format: format, Warnings: warnings, FramesRead: read, FramesStored: stored}, nil
}

func fromProfile(format string, p *profile.Profile, warnings []string) (Result, error) {
	var data bytes.Buffer
	if err := p.WriteUncompressed(&data); err != nil {
		return Result{}, err
	}
	var frames int64
	for _, s := range p.Sample {
		frames += int64(len(s.Location))
	}
	return Result{Data: data.Bytes(), Format: format, Warnings: warnings, FramesRead: frames, FramesStored: frames}, nil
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
