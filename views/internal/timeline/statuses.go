package timeline

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/internal/palette"
	"proflens/model"
	"proflens/views/internal/look"
	"proflens/views/internal/plot"
)

// laneRoom is the height that a lane's cost can fill.
const laneRoom = laneHeight - 1 - margin

// A layer is one status in a lane: the share of the lane's height that it has in each pixel.
type layer struct {
	status model.Status
	shares []float32
}

func statusColor(s model.Status) color.NRGBA {
	return color.NRGBA(palette.For(look.Colors().Dark).StatusFill(s))
}

// setLayers stacks the statuses of a lane. Its height is one thread, or else the most that are not idle
// at once, so that idle threads only fill what is left. The lane of one thread never grows, though its samples may overlap.
func (r *row) setLayers(drawn model.LaneRow, w model.LaneWindow, g gauge, oneThread bool) {
	r.from, r.step = float64(w.From), float64(w.To-w.From)/float64(w.Pixels)
	thread, busy := g.rate*r.step, slices.Clone(drawn.Totals)
	for x, idle := range idleOf(drawn) {
		busy[x] -= idle
	}
	full := thread
	if !oneThread {
		full = max(thread, plot.Peak(busy))
	}
	r.threads = full / thread
	for i, totals := range drawn.ByStatus {
		if !slices.ContainsFunc(totals, func(total int64) bool { return total > 0 }) {
			continue
		}
		l := layer{model.Statuses[i], make([]float32, len(totals))}
		for x, total := range totals {
			l.shares[x] = float32(float64(total) / max(full, float64(busy[x])))
		}
		r.layers = append(r.layers, l)
	}
	r.lit = means(drawn.Matched, 1)
}

// pixelAt returns the position in a row's figures of a time, or -1 if it is outside them.
func pixelAt(time, from, step float64, count int) int {
	if i := (time - from) / step; i >= 0 && i < float64(count) {
		return int(i)
	}
	return -1
}

// stack appends the height of each layer in a column of so many pixels. Every status that occurs gets a pixel.
func (r *row) stack(heights []int, column, room int) []int {
	var sum float32
	used, tallest := 0, 0
	for i, l := range r.layers {
		height := 0
		switch share := l.shares[column]; {
		case share <= 0:
		case l.status == model.Idle:
			height = max(0, min(int(math.Ceil(float64(min(share, 1)*float32(room)))), room-used))
		default:
			sum += share
			height = max(1, int(sum*float32(room)+0.5)-used)
		}
		if heights, used = append(heights, height), used+height; height > heights[tallest] {
			tallest = i
		}
	}
	if least := room / 7; sum > 0 && used < least { // a speck would be missed
		heights[tallest] += least - used
	}
	for ; used > room; used-- {
		heights[slices.Index(heights, slices.Max(heights))]--
	}
	return heights
}

// drawLayers paints a lane's statuses, and a line above those parts that are lit. A search fades the rest.
func (b *board) drawLayers(r *row, axis plot.Axis, top float32) {
	search := b.picture.Search
	r.paintLayers(b.sheet.Image, axis, plot.Area(&b.sheet, axis, top+margin, top+laneHeight-1), search.Text != "" && !search.Exact)
	above, tone := plot.Area(&b.sheet, axis, top, top+margin-1), color.RGBA(look.Colors().Bar)
	b.eachColumn(axis, above, func(x, column int) {
		if r.isLit(column) {
			fillColumn(b.sheet.Image, x, above.Min.Y, above.Max.Y, tone)
		}
	})
}

func (r *row) isLit(column int) bool { return column < len(r.lit) && r.lit[column] > 0 }

func (r *row) paintLayers(dst *image.RGBA, axis plot.Axis, area image.Rectangle, fadeUnlit bool) {
	var plain, faded []color.RGBA
	for _, l := range r.layers {
		fill := statusColor(l.status)
		plain, faded = append(plain, color.RGBA(fill)), append(faded, color.RGBA(look.Mix(fill, look.Colors().Surface, 0.72)))
	}
	heights := make([]int, 0, len(r.layers))
	for x := area.Min.X; x < area.Max.X; x++ {
		column := pixelAt(timeOfColumn(axis, area, x), r.from, r.step, len(r.layers[0].shares))
		if column < 0 {
			continue
		}
		fills, foot := plain, area.Max.Y
		if fadeUnlit && !r.isLit(column) {
			fills = faded
		}
		for i, height := range r.stack(heights, column, area.Dy()) {
			fillColumn(dst, x, foot-height, foot, fills[i])
			foot -= height
		}
	}
}

// timeOfColumn returns the time in the middle of a column of pixels, in an area that lies under an axis.
func timeOfColumn(axis plot.Axis, area image.Rectangle, x int) float64 {
	return float64(axis.From) + float64(axis.To-axis.From)*(float64(x-area.Min.X)+0.5)/float64(area.Dx())
}

func fillColumn(dst *image.RGBA, x, top, bottom int, c color.RGBA) {
	for y := top; y < bottom; y++ {
		dst.SetRGBA(x, y, c)
	}
}

// statusAt returns the status that is drawn at a position in a lane, or else the nearest below it. It is empty where none is.
func (b *board) statusAt(lane model.LaneID, p fyne.Position) (status model.Status) {
	r := b.rowOfPicture(lane)
	if r == nil || len(r.layers) == 0 {
		return ""
	}
	column := pixelAt(float64(b.axis().Time(p.X)), r.from, r.step, len(r.layers[0].shares))
	if column < 0 {
		return ""
	}
	above := b.rowTop(b.rowOf(lane)) + laneHeight - 1 - p.Y
	for i, height := range r.stack(nil, column, laneRoom) {
		if height > 0 && (above > 0 || status == "") {
			status, above = r.layers[i].status, above-float32(height)
		}
	}
	return status
}
