package caption

import (
	"fmt"
	"slices"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// IsAll reports whether a node is the root that holds every sample. The root of a sandwich is a function.
func IsAll(n model.Node) bool { return n.Depth == 0 && n.Function == "" }

// Name returns the whole name of a node, safe to show.
func Name(n model.Node) string {
	if IsAll(n) {
		return Root
	}
	return plain.Text(n.Name)
}

// Figures returns the lines that go under a node's name when the pointer is on it.
func Figures(n model.Node, h model.Header, scale describe.Scale) []string {
	lines := CumFigures(n, h, scale)
	if !h.Compared {
		return slices.Insert(lines, 1, "Flat: "+amount(n.Flat, h.Total, h.Type.Unit))
	}
	lines[0] += ", flat " + units.Format(n.BaseFlat, h.Type.Unit)
	lines[1] += ", flat " + units.Format(n.Flat, h.Type.Unit)
	return lines
}

// CumFigures is Figures without the flat cost.
func CumFigures(n model.Node, h model.Header, scale describe.Scale) []string {
	unit := h.Type.Unit
	lines := []string{"Cum: " + amount(n.Cum, h.Total, unit)}
	if h.Compared {
		lines = []string{"Base: " + amount(n.BaseCum, h.Base.Total, unit), "New: " + amount(n.Cum, h.Total, unit), "Change: " + change(n, unit, scale)}
	}
	if n.Inlined {
		lines = append(lines, "Inlined by the compiler")
	}
	return lines
}

// Brief is a function's figures in a line that is short enough for a status bar.
func Brief(c model.Cost, h model.Header) string {
	if h.Compared {
		return "cum " + bothSides(c.Cum, c.BaseCum, h) + " · flat " + bothSides(c.Flat, c.BaseFlat, h)
	}
	return "cum " + amount(c.Cum, h.Total, h.Type.Unit) + " · flat " + amount(c.Flat, h.Total, h.Type.Unit)
}

func amount(value, total int64, unit string) string {
	return fmt.Sprintf("%s (%s)", units.Format(value, unit), units.Percent(units.Share(value, total)))
}

func change(n model.Node, unit string, scale describe.Scale) string {
	text := scale.Phrase(n.BaseCum, n.Cum, unit)
	if n.Change != "" {
		return text + ", " + describe.Tested(n.Change)
	}
	return text
}
