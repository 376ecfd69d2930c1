package diff

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/plain"
	"proflens/internal/units"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/grid"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// findingsInSight is how many findings show before their list scrolls.
const findingsInSight = 4

// A verdict is the sentence, its context and the findings, above the table.
type verdict struct {
	content           *fyne.Container
	sentence, context *widget.Label
	tone              look.Tone
	findings          *grid.Grid[model.Finding]
	list              *fyne.Container
	room              *canvas.Rectangle
}

func newVerdict(host *panel.Host) *verdict {
	v := &verdict{sentence: widget.NewLabel(""), context: widget.NewLabel(""), findings: grid.New[model.Finding](host)}
	v.sentence.SizeName, v.sentence.TextStyle.Bold = theme.SizeNameSubHeadingText, true
	v.sentence.Wrapping, v.context.Wrapping = fyne.TextWrapWord, fyne.TextWrapWord

	show := func(f model.Finding) {
		host.Jump(panel.Details, f.Function)
		host.Jump(panel.Flame, f.Function)
	}
	v.findings.Key = func(f model.Finding) string { return f.Function }
	v.findings.OnSelect = func(f model.Finding) { host.Select(f.Function) }
	v.findings.OnTap, v.findings.OnActivate = show, show
	v.findings.Menu = func(f model.Finding) *fyne.Menu { return host.FunctionMenu(f.Function) }

	v.room = canvas.NewRectangle(color.Transparent)
	v.list = control.Column(nil, container.NewStack(v.room, v.findings), control.Rule())
	mark := control.Sized(4, 0, control.NewFill(func(p *look.Palette) color.NRGBA { return p.Of(v.tone) }))
	tint := control.NewFill(func(p *look.Palette) color.NRGBA { return look.Mix(p.Surface, p.Of(v.tone), 0.07) })
	text := control.Pad(4, 0, control.Column(nil, v.sentence, control.Pad(-4, 0, v.context), control.Sized(0, 3, &fyne.Container{})))
	v.content = control.Column(nil, container.NewStack(tint, control.Row(text, mark, text, control.Sized(look.Gap, 0, &fyne.Container{}))), control.Rule(), v.list)
	return v
}

func (v *verdict) show(report model.Diff) {
	findings := report.Verdict.Findings
	v.sentence.Text, v.context.Text = clip(report.Verdict.Sentence), clip(report.Verdict.Context)
	v.tone = look.Neutral
	if len(findings) > 0 {
		v.tone = toneOf(findings[0])
	} else if report.Verdict.Outcome == model.TooFewSamples {
		v.tone = look.Warning
	}
	v.list.Hidden = len(findings) == 0
	v.room.SetMinSize(fyne.NewSize(0, grid.HeaderHeight+float32(min(len(findings), findingsInSight))*look.RowHeight+6))
	v.findings.Set(findingColumns(report.Type.Unit), findings)
	v.content.Refresh()
}

// clip keeps a sentence about a huge template name from pushing the table out of the window.
func clip(text string) string {
	runes := []rune(plain.Text(text))
	if len(runes) > 500 {
		return string(runes[:200]) + "…" + string(runes[len(runes)-300:])
	}
	return string(runes)
}

func toneOf(f model.Finding) look.Tone {
	if f.Direction == model.Improved {
		return look.Improved
	}
	return look.Regressed
}

func findingColumns(unit string) []grid.Column[model.Finding] {
	type column = grid.Column[model.Finding]
	muted := func(text string) grid.Cell { return grid.Cell{Text: text, Tone: look.Muted} }
	return []column{
		{Title: "Finding", Tip: "Where a change enters the call tree. Click one to see it in the flame graph.", Width: 240, Grow: 1,
			Cell: func(f model.Finding) grid.Cell {
				return grid.Cell{Text: f.Name, Badge: string(f.Direction), BadgeTone: toneOf(f)}
			}},
		grid.Amount("Base", unit, 0, look.Plain, func(f model.Finding) int64 { return f.Base }),
		grid.Amount("New", unit, 0, look.Plain, func(f model.Finding) int64 { return f.New }),
		{Title: "Of the total", Tip: "The change after scaling, as a share of the base total", Width: 96, Number: true,
			Compare: grid.BySize(func(f model.Finding) float64 { return f.Share }),
			Cell:    func(f model.Finding) grid.Cell { return grid.Cell{Text: units.SignedPercent(f.Share), Tone: toneOf(f)} }},
		{Title: "95% interval", Width: 144, Number: true, Spare: 1,
			Cell: func(f model.Finding) grid.Cell {
				return muted(units.SignedPercent(f.Low) + " to " + units.SignedPercent(f.High))
			}},
		{Title: "Samples", Tip: "The counts that the test saw, in the base and in the new profile", Width: 140, Number: true, Spare: 2,
			Cell: func(f model.Finding) grid.Cell {
				return muted(units.Count(f.BaseSamples) + " → " + units.Count(f.NewSamples))
			}},
	}
}
