package views

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// An entry is one line of text whose owner sees the keys first, and whose cursor does not blink.
type entry struct {
	widget.Entry
	takes func(*fyne.KeyEvent) bool
	// steady runs while the entry has the keys. Each step of a blink repaints the
	// whole window. Fyne has no switch for it, but holds it off after any key.
	steady *fyne.Animation
}

func newEntry(takes func(*fyne.KeyEvent) bool) *entry {
	e := &entry{takes: takes}
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

func (e *entry) TypedKey(key *fyne.KeyEvent) {
	if !e.takes(key) {
		e.Entry.TypedKey(key)
	}
}

func (e *entry) FocusGained() {
	if e.steady == nil {
		noKey := &fyne.KeyEvent{Name: fyne.KeyUnknown}
		e.steady = fyne.NewAnimation(time.Second, func(float32) { e.Entry.TypedKey(noKey) })
		e.steady.RepeatCount = fyne.AnimationRepeatForever
		e.steady.Start()
	}
	e.Entry.FocusGained()
}

func (e *entry) FocusLost() {
	e.Entry.FocusLost()
	if e.steady != nil {
		e.steady.Stop()
		e.steady = nil
	}
}
