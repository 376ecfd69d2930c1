package gotrace

import "encoding/binary"

// The first bytes of the trace's records. A batch holds events, or a part of a table.
const (
	batchRecord        = 1
	stacksRecord       = 2
	stackRecord        = 3
	stringsRecord      = 4
	stringRecord       = 5
	cpuSamplesRecord   = 6
	regionBeginRecord  = 42
	regionEndRecord    = 43
	experimentalRecord = 49
	endRecord          = 52

	headerSize   = 16
	largestBatch = 64 << 10
)

// A cursor gives what is left of its data, and then zeros.
type cursor struct {
	data []byte
	cut  bool
}

func (c *cursor) take(n uint64) []byte {
	c.cut = c.cut || n > uint64(len(c.data))
	taken := c.data[:min(n, uint64(len(c.data)))]
	c.data = c.data[len(taken):]
	return taken
}

func (c *cursor) number() uint64 {
	n, size := binary.Uvarint(c.data)
	if size <= 0 {
		c.data, c.cut = nil, true
		return 0
	}
	c.data = c.data[size:]
	return n
}

// A rawBatch is a batch that has not been decoded.
type rawBatch struct {
	experimental             bool
	generation, thread, time uint64
	data                     []byte
}

// batch takes as much of a batch as there is, and reports false if something else comes next.
func (c *cursor) batch() (rawBatch, bool) {
	if len(c.data) == 0 || c.data[0] != batchRecord && c.data[0] != experimentalRecord {
		return rawBatch{}, false
	}
	b := rawBatch{experimental: c.take(1)[0] == experimentalRecord}
	if b.experimental {
		c.take(1)
	}
	b.generation, b.thread, b.time = c.number(), c.number(), c.number()
	b.data = c.take(c.number())
	return b, true
}
