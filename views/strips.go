package views

import (
	"image/color"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// longestNotice is in characters: a server's error page must not fill the window.
const longestNotice = 700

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
	if runes := []rune(b.text.Text); len(runes) > longestNotice {
		b.text.Text = string(runes[:longestNotice]) + "…"
	}
	icon := widget.NewIcon(theme.NewErrorThemedResource(theme.ErrorIcon()))
	if b.tone == look.Warning {
		icon.Resource = theme.NewWarningThemedResource(theme.WarningIcon())
	}
	row := control.Row(b.text, container.NewCenter(icon), b.text)
	if n.Action != "" {
		action := control.NewButton(b.w.host, n.Action, "", n.Do)
		action.Kind = control.Outlined
		row.Add(container.NewCenter(action))
	}
	row.Add(container.NewCenter(control.NewIconButton(b.w.host, theme.CancelIcon(), "Dismiss (Escape)", func() { b.show(Notice{}) })))
	tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Of(b.tone), 0.14) })
	b.content.Objects = []fyne.CanvasObject{control.Column(nil, container.NewStack(tint, control.Pad(2, look.Gap+4, row)), control.Rule())}
	b.content.Hidden = false
	b.content.Resize(fyne.NewSize(b.w.frame.Size().Width, b.content.Size().Height)) // wrapped text knows its height only once it has a width
	b.content.Refresh()
	b.w.frame.Refresh()
}

type statusBar struct {
	w        *Workspace
	content  fyne.CanvasObject
	row      *fyne.Container
	text     *control.Label
	notes    *control.Label
	totals   *control.Label
	busy     *control.Label
	warnings *control.Button
	brief    *control.Button
	advice   Notice
}

func newStatusBar(w *Workspace) *statusBar {
	s := &statusBar{w: w, text: control.NewElasticLabel(look.Muted), notes: control.NewElasticLabel(look.Warning), busy: control.NewLabel("", look.Muted)}
	s.notes.Right, s.notes.Hidden, s.busy.Right = true, true, true
	s.warnings = control.NewButton(w.host, "", "", func() { w.tabs.turnTo(panel.Info) })
	s.warnings.Icon, s.warnings.Hidden = theme.NewWarningThemedResource(theme.WarningIcon()), true
	s.brief = control.NewButton(w.host, "", "", func() { w.advice.show(s.advice) })
	s.brief.Hidden = true
	texts := container.NewGridWithRows(1, s.text, s.notes)
	s.totals = control.NewLabel("", look.Muted)
	s.row = control.Row(texts, texts, control.Sized(62, control.Height, s.busy), s.brief, s.warnings, s.totals, w.comparison.sides)
	s.content = control.Column(nil, control.Rule(), control.OnChrome(control.Pad(0, look.Gap, s.row)))
	return s
}

func (s *statusBar) setBusy(busy bool) {
	if busy {
		s.busy.SetText("Working…")
	} else {
		s.busy.SetText("")
		s.w.options.Idle()
	}
}

// summarize says how much of the profile the filters keep. A comparison says that with its sides.
func (s *statusBar) summarize(h model.Header) {
	text := ""
	if h.Total != 0 && !h.Compared {
		text = describeTotals(h)
	}
	s.totals.SetText(text)
}

func (s *statusBar) advise(n Notice) {
	s.advice, s.brief.Tip = n, n.Text
	s.brief.SetText(n.Brief)
	control.Reveal(s.row, s.brief, n.Brief != "")
}

// note shows what there is to know about the query, and how many warnings the files gave.
func (s *statusBar) note(notes []string) {
	s.notes.SetText(strings.Join(notes, " · "))
	control.Reveal(s.row.Objects[0].(*fyne.Container), s.notes, len(notes) > 0)
	var warnings []string
	b := s.w.host.Backend()
	for _, run := range slices.Concat(b.Base, b.New) {
		warnings = append(warnings, run.Warnings...)
	}
	switch len(warnings) {
	case 0:
	case 1:
		s.warnings.SetText("1 warning")
		s.warnings.Tip = warnings[0]
	default:
		s.warnings.SetText(units.Count(int64(len(warnings))) + " warnings")
		s.warnings.Tip = "The Info panel lists them"
	}
	control.Reveal(s.row, s.warnings, len(warnings) > 0)
}
