package views

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

// liveStrip is the line under the panels that says what has been captured, and what is being.
type liveStrip struct {
	content, row *fyne.Container
	text         *control.Label
	// buttons are kept from one call to the next, so that the one in use keeps the keys.
	buttons []*control.Button
}

func newLiveStrip() *liveStrip {
	s := &liveStrip{text: control.NewElasticLabel(look.Plain)}
	s.row = control.Row(s.text, s.text)
	s.content = control.Column(nil, control.Rule(), control.OnChrome(control.Pad(2, look.Gap, s.row)))
	s.content.Hidden = true
	return s
}

// ShowLive shows a line about captures, with a button for each action; one with a ChildMenu drops that down. An empty text takes it away.
func (m *Messages) ShowLive(text string, actions ...*fyne.MenuItem) {
	if m.live == nil && text == "" {
		return
	}
	if m.live == nil {
		m.live = newLiveStrip()
		m.frame.Objects = slices.Insert(m.frame.Objects, slices.Index(m.frame.Objects, m.working.content), fyne.CanvasObject(m.live.content))
	}
	s := m.live
	s.text.SetText(text)
	s.row.Objects = s.row.Objects[:1]
	for i, action := range actions {
		if i == len(s.buttons) {
			s.buttons = append(s.buttons, control.NewButton(m.w.host, "", "", nil))
		}
		b := s.buttons[i]
		b.Text, b.Off, b.OnTapped, b.Kind, b.After = action.Label, action.Disabled, action.Action, control.Flat, nil
		if action.ChildMenu != nil {
			b.Kind, b.After = control.Outlined, theme.MenuDropUpIcon()
			b.OnTapped = func() { m.dropUp(b, action.ChildMenu) }
		}
		s.row.Objects = append(s.row.Objects, b)
	}
	s.row.Refresh()
	control.Reveal(m.frame, s.content, text != "")
}

// dropUp shows a menu at a button. The window's edge pushes it upwards.
func (m *Messages) dropUp(b *control.Button, menu *fyne.Menu) {
	m.w.host.ShowMenu(b, menu, fyne.CurrentApp().Driver().AbsolutePositionForObject(b))
}
