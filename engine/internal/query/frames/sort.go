package frames

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/pages"
	"proflens/engine/internal/support/parallel"
	"proflens/internal/rank"
	"proflens/model"
)

// Sort returns the distinct frames in order of name, and where each of the given ones went.
func Sort(frames []model.Frame) (sorted []model.Frame, moved []uint32, err error) {
	names := make([]string, len(frames))
	for i := range frames {
		names[i] = frames[i].Name
	}
	return sortedByName(names, func(i int) model.Frame { return frames[i] })
}

// sortedByName is Sort for frames that are made only once their places are known.
func sortedByName(names []string, frame func(i int) model.Frame) (sorted []model.Frame, moved []uint32, err error) {
	moved, distinct, err := positionsByName(names)
	if err != nil {
		return nil, nil, err
	}
	const framesPerGoroutine = 4096
	sorted = memory.Make[model.Frame](distinct)
	return sorted, moved, parallel.Range(distinct, framesPerGoroutine, func(from, to int) {
		pages.Prefault(sorted[from:to])
		for i, at := range moved {
			if from <= int(at) && int(at) < to {
				join(&sorted[at], frame(i))
			}
		}
	})
}

// positionsByName returns the position of each name among the distinct names in order, and how many those are.
func positionsByName(names []string) (positions []uint32, distinct int, err error) {
	entries, repeats := make([]rank.Entry, len(names)), make([]bool, len(names))
	for i := range entries {
		entries[i].Position = i
	}
	runs := sortByPiece(nil, names, run{entries, make([]rank.Entry, len(entries)), repeats, 0})
	err = parallel.Range(len(runs), 1, func(from, to int) {
		for pending := slices.Clone(runs[from:to]); len(pending) > 0; {
			pending = sortByPiece(pending[:len(pending)-1], names, pending[len(pending)-1])
		}
	})
	positions = make([]uint32, len(names))
	for i, e := range entries {
		if !repeats[i] {
			distinct++
		}
		positions[e.Position] = uint32(distinct - 1)
	}
	return positions, distinct, err
}

const pieceSize = 7

// pieceOf returns the first pieceSize bytes of a text, and then how many of those it really has. Names
// begin alike and lie all over memory, so they are compared a piece at a time, as numbers.
func pieceOf(rest string) uint64 {
	if len(rest) > pieceSize {
		return binary.BigEndian.Uint64([]byte(rest[:pieceSize+1]))&^0xff | pieceSize
	}
	var piece [pieceSize + 1]byte
	piece[pieceSize] = byte(copy(piece[:pieceSize], rest))
	return binary.BigEndian.Uint64(piece[:])
}

// A run is entries whose names are equal up to an offset, and as much space to sort them in.
type run struct {
	entries, spare []rank.Entry
	// repeats marks each entry that has the same name as the one before it.
	repeats []bool
	offset  int
}

// sortByPiece sorts a run by its names' piece at the offset, and appends the runs that this leaves undecided.
func sortByPiece(runs []run, names []string, r run) []run {
	for i, e := range r.entries {
		r.entries[i].Size = ^pieceOf(names[e.Position][r.offset:]) // inverted, so that the first name is the largest
	}
	const longRun = 128 // from which a radix sort pays
	if len(r.entries) < longRun {
		slices.SortFunc(r.entries, func(a, b rank.Entry) int { return cmp.Compare(b.Size, a.Size) })
	} else {
		rank.LargestFirstWith(r.entries, r.spare)
	}
	for from := 0; from < len(r.entries); {
		size, to := r.entries[from].Size, from+1
		namesEnd := byte(^size) < pieceSize
		for ; to < len(r.entries) && r.entries[to].Size == size; to++ {
			r.repeats[to] = namesEnd
		}
		if to > from+1 && !namesEnd {
			runs = append(runs, run{r.entries[from:to], r.spare[from:to], r.repeats[from:to], r.offset + pieceSize})
		}
		from = to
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
