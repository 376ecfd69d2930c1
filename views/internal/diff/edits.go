package diff

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"proflens/internal/describe"
	"proflens/internal/plain"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
)

// An editRow names the changed lines of one finding, under the waterfall.
type editRow struct {
	host              *panel.Host
	content, bar      *fyne.Container
	lead, text        *control.Label
	place, more, edit *control.Button
	// none says why a finding has no changed lines, in place of the bar.
	none  *widget.Label
	lines []model.ChangedLine
}

func newEditRow(host *panel.Host) *editRow {
	e := &editRow{host: host, lead: control.NewLabel("", look.Muted), text: control.NewElasticLabel(look.Plain)}
	e.place = control.NewButton(host, "", "Show the edit, with the costs of both sides", func() { e.showSource(e.lines[0]) })
	e.place.Kind = control.Outlined
	e.more = control.NewMenuButton(host, "", "The other edits that hold this change", func() *fyne.Menu { return fyne.NewMenu("", e.items()...) })
	e.edit = control.NewIconButton(host, theme.DocumentCreateIcon(), "Open this line in the editor", func() {
		host.EditLine(e.lines[0].Function, e.lines[0].File, e.lines[0].Line)
	})
	e.bar = control.Toolbar(e.text, e.lead, e.place, e.text, e.more, e.edit)
	e.none = widget.NewLabel("")
	e.none.Wrapping = fyne.TextWrapWord
	e.content = control.Column(nil, e.bar, control.OnChrome(e.none))
	e.content.Hidden = true
	return e
}

func (e *editRow) showSource(l model.ChangedLine) { e.host.Jump(model.SourcePanel, l.Function) }

// items lead to each of the changed lines.
func (e *editRow) items() (items []*fyne.MenuItem) {
	for _, l := range e.lines {
		items = append(items, panel.Choice(describe.Place(l)+"  "+l.Text, false, func() { e.showSource(l) }))
	}
	return items
}

// show takes the finding of a function, or else the first one that has something to say.
func (e *editRow) show(findings []model.Finding, function string) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f model.Finding) bool { return len(f.ChangedLines) == 0 && f.NoEdit == "" })
	e.content.Hidden, e.lines = len(findings) == 0, nil
	if len(findings) == 0 {
		return
	}
	f := findings[max(0, slices.IndexFunc(findings, func(f model.Finding) bool { return f.Function == function }))]
	e.lines = f.ChangedLines
	e.bar.Hidden, e.none.Hidden, e.more.Hidden = len(e.lines) == 0, len(e.lines) > 0, len(e.lines) < 2
	name := describe.Clip(plain.Text(shortName(f.Name)), 40)
	e.none.Text = clip(name + ": " + f.NoEdit + ".")
	if len(e.lines) > 0 {
		first := e.lines[0]
		e.lead.Text, e.place.Text = "The edit behind "+name+":", describe.Clip(plain.Text(describe.Place(first)), 40)
		e.text.Text, e.more.Text = first.Text, strconv.Itoa(len(e.lines)-1)+" more"
		if first.Removed {
			e.text.Text = "removed: " + first.Text
		}
	}
	e.content.Refresh()
}
