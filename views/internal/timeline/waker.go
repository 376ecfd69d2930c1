package timeline

import (
	"time"

	"fyne.io/fyne/v2"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
)

// wakerKey jumps to whoever ended a wait, and backKey back to the wait.
const wakerKey, backKey = 'j', 'J'

// pick marks a wait together with its waker. Any other moment takes the mark away.
func (b *board) pick(m model.Moment) {
	if !m.Waker.Found {
		m = model.Moment{}
	}
	b.picked = m
	b.onPick()
	b.Refresh()
}

// goToWaker goes from a wait to the lane of whoever ended it, at that moment.
func (b *board) goToWaker(m model.Moment) {
	const leastWidth = 30 // of a wait that needs no zoom
	switch {
	case !m.Found:
		b.host.Status("Point at a wait, or click it, to go to whoever ended it")
		return
	case !m.Waker.Found:
		b.host.Status("The recording names no thread that ended this")
		return
	}
	b.pick(m)
	if m.Waker.Lane == model.NoLane {
		b.host.Status(describe.Waker(m.Waker) + ", which has no lane here. Remove the filters to go there")
		return
	}
	axis, when := b.axis(), m.Waker.Time
	if float64(m.Duration) < leastWidth*axis.Unit() {
		b.zoomAround(m.Time, when-m.Time)
	} else if when <= axis.From || when >= axis.To {
		b.onCamera(b.camera.Panned(float64(when-axis.From)/float64(axis.To-axis.From) - 0.5))
	}
	b.reveal(m.Waker.Lane, m.Lane)
	b.host.Status(describe.Waker(m.Waker) + ". Shift+J goes back to the wait")
}

// reveal opens the pools around a lane and chooses it. It keeps another lane in sight too, if there is room for both.
func (b *board) reveal(lane, other model.LaneID) {
	for around := b.list[lane].Parent; around != model.NoLane; around = b.list[around].Parent {
		b.setOpen(around, true)
	}
	b.onArranged()
	b.MouseOut()
	top, otherTop := float64(b.rowOf(lane))*laneHeight, float64(b.rowOf(other))*laneHeight
	if first, end := min(top, otherTop), max(top, otherTop)+laneHeight; end-first <= b.page() {
		b.offset = min(max(b.offset, end-b.page()), first)
	} else {
		b.offset = top - (b.page()-laneHeight)/2
	}
	b.choose(lane)
}

// goToWakerAt is goToWaker for what a lane did at a time.
func (b *board) goToWakerAt(lane model.LaneID, when time.Duration) {
	b.probe(b.clicks, model.Probe{Lane: lane, Time: when}, b.goToWaker)
}

// followWait is what the key does: it starts from the wait under the mouse, or else from the marked one.
func (b *board) followWait() {
	if b.hovered.Found {
		b.goToWaker(b.hovered)
	} else {
		b.goToWaker(b.picked)
	}
}

func (b *board) backToWait() {
	if b.picked.Found {
		b.reveal(b.picked.Lane, b.picked.Lane)
	}
}

func (b *board) wakerItems() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		{Label: panel.Keyed("Go to whoever ended the wait", wakerKey), Disabled: !b.picked.Found, Action: func() { b.goToWaker(b.picked) }},
		{Label: "Go back to the wait", Disabled: !b.picked.Found, Action: b.backToWait},
	}
}

// drawLink outlines the marked wait, and draws an arrow to its end from the lane of its waker.
func (b *board) drawLink(axis plot.Axis) {
	m, colors := b.picked, look.Colors()
	if !m.Found {
		return
	}
	// A row that is out of sight counts as just beyond the edge, so that the line still points to it.
	topOf := func(lane model.LaneID) float32 {
		return max(-laneHeight, min(b.rowTop(b.rowOf(lane)), b.Size().Height))
	}
	top, left, x := topOf(m.Lane), axis.X(m.Time), axis.X(m.Waker.Time)
	width := max(axis.X(m.Time+m.Duration)-left, stick)
	b.sheet.Box(left, top+margin-1, width, 1, colors.Text)
	b.sheet.Box(left, top+laneHeight-2, width, 1, colors.Text)
	b.sheet.Box(left, top+margin-1, 1, laneRoom+1, colors.Text)
	b.sheet.Box(left+width-1, top+margin-1, 1, laneRoom+1, colors.Text)
	if m.Waker.Lane == model.NoLane {
		return
	}
	from, to := topOf(m.Waker.Lane)+laneHeight/2, top+laneHeight/2
	b.sheet.Box(x-2, min(from, to), 4, max(from-to, to-from), colors.Surface)
	b.sheet.Box(x-1, min(from, to), 2, max(from-to, to-from), colors.Text)
	b.sheet.Box(x-4, from-4, 8, 8, colors.Surface)
	b.sheet.Box(x-3, from-3, 6, 6, colors.Text)
	if to > from {
		b.sheet.Arrow(x, to, 0, 1, colors.Text)
	} else if to < from {
		b.sheet.Arrow(x, to, 0, -1, colors.Text)
	}
}
