package export

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"proflens/engine/internal/load/importer/folded"
	"proflens/engine/internal/load/stacktable"
	"proflens/engine/internal/query/view"
	"proflens/internal/plain"
)

// Stacks are a view's distinct stacks of names. They hold nothing of the view.
type Stacks struct {
	names []string // sorted
	lines []line
	sides int
	// Comment, if set, is written first.
	Comment string
}

type line struct {
	frames []uint32 // root first, as positions in names
	values [2]int64
}

// Fold sums the stacks of one view, or of the two sides of a comparison, matched by name.
func Fold(ctx context.Context, views []*view.View) (*Stacks, error) {
	s := &Stacks{sides: len(views)}
	for _, v := range views {
		for _, f := range v.Frames {
			s.names = append(s.names, foldedName(f.Name))
		}
	}
	ofFrames := slices.Clone(s.names)
	slices.Sort(s.names)
	s.names = slices.Compact(s.names)

	table, positions := stacktable.New(), map[stacktable.ID]int{}
	for side, v := range views {
		names := make([]uint32, len(v.Frames))
		for frame := range names {
			position, _ := slices.BinarySearch(s.names, ofFrames[frame])
			names[frame] = uint32(position)
		}
		ofFrames = ofFrames[len(names):]
		_, err := v.ScanInOrder(ctx, func(c *view.Cursor) {
			var stack []uint32
			for c.Next() {
				stack = append(stack[:0], c.Frames()...)
				for i, frame := range stack {
					stack[i] = names[frame&^view.Inlined]
				}
				id := table.Intern(stack)
				if _, ok := positions[id]; !ok {
					slices.Reverse(stack)
					positions[id], s.lines = len(s.lines), append(s.lines, line{frames: slices.Clone(stack)})
				}
				s.lines[positions[id]].values[side] += c.Value
			}
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(s.lines, func(a, b line) int { return slices.Compare(a.frames, b.frames) })
	return s, nil
}

// foldedName keeps a name within one frame of one line. The format has no
// escapes; FlameGraph's own tools put a colon for a semicolon.
func foldedName(name string) string {
	name = strings.ReplaceAll(plain.Text(name), ";", ":")
	if strings.HasPrefix(name, "# ") {
		return `\x23` + name[1:] // it would start a comment
	}
	return name
}

// Write writes a line for each stack. A comparison has two counts: the base's, then the new one.
func (s *Stacks) Write(ctx context.Context, w io.Writer) error {
	out := plain.NewWriter(w)
	if s.Comment != "" {
		fmt.Fprintln(out, "#", s.Comment)
	}
	var text []byte
	for _, l := range s.lines {
		if l.values == [2]int64{} {
			continue
		}
		text = text[:0]
		for _, frame := range l.frames {
			text = append(append(text, s.names[frame]...), ';')
		}
		if !needsEnd(s.names[l.frames[len(l.frames)-1]], len(l.frames)) {
			text = text[:len(text)-1]
		}
		for _, value := range slices.Backward(l.values[:s.sides]) {
			text = strconv.AppendInt(append(text, ' '), value, 10)
		}
		text = append(text, '\n')
		if _, err := out.Write(text); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return out.Flush()
}

// needsEnd reports whether a stack must end in a semicolon, which readers
// ignore: "Thread 2 5" would be two counts, and "#private 5" a comment.
func needsEnd(leaf string, depth int) bool {
	return folded.EndsInCount(leaf) || strings.HasSuffix(leaf, " ") ||
		depth == 1 && (strings.HasPrefix(leaf, "#") || strings.HasSuffix(leaf, ":") || strings.HasSuffix(leaf, ","))
}
