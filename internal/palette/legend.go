package palette

import (
	"cmp"
	"maps"
	"slices"

	"proflens/internal/caption"
	"proflens/internal/plain"
	"proflens/model"
)

// A Meaning is one entry of a legend: some colours, and what they stand for. It may have words alone.
type Meaning struct {
	Tints []Tint
	Text  string
}

// Equal reports whether two entries say the same.
func (m Meaning) Equal(other Meaning) bool {
	return m.Text == other.Text && slices.Equal(m.Tints, other.Tints)
}

// Changes is the legend of a comparison.
var Changes = []Meaning{
	{[]Tint{MostMore}, "costs more"},
	{[]Tint{MostLess}, "costs less"},
	{[]Tint{FaintMore, FaintLess}, "change within noise"},
}

// Heat explains the colours of a call graph outside a comparison.
var Heat = Meaning{[]Tint{firstHeat, firstHeat + heats/2, firstHeat + heats - 1}, "low to high cum"}

// legendPackages is about as many packages as fit in a line.
const legendPackages = 6

// Legend explains the colours of a flame graph's boxes: all their owners, or the packages that cover the most.
func Legend(boxes []model.Node, compared bool, by model.Coloring) (legend []Meaning) {
	if compared {
		return Changes
	}
	if by != model.ByPackage {
		for _, owner := range model.Owners {
			if slices.ContainsFunc(boxes, func(n model.Node) bool { return n.Owner == owner }) {
				legend = append(legend, Meaning{[]Tint{OfOwner(owner)}, string(owner)})
			}
		}
		return legend
	}
	area := map[string]float64{}
	for i := range boxes {
		area[boxes[i].Package] += boxes[i].To - boxes[i].From
	}
	delete(area, "")
	names := slices.SortedFunc(maps.Keys(area), func(a, b string) int { return cmp.Or(cmp.Compare(area[b], area[a]), cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), legendPackages)] {
		legend = append(legend, Meaning{[]Tint{ofPackage(name)}, caption.Short(plain.Text(name))})
	}
	return legend
}

// JoinLegends returns the entries of two legends, each once.
func JoinLegends(a, b []Meaning) []Meaning {
	joined := slices.Clone(a)
	for _, m := range b {
		if !slices.ContainsFunc(a, m.Equal) {
			joined = append(joined, m)
		}
	}
	return joined
}
