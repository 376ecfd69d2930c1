package views

import (
	"fmt"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

// A progress shows a long job, with a way to cancel it.
type progress struct {
	content      fyne.CanvasObject
	text, amount *control.Label
	bar          *widget.ProgressBar
}

// newProgress returns a progress that fills an empty window, or else a strip for below an open profile.
func newProgress(w *Workspace, fills bool) *progress {
	p := &progress{text: control.NewElasticLabel(look.Plain), amount: control.NewLabel("", look.Muted), bar: widget.NewProgressBar()}
	p.bar.TextFormatter = func() string { return "" }
	cancel := control.NewButton(w.host, "Cancel", "Escape", func() { w.cancel() })
	cancel.Kind = control.Outlined
	bar := container.NewCenter(container.NewGridWrap(fyne.NewSize(380, 6), p.bar))
	if fills {
		card := control.Column(nil, control.Row(p.text, p.text, p.amount), control.Pad(10, 0, bar), control.Pad(6, 0, container.NewCenter(cancel)))
		p.content = container.NewCenter(card)
	} else {
		tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Selection, 0.5) })
		row := control.Row(p.text, p.text, p.amount, bar, cancel)
		p.content = control.Column(nil, control.Rule(), container.NewStack(tint, control.Pad(6, look.Gap+4, row)))
	}
	p.content.Hide()
	return p
}

// ShowProgress says what is being done and how far it has come, and offers to cancel it.
func (m *Messages) ShowProgress(what string, at model.Progress, cancel func()) {
	m.cancel = cancel
	p, parent := m.working, m.frame
	if !m.w.isOpen() {
		p, parent = m.opening, m.stage
		m.w.hideWelcome()
	}
	share := min(units.Share(at.Done, at.Size), 1)
	switch {
	case at.Size > 0:
		p.amount.SetText(fmt.Sprintf("%.0f%%", share*100))
	case at.Done > 0:
		p.amount.SetText(units.Format(at.Done, "bytes"))
	default:
		p.amount.SetText("")
	}
	p.text.SetText(what)
	p.bar.SetValue(share)
	control.Reveal(parent, p.content, true)
}

// HideProgress takes the progress away.
func (m *Messages) HideProgress() {
	m.cancel = nil
	control.Reveal(m.frame, m.working.content, false)
	control.Reveal(m.stage, m.opening.content, false)
}
