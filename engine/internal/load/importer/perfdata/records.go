package perfdata

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zstd"
)

// The kinds of record, from the kernel's perf_event.h and, from 64 on, from perf itself.
const (
	recordMmap          = 1
	recordLost          = 2
	recordComm          = 3
	recordExit          = 4
	recordThrottle      = 5
	recordFork          = 7
	recordSample        = 9
	recordMmap2         = 10
	recordLostSamples   = 13
	recordSwitch        = 14
	recordSwitchCPUWide = 15
	recordKsymbol       = 17
	recordAttr          = 64
	recordEventType     = 65
	recordTracingData   = 66
	recordBuildID       = 67
	recordAuxtrace      = 71
	recordEventUpdate   = 78
	recordFeature       = 80
	recordCompressed    = 81
	recordCompressed2   = 83
	// simpleperf's own kinds follow this one.
	simpleperfRecords = 1 << 15
	recordEventIDs    = simpleperfRecords + 6
	lastRecordKind    = 1 << 16
)

const recordHeadSize = 8

// A record is valid until the next one is read.
type record struct {
	kind uint32
	misc uint16
	body []byte
}

// A mode is what the processor was running.
type mode uint16

const (
	modeKernel mode = 1
	modeUser   mode = 2
	// modeForeign stands for a hypervisor or a guest.
	modeForeign mode = 3
)

func (r record) mode() mode { return min(mode(r.misc&7), modeForeign) }

// A damage is a place where the records stop making sense. Those before it are good.
type damage string

func (d damage) Error() string { return string(d) }

const (
	errCut       damage = "ends within a record"
	errNotRecord damage = "has something that is not a record"
)

// A scanner cuts a stream into records.
type scanner struct {
	in *bufio.Reader
	// offset is that of the next record.
	offset int64
}

func newScanner(r io.Reader) *scanner {
	const size = 128 << 10 // twice the largest record
	return &scanner{in: bufio.NewReaderSize(r, size)}
}

// next returns io.EOF after the last record.
func (s *scanner) next() (record, error) {
	head, err := s.in.Peek(recordHeadSize)
	if err != nil {
		if len(head) == 0 {
			return record{}, err
		}
		return record{}, cutIfEnded(err)
	}
	r := record{kind: order.Uint32(head), misc: order.Uint16(head[4:])}
	size := int(order.Uint16(head[6:]))
	if r.kind > simpleperfRecords {
		size |= int(r.misc&math.MaxInt16) << 16 // these have the upper half of their size in place of flags
	}
	if size < recordHeadSize || r.kind == 0 || r.kind > lastRecordKind {
		return record{}, errNotRecord
	}
	whole, err := s.in.Peek(min(size, s.in.Size()))
	if err != nil {
		return record{}, cutIfEnded(err)
	}
	r.body = whole[recordHeadSize:]
	// Two kinds are followed by data that their size does not count. simpleperf does count its tracing data.
	const bareTracingSize = 16
	if f := (fields{rest: r.body}); size > s.in.Size() {
		r.body = nil // none that is read is so large
	} else if r.kind == recordTracingData && size <= bareTracingSize {
		size += int(f.u32())
		r.body, _ = s.in.Peek(min(size, s.in.Size())) // if it is cut short, Discard says so
	} else if r.kind == recordAuxtrace {
		size, r.body = size+int(min(f.u64(), math.MaxInt32)), nil
	}
	if _, err := s.in.Discard(size); err != nil {
		return record{}, cutIfEnded(err)
	}
	s.offset += int64(size)
	return r, nil
}

func cutIfEnded(err error) error {
	if errors.Is(err, io.EOF) {
		return errCut
	}
	return err
}

// A walk visits the records of one file, plain and compressed.
type walk struct {
	*scanner
	visit func(record) error
	// packed is what is left of the last compressed record.
	packed []byte
	// packedSize counts the compressed bytes so far, and ended is why there are no more.
	packedSize int64
	ended      error
}

// walkRecords returns how many bytes of r were whole records.
func walkRecords(r io.Reader, visit func(record) error) (int64, error) {
	w := &walk{scanner: newScanner(r), visit: visit}
	w.advance()
	if w.ended == nil {
		if err := w.inflate(); err != nil && (w.ended == nil || errors.Is(w.ended, io.EOF)) {
			return w.offset, err
		}
	}
	if errors.Is(w.ended, io.EOF) {
		return w.offset, nil
	}
	return w.offset, w.ended
}

// advance visits the plain records up to the next compressed one.
func (w *walk) advance() {
	for len(w.packed) == 0 && w.ended == nil {
		r, err := w.next()
		switch {
		case err != nil:
			w.ended = err
		case r.kind == recordCompressed:
			w.packed = r.body
		case r.kind == recordCompressed2:
			f := fields{rest: r.body}
			w.packed = f.bytes(f.u64())
		default:
			w.ended = w.visit(r)
		}
	}
}

// Read gives the contents of the compressed records, which together are one zstd stream.
func (w *walk) Read(p []byte) (int, error) {
	w.advance()
	if len(w.packed) == 0 {
		return 0, io.EOF
	}
	n := copy(p, w.packed)
	w.packed = w.packed[n:]
	w.packedSize += int64(n)
	return n, nil
}

func (w *walk) inflate() error {
	const largestWindow = 128 << 20 // that of perf's highest level
	decoder, err := zstd.NewReader(w, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return err
	}
	defer decoder.Close()
	inner := newScanner(unclosed{decoder})
	for {
		r, err := inner.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := inflation.Check(inner.offset / max(w.packedSize, 1<<14)); err != nil {
			return err
		}
		if err := w.visit(r); err != nil {
			return err
		}
	}
}

// unclosed reads a zstd stream that has no end mark, since perf writes none.
type unclosed struct{ *zstd.Decoder }

func (u unclosed) Read(p []byte) (int, error) {
	n, err := u.Decoder.Read(p)
	switch {
	case err == nil:
		return n, nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return n, io.EOF
	}
	return n, damage(fmt.Sprintf("has a damaged compressed record (%v)", err))
}
