package frames

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Sort returns the distinct frames in order of name, and where each of the given ones went.
func Sort(frames []model.Frame) (sorted []model.Frame, moved []uint32, err error) {
	entries := make([]entry, len(frames))
	for i := range entries {
		entries[i].position = uint32(i)
	}
	runs := sortByPiece(nil, frames, entries, 0)
	err = parallel.Range(len(runs), 1, func(from, to int) {
		for pending := slices.Clone(runs[from:to]); len(pending) > 0; {
			last := pending[len(pending)-1]
			pending = sortByPiece(pending[:len(pending)-1], frames, last.entries, last.offset)
		}
	})
	sorted, moved = make([]model.Frame, 0, len(frames)), make([]uint32, len(frames))
	for _, e := range entries {
		sorted = push(sorted, frames[e.position])
		moved[e.position] = uint32(len(sorted) - 1)
	}
	return sorted, moved, err
}

// An entry is a frame being sorted. Names begin alike and lie all over memory,
// so they are compared a piece at a time, as numbers.
type entry struct {
	// piece is pieceSize bytes of the name, and then how many of those it really has.
	piece    uint64
	position uint32
}

const pieceSize = 7

// A run is entries whose names are equal up to an offset.
type run struct {
	entries []entry
	offset  int
}

// sortByPiece sorts entries by their names' piece at an offset, and appends the runs that this leaves undecided.
func sortByPiece(runs []run, frames []model.Frame, entries []entry, offset int) []run {
	for i, e := range entries {
		var piece [pieceSize + 1]byte
		piece[pieceSize] = byte(copy(piece[:pieceSize], frames[e.position].Name[offset:]))
		entries[i].piece = binary.BigEndian.Uint64(piece[:])
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.piece, b.piece) })
	for len(entries) > 0 {
		equal := 1
		for equal < len(entries) && entries[equal].piece == entries[0].piece {
			equal++
		}
		if equal > 1 && byte(entries[0].piece) == pieceSize {
			runs = append(runs, run{entries[:equal], offset + pieceSize})
		}
		entries = entries[equal:]
	}
	return runs
}

// Union merges two sorted lists of frames, and says where the frames of each went.
func Union(a, b []model.Frame) (all []model.Frame, movedA, movedB []uint32) {
	all = make([]model.Frame, 0, max(len(a), len(b))+min(len(a), len(b))/4)
	movedA, movedB = make([]uint32, 0, len(a)), make([]uint32, 0, len(b))
	for len(a) > 0 || len(b) > 0 {
		from, moved := &a, &movedA
		if len(a) == 0 || len(b) > 0 && b[0].Name < a[0].Name {
			from, moved = &b, &movedB
		}
		all = push(all, (*from)[0])
		*from, *moved = (*from)[1:], append(*moved, uint32(len(all)-1))
	}
	return all, movedA, movedB
}

// push appends a frame, or joins it to the last if that has its name.
func push(sorted []model.Frame, f model.Frame) []model.Frame {
	if len(sorted) == 0 || sorted[len(sorted)-1].Name != f.Name {
		return append(sorted, f)
	}
	last := &sorted[len(sorted)-1]
	last.Function, last.File, last.Binary = first(last.Function, f.Function), first(last.File, f.File), first(last.Binary, f.Binary)
	return sorted
}

// first picks by sort order, so that the result does not depend on the order of records.
func first(a, b string) string {
	if a == "" || b != "" && b < a {
		return b
	}
	return a
}

// Find returns the position of a name among sorted frames.
func Find(sorted []model.Frame, name string) (uint32, bool) {
	i, found := slices.BinarySearchFunc(sorted, name, func(f model.Frame, name string) int { return strings.Compare(f.Name, name) })
	return uint32(i), found
}
