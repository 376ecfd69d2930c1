package flame

import (
	"slices"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel"
	"proflens/views/internal/stacks"
)

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	onTree := func(label string, action func()) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() {
			if p.tree != nil {
				action()
			}
		})
	}
	groups := p.groupMenu()
	items := []*fyne.MenuItem{
		{Label: "Invert: leaves first (I)", Checked: p.options.Inverted, Action: p.invert},
		{Label: "Group by", ChildMenu: groups, Disabled: len(groups.Items) == 0},
	}
	if p.host.State().Compared {
		items = append(items, &fyne.MenuItem{Label: "Widths", ChildMenu: p.widthsMenu()})
	}
	return append(items,
		fyne.NewMenuItemSeparator(),
		onTree("Zoom to the selected box (Enter)", p.zoomToCurrent),
		onTree("Zoom to its caller (Backspace)", p.zoomOut),
		onTree("Zoom in (+)", func() { p.zoomBy(2) }),
		onTree("Zoom out (-)", func() { p.zoomBy(0.5) }),
		onTree("Show all (Esc)", p.showAll),
		onTree("Follow the hottest path (H)", func() { p.walk(toHottestLeaf) }),
	)
}

func (p *Panel) showMenu(n *model.Node, at fyne.Position) {
	items := []*fyne.MenuItem{{Label: "Show all", Action: p.showAll}}
	if n != nil && n.Depth > 0 {
		node, tree := *n, p.tree
		p.choose(node)
		items = slices.Concat(
			[]*fyne.MenuItem{fyne.NewMenuItem("Zoom to this box", p.zoomToCurrent)}, items,
			[]*fyne.MenuItem{fyne.NewMenuItemSeparator()},
			p.host.FunctionMenu(node.Function).Items,
			[]*fyne.MenuItem{stacks.CopyPathItem(p.host, tree, node)})
	}
	p.host.ShowMenu(p.graph, fyne.NewMenu("", items...), at)
}

func (p *Panel) copyName() {
	if name := p.host.State().Selected; name != "" {
		p.host.Copy(name)
	}
}

func (p *Panel) invert() {
	p.setOptions(model.TreeOptions{Inverted: !p.options.Inverted, Widths: p.options.Widths})
}

// tagKeys returns the tags of all that is open, the threadpool first.
func (p *Panel) tagKeys() []string {
	backend := p.host.Backend()
	var keys []string
	for _, info := range slices.Concat(backend.New, backend.Base) {
		keys = append(keys, info.TagKeys...)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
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
		return &fyne.MenuItem{Label: label, Checked: p.options.Widths == widths, Action: func() {
			p.setOptions(model.TreeOptions{Inverted: p.options.Inverted, Widths: widths})
		}}
	}
	return fyne.NewMenu("",
		item("The larger side: shows code that is new or gone", model.WidthsLarger),
		item("The new profile", model.WidthsNew),
		item("The base profile", model.WidthsBase))
}
