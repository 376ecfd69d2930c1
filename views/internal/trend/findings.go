package trend

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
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
const findingsInSight = 3

// findings are the outcome in a sentence, what it rests on, and the functions that grow, step or spike.
type findings struct {
	content           *fyne.Container
	sentence, context *widget.Label
	tone              look.Tone
	grid              *grid.Grid[model.TrendFinding]
	list              *fyne.Container
	room              *canvas.Rectangle
}

func newFindings(host *panel.Host, compare func(model.TrendFinding)) *findings {
	f := &findings{sentence: widget.NewLabel(""), context: widget.NewLabel(""), grid: grid.New[model.TrendFinding](host)}
	f.sentence.TextStyle.Bold = true
	f.sentence.Wrapping, f.context.Wrapping = fyne.TextWrapWord, fyne.TextWrapWord
	f.grid.Key = func(found model.TrendFinding) string { return found.Name + "\x00" + found.Sentence }
	f.grid.OnSelect = func(found model.TrendFinding) {
		if found.Function != "" {
			host.Select(found.Function)
		}
		host.ActionsChanged()
	}
	f.grid.OnActivate = compare
	f.grid.Menu = func(found model.TrendFinding) *fyne.Menu {
		menu := fyne.NewMenu("", fyne.NewMenuItem("Compare before and after (Enter)", func() { compare(found) }))
		if found.Function != "" {
			menu.Items = slices.Concat(menu.Items, []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, host.FunctionMenu(found.Function).Items)
		}
		return menu
	}
	f.room = canvas.NewRectangle(color.Transparent)
	f.list = control.Column(nil, container.NewStack(f.room, f.grid), control.Rule())
	text := control.Column(nil, control.Pad(-2, 0, f.sentence), control.Pad(-3, 0, f.context), control.Sized(0, 2, &fyne.Container{}))
	f.content = control.Column(nil, control.Callout(&f.tone, text), control.Rule(), f.list)
	return f
}

func (f *findings) show(t model.Trend) {
	const longest = 400 // a huge template name must not push the table out of the window
	f.sentence.Text, f.context.Text = describe.Clip(plain.Text(t.Sentence), longest), describe.Clip(plain.Text(t.Context), longest)
	f.tone, f.list.Hidden = look.Neutral, len(t.Findings) == 0
	if len(t.Findings) > 0 {
		f.tone = present.Tone(describe.TrendTone(t.Findings[0]))
	}
	f.room.SetMinSize(fyne.NewSize(0, grid.HeaderHeight+float32(min(len(t.Findings), findingsInSight))*look.RowHeight+2))
	columns := present.Columns(describe.TrendFindings(), t.Findings)
	const badge = 60
	columns[0].Wish, columns[0].Grow = min(columns[0].Wish+badge, 320), 0
	f.grid.Set(columns, t.Findings)
	f.content.Refresh()
}

// current returns the finding under the cursor, or else the first.
func (f *findings) current() (model.TrendFinding, bool) {
	found, selected := f.grid.Current()
	if rows := f.grid.Rows(); !selected && len(rows) > 0 {
		return rows[0], true
	}
	return found, selected
}

// follow puts the cursor on a finding of a function, if it has one.
func (f *findings) follow(function string) {
	if found, selected := f.grid.Current(); selected && (found.Function == function || found.Function == "") {
		return
	}
	f.grid.SetCursor("")
	if i := slices.IndexFunc(f.grid.Rows(), func(found model.TrendFinding) bool { return found.Function == function }); i >= 0 && function != "" {
		f.grid.SetCursor(f.grid.Key(f.grid.Rows()[i]))
	}
}
