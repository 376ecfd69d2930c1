package views

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

// Messages are the strips around a workspace's panels: errors, notices, progress, captures and the status bar.
type Messages struct {
	w *Workspace
	// frame stacks the strips above and below the stage, which holds the open profile or the welcome screen.
	frame, stage     *fyne.Container
	failure, advice  *banner
	opening, working *progress
	live             *liveStrip
	status           *statusBar
	// cancel ends the job whose progress shows. It is nil if there is none.
	cancel func()
}

func newMessages(w *Workspace) *Messages {
	m := &Messages{w: w, status: newStatusBar(w), failure: newBanner(w, look.Regressed), advice: newBanner(w, look.Warning)}
	m.opening, m.working = newProgress(w, true), newProgress(w, false)
	m.stage = container.NewStack(m.opening.content)
	m.frame = control.Column(m.stage, m.failure.content, m.advice.content, m.stage, m.working.content)
	return m
}

// Status puts a line into the status bar.
func (m *Messages) Status(text string) { m.status.text.SetText(text) }

// Fail shows an error above whatever is open. Nil takes it away.
func (m *Messages) Fail(err error) {
	if err == nil {
		m.failure.show(Notice{})
	} else {
		m.failure.show(Notice{Text: err.Error()})
	}
}

// Advise shows a notice about what is open. One without text takes it away.
func (m *Messages) Advise(n Notice) { m.advice.show(n) }

// A Notice is a message in a strip above the panels. It stays until it is dismissed or replaced.
type Notice struct {
	Text string
	// Action, if set, is the text of a button that calls Do.
	Action string
	Do     func()
	// Friendly is set for a notice that warns of nothing.
	Friendly bool
}

// maxNoticeLength is in characters. A server's error page must not fill the window.
const maxNoticeLength = 700

// A banner shows a Notice across the top of the window.
type banner struct {
	w       *Workspace
	content *fyne.Container
	tone    look.Tone
	text    *widget.Label
}

func newBanner(w *Workspace, tone look.Tone) *banner {
	b := &banner{w: w, tone: tone, content: container.NewStack(), text: widget.NewLabel("")}
	b.text.Wrapping, b.content.Hidden = fyne.TextWrapWord, true
	return b
}

func (b *banner) show(n Notice) {
	b.text.Text = plain.Text(strings.Join(strings.Fields(n.Text), " "))
	if n.Text == "" {
		control.Reveal(b.w.frame, b.content, false)
		return
	}
	if runes := []rune(b.text.Text); len(runes) > maxNoticeLength {
		b.text.Text = string(runes[:maxNoticeLength]) + "…"
	}
	icon, tone := widget.NewIcon(theme.NewErrorThemedResource(theme.ErrorIcon())), b.tone
	if n.Friendly {
		icon.Resource, tone = theme.NewPrimaryThemedResource(theme.InfoIcon()), look.Accent
	} else if tone == look.Warning {
		icon.Resource = theme.NewWarningThemedResource(theme.WarningIcon())
	}
	row := control.Row(b.text, container.NewCenter(icon), b.text)
	if n.Action != "" {
		action := control.NewButton(b.w.host, n.Action, "", n.Do)
		action.Kind = control.Outlined
		row.Add(container.NewCenter(action))
	}
	row.Add(container.NewCenter(control.NewIconButton(b.w.host, theme.CancelIcon(), "Dismiss (Escape)", func() { b.show(Notice{}) })))
	tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Of(tone), 0.14) })
	b.content.Objects = []fyne.CanvasObject{control.Column(nil, container.NewStack(tint, control.Pad(2, look.Gap+4, row)), control.Rule())}
	b.content.Hidden = false
	b.content.Resize(fyne.NewSize(b.w.frame.Size().Width, b.content.Size().Height)) // wrapped text knows its height only once it has a width
	b.content.Refresh()
	b.w.frame.Refresh()
}
