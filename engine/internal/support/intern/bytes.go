package intern

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// Bytes numbers distinct byte strings from 0, and keeps a copy of each. The zero
// Bytes is empty. It holds up to 16 GB, which the callers' limits stay well below.
type Bytes struct {
	index Index // of places
	// An entry in a chunk is its number, its length and its bytes, padded to the alignment.
	chunks [][]byte
	places []place // by number
	size   int64

	warming []uint64
	touched byte // keeps the compiler from dropping the reads of Warm
}

// A place is a chunk, and an offset in it in units of the alignment.
type place = uint32

const (
	alignment  = 8
	offsetBits = 17
	chunkSize  = alignment << offsetBits
	headerSize = 8
)

// Len returns how many strings there are.
func (t *Bytes) Len() int { return len(t.places) }

// Size returns the sum of their lengths.
func (t *Bytes) Size() int64 { return t.size }

// At returns a string, which is not to be changed.
func (t *Bytes) At(number uint32) []byte {
	_, text := t.entry(t.places[number])
	return text
}

// Find returns the number of a string, if it is there.
func (t *Bytes) Find(text []byte) (uint32, bool) { return t.find(xxh3.Hash(text), text) }

// Add returns the number of a string, and whether it is new.
func (t *Bytes) Add(text []byte) (number uint32, added bool) {
	hash := xxh3.Hash(text)
	if number, ok := t.find(hash, text); ok {
		return number, false
	}
	size := (headerSize + len(text) + alignment - 1) / alignment * alignment
	last := len(t.chunks) - 1
	if last < 0 || len(t.chunks[last])+size > cap(t.chunks[last]) {
		last++
		t.chunks = append(t.chunks, make([]byte, 0, max(size, min(1024<<min(last, 16), chunkSize))))
	}
	number, offset := uint32(len(t.places)), len(t.chunks[last])
	t.chunks[last] = t.chunks[last][:offset+size]
	entry := t.chunks[last][offset:]
	binary.LittleEndian.PutUint32(entry, number)
	binary.LittleEndian.PutUint32(entry[4:], uint32(len(text)))
	copy(entry[headerSize:], text)

	at := place(last<<offsetBits | offset/alignment)
	t.index.Add(hash, at)
	t.places, t.size = append(t.places, at), t.size+int64(len(text))
	return number, true
}

// Large reports whether the table has outgrown the processor's cache, so that Warm pays.
func (t *Bytes) Large() bool { return t.size > 256<<10 }

// Warm brings what finding these strings will read into the processor's cache.
// One lookup waits for each of its misses in turn; here they all overlap.
func (t *Bytes) Warm(texts [][]byte) {
	if t.Len() == 0 {
		return
	}
	cells := t.warming[:0]
	for _, text := range texts {
		cells = append(cells, xxh3.Hash(text))
	}
	for i, hash := range cells {
		cells[i] = uint64(t.index.First(hash))
	}
	const cacheLine = 64
	for _, cell := range cells {
		at := place(cell)
		chunk, offset := t.chunks[at>>offsetBits], int(at%(1<<offsetBits)*alignment)
		t.touched += chunk[offset] + chunk[min(offset+cacheLine, len(chunk)-1)] + chunk[min(offset+2*cacheLine, len(chunk)-1)]
	}
	t.warming = cells
}

func (t *Bytes) find(hash uint64, text []byte) (number uint32, ok bool) {
	_, ok = t.index.Find(hash, func(at place) bool {
		var stored []byte
		number, stored = t.entry(at)
		return bytes.Equal(stored, text)
	})
	return number, ok
}

func (t *Bytes) entry(at place) (number uint32, text []byte) {
	entry := t.chunks[at>>offsetBits][at%(1<<offsetBits)*alignment:]
	return binary.LittleEndian.Uint32(entry), entry[headerSize:][:binary.LittleEndian.Uint32(entry[4:])]
}
