package timeline

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/flame"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/plot"
)

const (
	indent     = 13
	totalWidth = 58
	// margin parts the bars of a lane from the lane above.
	margin = 3
	// stick is the width of an event that is too brief for one of its own.
	stick = 2
)

func (b *board) draw(width, height int) image.Image {
	b.sheet.Reset(width, height, b.Size(), look.Colors().Surface)
	if b.lanes == nil {
		return b.sheet.Release()
	}
	if err := background.Guard(b.drawAll); err != nil {
		fyne.LogError("drawing the lanes", err)
	}
	return b.sheet.Release()
}

func (b *board) drawAll() {
	colors, size, axis, ranges := look.Colors(), b.Size(), b.axis(), b.ranges
	if b.drag.kind == selecting {
		ranges = b.drag.marked(ranges)
	}
	ranges.Shade(&b.sheet, axis, 0, size.Height, colors.Surface)
	for _, tick := range axis.Ticks() {
		b.sheet.Box(axis.X(tick), 0, 1, size.Height, look.Mix(colors.Surface, colors.Line, 0.6))
	}
	first, end := b.inSight()
	for i := first; i < end; i++ {
		b.drawLane(b.rows[i], axis, b.rowTop(i))
	}
	b.drawLink(axis)
	b.sheet.Box(0, 0, axis.Left, size.Height, colors.Stripe)
	for i := first; i < end; i++ {
		b.drawName(i, axis.Left, colors)
		b.sheet.Box(0, b.rowTop(i)+laneHeight-1, axis.Left+axis.Width, 1, colors.Line)
	}
	b.sheet.Box(axis.Left+axis.Width, 0, flame.ScrollbarWidth+1, size.Height, colors.Surface)
	if top, length := b.thumb(); length > 0 {
		b.sheet.Box(size.Width-flame.ScrollbarWidth+3, top+2, flame.ScrollbarWidth-5, length-4, colors.Neutral)
	}

	b.sheet.Box(0, 0, size.Width+1, b.head(), colors.Chrome)
	b.drawRuntime(axis)
	ranges.Shade(&b.sheet, axis, 0, rulerHeight, colors.Chrome)
	axis.Ruler(&b.sheet, 1, rulerHeight)
	title, ranged := "Total", b.ranges.Selected != (model.TimeRange{})
	switch {
	case b.byStatus() && ranged:
		title = "In the range, not idle"
	case b.byStatus():
		title = "Wall time, not idle"
	case ranged:
		title = "In the range"
	}
	if b.host.State().Compared && !b.ranges.Compared {
		title += ", on the new side"
	}
	b.sheet.Text(title, 0, rulerHeight/2, axis.Left-look.Gap, ink.Type{Size: look.TextSize - 1, Color: colors.Muted, Right: true})
	b.sheet.Box(0, rulerHeight-1, size.Width+1, 1, colors.Line)
	b.sheet.Box(axis.Left-1, 0, 1, size.Height, colors.Line)
	ranges.Outline(&b.sheet, axis, rulerHeight, size.Height, false)
}

// rowOfPicture returns what is known of a lane, or nil.
func (b *board) rowOfPicture(lane model.LaneID) *row {
	if b.picture == nil {
		return nil
	}
	return b.picture.rows[lane]
}

func (b *board) drawName(i int, width float32, colors *look.Palette) {
	lane, top := b.list[b.rows[i]], b.rowTop(i)
	if i == b.rowOf(b.chosen) {
		back := colors.Selection
		if !b.focused {
			back = look.Mix(back, colors.Chrome, 0.4)
		}
		b.sheet.Box(0, top, width, laneHeight, back)
	}
	x, middle := look.Gap+indent*float32(lane.Depth+1), top+laneHeight/2-1
	switch {
	case b.isOpen(lane.ID):
		b.sheet.Arrow(x-indent+4, middle, 0, 1, colors.Muted)
	case lane.HasChildren:
		b.sheet.Arrow(x-indent+4, middle, 1, 0, colors.Muted)
	}
	room := width - look.Gap
	if r := b.rowOfPicture(lane.ID); r != nil && b.picture.summed == b.ranges.Selected {
		t := ink.Type{Size: look.TextSize - 1, Color: colors.Muted, Right: true, Figure: true}
		b.sheet.Text(units.Format(r.total, b.lanes.Header().Type.Unit), room-totalWidth, middle, totalWidth, t)
	}
	b.sheet.Text(plain.Text(lane.Name), x, middle, room-totalWidth-x, ink.Type{Size: look.TextSize - 0.5, Color: colors.Text})
}

// tones returns the colours of cost, and of the part that is lit. A search fades the rest.
func (b *board) tones() (all, lit color.NRGBA) {
	colors := look.Colors()
	if s := b.picture.Search; s.Text != "" && !s.Exact {
		return colors.Neutral, colors.Bar
	}
	return colors.SecondBar, colors.Bar
}

// drawLane draws a lane's cost, with collections behind it and pauses over it.
func (b *board) drawLane(lane model.LaneID, axis plot.Axis, top float32) {
	r := b.rowOfPicture(lane)
	if r == nil {
		return
	}
	b.drawBand(r.bands.Collections, axis, top, statusColor(model.GC), collectionStyle)
	if len(r.layers) > 0 {
		b.drawLayers(r, axis, top)
	} else {
		b.drawCost(r, axis, top)
	}
	b.drawBand(r.bands.Pauses, axis, top, look.Colors().Text, pauseStyle)
}

func (b *board) drawCost(r *row, axis plot.Axis, top float32) {
	all, lit := b.tones()
	area := plot.Area(&b.sheet, axis, top+margin, top+laneHeight-1)
	pixel := float64(axis.To-axis.From) / float64(area.Dx())
	first, each := (float64(axis.From)+pixel/2-r.from)/r.step, pixel/r.step
	paint := func(heights []float32, tone color.NRGBA) {
		if len(heights) == 0 {
			return
		}
		b.bars.Paint(&b.sheet, area, tone, func(x int) float64 {
			if i := first + each*float64(x); i >= 0 && i < float64(len(heights)) {
				return float64(heights[int(i)])
			}
			return 0
		})
	}
	paint(r.all, all)
	paint(r.lit, lit)
	// What is lit comes last, so that its neighbours cannot cover it.
	for _, matched := range []bool{false, true} {
		for _, s := range r.singles {
			if s.Matched == matched {
				corner, size := b.boxOf(r, s, axis)
				b.sheet.Box(corner.X, top+corner.Y, size.Width, size.Height, all)
			}
		}
		all = lit
	}
}

// boxOf returns where an event lies, from the top of its lane. One that is too brief to see is a stick of the same area.
func (b *board) boxOf(r *row, s single, axis plot.Axis) (fyne.Position, fyne.Size) {
	const bottom, room = laneHeight - 1, laneRoom
	left, level := axis.X(s.Time), float32(room)/float32(r.levels)
	size := fyne.NewSize(float32(float64(s.end-s.Time)/axis.Unit()), level)
	foot := bottom - level*float32(s.level)
	switch {
	case s.end == s.Time:
		full := max(r.largest, b.gauge.rate*stick*axis.Unit())
		size = fyne.NewSize(stick, max(level*float32(math.Abs(float64(s.Value))/full), min(margin, level)))
	case size.Width < stick:
		size = fyne.NewSize(stick, max(level*size.Width/stick, min(margin, level)))
	case size.Width >= 2*stick:
		size.Width = axis.X(s.end) - left - 1
	}
	if level >= 4 && s.level > 0 {
		foot, size.Height = foot-1, size.Height-1
	}
	return fyne.NewPos(left, foot-size.Height), size
}
