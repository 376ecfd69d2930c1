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

	"proflens/internal/caption"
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
	// sameWork follows the advice to state the work.
	sameWork     *control.Button
	onWorkStated func()
	findings     *grid.Grid[model.Finding]
	// note says how the selected finding, or else the first, comes about.
	note          *control.Label
	noteRow, list *fyne.Container
	room          *canvas.Rectangle
}

func newVerdict(host *panel.Host) *verdict {
	v := &verdict{host: host, sentence: widget.NewLabel(""), context: widget.NewLabel(""), findings: grid.New[model.Finding](host)}
	v.sentence.TextStyle.Bold = true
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
	v.sameWork = control.NewButton(host, "Same work", "Both sides did the same work: test the total too", v.stateSameWork)
	v.sameWork.Kind = control.Outlined
	buttons := control.Column(nil, control.Sized(0, control.Height, copyButton), control.Pad(4, 0, v.sameWork))
	mark := control.Sized(4, 0, control.NewFill(func(p *look.Palette) color.NRGBA { return p.Of(v.tone) }))
	tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Of(v.tone), 0.07) })
	text := control.Pad(4, 0, control.Column(nil, v.sentence, control.Pad(-4, 0, v.context), control.Sized(0, 3, &fyne.Container{})))
	v.content = control.Column(nil, container.NewStack(tint, control.Row(text, mark, text, control.Pad(6, 4, buttons))), control.Rule(), v.list)
	return v
}

func (v *verdict) show(report model.Diff) {
	v.report = report
	findings := describe.FindingRows(report.Verdict)
	v.showWords(report.Verdict)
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

func (v *verdict) showWords(verdict model.Verdict) {
	// workFlag is how the advice tells the command line to state the work. A button stands for it here.
	const workFlag, longHeadline = " (--work same)", 90
	grounds := describe.Grounds(verdict)
	v.sameWork.Hidden = !strings.Contains(grounds, workFlag)
	v.sentence.Text, v.context.Text = clip(verdict.Sentence), clip(strings.Replace(grounds, workFlag, "", 1))
	v.sentence.SizeName = theme.SizeNameSubHeadingText
	if len(verdict.Sentence) > longHeadline {
		v.sentence.SizeName = theme.SizeNameText
	}
}

func (v *verdict) stateSameWork() {
	q := v.host.State().Query
	q.Work = model.Work{Base: 1, New: 1}
	v.host.SetQuery(q)
	v.onWorkStated()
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
	switch {
	case f.Kind == model.OwnCode && len(f.Chain.Names()) > 1:
		note = chainOf(f.Chain.Names())
	case note != "" && len(v.findings.Rows()) > 1:
		note = f.Name + ": " + note
	}
	v.note.SetText(note)
}

// chainOf leaves out the paths of packages, since a chain has one line.
func chainOf(names []string) string {
	short := make([]string, len(names))
	for i, name := range names {
		labels := caption.Labels(name)
		short[i] = labels[max(len(labels)-3, 0)]
	}
	return strings.Join(short, " → ")
}

func (v *verdict) copyMenu() *fyne.Menu {
	item := func(label string, markdown bool) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			var text strings.Builder
			out, b := describe.Printer{Out: &text, Markdown: markdown}, v.host.Backend()
			out.Verdict(v.report, 0)
			out.Paragraph(v.report.Type.Name+": base", describe.Runs(b.Base)+", new", describe.Runs(b.New)+".")
			v.host.Copy(strings.TrimSpace(text.String()) + "\n")
		})
	}
	return fyne.NewMenu("", item("Copy verdict", false), item("Copy verdict as Markdown", true))
}

// clip keeps a sentence about a huge template name from pushing the table out of the window.
func clip(text string) string { return describe.Clip(plain.Text(text), 600) }
