package timeline

import (
	"context"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/flame"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/ink"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
)

const (
	laneHeight  = 26
	rulerHeight = plot.RulerHeight + 3
)

// A board draws the lanes in sight into one raster, so its cost does not depend on how many there are.
type board struct {
	widget.BaseWidget
	outline
	host *panel.Host

	// onCamera asks for another span. onChoose follows the chosen lane, onArranged the rows, and onPick the marked wait.
	onCamera                     func(paint.Camera)
	onChoose, onArranged, onPick func()
	onFail                       func(error)
	menu                         func() *fyne.Menu

	// lanes is nil until there are some.
	lanes  model.Lanes
	gauge  gauge
	camera paint.Camera
	search model.Search
	ranges plot.Ranges
	// charted is the lane whose statuses the ribbon shows, or NoLane.
	chosen, charted model.LaneID
	// picked is the wait that is marked with its waker, and hovered what the tooltip tells of.
	picked, hovered model.Moment
	runtimeRows     []runtimeRow
	// offset is how far the rows are scrolled.
	offset  float64
	focused bool
	paused  bool
	drag    drag

	pictures, moments, clicks *background.Slot
	picture                   *picture

	ribbon *ribbon
	raster *canvas.Raster
	sheet  ink.Sheet
	bars   plot.Bars
}

func newBoard(host *panel.Host) *board {
	b := &board{host: host, camera: paint.Whole, onPick: func() {}, pictures: host.NewSlot(), moments: host.NewSlot(), clicks: host.NewSlot()}
	b.moments.OnBusy = nil // a tooltip is no work to speak of
	b.open, b.charted, b.ribbon = map[string]bool{}, model.NoLane, newRibbon(b)
	b.raster = canvas.NewRaster(b.draw)
	b.raster.ScaleMode = canvas.ImageScalePixels
	b.ExtendBaseWidget(b)
	return b
}

// setLanes shows other lanes, and keeps the chosen one if it is among them.
func (b *board) setLanes(lanes model.Lanes, events int, chosen string) {
	b.cancel()
	b.lanes, b.gauge, b.picture = lanes, newGauge(lanes, events), nil
	b.runtimeRows, b.picked, b.charted = runtimeRowsOf(lanes.WholeRuntime()), model.Moment{}, model.NoLane
	b.set(lanes.List())
	b.chosen = max(b.find(chosen), 0)
	b.onArranged()
	b.onPick()
	b.Refresh()
}

// byStatus reports whether the lanes show wall time by status.
func (b *board) byStatus() bool { return len(b.list) > 0 && b.list[0].ByStatus != nil }

func (b *board) cancel() {
	b.pictures.Cancel()
	b.clicks.Cancel()
	b.MouseOut()
}

// gutter returns the width of the names in a board of some width.
func gutter(width float32) float32 { return float32(int(max(230, min(width*0.26, 340)))) }

func (b *board) axis() plot.Axis {
	span, left := time.Duration(1), gutter(b.Size().Width)
	if b.lanes != nil {
		span = b.lanes.Span()
	}
	from := at(b.camera.From, span)
	return plot.Axis{From: from, To: max(at(b.camera.To, span), from+1), Left: left, Width: max(b.Size().Width-left-flame.ScrollbarWidth, 1)}
}

// at returns the time at a share of a recording.
func at(share float64, span time.Duration) time.Duration {
	return time.Duration(share*float64(span) + 0.5)
}

// page is the height that rows can fill, and extent the height of them all.
func (b *board) page() float64   { return max(float64(b.Size().Height-b.head()), 0) }
func (b *board) extent() float64 { return float64(len(b.rows)) * laneHeight }

// inSight returns the first row that shows, and the one after the last.
func (b *board) inSight() (first, end int) {
	return min(int(b.offset/laneHeight), len(b.rows)), min(int((b.offset+b.page())/laneHeight)+1, len(b.rows))
}

