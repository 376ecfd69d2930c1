package session

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
)

// A reply is one way to answer a question, beside Cancel.
type reply struct {
	label string
	do    func()
}

// question asks in a dialog. Enter gives the last reply, and Escape cancels.
func (s *session) question(title, text string, replies ...reply) {
	d := dialog.NewCustomWithoutButtons(title, widget.NewLabel(plain.Text(text)), s.window)
	var buttons []fyne.CanvasObject
	var last *answer
	for _, r := range append([]reply{{"Cancel", func() {}}}, replies...) {
		last = &answer{cancel: d.Hide}
		last.Text, last.OnTapped = r.label, func() {
			d.Hide()
			r.do()
		}
		last.ExtendBaseWidget(last)
		buttons = append(buttons, last)
	}
	last.Importance = widget.HighImportance
	d.SetButtons(buttons)
	d.Show()
	s.window.Canvas().Focus(last)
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
