package caption

import (
	"strings"

	"golang.org/x/text/width"

	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
)

// GraphLegend says how to read a call graph.
const GraphLegend = "A larger name has more flat cost, and a thicker arrow carries more. " +
	"A dashed arrow goes through functions that are not shown. An arrow with an unfilled tip is an inlined call."

// mostGraphRunes keeps the boxes of a call graph narrow.
const mostGraphRunes = 32

// GraphNode returns the lines in a box of the call graph, and which of them is the function's own name.
func GraphNode(n model.GraphNode, h model.Header) (lines []string, name int) {
	scope := Scope(n.Function)
	own := n.Function
	if scope != "" {
		lines = append(lines, lastParts(plain.Text(scope)))
		own = strings.TrimLeft(own[len(scope):], ".:/")
	}
	mark := map[model.Change]string{model.Regressed: "▲ ", model.Improved: "▼ "}[n.Change]
	name = len(lines)
	lines = append(lines, mark+outerRunes(plain.Text(own)))
	if where := strings.TrimSpace(strings.Replace(n.Name, n.Function, "", 1)); where != "" {
		lines = append(lines, lastRunes(plain.Text(where)))
	}
	return append(lines, graphFigures(n.Cost, h)...), name
}

// graphFigures take one line where they can, since a graph runs out of height first.
func graphFigures(c model.Cost, h model.Header) []string {
	hasFlat := c.Flat != 0 || c.BaseFlat != 0
	switch cum := "cum " + amount(c.Cum, h.Total, h.Type.Unit); {
	case h.Compared && hasFlat:
		return []string{"flat " + bothSides(c.Flat, c.BaseFlat, h), "cum " + bothSides(c.Cum, c.BaseCum, h)}
	case h.Compared:
		return []string{"cum " + bothSides(c.Cum, c.BaseCum, h)}
	case c.Flat == c.Cum:
		return []string{"flat " + amount(c.Flat, h.Total, h.Type.Unit)}
	case hasFlat:
		return []string{"flat " + units.Format(c.Flat, h.Type.Unit) + ", " + cum}
	default:
		return []string{cum}
	}
}

// GraphEdge returns the label of an arrow.
func GraphEdge(e model.GraphEdge, h model.Header) string {
	if h.Compared {
		return bothSides(e.Total, e.Base, h)
	}
	return units.Format(e.Total, h.Type.Unit)
}

func bothSides(value, base int64, h model.Header) string {
	return units.Format(base, h.Type.Unit) + " → " + units.Format(value, h.Type.Unit)
}

// GraphCall returns what is shown when the pointer is on an arrow: a title, and the lines under it.
func GraphCall(g model.Graph, e model.GraphEdge) (title string, lines []string) {
	lines = []string{"Called by " + plain.Text(g.Nodes[e.From].Name), "Cost: " + GraphEdge(e, g.Header)}
	if e.Inlined {
		lines = append(lines, "The call is inlined")
	}
	if e.Skips {
		lines = append(lines, "Some or all of these calls go through functions that are not shown")
	}
	return plain.Text(g.Nodes[e.To].Name), lines
}

// AsNode lets a node of the call graph be worded and coloured as one of a tree.
func AsNode(n model.GraphNode) model.Node {
	return model.Node{Frame: n.Frame, Cost: n.Cost, Change: n.Change, Depth: 1}
}

// lastParts shortens a long package by whole parts, where that is enough.
func lastParts(scope string) string {
	for i, tail := range Tails(scope) {
		if lastRunes(tail) == tail && (i == 0 || tail == Short(tail)) {
			return tail
		}
	}
	return lastRunes(scope)
}

func lastRunes(text string) string {
	runes := []rune(text)
	if len(runes) <= mostGraphRunes {
		return text
	}
	return "…" + string(runes[len(runes)-mostGraphRunes+1:])
}

func outerRunes(text string) string {
	runes := []rune(text)
	if len(runes) <= mostGraphRunes {
		return text
	}
	const head = mostGraphRunes / 3
	return string(runes[:head]) + "…" + string(runes[len(runes)-(mostGraphRunes-head-1):])
}

// Cells returns the width of a text in a monospaced font.
func Cells(text string) (cells int) {
	for _, r := range text {
		cells++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells++
		}
	}
	return cells
}
