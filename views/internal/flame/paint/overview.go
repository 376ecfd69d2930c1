package paint

import (
	"image"

	"proflens/internal/palette"
)

// Overview fills dst with a small picture of the whole graph, in which so many rows span the height.
// Each row comes from the first sheet that reaches it.
func Overview(dst *image.RGBA, rows int, colors Colors, marks Marks, sheets ...*Sheet) {
	g := Grid{Camera: Whole, Width: dst.Rect.Dx()}
	for y := range dst.Rect.Dy() {
		line, depth := dst.Pix[y*dst.Stride:][:4*g.Width], y*rows/dst.Rect.Dy()
		fillSpan(line, 0, g.Width, colors.Ground)
		for len(sheets) > 1 && sheets[0].Depth() < depth {
			sheets = sheets[1:]
		}
		if len(sheets) == 0 {
			continue
		}
		s := sheets[0]
		for i, end := s.within(depth, 0, 1); i < end; i++ {
			n, fill := &s.boxes[i], colors.Boxes.Fill(s.tints[i])
			if marks.Matches != nil {
				fill = palette.Mix(fill, colors.Ground, 0.4)
				if n.Depth > 0 && n.Any(marks.Matches) {
					fill = colors.Ink
				}
			}
			fillSpan(line, g.x(n.From), g.x(n.To), fill)
		}
	}
}
