package timeline

import (
	"context"
	"image"
	"image/color"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"proflens/internal/background"
	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
	"proflens/views/internal/plot"
)

// A runtimeRow is one of the rows that stay between the ruler and the lanes.
type runtimeRow int

const (
	noRow runtimeRow = iota
	heapRow
	collectionsRow
	pausesRow
)

func runtimeRowsOf(f model.RuntimeFigures) (rows []runtimeRow) {
	for row, has := range []bool{heapRow: f.Heap.Known, collectionsRow: f.Collections.Count > 0, pausesRow: f.Pauses.Count > 0} {
		if has {
			rows = append(rows, runtimeRow(row))
		}
	}
	return rows
}

func (r runtimeRow) height() float32 {
	if r == heapRow {
		return 32
	}
	return 17
}

func (r runtimeRow) figures(f model.RuntimeFigures) model.PauseFigures {
	if r == collectionsRow {
		return f.Collections
	}
	return f.Pauses
}

func (r runtimeRow) lines(f model.RuntimeFigures) []string {
	if r == collectionsRow {
		return describe.CollectionLines(f)
	}
	return describe.PauseLines(f)
}

// head returns the height of all that lies above the lanes.
func (b *board) head() float32 {
	height := float32(rulerHeight)
	for _, r := range b.runtimeRows {
		height += r.height()
	}
	return height
}

func (b *board) runtimeRowAt(y float32) runtimeRow {
	top := float32(rulerHeight)
	for _, r := range b.runtimeRows {
		if y >= top && y < top+r.height() {
			return r
		}
		top += r.height()
	}
	return noRow
}

// eachColumn calls draw for each column of an area, with the position of its time among the picture's pixels.
func (b *board) eachColumn(axis plot.Axis, area image.Rectangle, draw func(x, pixel int)) {
	w := b.picture.LaneWindow
	for x := area.Min.X; x < area.Max.X; x++ {
		if pixel := pixelAt(timeOfColumn(axis, area, x), float64(w.From), b.picture.pixel(), w.Pixels); pixel >= 0 {
			draw(x, pixel)
		}
	}
}

// A bandStyle says how strongly a band tints what lies under it, from 0 to 1.
type bandStyle struct {
	// wash is for a pixel that it fills, hatch for the slanted lines across that, and line for a pixel that it only touches.
	wash, hatch, line float64
}

var (
	collectionStyle = bandStyle{wash: 0.16, hatch: 0.16, line: 0.25}
	pauseStyle      = bandStyle{wash: 0.1, hatch: 0.36, line: 0.4}
)

// drawBand tints a lane where there are pauses. Their edges, and those under a pixel
// wide, are lines. These fade as they become more, so that thousands do not hide the lane.
func (b *board) drawBand(lengths []int64, axis plot.Axis, top float32, tone color.NRGBA, style bandStyle) {
	const crowd = 25 // lines in sight that are drawn at full strength
	if lengths == nil {
		return
	}
	filled, lines := int64(b.picture.pixel()), 0
	for _, length := range lengths {
		if length > 0 && length < filled {
			lines++
		}
	}
	line, dst, spacing := style.line*crowd/float64(max(lines, crowd)), b.sheet.Image, int(6*max(b.sheet.Scale, 1))
	area := plot.Area(&b.sheet, axis, top, top+laneHeight)
	shown := area.Intersect(dst.Rect)
	b.eachColumn(axis, area, func(x, i int) {
		if lengths[i] == 0 || x >= shown.Max.X {
			return
		}
		wash, hatch := style.wash, style.hatch
		if lengths[i] < filled {
			wash = max(line, 2*style.wash*float64(lengths[i])/float64(filled))
			hatch = wash
		}
		for y, at := shown.Min.Y, dst.PixOffset(x, shown.Min.Y); y < shown.Max.Y; y, at = y+1, at+dst.Stride {
			share := wash
			if (x+y)%spacing == 0 {
				share = hatch
			}
			tint(dst.Pix[at:at+3], tone, int(share*256))
		}
	})
}

// tint moves a pixel towards a colour by so many 256ths.
func tint(pixel []uint8, to color.NRGBA, by int) {
	pixel[0] += uint8((int(to.R) - int(pixel[0])) * by / 256)
	pixel[1] += uint8((int(to.G) - int(pixel[1])) * by / 256)
	pixel[2] += uint8((int(to.B) - int(pixel[2])) * by / 256)
}

// drawRuntime draws the rows of the heap, the collections and the pauses.
func (b *board) drawRuntime(axis plot.Axis) {
	colors, top := look.Colors(), float32(rulerHeight)
	for _, r := range b.runtimeRows {
		bottom := top + r.height() - 1
		b.sheet.Box(axis.Left, top, b.Size().Width, r.height(), colors.Surface)
		if b.picture != nil {
			area := plot.Area(&b.sheet, axis, top+2, bottom)
			switch r {
			case heapRow:
				b.drawHeap(axis, area, top)
			case collectionsRow:
				b.drawPauses(b.picture.runtime.Collections, axis, area, statusColor(model.GC))
			default:
				b.drawPauses(b.picture.runtime.Pauses, axis, area, colors.Text)
			}
		}
		b.drawRuntimeName(r, axis.Left, (top+bottom)/2)
		b.sheet.Box(0, bottom, b.Size().Width+1, 1, colors.Line)
		top += r.height()
	}
}

