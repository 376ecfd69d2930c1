package caption

import (
	"fmt"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// Name returns the whole name of a node, safe to show.
func Name(n model.Node) string {
	if n.Depth == 0 {
		return Root
	}
	return plain.Text(n.Name)
}

// Figures returns the lines that go under a node's name when the pointer is on it.
func Figures(n model.Node, h model.Header, scale describe.Scale) []string {
	amount := func(value, total int64) string {
		return fmt.Sprintf("%s (%s)", units.Format(value, h.Type.Unit), units.Percent(units.Share(value, total)))
	}
	var lines []string
	if h.Compared {
		lines = []string{
			"Base: " + amount(n.BaseCum, h.Base.Total) + ", flat " + units.Format(n.BaseFlat, h.Type.Unit),
			"New: " + amount(n.Cum, h.Total) + ", flat " + units.Format(n.Flat, h.Type.Unit),
			"Change: " + change(n, h.Type.Unit, scale),
		}
	} else {
		lines = []string{"Cum: " + amount(n.Cum, h.Total), "Flat: " + amount(n.Flat, h.Total)}
	}
	if n.Inlined {
		lines = append(lines, "Inlined")
	}
	return lines
}

func change(n model.Node, unit string, scale describe.Scale) string {
	text := scale.Phrase(n.BaseCum, n.Cum, unit)
	if n.Change != "" {
		return text + ", " + describe.Tested(n.Change)
	}
	return text
}
