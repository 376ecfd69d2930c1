// Package palette colours the boxes of a flame graph, alike in the window and in exports.
package palette

import (
	"cmp"
	"math"
	"strings"

	"github.com/zeebo/xxh3"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/model"
)

// A Tint is a box's colour, before a Scheme makes it light or dark.
type Tint uint16

const (
	hues   = 24
	shades = 6
	// steps is how many strengths a change is shown in.
	steps = 6
	// faintSteps is the same for a change within noise, and leastFaint the smallest such change that is shown.
	faintSteps = 2
	leastFaint = 0.05
)

// Neutral is the tint of the root, and of paths that did not change.
const Neutral Tint = 0

const (
	firstMore      = Neutral + 1
	firstLess      = firstMore + steps
	firstFaintMore = firstLess + steps
	firstFaintLess = firstFaintMore + faintSteps
	firstOwner     = firstFaintLess + faintSteps
	firstHue       = firstOwner + Tint(len(ownerTones))
	tintsInAll     = firstHue + hues*shades
)

// The ends of the scale of changes, for legends.
const (
	MostMore  = firstMore + steps - 1
	MostLess  = firstLess + steps - 1
	FaintMore = firstFaintMore + faintSteps - 1
	FaintLess = firstFaintLess + faintSteps - 1
)

// In returns a node's tint in a report: by change in a comparison, and otherwise by where its code lives.
func In(h model.Header, n model.Node, scale describe.Scale) Tint {
	if h.Compared {
		return OfChange(n, scale)
	}
	return Of(n)
}

// Of returns a node's tint by where its code lives.
func Of(n model.Node) Tint {
	if caption.IsAll(n) {
		return Neutral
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

// OfChange returns a node's tint in a comparison. A change that no test confirms is drawn faintly.
func OfChange(n model.Node, scale describe.Scale) Tint {
	change := scale.Change(n.BaseCum, n.Cum)
	if caption.IsAll(n) || change == 0 || n.Change == model.Moved {
		return Neutral
	}
	size := math.Abs(change) / max(math.Abs(float64(n.BaseCum)*scale.Base), math.Abs(float64(n.Cum)*scale.New))
	strong, faint, confirming := firstMore, firstFaintMore, model.Regressed
	if change < 0 {
		strong, faint, confirming = firstLess, firstFaintLess, model.Improved
	}
	step := min(Tint(1.5*size*steps), steps-1) // strongest from a little over double
	switch {
	case n.Change == confirming:
		return strong + max(step, 2)
	case n.Change == "":
		return strong + step
	case size < leastFaint:
		return Neutral
	}
	return faint + step*faintSteps/steps
}

// Trend is 1 for a tint that marks growth, -1 for one that marks a fall, and
// 0 for faint ones and all others. Boxes show it as an arrow, so that colour is not the only signal.
func (t Tint) Trend() int {
	switch {
	case t >= firstMore && t < firstLess:
		return 1
	case t >= firstLess && t < firstFaintMore:
		return -1
	}
	return 0
}
