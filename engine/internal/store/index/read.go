package index

import (
	"errors"
	"io"
	"runtime"
	"sync/atomic"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/pages"
	"proflens/engine/internal/support/parallel"
)

// step is how much is read before the decoder is handed it.
const step = 256 << 10

// A Measure is told how much has been read. It returns the size of the whole when it has learnt that, and otherwise 0.
type Measure func(soFar int64) (whole int64, err error)

// Read indexes a profile on one core while another reads, and perhaps inflates,
// the rest of it. Expected is its likely size, or 0. Measure may be nil.
func Read(r io.Reader, expected int64, measure Measure) (x *Index, warnings []string, err error) {
	return read(r, expected, measure, func(*decoder) {})
}

// ReadWith is Read for what a builder made: its bytes, and its events or nil.
func ReadWith(r io.Reader, expected int64, table *events.Table) (x *Index, warnings []string, err error) {
	return read(r, expected, nil, func(d *decoder) { d.events = table })
}

// ReadAsItIs is Read for a caller that counts on the positions of the samples: no label becomes a time.
func ReadAsItIs(r io.Reader, expected int64) (*Index, error) {
	x, _, err := read(r, expected, nil, func(d *decoder) { d.timeless = true })
	return x, err
}

// reads counts the profiles that are being read, each of which can keep two cores busy.
var reads atomic.Int32

// An arrival is all that has been read so far, and the likely size of the whole.
type arrival struct {
	data     []byte
	expected int64
}

func read(r io.Reader, expected int64, measure Measure, prepare func(*decoder)) (x *Index, warnings []string, err error) {
	reads.Add(1)
	defer reads.Add(-1)
	expected = min(expected, limits.Size.Max)
	d := newDecoder(int(expected))
	prepare(d)
	// The channel's length bounds how far reading runs ahead of the limits.
	arrived, refused := make(chan arrival, 32), make(chan struct{})
	var data []byte
	err = parallel.Do(2, func(role int) (err error) {
		if role == 0 {
			defer close(arrived)
			data, err = readAll(r, expected, measure, arrived, refused)
			return err
		}
		defer close(refused)
		for soFar := range arrived {
			d.expected = int(soFar.expected)
			// With a core to itself and nothing else to do, the decoder spares the reader its page faults.
			if len(arrived) == 0 && 2*int(reads.Load()) <= runtime.GOMAXPROCS(0) {
				const ahead = 4 * step
				unfilled := soFar.data[len(soFar.data):cap(soFar.data)]
				pages.Prefault(unfilled[:min(len(unfilled), ahead, max(0, d.expected-len(soFar.data)))])
			}
			if err := d.feed(soFar.data); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	err = parallel.Guard(func() (err error) {
		x, warnings, err = d.finish(data)
		return err
	})
	return x, warnings, err
}

// readAll reads r, and sends all that it has after each step.
func readAll(r io.Reader, expected int64, measure Measure, arrived chan<- arrival, refused <-chan struct{}) ([]byte, error) {
	data := memory.Grow([]byte{}, int(expected+step))
	for sent := 0; ; {
		if len(data) == cap(data) {
			data = memory.Grow(data, int(min(2*int64(len(data)), limits.Size.Max+step)))
		}
		n, err := r.Read(data[len(data):min(cap(data), len(data)+step)])
		data = data[:len(data)+n]
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err == nil && len(data)-sent < step {
			continue
		}
		if err == nil && measure != nil {
			whole, err := measure(int64(len(data)))
			if err != nil {
				return nil, err
			}
			if whole > expected {
				data, expected = memory.Grow(data, int(max(whole, int64(len(data)))+step)), whole
			}
		}
		select {
		case arrived <- arrival{data, expected}:
			sent = len(data)
		case <-refused:
			return nil, nil // the decoder has the error
		}
		if err != nil || int64(len(data)) > limits.Size.Max {
			return data, nil
		}
	}
}
