package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
)

// A Reply is one way to answer a question, beside Cancel.
type Reply struct {
	Label string
	Do    func()
}

// Question asks in a dialog. Enter gives the last reply, and Escape cancels.
func (w *Window) Question(title, text string, replies ...Reply) {
	d := dialog.NewCustomWithoutButtons(title, widget.NewLabel(plain.Text(text)), w.Fyne)
	var buttons []fyne.CanvasObject
	var last *answer
	for _, r := range append([]Reply{{"Cancel", func() {}}}, replies...) {
		last = &answer{cancel: d.Hide}
		last.Text, last.OnTapped = r.Label, func() {
			d.Hide()
			r.Do()
		}
		last.ExtendBaseWidget(last)
		buttons = append(buttons, last)
	}
	last.Importance = widget.HighImportance
	d.SetButtons(buttons)
	d.Show()
	w.Fyne.Canvas().Focus(last)
}

// An answer is a dialog's button that takes Enter and Escape. Fyne's own takes only Space.
type answer struct {
	widget.Button
	cancel func()
}

func (a *answer) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeyEscape:
		a.cancel()
	case fyne.KeyReturn, fyne.KeyEnter:
		a.OnTapped()
	default:
		a.Button.TypedKey(e)
	}
}
