package views

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/internal/describe"
	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/state"
)

type toolbar struct {
	w                       *Workspace
	content, row            *fyne.Container
	back, forward           *control.Button
	sampleType, granularity *control.Button
	runtime, export         *control.Button
	chips                   *chipRow
	search                  *entry
}

func newToolbar(w *Workspace) *toolbar {
	t := &toolbar{
		w:           w,
		back:        control.NewIconButton(w.host, theme.NavigateBackIcon(), "Back to the previous view or selection", func() { w.tabs.travel(-1) }),
		forward:     control.NewIconButton(w.host, theme.NavigateNextIcon(), "Forward", func() { w.tabs.travel(1) }),
		sampleType:  control.NewMenuButton(w.host, "", "Sample type", w.queries.sampleTypeMenu),
		granularity: control.NewMenuButton(w.host, "", "Add up by function, package, module, file or line", w.queries.granularityMenu),
		search:      newEntry(keyboard{w}.searchKey),
	}
	t.sampleType.Widest = 130
	t.search.PlaceHolder, t.search.OnChanged = "Search  ( / )", w.host.SetSearch
	t.chips = newChipRow(w, t.search)
	t.runtime = control.NewButton(w.host, "Hide runtime", "Charge the runtime and the standard library to their callers (R)", w.host.QueryAction(toggleRuntime))
	t.runtime.Kind = control.Outlined
	filter := control.NewMenuButton(w.host, "Filter", "", w.queries.filterMenu)
	t.export = control.NewMenuButton(w.host, "Export", "Export", w.options.ExportMenu)
	t.row = control.Row(t.chips.content, t.back, t.forward, t.sampleType, t.granularity, t.runtime, filter, t.chips.content, w.comparison.work, w.comparison.button, t.export)
	t.content = control.OnChrome(control.Pad(4, look.Gap, t.row))
	return t
}

func (t *toolbar) update(s state.State) {
	t.back.SetOff(!t.w.host.CanTravel(-1))
	t.forward.SetOff(!t.w.host.CanTravel(1))
	b := t.w.host.Contents()
	if i := state.TypeIndex(s.Query, b); i >= 0 && i < len(b.SampleTypes) {
		t.sampleType.SetText(describe.TypeTitle(b.SampleTypes[i]))
	}
	t.runtime.After = nil
	if s.Query.HideRuntime {
		t.runtime.After = theme.ConfirmIcon() // colour is not the only signal
	}
	t.runtime.SetOn(s.Query.HideRuntime)
	t.granularity.SetText(string(cmp.Or(s.Query.Granularity, model.Functions)))
	if t.search.Text != s.Search {
		t.search.SetText(s.Search)
	}
	if s.Compared { // whose buttons need the room
		t.export.Icon, t.export.After = theme.DocumentSaveIcon(), nil
		t.export.SetText("")
	} else {
		t.export.Icon, t.export.After = nil, theme.MenuDropDownIcon()
		t.export.SetText("Export")
	}
	t.arrange()
}

func (t *toolbar) arrange() { t.row.Layout.Layout(t.row.Objects, t.row.Size()) }
