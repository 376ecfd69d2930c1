package gotrace

import (
	"bytes"
	"encoding/binary"
)

const lost = "(lost)"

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
	for b, ok := c.batch(); ok; b, ok = c.batch() {
		if len(b.data) > 0 && !b.experimental {
			m.generation = b.generation
			m.write(b.thread, b.time, m.wholeEntries(b.data))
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
