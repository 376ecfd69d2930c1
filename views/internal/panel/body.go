package panel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/model"
)

// A Body shows a panel's content, or in its place a message that says why there is none.
// The content lies under the message, so that it keeps its size and the keyboard.
type Body struct {
	widget.BaseWidget
	content     fyne.CanvasObject
	title, hint *widget.Label
	actions     *fyne.Container
	cover       *cover
}

// NewBody returns a body that shows content.
func NewBody(content fyne.CanvasObject) *Body {
	b := &Body{content: content, title: widget.NewLabel(""), hint: widget.NewLabel(""), actions: container.NewHBox()}
	b.title.SizeName, b.hint.Importance = theme.SizeNameSubHeadingText, widget.LowImportance
	for _, label := range []*widget.Label{b.title, b.hint} {
		label.Alignment, label.Wrapping = fyne.TextAlignCenter, fyne.TextWrapWord
	}
	b.cover = &cover{message: container.NewVBox(b.title, b.hint, container.NewCenter(b.actions))}
	b.cover.ExtendBaseWidget(b.cover)
	b.cover.Hidden = true
	b.ExtendBaseWidget(b)
	return b
}

// CreateRenderer implements fyne.Widget.
func (b *Body) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(b.content, b.cover))
}

// Say covers the content with a message, and buttons that offer a way on.
func (b *Body) Say(title, hint string, actions ...fyne.CanvasObject) {
	b.title.Text, b.hint.Text = plain.Text(title), plain.Text(hint)
	b.actions.Objects = actions
	b.cover.Hidden = false
	b.cover.Resize(b.Size())
	b.cover.Refresh()
	canvas.Refresh(b) // Fyne does not know the canvas of a cover that it has never drawn
}

// Fail shows an error.
func (b *Body) Fail(err error) { b.Say("This panel cannot be shown", err.Error()) }

// SayEmpty explains a report without rows.
func (b *Body) SayEmpty(h model.Header) {
	if h.Total == 0 && h.Base.Total == 0 {
		b.Say("No samples", "The sample type “"+describe.TypeTitle(h.Type)+"” has no values. The program may have been idle, or another sample type may have some.")
	} else {
		b.Say("No samples pass the filters", "Remove a filter above, or go back with Alt+Left.")
	}
}

// SayUnselected says what a panel shows once there is a function.
func (b *Body) SayUnselected(shows string) {
	b.Say("No function selected", "Click a row or a box, or type a colon and a name, to see "+shows+".")
}

// ShowContent takes the message away.
func (b *Body) ShowContent() {
	if b.Covered() {
		b.cover.Hide()
		canvas.Refresh(b)
	}
}

// Message returns the title and hint in sight; empty when the content is.
func (b *Body) Message() (title, hint string) {
	if b.cover.Hidden {
		return "", ""
	}
	return b.title.Text, b.hint.Text
}

// Covered reports whether the content is out of sight.
func (b *Body) Covered() bool { return !b.cover.Hidden }
