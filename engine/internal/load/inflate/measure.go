package inflate

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/support/memory"
)

// UsualRatio is above how many times real pprof data inflates.
const UsualRatio = 16

// measureFrom is the inflated size from which an unusual ratio is worth a second look.
const measureFrom = 32 << 20

// An Input is compressed pprof data, all of which will be held in memory. If it inflates
// suspiciously well, it is measured first, which takes no memory and, at such a ratio, little time.
type Input struct {
	r io.Reader
	// again returns the input from its start, or is nil for a stream.
	again    func() io.Reader
	read     int64
	measured bool
	// kept is the start of a stream, for as long as that is short, and later what measuring has read ahead.
	kept []byte
}

// NewInput takes a reader, and for a file what reads it again.
func NewInput(r io.Reader, again func() io.Reader) *Input { return &Input{r: r, again: again} }

func (in *Input) Read(p []byte) (n int, err error) {
	if in.read < int64(len(in.kept)) {
		n = copy(p, in.kept[in.read:])
		in.read += int64(n)
		return n, nil
	}
	n, err = in.r.Read(p)
	in.read += int64(n)
	if in.again == nil && in.read <= 2*measureFrom/UsualRatio {
		in.kept = append(in.kept, p[:n]...)
	} else {
		in.kept = nil
	}
	return n, err
}

// Measure takes how much has come out so far. It returns the whole size once, if it
// has had cause to measure it, and otherwise 0. It fails if that is too much to hold.
func (in *Input) Measure(inflated int64) (size int64, err error) {
	if in.measured || inflated < measureFrom || inflated <= UsualRatio*in.read || in.again == nil && in.kept == nil {
		return 0, nil
	}
	in.measured = true
	if in.again != nil {
		return sizeOf(in.again())
	}
	// A stream cannot be read twice, so what is read ahead is kept for Read. So is its last error.
	rest := &sticky{r: in.r}
	in.r = rest
	ahead := bytes.NewBuffer(in.kept)
	size, err = sizeOf(io.MultiReader(bytes.NewReader(in.kept), io.TeeReader(&readAhead{rest, ahead}, ahead)))
	in.kept = ahead.Bytes()
	return size, err
}

// A readAhead stops once even the usual ratio would pass the limit, or there is no room to keep more.
type readAhead struct {
	r    io.Reader
	kept *bytes.Buffer
}

func (m *readAhead) Read(p []byte) (int, error) {
	if int64(m.kept.Len()) > limits.Size.Max/UsualRatio {
		return 0, errors.New("too long to keep")
	}
	if m.kept.Available() < len(p) {
		if err := memory.Reserve(2 * int64(m.kept.Cap())); err != nil {
			return 0, err
		}
	}
	return m.r.Read(p)
}

// sizeOf returns 0 for data that cannot be read to its end. The caller meets the same damage, and can say where.
func sizeOf(r io.Reader) (size int64, err error) {
	const step = 128 << 20
	contents, damage := Open(r, 64<<10)
	for damage == nil {
		var n int
		n, damage = contents.Discard(step)
		size += int64(n)
		if err := cmp.Or(limits.Size.Check(size), memory.Reserve(size)); err != nil {
			return 0, err
		}
	}
	if !errors.Is(damage, io.EOF) {
		return 0, nil
	}
	return size, nil
}
