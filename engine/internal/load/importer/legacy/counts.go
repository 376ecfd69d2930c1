package legacy

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/google/pprof/profile"

	"proflens/internal/lazy"
	"proflens/internal/units"
)

var (
	statedTotal = lazy.Regexp(`^(?:heap profile: *(\d+):|\S+ profile: total (\d+)$)`)
	firstNumber = lazy.Regexp(`^-?\d+`)
)

// counts holds a text's samples against what its header says of them.
type counts struct {
	stated, found int64
	mutex         bool
	// fraction is Go's: one contention in so many was recorded.
	fraction int64
}

func (c *counts) readHeader(line []byte) {
	c.mutex = bytes.HasPrefix(line, []byte("--- mutex:"))
	if m := statedTotal().FindSubmatch(line); m != nil {
		c.stated, _ = strconv.ParseInt(string(m[1])+string(m[2]), 10, 64) // too many digits give the largest number
	}
}

// readFraction takes the line that states Go's mutex fraction, by which pprof would always multiply.
func (c *counts) readFraction(line []byte) bool {
	number, ok := bytes.CutPrefix(line, []byte("sampling period="))
	if !ok || !c.mutex {
		return false
	}
	c.fraction, _ = strconv.ParseInt(string(number), 10, 32) // what is no number scales nothing
	return true
}

func (c *counts) readSample(line []byte) {
	n, _ := strconv.ParseInt(string(firstNumber().Find(line)), 10, 64) // pprof refuses a bad one
	c.found += n
}

func (c *counts) checkTotal() []string {
	if c.found >= c.stated {
		return nil
	}
	return []string{fmt.Sprintf("the header promises a count of %s, but the samples add up to %s; the file may be cut off",
		units.Count(c.stated), units.Count(c.found))}
}

// scaleMutex applies the fraction unless the runtime has, as it does since Go 1.20.
// The text does not name its Go, but then every count is a multiple of the fraction.
func (c *counts) scaleMutex(p *profile.Profile) []string {
	if c.fraction <= 1 {
		return nil
	}
	for _, s := range p.Sample {
		if s.Value[0]%c.fraction != 0 {
			p.Scale(float64(c.fraction))
			p.Period = c.fraction
			return []string{fmt.Sprintf("the values were multiplied by the mutex fraction of %d, as Go before 1.20 needs, since the counts are not multiples of it; "+
				"if a newer program changed its fraction while it ran, they are too high, and its protobuf profile is right", c.fraction)}
		}
	}
	return nil
}
