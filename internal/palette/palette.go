// Package palette colours the boxes of a flame graph, alike in the window and in exports.
package palette

import (
	"cmp"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"proflens/internal/caption"
	"proflens/model"
)

// A Tint is a box's colour, before a Scheme makes it light or dark.
type Tint uint16

const (
	hues   = 24
	shades = 6
	// steps is how many strengths a change is shown in.
	steps = 6
)

// Neutral is the tint of the root, and of paths that did not change.
const Neutral Tint = 0

const (
	firstMore  = Neutral + 1
	firstLess  = firstMore + steps
	firstHue   = firstLess + steps
	tintsInAll = firstHue + hues*shades
)

// The ends of the scale of changes, for legends.
const (
	MostMore = firstMore + steps - 1
	MostLess = firstLess + steps - 1
)

// Of returns a node's tint: by change in a comparison, and otherwise by where its code lives.
func Of(n model.Node, compared bool) Tint {
	switch {
	case n.Depth == 0:
		return Neutral
	case compared:
		return ofChange(n)
	}
	return ofFrame(n.Frame)
}

// ofFrame picks the hue by the whole package or namespace, so that a prefix
// which all of them share does not matter, and the shade by the function.
func ofFrame(f model.Frame) Tint {
	name := cmp.Or(f.Function, f.Name)
	family := caption.Scope(name)
	if family == "" || family == "main" {
		// C has prefixes for namespaces, and a small Go program is all in main.
		family = strings.TrimLeft(strings.TrimPrefix(name, "main."), "_")
		family = family[:strings.IndexAny(family+".", "_.")]
	}
	return firstHue + Tint(xxh3.HashString(family)%hues*shades+xxh3.HashString(name)>>32%shades)
}

func ofChange(n model.Node) Tint {
	before, after := float64(n.BaseCum), float64(n.Cum)
	if n.Change == model.WithinNoise || n.Change == "" && before == after {
		return Neutral
	}
	size := math.Abs(after-before) / max(math.Abs(before), math.Abs(after), 1)
	step := min(Tint(1.5*size*steps), steps-1) // strongest from a little over double
	more := after > before
	if n.Change != "" {
		// The test allows for unequal runs, so it knows the direction better than the figures do.
		more, step = n.Change == model.Regressed, max(step, 2)
	}
	if more {
		return firstMore + step
	}
	return firstLess + step
}

// Trend is 1 for a tint that marks growth, -1 for one that marks a fall, and
// otherwise 0. Boxes show it as an arrow, so that colour is not the only signal.
func (t Tint) Trend() int {
	switch {
	case t >= firstMore && t < firstLess:
		return 1
	case t >= firstLess && t < firstHue:
		return -1
	}
	return 0
}
