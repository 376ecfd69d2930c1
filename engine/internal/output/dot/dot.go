// Package dot writes a call graph in the language of Graphviz.
package dot

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"proflens/engine/internal/report/graph/draw"
	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/model"
)

// Write writes a graph, which needs no drawing. A node's tooltip is its whole name.
func Write(w io.Writer, title string, warnings []string, g model.Graph, scale describe.Scale) error {
	out := plain.NewWriter(w)
	label := quote(title + ": " + describe.GraphExtent(g))
	for _, warning := range warnings {
		label += ` + "\n" + ` + quote("Warning: "+warning)
	}
	fmt.Fprintf(out, "digraph calls {\n\tlabel=%s; labelloc=t; fontname=monospace;\n", label)
	fmt.Fprintln(out, "\tnode [shape=box, style=filled, fontname=monospace];\n\tedge [fontname=monospace, fontsize=10];")
	for i, labels := range draw.Labels(g) {
		n := g.Nodes[i]
		fill := palette.For(false).Fill(palette.InCallGraph(g.Header, n, scale))
		fmt.Fprintf(out, "\tn%d [label=<%s>, tooltip=%s, fillcolor=\"#%02x%02x%02x\"];\n", i, markup(labels), quote(n.Name), fill.R, fill.G, fill.B)
	}
	for _, e := range g.Edges {
		fmt.Fprintf(out, "\tn%d -> n%d [label=%s, penwidth=%.1f", e.From, e.To, quote(caption.GraphEdge(e, g.Header)), draw.Width(g.Header, e))
		if e.Skips {
			fmt.Fprint(out, ", style=dashed")
		}
		if e.Inlined {
			fmt.Fprint(out, ", arrowhead=empty")
		}
		fmt.Fprintln(out, "];")
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// mostQuotedRunes keeps a string, however it is escaped, under the 16 KB that Graphviz reads.
const mostQuotedRunes = 2000

// Graphviz reads backslash escapes and HTML entities in a quoted string.
var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func quote(text string) string {
	return `"` + quoted.Replace(fmt.Sprintf("%.*s", mostQuotedRunes, plain.Text(text))) + `"`
}

// markup writes lines as an HTML-like label, the only kind that can mix sizes.
func markup(labels []model.Label) string {
	var lines []string
	for _, l := range labels {
		var text strings.Builder
		// Backslash escapes, such as \N for the node's name, apply here too. A Builder takes every write.
		_ = xml.EscapeText(&text, []byte(strings.ReplaceAll(l.Text, `\`, `\\`)))
		lines = append(lines, fmt.Sprintf(`<font point-size="%.0f">%s </font>`, l.Size, &text))
	}
	return strings.Join(lines, "<br/>")
}
