package flame

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/layout"

	"proflens/model"
	"proflens/views/internal/control"
	"proflens/views/internal/look"
	"proflens/views/internal/state"
)

var widthsWords = map[model.Widths]string{
	model.WidthsLarger: "Size by both profiles",
	model.WidthsNew:    "Size by the new profile",
	model.WidthsBase:   "Size by the base profile",
}

// toolbar holds the switches that shape the graph.
type toolbar struct {
	panel                 *Panel
	content, groups       *fyne.Container
	invert, widths, reset *control.Button
	// buttons are for the first of keys; the rest are in a menu.
	keys    []string
	buttons []*control.Button
}

func newToolbar(p *Panel) *toolbar {
	t := &toolbar{panel: p, groups: control.Row(nil)}
	t.invert = control.NewButton(p.host, "Invert", "Start from the functions that spend the cost, with their callers below (I)", p.invert)
	t.reset = control.NewButton(p.host, "Show all", "Undo the zoom (Esc)", p.showAll)
	t.widths = control.NewMenuButton(p.host, "", "Which of the two profiles gives each box its width", p.widthsMenu)
	t.invert.Kind, t.reset.Kind = control.Outlined, control.Outlined
	spacer := layout.NewSpacer()
	t.content = control.Toolbar(spacer, t.invert, p.switches.Fold, p.switches.Colors, t.widths, t.groups, spacer, t.reset)
	return t
}

func (t *toolbar) update(s state.State) {
	t.invert.SetOn(s.Flame.Inverted)
	widths, keys := widthsWords[s.Flame.Tree().Widths], t.panel.tagKeys()
	if widths != t.widths.Text || s.Compared == t.widths.Hidden || !slices.Equal(keys, t.keys) {
		t.widths.Text, t.widths.Hidden, t.panel.switches.Colors.Hidden = widths, !s.Compared, s.Compared
		t.setKeys(keys)
		t.content.Refresh()
	}
	for i, button := range t.buttons {
		button.SetOn(slices.Contains(s.Query.TagRoots, t.keys[i]))
	}
}

func (t *toolbar) setKeys(keys []string) {
	t.keys, t.buttons, t.groups.Objects = keys, nil, nil
	if len(keys) == 0 {
		return
	}
	t.groups.Objects = append(t.groups.Objects, control.NewLabel("  Group by", look.Muted))
	room := float32(110) // what a small window can spare
	for _, key := range keys {
		button := control.NewButton(t.panel.host, key, "Split the graph by this tag", func() { t.panel.toggleGroup(key) })
		button.Kind = control.Outlined
		room -= button.MinSize().Width
		if room < 0 {
			t.groups.Objects = append(t.groups.Objects, control.NewMenuButton(t.panel.host, "tag", "Choose the tags to split the graph by", t.panel.groupMenu))
			break
		}
		t.buttons, t.groups.Objects = append(t.buttons, button), append(t.groups.Objects, button)
	}
}
