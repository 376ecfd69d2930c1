package describe

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// MostLanes is how many arrows can run side by side. A jump that finds no lane shows only its direction.
const MostLanes = 8

// A Jump is an arrow between two rows. Lane counts from the instructions outwards, and is 0 for no arrow.
type Jump struct{ From, To, Lane int }

// Strokes are the lines that leave the middle of one character of CodeRow.Arrows.
type Strokes uint8

// The strokes.
const (
	Up Strokes = 1 << iota
	Down
	Left
	Right
)

// The characters that stand next to an instruction, besides the strokes.
const (
	Arrival = '>'
	GoesUp  = '^'
	GoesOn  = 'v'
)

// boxes has a character for each set of strokes.
var boxes = []rune(" ╵╷│╴┘┐┤╶└┌├─┴┬┼")

// StrokesOf returns the strokes of a character of CodeRow.Arrows.
func StrokesOf(r rune) Strokes { return Strokes(max(slices.Index(boxes, r), 0)) }

// A bundle is all the jumps to one row, which share a lane from row first to row last.
type bundle struct {
	to, first, last int
	from            []int
}

// drawJumps gives arrows to the rows of one routine, which are those from a position on.
func drawJumps(rows []CodeRow, start int) {
	// Lane 0 is the mark next to the instruction.
	cells := make([][1 + MostLanes]Strokes, len(rows)-start)
	marks := map[int]rune{}
	taken := make([]uint16, len(cells))
	widest := 0
	for _, b := range bundles(rows, start) {
		var busy uint16
		for _, lanes := range taken[b.first-start : b.last-start+1] {
			busy |= lanes
		}
		lane := 1
		for busy&(1<<lane) != 0 {
			lane++
		}
		marks[b.to] = Arrival
		if lane > MostLanes {
			for _, from := range b.from {
				rows[from].Jump = Jump{From: from, To: b.to}
			}
			continue
		}
		widest = max(widest, lane)
		for row := b.first; row < b.last; row++ {
			cells[row-start][lane] |= Down
			cells[row-start+1][lane] |= Up
		}
		for row := b.first; row <= b.last; row++ {
			taken[row-start] |= 1 << lane
		}
		for _, end := range append(b.from, b.to) {
			cells[end-start][lane] |= Right
			for inner := range lane {
				cells[end-start][inner] |= Left | Right
			}
		}
		for _, from := range b.from {
			rows[from].Jump = Jump{from, b.to, lane}
		}
	}
	for i, cell := range cells {
		row := &rows[start+i]
		var text strings.Builder
		for lane := widest; lane > 0; lane-- {
			text.WriteRune(boxes[cell[lane]])
		}
		text.WriteRune(cmp.Or(direction(*row), marks[start+i], boxes[cell[0]]))
		row.Arrows = text.String()
	}
}

// direction returns the mark of a jump that has no arrow, or 0.
func direction(r CodeRow) rune {
	switch {
	case r.Target == 0 || r.Jump.Lane > 0:
		return 0
	case r.Target < r.Address:
		return GoesUp
	}
	return GoesOn
}

// bundles returns the jumps whose targets are among the rows, shortest first, so that those get the inner lanes.
func bundles(rows []CodeRow, start int) []*bundle {
	rowAt := map[uint64]int{}
	for i := start; i < len(rows); i++ {
		if rows[i].Kind == InstructionRow {
			rowAt[rows[i].Address] = i
		}
	}
	byTarget := map[int]*bundle{}
	for i := start; i < len(rows); i++ {
		to, shown := rowAt[rows[i].Target]
		if rows[i].Target == 0 || !shown {
			continue
		}
		b := byTarget[to]
		if b == nil {
			b = &bundle{to: to, first: to, last: to}
			byTarget[to] = b
		}
		b.first, b.last, b.from = min(b.first, i), max(b.last, i), append(b.from, i)
	}
	return slices.SortedFunc(maps.Values(byTarget), func(a, b *bundle) int { return cmp.Or(cmp.Compare(a.last-a.first, b.last-b.first), a.to-b.to) })
}
