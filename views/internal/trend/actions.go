package trend

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel"
)

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	none := len(p.report.Points) == 0
	layers := fyne.NewMenu("")
	for _, layer := range p.report.Layers {
		item := panel.Choice(layer.Name, false, nil)
		item.ChildMenu = p.layerMenu(layer)
		layers.Items = append(layers.Items, item)
	}
	finding, found := p.findings.current()
	return []*fyne.MenuItem{
		{Label: "Stack by", ChildMenu: p.keysMenu()},
		{Label: "Layers", ChildMenu: layers},
		fyne.NewMenuItemSeparator(),
		{Label: "Open the previous point (Left)", Disabled: none, Action: func() { p.chart.step(-1) }},
		{Label: "Open the next point (Right)", Disabled: none, Action: func() { p.chart.step(1) }},
		{Label: "Open the latest point (End)", Disabled: none, Action: func() { p.chart.step(len(p.report.Points)) }},
		{Label: "Merge all points", Disabled: none || p.report.Snapshot, Action: func() { p.picker.open(model.Span{End: len(p.report.Points)}) }},
		fyne.NewMenuItemSeparator(),
		{Label: "Compare two points or groups", Disabled: none, Checked: p.picker.armed, Action: p.picker.arm},
		{Label: "Compare before and after the finding", Disabled: !found, Action: func() { p.compareAround(finding) }},
		p.table.SortMenu(),
	}
}

func (p *Panel) keysMenu() *fyne.Menu {
	const most = 100
	keys := slices.Clone(p.report.TagKeys)
	if series := p.host.Contents().Series; series != nil {
		keys = append(keys, series.Keys...)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	menu := fyne.NewMenu("")
	for _, key := range slices.Concat([]string{""}, keys[:min(len(keys), most)]) {
		menu.Items = append(menu.Items, panel.Choice(cmp.Or(key, p.usualLayers()), key == p.host.State().Trend.By, func() { p.setBy(key) }))
	}
	return menu
}

func (p *Panel) setBy(key string) { p.host.Change(func(r *model.Request) { r.Trend.By = key }) }

// layerMenu offers what can be done with a function, with a value of a tag, or with that of a store's label.
func (p *Panel) layerMenu(layer model.Layer) *fyne.Menu {
	menu, key, name, series := fyne.NewMenu(""), p.shown.by, layer.Name, p.host.Contents().Series
	switch {
	case layer.Function != "":
		return p.host.FunctionMenu(layer.Function)
	case layer.Rest || key == "" || series == nil:
	case series.OfStore:
		menu.Items = append(menu.Items, panel.Choice("Open "+key+" = "+name, false, func() { p.host.App.OpenValue(key, name) }))
		for _, other := range p.report.Layers {
			if next := other.Name; !other.Rest && next != name {
				menu.Items = append(menu.Items, panel.Choice("Compare it, as the base, with "+next, false, func() {
					p.host.App.CompareValues(key, name, next)
				}))
			}
		}
	default:
		filter := model.Filter{Match: model.MatchExact, Key: key, Text: name}
		if name == model.UntaggedLane {
			filter = model.Filter{Match: model.MatchUntagged, Key: key}
		}
		item := func(label string, kind model.FilterKind) *fyne.MenuItem {
			return fyne.NewMenuItem(label, func() {
				filter.Kind = kind
				p.host.AddFilter(filter)
			})
		}
		menu.Items = append(menu.Items, item("Keep only this value", model.TagFocus), item("Exclude this value", model.TagIgnore))
	}
	return menu
}

// compareAround compares the points before a finding with those that have it.
func (p *Panel) compareAround(f model.TrendFinding) {
	if base, next, ok := sidesOf(f, p.report); ok {
		p.picker.compare(base, next)
	}
}

// sidesOf returns the two ends of a growth within one run, and otherwise a few points on either side of the change. Of snapshots it takes one each.
func sidesOf(f model.TrendFinding, t model.Trend) (base, next model.Span, ok bool) {
	if f.Shape == model.Growth {
		return model.Span{First: f.BeforeAt, End: f.BeforeAt + 1}, model.Span{First: f.AfterAt, End: f.AfterAt + 1}, true
	}
	const most = 10
	var before, changed []int
	for i, point := range t.Points[:min(f.Last+1, len(t.Points))] {
		switch {
		case point.Gap != "":
		case i < f.At:
			before = append(before, i)
		default:
			changed = append(changed, i)
		}
	}
	runs := most
	if t.Snapshot {
		runs = 1
	}
	if len(before) == 0 || len(changed) == 0 {
		return base, next, false
	}
	spanOf := func(points []int) model.Span { return model.Span{First: points[0], End: points[len(points)-1] + 1} }
	return spanOf(before[max(len(before)-runs, 0):]), spanOf(changed[:min(len(changed), runs)]), true
}
