// Package stacktable stores each distinct stack once, in a trie of frames.
package stacktable

import (
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"proflens/engine/internal/intern"
)

// An ID names a stack. ID 0 is the empty stack.
type ID uint32

// A node is a stack: its leaf frame, and the stack of that frame's callers.
type node struct {
	parent ID
	frame  uint32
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
	whole intern.Index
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
	return t.intern(stack, xxh3.Hash(unsafe.Slice((*byte)(unsafe.Pointer(&stack[0])), 4*len(stack))))
}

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
		dst, id = append(dst, n.frame), n.parent
	}
	return dst
}

func (t *Table) holds(id ID, stack []uint32) bool {
	for _, frame := range stack {
		n := t.at(id)
		if id == 0 || n.frame != frame {
			return false
		}
		id = n.parent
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
