package memory

import "io"

// A Gauge checks the memory of work that takes it bit by bit. It asks the system seldom while much
// is left, and never for small work. The zero value is ready, and is for one goroutine.
type Gauge struct {
	// copies is for work that grows slices with append: the gauge
	// then keeps room for a larger copy of all that the work has taken.
	copies bool

	// next is the progress, beyond firstCheck, at which to check again.
	next int64
	// start is the least memory that was in use at a check.
	start int64
	err   error
}

const firstCheck = 1 << 20

// Check takes how far the work has come, in bytes that it has read or stored. Once it has failed, it always does.
func (g *Gauge) Check(progress int64) error {
	if progress-firstCheck < g.next {
		return nil
	}
	return g.measure(progress)
}

func (g *Gauge) measure(progress int64) error {
	if g.err != nil {
		return g.err
	}
	var spare int64
	spare, g.err = check(func(used int64) need {
		if g.start == 0 || used < g.start {
			g.start = used
		}
		if !g.copies {
			return need{}
		}
		grown := (used - g.start) * 5 / 4 // as append grows a large slice
		return need{grown, grown}
	})
	// A byte of progress takes far fewer bytes of memory than this. Other processes take memory too, so steps stay short.
	const mostPerByte, shortest, longest = 64, 256 << 10, 16 << 20
	if g.err == nil {
		g.next = progress - firstCheck + min(max(spare/mostPerByte, shortest), longest)
	}
	return g.err
}

// A Reader fails when whatever reads from it runs short of memory.
type Reader struct {
	r     io.Reader
	read  int64
	gauge Gauge
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader { return &Reader{r: r, gauge: Gauge{copies: true}} }

func (r *Reader) Read(p []byte) (int, error) {
	if err := r.gauge.Check(r.read); err != nil {
		return 0, err
	}
	n, err := r.r.Read(p[:min(len(p), firstCheck)]) // so that the gauge has its turn
	r.read += int64(n)
	return n, err
}

// Err returns the lack of memory with which Read has failed, if any.
func (r *Reader) Err() error { return r.gauge.err }
