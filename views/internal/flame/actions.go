package flame

import (
	"slices"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel"
)

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	groups := p.groupMenu()
	items := []*fyne.MenuItem{
		{Label: "Invert: callers below their callees (I)", Checked: p.host.State().Flame.Inverted, Action: p.invert},
		{Label: "Group by", ChildMenu: groups, Disabled: len(groups.Items) == 0},
	}
	if p.host.State().Compared {
		items = append(items, &fyne.MenuItem{Label: "Size the boxes by", ChildMenu: p.widthsMenu()})
	}
	return append(items, p.Surface.Actions()...)
}

func (p *Panel) invert() {
	p.host.Change(func(r *model.Request) { r.Flame.Inverted = !r.Flame.Inverted })
}

func (p *Panel) setWidths(widths model.Widths) {
	p.host.Change(func(r *model.Request) { r.Flame.Widths = widths })
}

// tagKeys returns the tags of all that is open, the threadpool first.
func (p *Panel) tagKeys() []string {
	keys := p.host.Contents().TagKeys()
	if slices.Contains(keys, model.PoolKey) || p.host.State().Query.ThreadKey != "" {
		keys = slices.Insert(slices.DeleteFunc(keys, func(key string) bool { return key == model.PoolKey }), 0, model.PoolKey)
	}
	return keys
}

// toggleGroup adds a tag's values as the first rows, or takes them away.
func (p *Panel) toggleGroup(key string) {
	q := p.host.State().Query
	q.TagRoots = slices.Clone(q.TagRoots)
	if i := slices.Index(q.TagRoots, key); i >= 0 {
		q.TagRoots = slices.Delete(q.TagRoots, i, i+1)
	} else {
		q.TagRoots = append(q.TagRoots, key)
	}
	p.host.SetQuery(q)
	panel.TakeFocus(p.graph)
}

func (p *Panel) groupMenu() *fyne.Menu {
	menu := fyne.NewMenu("")
	for _, key := range p.tagKeys() {
		menu.Items = append(menu.Items, panel.Choice(key, slices.Contains(p.host.State().Query.TagRoots, key), func() { p.toggleGroup(key) }))
	}
	return menu
}

func (p *Panel) widthsMenu() *fyne.Menu {
	item := func(label string, widths model.Widths) *fyne.MenuItem {
		return panel.Choice(label, p.host.State().Flame.Tree().Widths == widths, func() { p.setWidths(widths) })
	}
	return fyne.NewMenu("",
		item("Both profiles: the larger cost, so that new and removed code show", model.WidthsLarger),
		item("The new profile", model.WidthsNew),
		item("The base profile", model.WidthsBase))
}
