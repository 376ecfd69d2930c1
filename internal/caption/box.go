package caption

import (
	"fmt"
	"slices"

	"proflens/internal/plain"
	"proflens/model"
)

// FewestLetters is how much of a name a box must have room for. Less says nothing.
const FewestLetters = 3

// FoldMarks returns what may follow the name in a box, longest first, to count the frames that are folded into it.
// The last is empty, since a narrow box keeps its room for the name.
func FoldMarks(n *model.Node) []string {
	if len(n.Folded) == 0 {
		return []string{""}
	}
	return []string{fmt.Sprintf(" (%d frames)", len(n.Folded)+1), fmt.Sprintf(" (%d)", len(n.Folded)+1), ""}
}

// Origin says whose code a node is, in one line or none.
func Origin(n model.Node) []string {
	switch {
	case n.Owner == "":
		return nil
	case n.Package == "" || n.Package == model.NoPackage || n.Package == n.Name || n.Package == string(n.Owner):
		return []string{"Owner: " + string(n.Owner)}
	}
	return []string{"Owner: " + string(n.Owner) + ", in " + Short(plain.Text(n.Package))}
}

// Folded returns the lines that list the frames of a folded box. A list too long for a small window loses its middle.
func Folded(n model.Node) []string {
	const mostListed = 20
	if len(n.Folded) == 0 {
		return nil
	}
	var names []string
	for _, f := range n.Frames() {
		names = append(names, "  "+plain.Text(f.Name))
	}
	title := fmt.Sprintf("%d frames in one box, with the figures of the last:", len(names))
	if more := len(names) - mostListed; more > 1 {
		names = slices.Replace(names, mostListed/2, mostListed/2+more, fmt.Sprintf("  (%d more)", more))
	}
	return append([]string{title}, names...)
}
