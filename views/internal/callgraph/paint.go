package callgraph

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/caption"
	"proflens/internal/palette"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

const (
	// smallText is the size of a box's figures in the drawing, and leastText the smallest that can be read on the screen.
	smallText = 10
	leastText = 7
)

var mono = fyne.TextStyle{Monospace: true}

// A painting is one frame of a board.
type painting struct {
	*board
	eye    camera
	colors *look.Palette
	// detailed is unset where only the names have room to be read.
	detailed bool
}

func (b *board) draw(width, height int) image.Image {
	p := painting{board: b, eye: b.camera(), colors: look.Colors()}
	p.detailed = p.eye.zoom*smallText >= leastText
	b.sheet.Reset(width, height, b.Size(), p.colors.Surface)
	b.stencil.Begin(&b.sheet)
	plain := look.Mix(p.colors.Surface, p.colors.Muted, 0.55)
	if b.marks.searched {
		plain = p.colors.Neutral
	}
	p.arrows(false, plain)
	p.arrows(true, p.colors.Text) // blue would read as an improvement
	for edge := range b.graph.Edges {
		p.arrowLabel(edge)
	}
	for node, box := range b.graph.Drawing.Boxes {
		if p.eye.touches(box, b.Size()) {
			p.box(node, box)
		}
	}
	return b.sheet.Release()
}

func (p painting) atCurrent(edge int) bool {
	e := p.graph.Edges[edge]
	return e.From == p.marks.current || e.To == p.marks.current
}

// arrows paints those of the current node, or all others.
func (p painting) arrows(ofCurrent bool, c color.NRGBA) {
	for edge, e := range p.graph.Edges {
		if p.atCurrent(edge) != ofCurrent {
			continue
		}
		arrow, line := p.graph.Drawing.Arrows[edge], p.lines[edge]
		pieces := solid(line)
		if e.Skips {
			pieces = dashed(line, max(5+arrow.Width, 4/p.eye.zoom))
		}
		for _, piece := range pieces {
			p.stencil.Line(p.eye.place(piece[0]), p.eye.place(piece[1]), float32(arrow.Width*p.eye.zoom))
		}
		tip, left, right := p.eye.place(arrow.Head[0]), p.eye.place(arrow.Head[1]), p.eye.place(arrow.Head[2])
		if e.Inlined {
			p.stencil.Line(tip, left, 1)
			p.stencil.Line(left, right, 1)
			p.stencil.Line(right, tip, 1)
		} else {
			p.stencil.Polygon(tip, left, right)
		}
	}
	p.stencil.Paint(c)
}

func solid(line []model.Point) (pieces [][2]model.Point) {
	for i, to := range line[1:] {
		pieces = append(pieces, [2]model.Point{line[i], to})
	}
	return pieces
}

// dashed cuts a line into dashes of a length, with shorter gaps between them.
func dashed(line []model.Point, dash float64) (pieces [][2]model.Point) {
	period, start := 1.6*dash, 0.0
	for i, to := range line[1:] {
		from := line[i]
		length := math.Hypot(to.X-from.X, to.Y-from.Y)
		at := func(way float64) model.Point {
			share := max(0, min(1, (way-start)/length))
			return model.Point{X: from.X + (to.X-from.X)*share, Y: from.Y + (to.Y-from.Y)*share}
		}
		for way := math.Floor(start/period) * period; length > 0 && way < start+length; way += period {
			pieces = append(pieces, [2]model.Point{at(way), at(way + dash)})
		}
		start += length
	}
	return pieces
}

// typeOf sets a label in whole and half sizes only, since each size keeps its own glyphs.
func (p painting) typeOf(l model.Label, c color.NRGBA) ink.Type {
	return ink.Type{Size: float32(math.Floor(2*l.Size*p.eye.zoom) / 2), Style: mono, Color: c}
}

func (p painting) centred(text string, at fyne.Position, t ink.Type) {
	width := t.Width(text)
	p.sheet.Text(text, at.X-width/2, at.Y, 2*width, t)
}

func (p painting) arrowLabel(edge int) {
	l := p.graph.Drawing.Arrows[edge].Label
	if l.Text == "" || !p.detailed {
		return
	}
	t, at := p.typeOf(l, p.colors.Muted), p.eye.place(l.At)
	if p.atCurrent(edge) {
		t.Color = p.colors.Text
	}
	width := t.Width(l.Text) + 4
	p.sheet.Box(at.X-width/2, at.Y-0.6*t.Size, width, 1.2*t.Size, p.colors.Surface)
	p.centred(l.Text, at, t)
}

func (p painting) box(node int, box model.Box) {
	n, scheme := p.graph.Nodes[node], palette.For(p.colors.Dark)
	fill := color.NRGBA(scheme.Fill(palette.InCallGraph(p.graph.Header, n, p.marks.scale)))
	text := color.NRGBA(scheme.Text)
	if p.marks.searched && !slices.Contains(p.marks.matches, node) {
		fill, text = look.Mix(fill, p.colors.Surface, 0.75), look.Mix(text, p.colors.Surface, 0.42)
	}
	edge, thickness := look.Mix(fill, text, 0.3), float32(1)
	switch {
	case node == p.marks.current:
		edge, thickness = p.colors.Text, 2
	case n.Function == p.marks.function:
		edge = p.colors.Text
	}
	from, to := p.eye.place(box.Min), p.eye.place(box.Max)
	size := fyne.NewSize(to.X-from.X, to.Y-from.Y)
	p.sheet.Box(from.X-thickness, from.Y-thickness, size.Width+2*thickness, size.Height+2*thickness, edge)
	p.sheet.Box(from.X, from.Y, size.Width, size.Height, fill)
	if !p.detailed {
		p.brief(n, box, size, text)
		return
	}
	for _, l := range box.Labels {
		p.centred(l.Text, p.eye.place(l.At), p.typeOf(l, text))
	}
}

// brief fills a box that is too small for its labels: with the function's own name, and its cum where a second line fits.
// The size of the name follows the cost, as it does close up, and a long name is cut.
func (p painting) brief(n model.GraphNode, box model.Box, room fyne.Size, c color.NRGBA) {
	name := slices.MaxFunc(box.Labels, func(a, b model.Label) int { return cmp.Compare(a.Size, b.Size) })
	t := ink.Type{Size: float32(math.Floor(max(leastText+1, name.Size*leastText/smallText))), Color: c}
	if t.Size = min(t.Size, float32(int(room.Height))); t.Size < leastText {
		return
	}
	tails := caption.Tails(name.Text)
	text, at := tails[len(tails)-1], p.eye.place(centreOf(box))
	if pen := ink.NewPen(t.Size, t.Style); pen.Width(text) > room.Width-2 {
		text = text[:pen.Head(text, room.Width-pen.Width("…"))] + "…" // a few letters say more at the start than at both ends
	}
	if figure := (ink.Type{Size: leastText + 1, Color: c}); !p.graph.Compared && room.Height >= t.Size+figure.Size+3 {
		p.centred(units.Percent(units.Share(n.Cum, p.graph.Total)), at.AddXY(0, t.Size/2+1), figure)
		at.Y -= figure.Size/2 + 1
	}
	p.centred(text, at, t)
}
