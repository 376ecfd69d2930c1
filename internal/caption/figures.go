package caption

import (
	"fmt"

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
func Figures(n model.Node, h model.Header) []string {
	amount := func(value, total int64) string {
		return fmt.Sprintf("%s (%s)", units.Format(value, h.Type.Unit), units.Percent(units.Share(value, total)))
	}
	var lines []string
	if h.Compared {
		lines = []string{
			"Before: " + amount(n.BaseCum, h.Base.Total) + ", flat " + units.Format(n.BaseFlat, h.Type.Unit),
			"After: " + amount(n.Cum, h.Total) + ", flat " + units.Format(n.Flat, h.Type.Unit),
			"Change: " + change(n, h.Type.Unit),
		}
	} else {
		lines = []string{"Cum: " + amount(n.Cum, h.Total), "Flat: " + amount(n.Flat, h.Total)}
	}
	if n.Inlined {
		lines = append(lines, "Inlined")
	}
	return lines
}

func change(n model.Node, unit string) string {
	text := units.Signed(float64(n.Cum)-float64(n.BaseCum), unit)
	switch {
	case n.Cum == n.BaseCum:
		text = "none"
	case n.BaseCum == 0:
		text += " (new)"
	case n.Cum == 0:
		text += " (gone)"
	case n.Cum > n.BaseCum && n.BaseCum > 0:
		text += " (+" + units.Percent(units.Share(n.Cum-n.BaseCum, n.BaseCum)) + ")"
	case n.BaseCum > 0:
		text += " (" + units.Percent(units.Share(n.Cum-n.BaseCum, n.BaseCum)) + ")"
	}
	switch n.Change {
	case model.WithinNoise:
		return text + ", within noise"
	case model.Regressed, model.Improved:
		return text + ", " + string(n.Change)
	}
	return text
}
