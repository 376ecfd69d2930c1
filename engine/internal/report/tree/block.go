package tree

import (
	"encoding/binary"
	"math/bits"

	"proflens/engine/internal/query/view"
)

// A block holds frames in as few bits as they need, since they are most of a tree's memory.
// Each is its position, and below that a bit for whether it was inlined.
type block struct {
	data  []byte
	width int
}

func newBlock(size, frames int) block {
	width := bits.Len(uint(frames)) + 1
	return block{make([]byte, size*width/8+1+8), width} // a word can be read at any frame
}

// put writes frames after all that were written before. Moved renumbers them, unless it is nil.
func (b block) put(at int, frames, moved []uint32) {
	offset, filled := at*b.width/8, uint(at*b.width%8)
	word := uint64(b.data[offset])
	for _, frame := range frames {
		position, inlined := frame&^view.Inlined, min(frame&view.Inlined, 1)
		if moved != nil {
			position = moved[position]
		}
		word |= uint64(position<<1|inlined) << (filled % 64)
		binary.LittleEndian.PutUint64(b.data[offset:], word)
		filled += uint(b.width)
		offset, word, filled = offset+int(filled/8), word>>(filled&^7%64), filled%8
	}
}

// get returns a frame, with a bit of view.Inlined if it was.
func (b block) get(at int) uint32 {
	bit := uint(at * b.width)
	packed := uint32(binary.LittleEndian.Uint64(b.data[bit/8:]) >> (bit % 8) & (1<<(uint(b.width)%64) - 1))
	return packed>>1 | packed&1*view.Joined
}
