package views

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/describe"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
)

type statusBar struct {
	w        *Workspace
	content  fyne.CanvasObject
	row      *fyne.Container
	text     *control.Label
	notes    *control.Label
	totals   *control.Label
	busy     *control.Label
	warnings *control.Button
	idle     *control.Button
}

func newStatusBar(w *Workspace) *statusBar {
	s := &statusBar{w: w, text: control.NewElasticLabel(look.Muted), notes: control.NewElasticLabel(look.Warning), busy: control.NewLabel("", look.Muted)}
	s.notes.Right, s.notes.Hidden, s.busy.Right = true, true, true
	s.warnings = control.NewButton(w.host, "", "", func() { w.tabs.turnTo(model.InfoPanel) })
	s.warnings.Icon, s.warnings.Hidden = theme.NewWarningThemedResource(theme.WarningIcon()), true
	s.idle = control.NewButton(w.host, "", describe.IdleMeaning+" Click to count it too.", w.host.QueryAction(func(q *model.Query) { q.Idle = true }))
	s.idle.Hidden = true
	texts := container.NewGridWithRows(1, s.text, s.notes)
	s.totals = control.NewLabel("", look.Muted)
	s.row = control.Row(texts, texts, control.Sized(62, control.Height, s.busy), s.warnings, s.idle, s.totals, w.comparison.sides)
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

// showTotals says how much of the profile the filters keep. A comparison says that with its sides.
func (s *statusBar) showTotals(h model.Header) {
	text := ""
	if h.Total != 0 && !h.Compared {
		text = describeTotals(h)
	}
	s.totals.SetText(text)
	s.idle.SetText(describe.IdleApart(h))
	control.Reveal(s.row, s.idle, s.idle.Text != "")
}

// showNotes shows what there is to know about the query, and how many warnings the files gave.
func (s *statusBar) showNotes(notes []string) {
	s.notes.SetText(strings.Join(notes, " · "))
	control.Reveal(s.row.Objects[0].(*fyne.Container), s.notes, len(notes) > 0)
	var warnings []string
	for _, run := range s.w.host.Contents().Runs() {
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

func describeTotals(h model.Header) string {
	if h.Filtered() {
		return units.Percent(units.Share(h.Kept, h.Unfiltered())) + " of " + describe.Quantity(h.Unfiltered(), h.Type)
	}
	return describe.Quantity(h.Total, h.Type)
}