func (b *board) drawRuntimeName(r runtimeRow, width, middle float32) {
	colors, figures := look.Colors(), ""
	switch {
	case b.picture == nil || b.picture.summed != b.ranges.Selected:
	case r == heapRow:
		figures = describe.HeapRange(b.picture.figures.Heap)
	default:
		figures = describe.PausesBriefly(r.figures(b.picture.figures))
	}
	name := [...]string{heapRow: "Heap in use", collectionsRow: "GC cycles", pausesRow: "Pauses"}[r]
	end := b.sheet.Text(name, look.Gap, middle, width, ink.Type{Size: look.SmallTextSize, Color: colors.Text}) + look.Gap/2
	b.sheet.Text(figures, end, middle, width-look.Gap-end, ink.Type{Size: look.SmallTextSize, Color: colors.Muted, Right: true})
}

// drawPauses raises a bar wherever there is a pause, and to the full height where it fills its pixel.
func (b *board) drawPauses(lengths []int64, axis plot.Axis, area image.Rectangle, tone color.NRGBA) {
	const least = 0.35
	b.eachColumn(axis, area, func(x, i int) {
		if i < len(lengths) && lengths[i] > 0 {
			share := least + (1-least)*min(float64(lengths[i])/b.picture.pixel(), 1)
			fillColumn(b.sheet.Image, x, area.Max.Y-int(share*float64(area.Dy())+0.5), area.Max.Y, color.RGBA(tone))
		}
	})
}

// drawHeap draws the curve on a scale from 0 to the most of the whole recording, which it writes at the top.
func (b *board) drawHeap(axis plot.Axis, area image.Rectangle, top float32) {
	colors, heap, most := look.Colors(), b.picture.runtime.Heap, max(b.lanes.WholeRuntime().Heap.Max, 1)
	under, thickness := color.RGBA(look.Mix(colors.Surface, colors.SecondBar, 0.3)), max(1, int(b.sheet.Scale+0.5))
	y := func(bytes int64) int {
		return area.Max.Y - thickness - int(float64(max(bytes, 0))/float64(most)*float64(area.Dy()-thickness)+0.5)
	}
	b.eachColumn(axis, area, func(x, i int) {
		if i < len(heap) && heap[i].Known {
			fillColumn(b.sheet.Image, x, y(heap[i].Min), area.Max.Y, under)
			fillColumn(b.sheet.Image, x, y(heap[i].Max), y(heap[i].Min)+thickness, color.RGBA(colors.SecondBar))
		}
	})
	scale, t := units.Format(most, "bytes"), ink.Type{Size: look.SmallTextSize - 1, Color: colors.Muted}
	b.sheet.Box(axis.Left, top+2, t.Width(scale)+8, 12, colors.Surface)
	b.sheet.Box(axis.Left, top+2, 3, 1, colors.Muted)
	b.sheet.Text(scale, axis.Left+5, top+7, axis.Width, t)
}

// runtimeAt gets the figures under a position in a row: in the names those of the selected range, and otherwise those within reach.
func (b *board) runtimeAt(slot *background.Slot, p fyne.Position, then func(model.RuntimeFigures)) {
	axis, lanes, r := b.axis(), b.lanes, b.ranges.Selected
	if p.X >= axis.Left {
		r = model.TimeRange{From: max(axis.Time(p.X-near), 1), To: max(axis.Time(p.X+near), 1) + 1}
	}
	ask(b, slot, func(ctx context.Context) (model.RuntimeFigures, error) { return lanes.Runtime(ctx, r) }, then)
}

// tellRuntime shows the tooltip of a position in one of the rows.
func (b *board) tellRuntime(r runtimeRow, p, where fyne.Position) {
	axis := b.axis()
	if r == heapRow {
		b.MouseOut()
		b.tellHeap(p, where)
		return
	}
	b.runtimeAt(b.moments, p, func(f model.RuntimeFigures) {
		switch figures := r.figures(f); {
		case figures.Count == 0:
			b.host.Tip.Hide()
		case figures.Count == 1 && p.X >= axis.Left:
			b.host.Tip.Show(where, describe.Pause(figures.Longest), r.meaning(), "Click to zoom to it")
		default:
			b.host.Tip.Show(where, r.meaning(), slices.Concat(r.lines(f), []string{"Click to go to the longest"})...)
		}
	})
}

func (r runtimeRow) meaning() string {
	if r == collectionsRow {
		return "Garbage was collected while the program ran"
	}
	return "The runtime stopped the program"
}

func (b *board) tellHeap(p, where fyne.Position) {
	axis := b.axis()
	if p.X < axis.Left {
		b.host.Tip.Show(where, "Heap in use", "The curve's scale runs from 0 to "+units.Format(b.lanes.WholeRuntime().Heap.Max, "bytes"))
		return
	}
	if b.picture == nil {
		return
	}
	when, heap := axis.Time(p.X), b.picture.runtime.Heap
	if i := pixelAt(float64(when), float64(b.picture.From), b.picture.pixel(), len(heap)); i >= 0 && heap[i].Known {
		b.host.Tip.Show(where, "Heap in use at "+plot.Moment(when, axis.To-axis.From), describe.HeapRange(heap[i]))
	}
}

// goToLongest zooms to the longest pause of a row that lies under a position.
func (b *board) goToLongest(r runtimeRow, p fyne.Position) {
	b.runtimeAt(b.clicks, p, func(f model.RuntimeFigures) {
		figures := r.figures(f)
		longest := figures.Longest
		switch {
		case figures.Count == 0:
		case longest.Start >= b.lanes.Span() || longest.Start+longest.Duration < 0:
			b.host.Status("The longest lies outside the time that has samples: " + describe.Pause(longest))
		default:
			b.zoomAround(longest.Start, longest.Duration)
			b.host.Status(describe.Pause(longest))
		}
	})
}

// zoomAround shows a stretch of time with as much again on either side.
func (b *board) zoomAround(start, length time.Duration) {
	span, middle, half := float64(b.lanes.Span()), float64(start+length/2), 1.5*float64(max(length, shortest))
	b.onCamera(paint.Whole.Showing((middle-half)/span, (middle+half)/span))
}
