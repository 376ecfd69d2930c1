package caption

import (
	"fmt"
	"slices"
	"strings"

	"proflens/internal/plain"
	"proflens/model"
)

// FewestLetters is how much of a name a box must have room for. Less says nothing.
const FewestLetters = 3

// Forms returns the ever shorter labels of a box, down to the function's own name. They are its Tails,
// except that a file and line before the name go first, as in Pyroscope's "lib.rs:93 - acme::run".
func Forms(name string) []string {
	place, function, _ := strings.Cut(name, " - ")
	if file := strings.TrimRight(place, "0123456789"); function != "" && file != place && strings.HasSuffix(file, ":") {
		return append([]string{name}, Tails(function)...)
	}
	return Tails(name)
}

// FoldMarks returns what may follow the name in a box, longest first, to count the frames that are folded into it.
// The last is empty, since a narrow box keeps its room for the name.
func FoldMarks(n *model.Node) []string {
	if len(n.Folded) == 0 {
		return []string{""}
	}
	return []string{fmt.Sprintf(" (%d frames)", len(n.Folded)+1), fmt.Sprintf(" (%d)", len(n.Folded)+1), ""}
}

// Package returns the name of a package, safe to show. A long one is made Short.
func Package(name string) string {
	const mostCells = 28
	if name = plain.Text(name); Cells(name) > mostCells {
		return Short(name)
	}
	return name
}

// Origin says whose code a node is, in one line or none.
func Origin(n model.Node) []string {
	switch {
	case n.Owner == "":
		return nil
	case n.Package == "" || n.Package == model.NoPackage || n.Package == n.Name || n.Package == string(n.Owner):
		return []string{"Owner: " + string(n.Owner)}
	}
	return []string{"Owner: " + string(n.Owner) + ", in " + Package(n.Package)}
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
