package timeline

import (
	"context"
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/internal/background"
	"proflens/model"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
)

// notch is how far Fyne scrolls for one click of a wheel.
const notch = 25

// near is how far beside something thin the mouse still finds it.
const near = 4

// A dragKind is what a drag does, as decided where it starts.
type dragKind int

const (
	resting   dragKind = iota
	selecting          // in a lane
	panning            // on the ruler
	sliding            // on the names
	thumbing           // on the scrollbar
)

type drag struct {
	kind dragKind
	// second is set where the range is to be compared with the selected one.
	second bool
	anchor time.Duration
	now    model.TimeRange
}

// marked returns ranges with that of the drag.
func (d drag) marked(r plot.Ranges) plot.Ranges {
	if d.second {
		r.Second = d.now
	} else {
		r.Selected = d.now
	}
	return r
}

func (b *board) dragAt(p fyne.Position) dragKind {
	switch axis := b.axis(); {
	case p.X < axis.Left:
		return sliding
	case p.X > axis.Left+axis.Width:
		return thumbing
	case p.Y < rulerHeight:
		return panning
	}
	return selecting
}

// Dragged implements fyne.Draggable.
func (b *board) Dragged(e *fyne.DragEvent) {
	if b.lanes == nil {
		return
	}
	d, axis := &b.drag, b.axis()
	if start := e.Position.Subtract(e.Dragged); d.kind == resting {
		panel.TakeFocus(b)
		b.MouseOut()
		*d = drag{kind: b.dragAt(start), anchor: axis.Pointed(start.X), second: plot.ShiftHeld() && b.host.CanCompareRange()}
	}
	switch d.kind {
	case panning:
		b.onCamera(b.camera.Panned(-float64(e.Dragged.DX / axis.Width)))
	case sliding:
		b.scrollTo(b.offset - float64(e.Dragged.DY))
	case thumbing:
		b.thumbTo(e.Position.Y)
	default:
		d.now = plot.Between(d.anchor, axis.Pointed(e.Position.X), b.lanes.Span())
		b.host.Status(plot.Words(d.now, b.lanes.Span()))
		b.Refresh()
	}
}

func (b *board) thumbTo(y float32) {
	if _, length := b.thumb(); length > 0 {
		b.scrollTo(float64(y-b.head()-length/2) / (b.page() - float64(length)) * (b.extent() - b.page()))
	}
}

// DragEnd implements fyne.Draggable.
func (b *board) DragEnd() {
	switch d := b.drag; {
	case d.kind != selecting:
	case !d.second:
		b.host.SelectRange(d.now)
	case d.now != model.TimeRange{}:
		b.host.CompareRange(d.now)
	}
	b.drag = drag{}
	b.Refresh()
}

// Scrolled implements fyne.Scrollable. The wheel zooms; with Shift, or beside the lanes, it scrolls.
func (b *board) Scrolled(e *fyne.ScrollEvent) {
	across, along, axis := float64(e.Scrolled.DX), float64(e.Scrolled.DY), b.axis()
	switch kind := b.dragAt(e.Position); {
	case plot.ShiftHeld() || kind == sliding || kind == thumbing:
		// Most systems turn a wheel with Shift sideways.
		b.scrollTo(b.offset - 3*laneHeight*(across+along)/notch)
	case math.Abs(across) > math.Abs(along):
		b.onCamera(b.camera.Panned(-2 * across / float64(axis.Width)))
	default:
		notches := max(-4, min(4, along/notch))
		b.onCamera(b.camera.Zoomed(math.Pow(1.35, notches), float64((e.Position.X-axis.Left)/axis.Width)))
	}
}

// Tapped implements fyne.Tappable. A click on a sample chooses its thread and selects its function.
func (b *board) Tapped(e *fyne.PointEvent) {
	panel.TakeFocus(b)
	switch lane, kind := b.laneAt(e.Position.Y), b.dragAt(e.Position); {
	case kind == thumbing:
		b.thumbTo(e.Position.Y)
	case b.runtimeRowAt(e.Position.Y) >= collectionsRow:
		b.goToLongest(b.runtimeRowAt(e.Position.Y), e.Position)
	case lane == model.NoLane:
	case kind == sliding && b.list[lane].HasChildren:
		b.toggle(lane)
	case kind == sliding:
		b.choose(lane)
	default:
		b.lookAt(b.clicks, lane, e.Position, func(m model.Moment) {
			b.pick(m)
			if !m.Found {
				b.choose(lane)
				return
			}
			b.choose(m.Lane)
			if len(m.Stack) > 0 {
				b.host.Select(m.Stack[len(m.Stack)-1].Function)
			}
		})
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (b *board) TappedSecondary(e *fyne.PointEvent) {
	panel.TakeFocus(b)
	b.MouseOut()
	lane, where := b.laneAt(e.Position.Y), e.AbsolutePosition
	if lane != model.NoLane {
		b.choose(lane)
	}
	if lane == model.NoLane || !b.byStatus() || b.dragAt(e.Position) != selecting {
		b.host.ShowMenu(b, b.menu(), where)
		return
	}
	b.lookAt(b.clicks, lane, e.Position, func(m model.Moment) {
		b.pick(m)
		b.host.ShowMenu(b, b.menu(), where)
	})
}

// lookAt finds the sample under a position in a lane.
func (b *board) lookAt(slot *background.Slot, lane model.LaneID, p fyne.Position, then func(model.Moment)) {
	axis := b.axis()
	when, reach := axis.Time(p.X), time.Duration(near*axis.Unit())
	if r := b.rowOfPicture(lane); r != nil {
		y, nearest := p.Y-b.rowTop(b.rowOf(lane)), float32(laneHeight)
		for _, s := range r.singles {
			corner, size := b.boxOf(r, s, axis)
			if off := max(corner.Y-y, y-corner.Y-size.Height); p.X >= corner.X && p.X <= corner.X+size.Width+1 && off < nearest {
				when, reach, nearest = s.Time, 0, off
			}
		}
	}
	b.probe(slot, model.Probe{Lane: lane, Time: when, Reach: reach, Status: b.statusAt(lane, p)}, then)
}

func (b *board) probe(slot *background.Slot, p model.Probe, then func(model.Moment)) {
	lanes := b.lanes
	ask(b, slot, func(ctx context.Context) (model.Moment, error) { return lanes.At(ctx, p) }, then)
}

// MouseIn implements desktop.Hoverable.
func (b *board) MouseIn(e *desktop.MouseEvent) { b.MouseMoved(e) }

// MouseMoved implements desktop.Hoverable.
func (b *board) MouseMoved(e *desktop.MouseEvent) {
	where := e.AbsolutePosition
	switch lane, kind := b.laneAt(e.Position.Y), b.dragAt(e.Position); {
	case kind == thumbing || b.drag.kind != resting:
		b.MouseOut()
	case b.runtimeRowAt(e.Position.Y) != noRow:
		b.hovered = model.Moment{}
		b.tellRuntime(b.runtimeRowAt(e.Position.Y), e.Position, where)
	case lane == model.NoLane:
		b.MouseOut()
	case kind == sliding:
		b.moments.Cancel()
		b.hovered = model.Moment{}
		b.tellLane(b.list[lane], where)
	default:
		b.lookAt(b.moments, lane, e.Position, func(m model.Moment) {
			b.hovered = m
			b.tell(m, where)
		})
	}
}

// MouseOut implements desktop.Hoverable.
func (b *board) MouseOut() {
	b.moments.Cancel()
	b.hovered = model.Moment{}
	b.host.Tip.Hide()
}
