package index

import (
	"errors"
	"io"

	"proflens/engine/internal/load/limits"
	"proflens/engine/internal/store/events"
	"proflens/engine/internal/support/parallel"
)

// step is how much is read before the decoder is handed it.
const step = 256 << 10

// Read indexes a profile on one core while another reads, and perhaps inflates,
// the rest of it. Expected is its likely size, or 0.
func Read(r io.Reader, expected int64) (x *Index, warnings []string, err error) {
	return ReadWith(r, expected, nil)
}

// ReadWith is Read for what a builder made: its bytes, and its events or nil.
func ReadWith(r io.Reader, expected int64, table *events.Table) (x *Index, warnings []string, err error) {
	return read(r, expected, func(d *decoder) { d.events = table })
}

// ReadAsItIs is Read for a caller that counts on the positions of the samples: no label becomes a time.
func ReadAsItIs(r io.Reader, expected int64) (*Index, error) {
	x, _, err := read(r, expected, func(d *decoder) { d.timeless = true })
	return x, err
}

func read(r io.Reader, expected int64, prepare func(*decoder)) (x *Index, warnings []string, err error) {
	expected = min(expected, limits.Size.Max)
	d := newDecoder(int(expected))
	prepare(d)
	// The channel's length bounds how far reading runs ahead of the limits.
	arrived, refused := make(chan []byte, 32), make(chan struct{})
	data := make([]byte, 0, expected+step)
	err = parallel.Do(2, func(role int) (err error) {
		if role == 0 {
			defer close(arrived)
			data, err = readAll(r, data, arrived, refused)
			return err
		}
		defer close(refused)
		for soFar := range arrived {
			if err := d.feed(soFar); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	return d.finish(data)
}

// readAll appends r to data, and sends all that it has after each step.
func readAll(r io.Reader, data []byte, arrived chan<- []byte, refused <-chan struct{}) ([]byte, error) {
	for sent := 0; ; {
		if len(data) == cap(data) {
			data = regrow(data, int(min(2*int64(len(data)), limits.Size.Max+step)))
		}
		n, err := r.Read(data[len(data):min(cap(data), len(data)+step)])
		data = data[:len(data)+n]
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err == nil && len(data)-sent < step {
			continue
		}
		select {
		case arrived <- data:
			sent = len(data)
		case <-refused:
			return nil, nil // the decoder has the error
		}
		if err != nil || int64(len(data)) > limits.Size.Max {
			return data, nil
		}
	}
}
