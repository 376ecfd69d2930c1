// Package inflate undoes gzip, zstd and lz4, going by magic bytes.
package inflate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"proflens/engine/internal/load/limits"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	lz4Magic  = "\x04\x22\x4d\x18"
	// zstdWindow is what the zstd program decodes without being asked for more.
	zstdWindow = 128 << 20
)

// Contents are what lies under all layers of compression.
type Contents struct {
	*bufio.Reader
	// Layers names the formats from the outside in.
	Layers []string
	input  *sticky
}

// Inflated returns how many bytes have come out so far.
func (c Contents) Inflated() int64 { return c.input.count }

// Open returns the contents of r, buffered to the given size.
func Open(r io.Reader, buffer int) (Contents, error) {
	var layers []string
	for {
		input := &sticky{r: r}
		contents := bufio.NewReaderSize(input, buffer)
		magic, err := contents.Peek(len(zstdMagic))
		if err != nil && !errors.Is(err, io.EOF) {
			return Contents{}, err
		}
		var next layer
		switch {
		case bytes.HasPrefix(magic, []byte(gzipMagic)):
			next = layer{"gzip", &members{input: contents}}
		case string(magic) == lz4Magic:
			next = layer{"lz4", lz4.NewReader(contents)}
		case string(magic) == zstdMagic:
			// With a concurrency of 1 the decoder starts no goroutine, so it needs no Close.
			z, err := zstd.NewReader(contents, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindow))
			if err != nil {
				return Contents{}, err
			}
			next = layer{"zstd", z}
		default:
			return Contents{contents, layers, input}, nil
		}
		r, layers = next, append(layers, next.name)
		if err := limits.Wrappers.Check(int64(len(layers))); err != nil {
			return Contents{}, err
		}
	}
}

// A layer names its format in the errors of a decompressor.
type layer struct {
	name string
	r    io.Reader
}

func (l layer) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	switch {
	case err == nil || err == io.EOF: //nolint:errorlint // only the bare value ends a stream
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("the %s data is truncated: it ends too early", l.name)
	default:
		err = fmt.Errorf("cannot read the %s data: %w", l.name, err)
	}
	return n, err
}

// sticky repeats an error, which bufio's Peek reports once and then forgets.
type sticky struct {
	r     io.Reader
	err   error
	count int64
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
		s.count += int64(n)
	}
	return n, s.err
}

// members reads gzip members one after another, and allows padding after the last.
type members struct {
	input  *bufio.Reader
	member gzip.Reader
	inside bool
}

func (m *members) Read(p []byte) (int, error) {
	if !m.inside {
		if magic, _ := m.input.Peek(len(gzipMagic)); string(magic) != gzipMagic {
			return 0, m.padding()
		}
		if err := m.member.Reset(m.input); err != nil {
			return 0, err
		}
		m.member.Multistream(false)
		m.inside = true
	}
	n, err := m.member.Read(p)
	if errors.Is(err, io.EOF) {
		m.inside, err = false, nil
	}
	return n, err
}

// padding reads the zeros and white space that a tape, an editor or a server adds.
func (m *members) padding() error {
	for n := int64(0); ; n++ {
		b, err := m.input.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 && b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return errors.New("other data follows its end")
		}
		if err := limits.Padding.Check(n); err != nil {
			return err
		}
	}
}
