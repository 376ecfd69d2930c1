package gotrace

import (
	"bytes"
	"encoding/binary"
)

// The first bytes of the trace's records. A batch holds events, or a part of a table.
const (
	batchRecord        = 1
	stacksRecord       = 2
	stackRecord        = 3
	stringsRecord      = 4
	stringRecord       = 5
	experimentalRecord = 49
	endRecord          = 52

	headerSize   = 16
	largestBatch = 64 << 10
	lost         = "(lost)"
)

// A mender closes a trace that was cut within its first generation. The decoder takes only
// whole ones, and the stacks and strings come last, so those that are missing get stand-ins.
type mender struct {
	out        []byte
	generation uint64
	// has marks the ids that were written, by the record that starts their table.
	has map[byte]map[uint64]bool
}

func mend(cut []byte) []byte {
	if len(cut) <= headerSize {
		return nil
	}
	m := mender{out: bytes.Clone(cut[:headerSize]), has: map[byte]map[uint64]bool{stacksRecord: {}, stringsRecord: {}}}
	c := cursor{data: cut[headerSize:]}
	for len(c.data) > 0 && (c.data[0] == batchRecord || c.data[0] == experimentalRecord) {
		experimental := c.take(1)[0] == experimentalRecord
		if experimental {
			c.take(1)
		}
		generation, thread, time, size := c.number(), c.number(), c.number(), c.number()
		if data := c.take(size); len(data) > 0 && !experimental {
			m.generation = generation
			m.write(thread, time, m.wholeEntries(data))
		}
	}
	// Ids count up from 1, and each takes some bytes to use.
	most := uint64(min(max(len(cut)/4, 1<<12), 1<<18))
	m.fill(stacksRecord, stackRecord, most, "")
	m.fill(stringsRecord, stringRecord, most, lost)
	if string(cut[:len("go 1.26")]) >= "go 1.26" {
		m.out = append(m.out, endRecord)
	}
	return m.out
}

func (m *mender) write(thread, time uint64, data []byte) {
	m.out = append(m.out, batchRecord)
	for _, n := range []uint64{m.generation, thread, time, uint64(len(data))} {
		m.out = binary.AppendUvarint(m.out, n)
	}
	m.out = append(m.out, data...)
}

// wholeEntries returns a table's batch without an entry that is cut, and any other batch as it is.
func (m *mender) wholeEntries(batch []byte) []byte {
	has := m.has[batch[0]]
	if has == nil {
		return batch
	}
	c, whole := cursor{data: batch[1:]}, 1
	for len(c.data) > 0 {
		c.take(1)
		id, length := c.number(), c.number()
		if batch[0] == stringsRecord {
			c.take(length)
		} else {
			const numbersOfFrame = 4
			for n := numbersOfFrame * length; n > 0 && !c.cut; n-- {
				c.number()
			}
		}
		if !c.cut {
			has[id], whole = true, len(batch)-len(c.data)
		}
	}
	return batch[:whole]
}

// fill writes an entry for each missing id: a stack without frames, or a string.
func (m *mender) fill(table, record byte, most uint64, text string) {
	const anyTime = 1 << 62 // the earliest batch gives the trace its start
	batch := []byte{table}
	for id := uint64(1); id <= most; id++ {
		if !m.has[table][id] {
			batch = append(append(binary.AppendUvarint(append(batch, record), id), byte(len(text))), text...)
		}
		if len(batch) > largestBatch/2 || id == most {
			m.write(0, anyTime, batch)
			batch = batch[:1]
		}
	}
}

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
