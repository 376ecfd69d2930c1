package describe

import (
	"cmp"
	"fmt"
	"time"

	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// What the two kinds of pause are called in full.
const (
	PausesTitle      = "Stop-the-world pauses"
	CollectionsTitle = "Concurrent collections"
)

// Runtime has a line for each kind of pause that there is, and one for the heap.
func Runtime(f model.RuntimeFigures) []string {
	lines := append(PauseLines(f), CollectionLines(f)...)
	if f.Heap.Known {
		lines = append(lines, "Heap in use: "+HeapRange(f.Heap)+".")
	}
	return lines
}

// PauseLines sums up the pauses that stopped the program, and then those for the collector if they are only some.
func PauseLines(f model.RuntimeFigures) []string {
	if f.GCPauses.Count == f.Pauses.Count {
		return pauseLine(PausesTitle+", all for garbage collection", f.Pauses)
	}
	return append(pauseLine(PausesTitle, f.Pauses), pauseLine("Of those, for garbage collection", f.GCPauses)...)
}

// CollectionLines sums up the collections that ran beside the program.
func CollectionLines(f model.RuntimeFigures) []string {
	return pauseLine(CollectionsTitle, f.Collections)
}

func pauseLine(title string, f model.PauseFigures) []string {
	if f.Count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s, for %s in all. The longest: %s.", title, units.Count(int64(f.Count)), Nanos(f.Total), Pause(f.Longest))}
}

// Pause says how long a pause took, when and what for.
func Pause(p model.Pause) string {
	text := fmt.Sprintf("%s at %v", Nanos(p.Duration), model.RoundTime(p.Start, max(p.Duration, time.Millisecond)))
	if p.Start < 0 {
		text = Nanos(p.Duration) + ", begun before the first sample"
	}
	if p.Name != "" {
		text += " (" + plain.Text(p.Name) + ")"
	}
	return text
}

// PausesBriefly gives the count, the total and the longest in a few words.
func PausesBriefly(f model.PauseFigures) string {
	if f.Count == 0 {
		return "none"
	}
	return fmt.Sprintf("%s · %s · max %s", units.Count(int64(f.Count)), Nanos(f.Total), Nanos(f.Longest.Duration))
}

// HeapRange writes the least and the most of the heap that was in use.
func HeapRange(r model.HeapRange) string {
	least, most := units.Format(r.Min, "bytes"), units.Format(r.Max, "bytes")
	switch {
	case !r.Known:
		return "not recorded"
	case least == most:
		return most
	}
	return least + " to " + most
}

// Waker names whoever ended a wait.
func Waker(w model.Waker) string {
	text := "Woken by "
	if w.Yielded {
		text = "Got the CPU from "
	}
	text += cmp.Or(plain.Text(w.Thread), "another thread")
	if w.Function != "" {
		text += ", in " + plain.Text(w.Function)
	}
	return text
}
