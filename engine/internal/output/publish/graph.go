// Package publish writes a view of a profile for people without Proflens: the
// flame graph as SVG, and a report as one HTML file.
package publish

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"proflens/internal/caption"
	"proflens/internal/describe"
	"proflens/internal/palette"
	"proflens/internal/plain"
	"proflens/model"
)

// A Graph is a flame graph and the words around it.
type Graph struct {
	Title, Note string
	Warnings    []string
	Query       model.Query
	Options     model.TreeOptions
	Colors      model.Coloring
	Header      model.Header
	// Negative explains the totals of a profile with negative values, and is empty for any other.
	Negative string
	// Scale is needed for a comparison.
	Scale  describe.Scale
	Layout func(context.Context, model.Viewport) (model.Flame, error)
}

// boxes lays the whole graph out, and keeps the widest boxes when there are more than most.
func (g Graph) boxes(ctx context.Context, pixels, most int) ([]model.Node, error) {
	flame, err := g.Layout(ctx, model.Viewport{To: 1, Pixels: pixels, MaxDepth: most})
	if err != nil || len(flame.Boxes) <= most {
		return flame.Boxes, err
	}
	// Widths are compared as float32, lest rounding put a child before its equally wide parent.
	boxes := flame.Boxes
	slices.SortStableFunc(boxes, func(a, b model.Node) int { return cmp.Compare(float32(b.To-b.From), float32(a.To-a.From)) })
	boxes = boxes[:most]
	slices.SortFunc(boxes, func(a, b model.Node) int { return cmp.Or(a.Depth-b.Depth, cmp.Compare(a.From, b.From)) })
	return boxes, nil
}

func (g Graph) summary() string { return plain.Text(describe.Totals(g.Header)) }

func (g Graph) tint(n model.Node) palette.Tint {
	if g.Header.Compared {
		return palette.OfChange(n, g.Scale)
	}
	return palette.Of(&n, g.Colors)
}

// legend says how to read the graph.
func (g Graph) legend() string {
	text := "Callers are above their callees."
	if g.Options.Inverted {
		text = "Inverted: the top row is where the cost is spent, with the callers below."
	}
	if g.Options.FoldChains {
		text += " A run of frames that only pass their cost on is one box, named after the last."
	}
	if g.Header.Estimated {
		text += " " + model.EstimatedPaths + "."
	}
	if !g.Header.Compared {
		return text + " Colours show the " + string(cmp.Or(g.Colors, model.ByOwner)) + " of the code."
	}
	widths := "the new profile"
	switch g.Options.Widths {
	case model.WidthsBase:
		widths = "the base profile"
	case model.WidthsLarger:
		widths = "whichever profile it costs more in"
	}
	text += " Orange ▲ grew and blue ▼ shrank. Pale colours without an arrow are within noise. A box has its width from " + widths + ". "
	return strings.TrimSpace(text + g.Scale.Sentence())
}

// A swatch is an entry of the legend of colours.
type swatch struct{ Light, Dark, Text string }

func swatchOf(tint palette.Tint, text string) swatch {
	return swatch{hex(palette.For(false).Fill(tint)), hex(palette.For(true).Fill(tint)), text}
}

// swatches are none for a comparison, whose colours the legend has words for.
func (g Graph) swatches(boxes []model.Node) (all []swatch) {
	if g.Header.Compared {
		return nil
	}
	for _, m := range palette.Legend(boxes, false, g.Colors) {
		all = append(all, swatchOf(m.Tints[0], m.Text))
	}
	return all
}

func (g Graph) flags() []string {
	flags := g.Query.Args()
	for i := range flags {
		flags[i] = plain.Text(flags[i])
	}
	return flags
}

func (g Graph) noteLines() []string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(g.Note)) {
		lines = append(lines, plain.Text(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}

// heading returns the lines above a picture, wrapped to its width. About follows the totals.
func (g Graph) heading(about string) (lines []string) {
	texts := append([]string{g.Title, g.summary() + ". " + about, g.Negative, strings.Join(g.flags(), " ")}, g.noteLines()...)
	for _, warning := range g.Warnings {
		texts = append(texts, "Warning: "+warning)
	}
	for _, text := range texts {
		lines = append(lines, wrap(plain.Text(text))...)
	}
	return lines
}

func (g Graph) figures(n model.Node) string {
	return strings.Join(slices.Concat(caption.Figures(n, g.Header, g.Scale), caption.Origin(n), caption.Folded(n)), "\n")
}

func arrow(t palette.Tint) string { return [...]string{"▼ ", "", "▲ "}[t.Trend()+1] }

func hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
