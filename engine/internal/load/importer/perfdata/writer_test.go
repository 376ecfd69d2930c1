package perfdata_test

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// A writer makes a recording in pipe mode, for what perf cannot be made to record.
// It has one event, cpu-clock, whose samples have a thread, a time, a period and a call chain.
type writer struct {
	data []byte
	// registers is the set that samples carry, with a copy of the stack; 0 for neither.
	registers uint64
}

const (
	user     = 2
	userMark = 1<<64 - 512
)

func words(values ...uint64) []byte { return must(binary.Append(nil, binary.LittleEndian, values)) }

func pair(low, high int) uint64 { return uint64(low) | uint64(high)<<32 }

func padded(text string) []byte { return append([]byte(text), make([]byte, 8-len(text)%8)...) }

func newWriter(registers uint64) *writer {
	const software, attrSize, sampleIDAll = 1, 128, 1 << 18
	layout := uint64(0x127)
	if registers != 0 {
		layout |= 0x3000
	}
	w := &writer{data: append([]byte("PERFILE2"), words(16)...), registers: registers}
	w.record(64, 0, words(pair(software, attrSize), 0, 1, layout, 0, sampleIDAll, 0, 0, 0, 0, registers, 0, 0, 0, 0, 0))
	return w
}

func (w *writer) record(kind, misc int, parts ...[]byte) {
	size := 8
	for _, part := range parts {
		size += len(part)
	}
	w.data = append(w.data, words(pair(kind, misc|size<<16))...)
	for _, part := range parts {
		w.data = append(w.data, part...)
	}
}

func stamp(time uint64, pid int) []byte { return words(pair(pid, pid), time) }

func (w *writer) rename(time uint64, pid int, name string) {
	w.record(3, 0, words(pair(pid, pid)), padded(name), stamp(time, pid))
}

func (w *writer) exec(time uint64, pid int, name string) {
	w.record(3, 1<<13, words(pair(pid, pid)), padded(name), stamp(time, pid))
}

func (w *writer) fork(time uint64, pid, parent int) {
	w.record(7, 0, words(pair(pid, parent), pair(pid, parent), time), stamp(time, pid))
}

func (w *writer) mmap(time uint64, pid int, start, size, offset uint64, path, buildID string) {
	id := append([]byte{byte(len(buildID) / 2), 0, 0, 0}, must(hex.DecodeString(buildID))...)
	id = append(id, make([]byte, 24-len(id))...)
	w.record(10, user|1<<14, words(pair(pid, pid), start, size, offset), id, words(0), padded(path), stamp(time, pid))
}

// sample takes a call chain, leaf first.
func (w *writer) sample(time uint64, pid int, chain ...uint64) {
	w.record(9, user, words(chain[0], pair(pid, pid), time, 1000, uint64(1+len(chain)), userMark), words(chain...))
}

// rawSample takes what --call-graph dwarf records.
func (w *writer) rawSample(time uint64, pid int, pc uint64, registers []uint64, stack []byte) {
	const abi64 = 2
	size := words(uint64(len(stack)))
	w.record(9, user, words(pc, pair(pid, pid), time, 1000, 0, abi64), words(registers...), size, stack, size)
}

// headSize is that of the header and the event's record.
const headSize = 16 + 8 + 128

// asFile returns the recording as perf writes it to a file, with no features.
func (w *writer) asFile() []byte {
	const header, attr = 104, 128 + 16
	records := w.data[headSize:]
	start := words(header, attr, header, attr, header+attr, uint64(len(records)), 0, 0, 0, 0, 0, 0)
	return slices.Concat(w.data[:8], start, w.data[24:headSize], words(0, 0), records)
}

// compressed returns the recording as one zstd stream, cut into small records of a kind.
func (w *writer) compressed(kind int) []byte {
	packed := &writer{data: slices.Clone(w.data[:headSize])}
	for part := range slices.Chunk(must(zstd.NewWriter(nil)).EncodeAll(w.data[headSize:], nil), 50) {
		if kind == 83 {
			packed.record(kind, 0, words(uint64(len(part))), padded(string(part)))
		} else {
			packed.record(kind, 0, part)
		}
	}
	return packed.data
}
