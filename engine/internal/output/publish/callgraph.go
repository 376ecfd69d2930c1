package publish

import (
	"fmt"
	"io"
	"strings"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/model"
)

const arrowColor = "#5b626e"

// CallGraphSVG writes a call graph's drawing as a picture without scripts, under the words of page.
func CallGraphSVG(w io.Writer, page Graph, g model.Graph) error {
	legend := caption.GraphLegend
	if g.Compared {
		legend += " Figures are base → new; orange ▲ grew, blue ▼ shrank. " + page.Scale.Sentence()
	} else {
		legend += " A redder box has more cum cost."
	}
	heading := page.heading(describe.GraphExtent(g) + ". " + legend)
	top := svgMargin + len(heading)*svgRow
	width := max(g.Drawing.Size.X, svgWidth+2*svgMargin)
	scheme := palette.For(false)
	out := plain.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="11" fill="%[3]s">
<title>%[4]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, width, g.Drawing.Size.Y+float64(top), hex(scheme.Text), escape(plain.Text(page.Title)))
	for i, line := range heading {
		fmt.Fprintf(out, "<text x=\"%d\" y=\"%d\">%s</text>\n", svgMargin, svgMargin+i*svgRow+13, escape(line))
	}
	fmt.Fprintf(out, "<g transform=\"translate(%.0f %d)\" text-anchor=\"middle\">\n", (width-g.Drawing.Size.X)/2, top)
	for i, arrow := range g.Drawing.Arrows {
		writeArrow(out, g, g.Edges[i], arrow)
	}
	for _, arrow := range g.Drawing.Arrows {
		if l := arrow.Label; l.Text != "" {
			ground := 0.61*l.Size*float64(caption.Cells(l.Text)) + 4
			fmt.Fprintf(out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="#fff" opacity="0.85"/>`, l.At.X-ground/2, l.At.Y-0.6*l.Size, ground, 1.2*l.Size)
			writeLabel(out, l)
		}
	}
	for i, box := range g.Drawing.Boxes {
		n := caption.AsNode(g.Nodes[i])
		fmt.Fprintf(out, `<g><title>%s</title><rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="3" fill="%s" stroke="%s" stroke-width="0.6"/>`,
			escape(caption.Name(n)+"\n"+page.figures(n)), box.Min.X, box.Min.Y, box.Max.X-box.Min.X, box.Max.Y-box.Min.Y,
			hex(scheme.Fill(palette.InCallGraph(g.Header, g.Nodes[i], page.Scale))), arrowColor)
		for _, l := range box.Labels {
			writeLabel(out, l)
		}
		fmt.Fprintln(out, "</g>")
	}
	fmt.Fprintln(out, "</g>\n</svg>")
	return out.Flush()
}

func writeArrow(out io.Writer, g model.Graph, e model.GraphEdge, arrow model.Arrow) {
	dashes, head := "none", arrowColor
	if e.Skips {
		dashes = fmt.Sprintf("%.0f %.0f", 4+arrow.Width, 3+arrow.Width/2)
	}
	if e.Inlined {
		head = "#fff"
	}
	title, lines := caption.GraphCall(g, e)
	fmt.Fprintf(out, `<g stroke="%s"><title>%s</title><path d="M%s C%s" fill="none" stroke-width="%.1f" stroke-dasharray="%s"/><polygon points="%s" fill="%s"/></g>`+"\n",
		arrowColor, escape(title+"\n"+strings.Join(lines, "\n")), points(arrow.Path[:1]), points(arrow.Path[1:]), arrow.Width, dashes, points(arrow.Head[:]), head)
}

func writeLabel(out io.Writer, l model.Label) {
	const baseline = 0.35 // below the middle, as a share of the size
	fmt.Fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.0f\">%s</text>\n", l.At.X, l.At.Y+baseline*l.Size, l.Size, escape(l.Text))
}

func points(all []model.Point) string {
	texts := make([]string, len(all))
	for i, p := range all {
		texts[i] = fmt.Sprintf("%.1f,%.1f", p.X, p.Y)
	}
	return strings.Join(texts, " ")
}
