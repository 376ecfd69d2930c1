package control

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/views/internal/ink"
	"proflens/views/internal/look"
)

// A Label is one line without padding. Its text may come straight from a profile.
type Label struct {
	widget.BaseWidget
	Text        string
	Tone        look.Tone
	Bold, Right bool
	// Elastic labels ask for no width, and are cut in the middle to what they get.
	Elastic bool
}

// NewLabel returns a label as wide as its text.
func NewLabel(text string, tone look.Tone) *Label {
	l := &Label{Text: text, Tone: tone}
	l.ExtendBaseWidget(l)
	return l
}

// NewElasticLabel returns an empty label that takes the room that is left.
func NewElasticLabel(tone look.Tone) *Label {
	l := NewLabel("", tone)
	l.Elastic = true
	return l
}

// SetText changes the text.
func (l *Label) SetText(text string) { change(l, &l.Text, text) }

// TextWidth returns the width at which the text shows whole.
func (l *Label) TextWidth() float32 {
	return float32(int(fyne.MeasureText(plain.Text(l.Text), look.TextSize, fyne.TextStyle{Bold: l.Bold}).Width + 1))
}

// CreateRenderer implements fyne.Widget.
func (l *Label) CreateRenderer() fyne.WidgetRenderer {
	r := &labelRenderer{l: l}
	r.Refresh()
	return r
}

type labelRenderer struct {
	l    *Label
	text canvas.Text
}

func (r *labelRenderer) Refresh() {
	r.text.Color, r.text.TextSize, r.text.TextStyle.Bold = look.Colors().Of(r.l.Tone), look.TextSize, r.l.Bold
	r.Layout(r.l.Size())
	canvas.Refresh(r.l)
}

func (r *labelRenderer) Layout(size fyne.Size) {
	r.text.Text = plain.Text(r.l.Text)
	if r.l.Elastic {
		r.text.Text = ink.NewPen(look.TextSize, r.text.TextStyle).Cut(r.text.Text, size.Width)
	}
	needed := r.text.MinSize()
	at := fyne.NewPos(0, float32(int((size.Height-needed.Height)/2)))
	if r.l.Right {
		at.X = float32(int(size.Width - needed.Width))
	}
	r.text.Move(at)
	r.text.Resize(needed)
}

func (r *labelRenderer) MinSize() fyne.Size {
	if r.l.Elastic {
		return fyne.NewSize(0, look.RowHeight)
	}
	// A container lays its children out before it refreshes them, so the text that is drawn may be the old one.
	return fyne.NewSize(r.l.TextWidth(), look.RowHeight)
}

func (r *labelRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{&r.text} }
func (*labelRenderer) Destroy()                       {}
