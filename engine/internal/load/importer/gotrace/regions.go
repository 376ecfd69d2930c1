package gotrace

import (
	"bufio"
	"encoding/binary"
	"io"

	"golang.org/x/exp/trace"
)

// argumentCounts says how many numbers follow the first byte of each timed event, from Go 1.22 on.
var argumentCounts = [256]uint8{
	9: 3, 3, 1, 4, 3, // processors
	14: 4, 2, 3, 1, 1, 3, 3, 4, 3, 1, 1, 4, // goroutines
	26: 3, 1, 2, 3, 2, 2, 2, 3, 2, 2, 1, 2, 2, // stops of the world, and the collector
	39: 2, 5, 3, 4, 4, 5, // labels, tasks, regions and logs
	45: 3, 3, 4, 5, // coroutines, and a status with a stack
	128: 4, 4, 2, 3, 3, 2, 3, 3, 2, // GODEBUG=traceallocfree=1
}

// A regionFilter lets regions end in any order. The runtime allows that, but the decoder
// gives up at the first end that is not that of the innermost region. It accepts any end
// while no region is open, so the filter rewrites each beginning as an end, which has the
// same arguments, and remembers which were beginnings.
type regionFilter struct {
	r *bufio.Reader
	// ready is the part of the current batch that has not been read yet.
	ready []byte
	// begins has an entry for each region event still to be decoded. The decoder keeps each thread's events in order.
	begins map[trace.ThreadID][]bool
	// The filter has started once the header has passed, and is off from the first data that is no batch.
	started, off bool
	// hasBatches is set for a trace of Go 1.22 or later.
	hasBatches bool
	// sawSamples is set once a batch of CPU samples has passed, which is before any event of its generation is decoded.
	sawSamples bool
}

func newRegionFilter(r io.Reader) *regionFilter {
	return &regionFilter{r: bufio.NewReaderSize(r, 4*largestBatch), begins: map[trace.ThreadID][]bool{}}
}

func (f *regionFilter) Read(p []byte) (int, error) {
	if len(f.ready) == 0 && !f.off {
		f.ready = f.next()
		f.off = len(f.ready) == 0
		_, _ = f.r.Discard(len(f.ready)) // these bytes are in the buffer
	}
	if f.off {
		return f.r.Read(p)
	}
	n := copy(p, f.ready)
	f.ready = f.ready[n:]
	return n, nil
}

// next returns the header or the next batch, rewritten, or nothing if neither comes next.
// An error of the input is left to Read, which meets it again.
func (f *regionFilter) next() []byte {
	const longestBatchHeader = 2 + 4*binary.MaxVarintLen64
	data, _ := f.r.Peek(longestBatchHeader + largestBatch)
	switch {
	case !f.started:
		f.started = true
		if len(data) < headerSize || string(data[:len("go 1.22")]) < "go 1.22" {
			return nil // older traces have no batches, and their decoder takes regions as they come
		}
		f.hasBatches = true
		return data[:headerSize]
	case len(data) > 0 && data[0] == endRecord:
		return data[:1]
	}
	c := cursor{data: data}
	b, ok := c.batch()
	if !ok || c.cut {
		return nil
	}
	if !b.experimental && len(b.data) > 0 {
		f.sawSamples = f.sawSamples || b.data[0] == cpuSamplesRecord
		f.rewrite(trace.ThreadID(b.thread), b.data)
	}
	return data[:len(data)-len(c.data)]
}

// rewrite stops at once in a batch that holds a table, since that starts with no timed event.
func (f *regionFilter) rewrite(thread trace.ThreadID, events []byte) {
	for at := 0; at < len(events) && argumentCounts[events[at]] > 0; {
		record := events[at]
		if record == regionBeginRecord || record == regionEndRecord {
			f.begins[thread] = append(f.begins[thread], record == regionBeginRecord)
			events[at] = regionEndRecord
		}
		at++
		for left := argumentCounts[record]; left > 0 && at < len(events); at++ {
			left -= ^events[at] >> 7 // a number ends with a byte below 0x80
		}
	}
}

// isBeginning says what a region event was before it was rewritten. It must be called for each, in order.
func (f *regionFilter) isBeginning(e *trace.Event) bool {
	waiting := f.begins[e.Thread()]
	if len(waiting) == 0 {
		return e.Kind() == trace.EventRegionBegin
	}
	f.begins[e.Thread()] = waiting[1:]
	return waiting[0]
}
