// Package stacktable stores each distinct stack once, in a trie of frames.
package stacktable

import (
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"proflens/engine/internal/support/intern"
)

// An ID names a stack. ID 0 is the empty stack.
type ID uint32

// A node is a stack: its leaf frame, and the stack of that frame's callers.
type node struct {
	parent ID
	frame  uint32
}

// above returns the parent of the node with an id. That is mostly the node before,
// and a branch on it lets the processor go on without waiting for the read.
func (n node) above(id ID) ID {
	id--
	if n.parent != id {
		return n.parent
	}
	return id
}

// Nodes lie in pages, so that growing copies nothing.
const pageSize = 1 << 13

// A Table gives equal stacks one ID, and shares the callers that stacks have in common.
type Table struct {
	pages []*[pageSize]node
	next  ID
	// branches finds the children that do not directly follow their parent. The
	// new frames of a stack are stored in a row, so it adds one entry at most.
	branches intern.Index
	// whole spares a recurring stack the search from the root.
	whole   intern.Index
	warming []uint64
}

// New returns a table that holds the empty stack.
func New() *Table {
	t := &Table{}
	t.add(node{})
	return t
}

// Len returns the number of frames stored.
func (t *Table) Len() int64 { return int64(t.next) - 1 }

// Intern returns the ID of a stack, given leaf first.
func (t *Table) Intern(stack []uint32) ID {
	if len(stack) == 0 {
		return 0
	}
	return t.intern(stack, hashOf(stack))
}

func hashOf(stack []uint32) uint64 {
	return xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(stack))), 4*len(stack)))
}

// Warm brings what interning these stacks will read into the processor's cache,
// a step for all of them at a time, so that the misses overlap.
func (t *Table) Warm(stacks [][]uint32) {
	t.warming = t.warming[:0]
	for _, stack := range stacks {
		t.warming = append(t.warming, hashOf(stack))
	}
	for i, hash := range t.warming {
		t.warming[i] = uint64(t.whole.First(hash))
	}
	for range warmSteps {
		for i, id := range t.warming {
			t.warming[i] = uint64(t.at(ID(id)).parent)
		}
	}
}

// warmSteps is how far up from each leaf Warm goes. Nearer the root, nodes are shared and so at hand.
const warmSteps = 16

func (t *Table) intern(stack []uint32, hash uint64) ID {
	if id, ok := t.whole.Find(hash, func(id uint32) bool { return t.holds(ID(id), stack) }); ok {
		return ID(id)
	}
	id := t.insert(stack)
	t.whole.Add(hash, uint32(id))
	return id
}

// Append appends the frames of a stack to dst, leaf first.
func (t *Table) Append(dst []uint32, id ID) []uint32 {
	for id != 0 {
		n := t.at(id)
		dst, id = append(dst, n.frame), n.above(id)
	}
	return dst
}

func (t *Table) holds(id ID, stack []uint32) bool {
	for _, frame := range stack {
		n := t.at(id)
		if id == 0 || n.frame != frame {
			return false
		}
		id = n.above(id)
	}
	return id == 0
}

func (t *Table) insert(stack []uint32) ID {
	var id ID
	for i, frame := range slices.Backward(stack) {
		want := node{id, frame}
		if id+1 < t.next && t.at(id+1) == want {
			id++
			continue
		}
		hash := intern.Mix(uint64(id)<<32 | uint64(frame))
		child, ok := t.branches.Find(hash, func(child uint32) bool { return t.at(ID(child)) == want })
		if !ok {
			t.branches.Add(hash, uint32(t.next))
			for _, frame := range slices.Backward(stack[:i+1]) {
				id = t.add(node{id, frame})
			}
			break
		}
		id = ID(child)
	}
	return id
}

func (t *Table) at(id ID) node { return t.pages[id/pageSize][id%pageSize] }

func (t *Table) add(n node) ID {
	id := t.next
	if id%pageSize == 0 {
		t.pages = append(t.pages, new([pageSize]node))
	}
	t.pages[id/pageSize][id%pageSize] = n
	t.next++
	return id
}
