package publish

import (
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/width"

	"proflens/internal/caption"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/model"
)

// The picture's measures. Its font is monospaced, so that labels can be fitted without knowing it.
const (
	svgWidth     = 1200
	svgMargin    = 10
	svgRow       = 18
	svgCharacter = 6.7
	svgMostBoxes = 25_000
)

// SVG writes the graph as a picture without scripts. Each box has its figures as a tooltip.
func SVG(ctx context.Context, w io.Writer, g Graph) error {
	boxes, err := g.boxes(ctx, svgWidth, svgMostBoxes)
	if err != nil {
		return err
	}
	heading := g.heading(g.legend())
	swatches := g.swatches(boxes)
	top := 2*svgMargin + (len(heading)+min(len(swatches), 1))*svgRow
	height := top + svgMargin
	if len(boxes) > 0 {
		height += (boxes[len(boxes)-1].Depth + 1) * svgRow
	}
	scheme := palette.For(false)
	out := plain.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="11" fill="%[3]s">
<title>%[4]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
`, svgWidth+2*svgMargin, height, hex(scheme.Text), escape(plain.Text(g.Title)))
	for i, line := range heading {
		fmt.Fprintf(out, "<text x=\"%d\" y=\"%d\">%s</text>\n", svgMargin, svgMargin+i*svgRow+13, escape(line))
	}
	writeSwatches(out, swatches, svgMargin+len(heading)*svgRow)
	for _, n := range boxes {
		g.writeBox(out, n, top, scheme)
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

// writeSwatches writes as many as fit in a line.
func writeSwatches(out io.Writer, swatches []swatch, top int) {
	x := float64(svgMargin)
	for _, s := range swatches {
		end := x + svgRow + svgCharacter*float64(caption.Cells(s.Text))
		if end > svgMargin+svgWidth {
			return
		}
		fmt.Fprintf(out, `<path d="M%.0f %dh13v13h-13z" fill="%s"/><text x="%.0f" y="%d">%s</text>`+"\n", x, top+3, s.Light, x+svgRow, top+13, escape(s.Text))
		x = end + svgRow
	}
}

func (g Graph) writeBox(out io.Writer, n model.Node, top int, scheme *palette.Scheme) {
	x, y, w := svgMargin+n.From*svgWidth, top+n.Depth*svgRow, (n.To-n.From)*svgWidth
	if w >= 4 {
		w--
	}
	gap := 1
	if n.Inlined {
		gap = 0
	}
	name, tint := caption.Name(n), g.tint(n)
	fmt.Fprintf(out, `<g><title>%s</title><rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`,
		escape(name+"\n"+g.figures(n)), x, y+gap, w, svgRow-gap, hex(scheme.Fill(tint)))
	if label := fit(arrow(tint), name, caption.FoldMarks(&n), int((w-5)/svgCharacter)); label != "" {
		fmt.Fprintf(out, `<text x="%.1f" y="%d">%s</text>`, x+3, y+13, escape(label))
	}
	fmt.Fprintln(out, "</g>")
}

// fit returns the longest form of a name, with the first of the marks, that takes at most so many cells.
func fit(prefix, name string, marks []string, cells int) string {
	cells -= caption.Cells(prefix)
	if cells < caption.FewestLetters {
		return ""
	}
	tails := caption.Tails(name)
	for _, mark := range marks {
		for _, tail := range tails {
			if label := tail + mark; head(label, cells) == label {
				return prefix + label
			}
		}
	}
	if own := tails[len(tails)-1]; cells > caption.FewestLetters {
		return prefix + head(own, cells-1) + "…"
	}
	return ""
}

// head returns the start of a text that takes at most so many cells.
func head(text string, cells int) string {
	for i, r := range text {
		cells--
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells--
		}
		if cells < 0 {
			return text[:i]
		}
	}
	return text
}

// wrap breaks a text into lines as wide as the picture.
func wrap(text string) []string {
	const cells = 178
	var lines []string
	for text != "" {
		line := head(text, cells)
		if space := strings.LastIndexByte(line, ' '); line != text && space > 0 {
			line = line[:space+1]
		}
		lines, text = append(lines, line), text[len(line):]
	}
	return lines
}

func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder takes every write
	return b.String()
}
