package frames

import (
	"slices"
	"strings"

	"proflens/engine/internal/support/parallel"
	"proflens/model"
)

// Sort returns the distinct frames in order of name, and where each of the given ones went.
func Sort(frames []model.Frame) (sorted []model.Frame, moved []uint32, err error) {
	type entry struct {
		name     string
		position uint32
	}
	entries := make([]entry, len(frames))
	for i := range frames {
		entries[i] = entry{frames[i].Name, uint32(i)}
	}
	halves := [2][]entry{entries[:len(entries)/2], entries[len(entries)/2:]}
	err = parallel.Do(len(halves), func(i int) error {
		slices.SortFunc(halves[i], func(a, b entry) int { return strings.Compare(a.name, b.name) })
		return nil
	})
	sorted, moved = make([]model.Frame, 0, len(frames)), make([]uint32, len(frames))
	for range entries {
		next := &halves[0]
		if len(halves[0]) == 0 || len(halves[1]) > 0 && halves[1][0].name < halves[0][0].name {
			next = &halves[1]
		}
		position := (*next)[0].position
		*next = (*next)[1:]
		sorted = push(sorted, frames[position])
		moved[position] = uint32(len(sorted) - 1)
	}
	return sorted, moved, err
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
