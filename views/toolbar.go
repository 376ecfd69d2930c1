package views

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/panel"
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
		back:        control.NewIconButton(w.host, theme.NavigateBackIcon(), "Back to the previous view or selection", func() { w.travel(-1) }),
		forward:     control.NewIconButton(w.host, theme.NavigateNextIcon(), "Forward", func() { w.travel(1) }),
		sampleType:  control.NewMenuButton(w.host, "", "Sample type", w.sampleTypeMenu),
		granularity: control.NewMenuButton(w.host, "", "What counts as one row", w.granularityMenu),
		search:      newEntry(w.searchKey),
	}
	t.sampleType.Widest = 100
	t.search.PlaceHolder, t.search.OnChanged = "Search  ( / )", w.host.SetSearch
	t.chips = newChipRow(w, t.search)
	t.runtime = control.NewButton(w.host, "Hide runtime", "Charge the runtime and the standard library to their callers (R)", w.toggleRuntime)
	t.runtime.Kind = control.Outlined
	filter := control.NewMenuButton(w.host, "Filter", "", w.filterMenu)
	t.export = control.NewMenuButton(w.host, "Export", "Export", w.options.ExportMenu)
	t.row = control.Row(t.chips.content, t.back, t.forward, t.sampleType, t.granularity, t.runtime, filter, t.chips.content, w.comparison.work, w.comparison.button, t.export)
	t.content = control.OnChrome(control.Pad(4, look.Gap, t.row))
	return t
}

func (t *toolbar) update(s panel.State) {
	t.back.SetOff(!t.w.history.can(-1))
	t.forward.SetOff(!t.w.history.can(1))
	b := t.w.host.Backend()
	if i := typeIndex(s.Query, b); i >= 0 && i < len(b.SampleTypes) {
		t.sampleType.SetText(b.SampleTypes[i].Name)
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

func (w *Workspace) sampleTypeMenu() *fyne.Menu {
	menu, b := fyne.NewMenu(""), w.host.Backend()
	for i, t := range b.SampleTypes {
		name := typeName(i, b)
		menu.Items = append(menu.Items,
			panel.Choice(t.Name+" ("+t.Unit+")", i == typeIndex(w.Query(), b), w.edit(func(q *model.Query) { q.SampleType = name })))
	}
	return menu
}

func (w *Workspace) granularityMenu() *fyne.Menu {
	return choices(w, func(q *model.Query) *model.Granularity { return &q.Granularity },
		option[model.Granularity]{model.Functions, "Functions"}, option[model.Granularity]{model.Files, "Files"},
		option[model.Granularity]{model.Lines, "Lines"}, option[model.Granularity]{model.Addresses, "Addresses"})
}

type option[T any] struct {
	value T
	label string
}

// choices returns a menu that sets a field of the query. The first option is what the zero value means.
func choices[T ~string](w *Workspace, field func(*model.Query) *T, options ...option[T]) *fyne.Menu {
	menu, q := fyne.NewMenu(""), w.Query()
	for i, o := range options {
		chosen := *field(&q) == o.value || i == 0 && *field(&q) == ""
		menu.Items = append(menu.Items, panel.Choice(o.label, chosen, w.edit(func(q *model.Query) { *field(q) = o.value })))
	}
	return menu
}

// searchKey takes the keys that leave the search box or step through its matches.
func (w *Workspace) searchKey(e *fyne.KeyEvent) bool {
	switch e.Name {
	case fyne.KeyEscape:
		w.host.SetSearch("")
		w.tabs.focus()
	case fyne.KeyDown:
		w.tabs.focus()
		w.stepMatch(1)
	case fyne.KeyReturn, fyne.KeyEnter:
		w.stepMatch(1)
	case fyne.KeyF1, fyne.KeyF3, fyne.KeyF5:
		w.typedKey(e)
	default:
		return false
	}
	return true
}

func (w *Workspace) stepMatch(by int) {
	if s, ok := shown[panel.Stepper](w); ok {
		s.StepMatch(by)
	}
}

func (w *Workspace) startSearch() {
	w.options.Window.Canvas().Focus(w.toolbar.search)
	w.toolbar.search.TypedShortcut(&fyne.ShortcutSelectAll{})
}
