package timeline

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"proflens/model"
	"proflens/views/internal/flame/paint"
	"proflens/views/internal/panel"
	"proflens/views/internal/plot"
)

// FocusGained implements fyne.Focusable.
func (b *board) FocusGained() { b.setFocused(true) }

// FocusLost implements fyne.Focusable.
func (b *board) FocusLost() { b.setFocused(false) }

func (b *board) setFocused(focused bool) {
	b.focused = focused
	b.Refresh()
}

// TypedKey implements fyne.Focusable.
func (b *board) TypedKey(e *fyne.KeyEvent) {
	if len(b.rows) == 0 || e.Name == fyne.KeyEscape && b.camera == paint.Whole {
		panel.PassKey(b, e)
		return
	}
	row, page := b.rowOf(b.chosen), max(int(b.page()/laneHeight), 1)
	step := func(by int) { b.choose(b.rows[max(0, min(row+by, len(b.rows)-1))]) }
	switch e.Name {
	case fyne.KeyUp:
		step(-1)
	case fyne.KeyDown:
		step(1)
	case fyne.KeyPageUp:
		step(-page)
	case fyne.KeyPageDown:
		step(page)
	case fyne.KeyHome:
		step(-row)
	case fyne.KeyEnd:
		step(len(b.rows))
	case fyne.KeyLeft:
		b.sideways(b.list[b.rows[row]], -1)
	case fyne.KeyRight:
		b.sideways(b.list[b.rows[row]], 1)
	case fyne.KeyReturn, fyne.KeyEnter:
		b.zoomToRange()
	case fyne.KeyEscape:
		b.onCamera(paint.Whole)
	case desktop.KeyMenu, fyne.KeyF10:
		corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(b)
		b.host.ShowMenu(b, b.menu(), corner.AddXY(indent, b.rowTop(row)+laneHeight))
	default:
		panel.PassKey(b, e)
	}
}

// sideways opens or closes a lane, as in a tree. With Shift it moves along in time.
func (b *board) sideways(lane model.Lane, by float64) {
	switch {
	case plot.ShiftHeld():
		b.onCamera(b.camera.Panned(by / 4))
	case lane.HasChildren && b.isOpen(lane.ID) == (by < 0):
		b.toggle(lane.ID)
	case by < 0 && lane.Parent != model.NoLane:
		b.choose(lane.Parent)
	case by > 0 && lane.HasChildren:
		b.choose(lane.ID + 1)
	}
}

// zoomToRange shows the selected range with a little around it, or else everything.
func (b *board) zoomToRange() {
	r, span := b.ranges.Selected, float64(b.ranges.Span)
	if span == 0 {
		return
	}
	from, to := float64(r.From)/span, float64(plot.End(r, b.ranges.Span))/span
	b.onCamera(paint.Whole.Showing(from-(to-from)/20, to+(to-from)/20))
}

// TypedRune implements fyne.Focusable.
func (b *board) TypedRune(r rune) {
	switch r {
	case '+', '=':
		b.onCamera(b.camera.Zoomed(2, 0.5))
	case '-':
		b.onCamera(b.camera.Zoomed(0.5, 0.5))
	case wakerKey:
		b.followWait()
	case backKey:
		b.backToWait()
	default:
		panel.PassRune(b, r)
	}
}
