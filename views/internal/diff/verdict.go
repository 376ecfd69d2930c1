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

// A verdict is the sentence, its context and the waterfall, above the table.
type verdict struct {
	host              *panel.Host
	report            model.Diff
	content           *fyne.Container
	sentence, context *widget.Label
	tone              look.Tone
	// sameWork follows the advice to state the work.
	sameWork     *control.Button
	onWorkStated func()
	steps        *grid.Grid[describe.Step]
	// note says how a step comes about.
	note          *control.Label
	noteRow, list *fyne.Container
	edits         *editRow
	// room holds so many rows of the waterfall open.
	room *canvas.Rectangle
	rows int
}

func newVerdict(host *panel.Host) *verdict {
	v := &verdict{host: host, sentence: widget.NewLabel(""), context: widget.NewLabel(""), steps: grid.New[describe.Step](host)}
	v.sentence.TextStyle.Bold = true
	v.sentence.Wrapping, v.context.Wrapping = fyne.TextWrapWord, fyne.TextWrapWord

	show := func(f describe.Step) {
		if f.Function == "" {
			host.Jump(model.FlamePanel, "")
			return
		}
		host.Jump(model.DetailsPanel, f.Function)
		host.GoTo(f.Function)
	}
	v.steps.Key = func(f describe.Step) string { return cmp.Or(f.Function, f.Name) }
	v.steps.OnSelect = func(f describe.Step) {
		if f.Function != "" {
			host.Select(f.Function)
		}
		v.showNote()
	}
	v.steps.Style = func(f describe.Step) grid.Style {
		if f.Nested {
			return grid.Style{Depth: 1}
		}
		return grid.Style{Bold: f.Bar.Total}
	}
	v.steps.OnTap, v.steps.OnActivate = show, show
	v.steps.Menu = func(f describe.Step) *fyne.Menu {
		if f.Function == "" {
			return v.copyMenu()
		}
		return host.FunctionMenu(f.Function)
	}

	v.room = canvas.NewRectangle(color.Transparent)
	v.note = control.NewElasticLabel(look.Muted)
	v.noteRow = control.Pad(0, look.Gap, control.Sized(0, look.RowHeight, v.note))
	v.edits = newEditRow(host)
	v.list = control.Column(nil, container.NewStack(v.room, v.steps), v.noteRow, control.Rule(), v.edits.content)
	copyButton := control.NewMenuButton(host, "Copy", "Copy the verdict and its breakdown", v.copyMenu)
	v.sameWork = control.NewButton(host, "Same work", "Both sides did the same work: test the total too", v.stateSameWork)
	v.sameWork.Kind = control.Outlined
	buttons := control.Column(nil, control.Sized(0, control.Height, copyButton), control.Pad(4, 0, v.sameWork))
	text := control.Pad(4, 0, control.Column(nil, v.sentence, control.Pad(-4, 0, v.context), control.Sized(0, 3, &fyne.Container{})))
	v.content = control.Column(nil, control.Callout(&v.tone, text, control.Pad(6, 4, buttons)), control.Rule(), v.list)
	return v
}

func (v *verdict) show(report model.Diff) {
	v.report = report
	steps := describe.Steps(report)
	v.showWords(report.Verdict)
	v.tone = cmp.Or(present.Tone(describe.VerdictTone(report.Verdict)), look.Neutral)
	v.list.Hidden = len(steps) == 0
	v.noteRow.Hidden = !slices.ContainsFunc(steps, func(s describe.Step) bool { return describe.StepNote(s) != "" })
	v.steps.Set(waterfallColumns(steps, report.Type.Unit), steps)
	v.showNote()
	v.content.Refresh()
}

// explain takes the findings again once they have their changed lines.
func (v *verdict) explain(findings []model.Finding) {
	v.report.Verdict.Findings = findings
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
	v.steps.SetCursor(function)
	v.showNote()
}

// minRows is how many rows of the waterfall show, however low the panel is.
const minRows = 3

// fit gives the waterfall its rows, as far as they leave the table about half of the panel's height.
func (v *verdict) fit(height float32) {
	const wordsHeight = 50
	// The moves come last, and scroll.
	rows := max(len(v.steps.Rows())-len(v.report.Verdict.Moves), min(len(v.steps.Rows()), minRows))
	v.rows = min(rows, max(minRows, int((height/2-wordsHeight)/look.RowHeight)))
	v.room.SetMinSize(fyne.NewSize(0, grid.HeaderHeight+float32(v.rows)*look.RowHeight+2))
}

// A fitting layout lets the verdict adapt to the panel's height, and never holds the window open for that.
type fitting struct {
	inner   fyne.Layout
	verdict *verdict
}

func (f fitting) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	f.verdict.fit(size.Height)
	f.inner.Layout(objects, size)
}

func (f fitting) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return f.inner.MinSize(objects).SubtractWidthHeight(0, float32(max(0, f.verdict.rows-minRows))*look.RowHeight)
}

// showNote explains the selected step, or else the first that has a note.
func (v *verdict) showNote() {
	s, selected := v.steps.Current()
	v.edits.show(v.report.Verdict.Findings, s.Function)
	if at := slices.IndexFunc(v.steps.Rows(), func(s describe.Step) bool { return describe.StepNote(s) != "" }); !selected && at >= 0 {
		s = v.steps.Rows()[at]
	}
	// The note has one line, so its names leave out the paths of their packages.
	s.Chain = slices.Clone(s.Chain) // the verdict shares the original
	for i, name := range s.Chain {
		s.Chain[i] = shortName(name)
	}
	note := describe.StepNote(s)
	if note != "" && len(s.Chain) < 2 {
		note = shortName(s.Name) + ": " + note
	}
	v.note.SetText(note)
}

func shortName(name string) string {
	tails := caption.Tails(name)
	at := slices.IndexFunc(tails, func(tail string) bool { return !strings.Contains(tail, "/") })
	return tails[max(at, 0)]
}

func (v *verdict) copyMenu() *fyne.Menu {
	item := func(label string, markdown bool) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			var text strings.Builder
			out, b := describe.Printer{Out: &text, Markdown: markdown}, v.host.Contents()
			out.Verdict(v.report, 0)
			out.Paragraph(describe.TypeTitle(v.report.Type)+": base", describe.Runs(b.Base)+", new", describe.Runs(b.New)+".")
			v.host.Copy(strings.TrimSpace(text.String()) + "\n")
		})
	}
	return fyne.NewMenu("", item("Copy verdict", false), item("Copy verdict as Markdown", true))
}

// clip keeps a sentence about a huge template name from pushing the table out of the window.
func clip(text string) string { return describe.Clip(plain.Text(text), 600) }
