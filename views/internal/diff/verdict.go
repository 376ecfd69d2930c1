package diff

import (
	"cmp"
	"image/color"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
	"proflens/views/internal/present"
)

// findingsInSight is how many findings show before their list scrolls.
const findingsInSight = 4

// A verdict is the sentence, its context and the findings, above the table.
type verdict struct {
	host              *panel.Host
	report            model.Diff
	content           *fyne.Container
	sentence, context *widget.Label
	tone              look.Tone
	findings          *grid.Grid[model.Finding]
	// note says how the selected finding, or else the first, comes about.
	note          *control.Label
	noteRow, list *fyne.Container
	room          *canvas.Rectangle
}

func newVerdict(host *panel.Host) *verdict {
	v := &verdict{host: host, sentence: widget.NewLabel(""), context: widget.NewLabel(""), findings: grid.New[model.Finding](host)}
	v.sentence.SizeName, v.sentence.TextStyle.Bold = theme.SizeNameSubHeadingText, true
	v.sentence.Wrapping, v.context.Wrapping = fyne.TextWrapWord, fyne.TextWrapWord

	show := func(f model.Finding) {
		if f.Function == "" {
			host.Jump(panel.Flame, "")
			return
		}
		host.Jump(panel.Details, f.Function)
		host.GoTo(f.Function)
	}
	v.findings.Key = func(f model.Finding) string { return cmp.Or(f.Function, f.Name) }
	v.findings.OnSelect = func(f model.Finding) {
		if f.Function != "" {
			host.Select(f.Function)
		}
		v.showNote()
	}
	v.findings.Style = func(f model.Finding) grid.Style {
		if f.Cause != "" {
			return grid.Style{Depth: 1}
		}
		return grid.Style{}
	}
	v.findings.OnTap, v.findings.OnActivate = show, show
	v.findings.Menu = func(f model.Finding) *fyne.Menu {
		if f.Function == "" {
			return v.copyMenu()
		}
		return host.FunctionMenu(f.Function)
	}

	v.room = canvas.NewRectangle(color.Transparent)
	v.note = control.NewElasticLabel(look.Muted)
	v.noteRow = control.Pad(0, look.Gap, control.Sized(0, look.RowHeight, v.note))
	v.list = control.Column(nil, container.NewStack(v.room, v.findings), v.noteRow, control.Rule())
	copyButton := control.NewMenuButton(host, "Copy", "Copy the verdict and its findings", v.copyMenu)
	mark := control.Sized(4, 0, control.NewFill(func(p *look.Palette) color.NRGBA { return p.Of(v.tone) }))
	tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Of(v.tone), 0.07) })
	text := control.Pad(4, 0, control.Column(nil, v.sentence, control.Pad(-4, 0, v.context), control.Sized(0, 3, &fyne.Container{})))
	v.content = control.Column(nil, container.NewStack(tint, control.Row(text, mark, text, control.Pad(6, 4, control.Column(nil, control.Sized(0, control.Height, copyButton))))), control.Rule(), v.list)
	return v
}

func (v *verdict) show(report model.Diff) {
	v.report = report
	findings := describe.FindingRows(report.Verdict)
	v.sentence.Text, v.context.Text = clip(report.Verdict.Sentence), clip(describe.Grounds(report.Verdict))
	v.tone = cmp.Or(present.Tone(describe.VerdictTone(report.Verdict)), look.Neutral)
	v.list.Hidden = len(findings) == 0
	v.noteRow.Hidden = !slices.ContainsFunc(findings, func(f model.Finding) bool { return describe.FindingNote(f) != "" })
	v.room.SetMinSize(fyne.NewSize(0, grid.HeaderHeight+float32(min(len(findings), findingsInSight))*look.RowHeight+6))
	columns := present.NamesFirst(present.Columns(describe.Findings(findings, report.Type.Unit), findings))
	columns[0].Width = 260
	columns[0].Outline = slices.ContainsFunc(findings, func(f model.Finding) bool { return f.Cause != "" })
	v.findings.Set(columns, findings)
	v.showNote()
	v.content.Refresh()
}

// follow puts the cursor on the finding of a function, if it has one.
func (v *verdict) follow(function string) {
	v.findings.SetCursor(function)
	v.showNote()
}

func (v *verdict) showNote() {
	f, selected := v.findings.Current()
	if rows := v.findings.Rows(); !selected && len(rows) > 0 {
		f = rows[0]
	}
	note := describe.FindingNote(f)
	if note != "" {
		note = f.Name + ": " + note
	}
	v.note.SetText(note)
}

func (v *verdict) copyMenu() *fyne.Menu {
	item := func(label string, markdown bool) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			var text strings.Builder
			describe.Printer{Out: &text, Markdown: markdown}.Verdict(v.report, 0)
			v.host.Copy(strings.TrimSpace(text.String()) + "\n")
		})
	}
	return fyne.NewMenu("", item("Copy verdict", false), item("Copy verdict as Markdown", true))
}

// clip keeps a sentence about a huge template name from pushing the table out of the window.
func clip(text string) string { return describe.Clip(plain.Text(text), 500) }
