// Package palette colours the boxes of flame graphs and call graphs, alike in the window and in exports.
package palette

import (
	"math"

	"github.com/zeebo/xxh3"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/units"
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
	// heats is how many strengths a cost is shown in.
	heats = 8
)

// Neutral is the tint of the root, and of paths that did not change.
const Neutral Tint = 0

const (
	firstMore      = Neutral + 1
	firstLess      = firstMore + steps
	firstFaintMore = firstLess + steps
	firstFaintLess = firstFaintMore + faintSteps
	firstHeat      = firstFaintLess + faintSteps
	firstOwner     = firstHeat + heats
	firstStatus    = firstOwner + Tint(len(ownerTones))
	firstHue       = firstStatus + Tint(len(statusTones))
	tintsInAll     = firstHue + hues*shades
)

// The ends of the scale of changes, for legends.
const (
	MostMore  = firstMore + steps - 1
	MostLess  = firstLess + steps - 1
	FaintMore = firstFaintMore + faintSteps - 1
	FaintLess = firstFaintLess + faintSteps - 1
)

// Of returns a node's tint outside a comparison.
func Of(n *model.Node, by model.Coloring) Tint {
	if n.Status != "" {
		return OfStatus(n.Status)
	}
	if by == model.ByPackage {
		return ofPackage(n.Package)
	}
	return OfOwner(n.Owner)
}

// ofPackage goes by the whole name, so that a prefix which all packages share does not matter.
func ofPackage(name string) Tint {
	if name == "" || name == model.NoPackage {
		return Neutral
	}
	return firstHue + Tint(xxh3.HashString(name)%(hues*shades))
}

// InCallGraph returns the tint of a box in a call graph: by change in a comparison, and otherwise by cum.
func InCallGraph(h model.Header, n model.GraphNode, scale describe.Scale) Tint {
	if h.Compared {
		return OfChange(caption.AsNode(n), scale)
	}
	// The square root spreads out the small shares that most functions have.
	return firstHeat + Tint(min(math.Sqrt(math.Abs(units.Share(n.Cum, h.Kept)))*heats, heats-1))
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
