package paint

import (
	"image"
	"image/color"
	"unicode/utf8"

	"proflens/internal/caption"
	"proflens/internal/palette"
	"proflens/model"
)

// A label is one form of a name, measured.
type label struct {
	text  string
	width float32
}

func (f *frame) label(n *model.Node, tint palette.Tint, box, band image.Rectangle) {
	ink := f.Boxes.TextOn(tint)
	if f.dimmed(n) {
		ink = palette.Mix(f.Boxes.Text, f.Ground, 0.42)
	}
	clip := box.Intersect(band)
	left, middle := clip.Min.X+f.pixels(4), box.Min.Y+box.Dy()/2
	if trend := tint.Trend(); trend != 0 {
		size := f.pixels(4)
		arrow(f.dst, image.Pt(left+size, middle), size, trend, clip, ink)
		left += 3 * size
	}
	if text := f.fit(n, float32(clip.Max.X-f.pixels(2)-left)); text != "" {
		f.pen.Draw(f.dst.SubImage(clip).(*image.RGBA), text, float32(left), float32(middle), color.NRGBA(ink))
	}
}

// fit returns the longest form of a node's name that has room, or else the start of the function's own name.
func (p *Painter) fit(n *model.Node, room float32) string {
	forms := p.formsOf(n)
	for _, mark := range caption.FoldMarks(n) {
		rest := room - p.pen.Width(mark)
		for _, form := range forms {
			if form.width <= rest {
				return form.text + mark
			}
		}
	}
	shortest := forms[len(forms)-1].text
	if end := p.pen.Head(shortest, room-p.pen.Width("…")); utf8.RuneCountInString(shortest[:end]) >= caption.FewestLetters {
		return shortest[:end] + "…"
	}
	return ""
}

func (p *Painter) formsOf(n *model.Node) []label {
	const mostNames, mostTails = 8192, 5
	key := n.Name
	if caption.IsAll(*n) {
		key = caption.Root
	}
	forms, known := p.labels[key]
	if known {
		return forms
	}
	if len(p.labels) == mostNames {
		clear(p.labels)
	}
	tails := caption.Forms(caption.Name(*n))
	for i, tail := range tails {
		if i == 0 || i >= len(tails)-mostTails {
			forms = append(forms, label{tail, p.pen.Width(tail)})
		}
	}
	p.labels[key] = forms
	return forms
}