func (b *board) rowTop(row int) float32 {
	return b.head() + float32(float64(row)*laneHeight-b.offset)
}

// laneAt returns the lane at a height, or NoLane.
func (b *board) laneAt(y float32) model.LaneID {
	row := int((float64(y-b.head()) + b.offset) / laneHeight)
	if y < b.head() || row >= len(b.rows) {
		return model.NoLane
	}
	return b.rows[row]
}

// thumb returns the scrollbar's handle; its height is 0 when all rows are in sight.
func (b *board) thumb() (top, height float32) {
	if b.extent() <= b.page() {
		return 0, 0
	}
	length := max(b.page()*b.page()/b.extent(), min(28, b.page()/2))
	return b.head() + float32((b.page()-length)*b.offset/(b.extent()-b.page())), float32(length)
}

func (b *board) scrollTo(offset float64) {
	b.offset = offset
	b.MouseOut()
	b.Refresh()
}

// choose makes a lane the chosen one, and scrolls no more than it takes to see it.
func (b *board) choose(lane model.LaneID) {
	top := float64(b.rowOf(lane)) * laneHeight
	b.chosen, b.offset = lane, min(max(b.offset, top+laneHeight-b.page()), top)
	b.Refresh()
	b.onChoose()
}

func (b *board) toggle(lane model.LaneID) {
	b.setOpen(lane, !b.isOpen(lane))
	b.onArranged()
	b.choose(lane)
}

func (b *board) openAll(open bool) {
	b.setAllOpen(open)
	b.onArranged()
	b.Refresh()
}

// wanted returns what is in sight, with a few rows more for scrolling.
func (b *board) wanted() request {
	const spare = 3
	first, end := b.inSight()
	axis := b.axis()
	r := request{LaneWindow: model.LaneWindow{From: axis.From, To: axis.To, Pixels: int(axis.Width), Search: b.search}}
	r.Lanes, r.summed = b.rows[max(first-spare, 0):min(end+spare, len(b.rows))], b.ranges.Selected
	if b.charted != model.NoLane {
		r.Lanes = append(slices.Clip(r.Lanes), b.charted)
	}
	r.ofThreads = b.host.State().Timeline.By == ""
	return r
}

// fetch gets a picture of what is in sight. One that is on its way is
// left to finish, or nothing would arrive until the mouse stopped.
func (b *board) fetch() {
	b.offset = max(min(b.offset, b.extent()-b.page()), 0)
	if len(b.rows) == 0 || b.paused || b.pictures.Busy() || b.Size().IsZero() {
		return
	}
	lanes, gauge, wanted := b.lanes, b.gauge, b.wanted()
	if b.picture != nil && b.picture.equal(wanted) {
		return
	}
	ask(b, b.pictures, func(ctx context.Context) (*picture, error) { return take(ctx, lanes, gauge, wanted) }, func(p *picture) {
		b.picture = p
		b.Refresh()
	})
}

// ask runs work in the background, and gives its result to then, or its error to onFail.
func ask[T any](b *board, slot *background.Slot, work func(context.Context) (T, error), then func(T)) {
	background.Run(slot, work, func(result T, err error) {
		if err != nil {
			b.onFail(err)
			return
		}
		then(result)
	})
}

// CreateRenderer implements fyne.Widget.
func (b *board) CreateRenderer() fyne.WidgetRenderer { return boardRenderer{b} }

type boardRenderer struct{ *board }

func (r boardRenderer) Layout(size fyne.Size) {
	r.raster.Resize(size)
	r.fetch()
}

func (r boardRenderer) Refresh() {
	r.fetch()
	r.raster.Refresh()
	if r.charted != model.NoLane {
		r.ribbon.Refresh()
	}
}

func (r boardRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.raster} }
func (r boardRenderer) MinSize() fyne.Size           { return fyne.NewSize(300, r.head()+laneHeight) }
func (boardRenderer) Destroy()                       {}
