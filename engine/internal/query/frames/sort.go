package frames

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"proflens/engine/internal/support/pages"
	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Sort returns the distinct frames in order of name, and where each of the given ones went.
func Sort(frames []model.Frame) (sorted []model.Frame, moved []uint32, err error) {
	names := make([]string, len(frames))
	for i := range frames {
		names[i] = frames[i].Name
	}
	moved, distinct, err := rank(names)
	sorted = pages.Zeros[model.Frame](distinct)
	for i, f := range frames {
		join(&sorted[moved[i]], f)
	}
	return sorted, moved, err
}

// rank returns the position of each name among the distinct names in order, and how many those are.
func rank(names []string) (positions []uint32, distinct int, err error) {
	entries := make([]entry, len(names))
	for i := range entries {
		entries[i].position = uint32(i)
	}
	runs := sortByPiece(nil, names, entries, 0)
	err = parallel.Range(len(runs), 1, func(from, to int) {
		for pending := slices.Clone(runs[from:to]); len(pending) > 0; {
			last := pending[len(pending)-1]
			pending = sortByPiece(pending[:len(pending)-1], names, last.entries, last.offset)
		}
	})
	positions = make([]uint32, len(names))
	for _, e := range entries {
		if !e.repeats {
			distinct++
		}
		positions[e.position] = uint32(distinct - 1)
	}
	return positions, distinct, err
}

// An entry is a frame being sorted. Names begin alike and lie all over memory,
// so they are compared a piece at a time, as numbers.
type entry struct {
	// piece is pieceSize bytes of the name, and then how many of those it really has.
	piece    uint64
	position uint32
	// repeats is set if the entry before this one has the same name.
	repeats bool
}

const pieceSize = 7

func pieceOf(rest string) uint64 {
	if len(rest) > pieceSize {
		return binary.BigEndian.Uint64([]byte(rest[:pieceSize+1]))&^0xff | pieceSize
	}
	var piece [pieceSize + 1]byte
	piece[pieceSize] = byte(copy(piece[:pieceSize], rest))
	return binary.BigEndian.Uint64(piece[:])
}

// A run is entries whose names are equal up to an offset.
type run struct {
	entries []entry
	offset  int
}

// sortByPiece sorts entries by their names' piece at an offset, and appends the runs that this leaves undecided.
func sortByPiece(runs []run, names []string, entries []entry, offset int) []run {
	for i, e := range entries {
		entries[i].piece = pieceOf(names[e.position][offset:])
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.piece, b.piece) })
	for len(entries) > 0 {
		equal := 1
		for equal < len(entries) && entries[equal].piece == entries[0].piece {
			entries[equal].repeats = byte(entries[0].piece) < pieceSize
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
	all = pages.Zeros[model.Frame](max(len(a), len(b)) + min(len(a), len(b))/4)[:0]
	movedA, movedB = make([]uint32, 0, len(a)), make([]uint32, 0, len(b))
	for len(movedA) < len(a) || len(movedB) < len(b) {
		at, restA, restB := uint32(len(all)), a[len(movedA):], b[len(movedB):]
		switch {
		case len(restA) > 0 && len(restB) > 0 && restA[0].Name == restB[0].Name:
			all, movedA, movedB = append(all, restA[0]), append(movedA, at), append(movedB, at)
			join(&all[at], restB[0])
		case len(restA) == 0 || len(restB) > 0 && restB[0].Name < restA[0].Name:
			all, movedB = append(all, restB[0]), append(movedB, at)
		default:
			all, movedA = append(all, restA[0]), append(movedA, at)
		}
	}
	return all, movedA, movedB
}

// join adds what a frame knows to another of its name, or to the zero Frame.
func join(to *model.Frame, f model.Frame) {
	*to = model.Frame{Name: f.Name, Function: first(to.Function, f.Function), File: first(to.File, f.File), Binary: first(to.Binary, f.Binary)}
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
