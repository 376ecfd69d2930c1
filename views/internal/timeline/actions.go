package timeline

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"proflens/model"
	"proflens/views/internal/panel"
)

// Actions implements panel.Actor.
func (p *Panel) Actions() []*fyne.MenuItem {
	return slices.Concat(
		[]*fyne.MenuItem{{Label: "Lanes by", ChildMenu: p.keysMenu()}},
		p.laneItems(),
		[]*fyne.MenuItem{fyne.NewMenuItemSeparator(), panel.Choice("Flame chart", p.showChart.On, p.toggleChart)},
		p.chart.Actions())
}

func (p *Panel) laneItems() []*fyne.MenuItem {
	b := p.board
	var items []*fyne.MenuItem
	if b.byStatus() {
		items = b.wakerItems()
	}
	for _, r := range b.runtimeRows {
		if r != heapRow {
			label := map[runtimeRow]string{collectionsRow: "Go to the longest GC cycle", pausesRow: "Go to the longest pause"}[r]
			items = append(items, fyne.NewMenuItem(label, func() { b.goToLongest(r, fyne.Position{}) }))
		}
	}
	if items != nil {
		items = append(items, fyne.NewMenuItemSeparator())
	}
	return append(items, []*fyne.MenuItem{
		fyne.NewMenuItem("Open all lanes", func() { b.openAll(true) }),
		fyne.NewMenuItem("Close all lanes", func() { b.openAll(false) }),
		fyne.NewMenuItem("Keep only this lane, in all panels", func() {
			if len(b.list) > 0 {
				p.host.AddFilter(b.list[b.chosen].Filters...)
			}
		}),
		{Label: "Zoom to the selected range", Disabled: p.toRange.Off, Action: b.zoomToRange},
		{Label: "Compare the range with the rest", Disabled: !p.host.CanCompareRange(), Action: func() { p.host.CompareRange(model.TimeRange{}) }},
	}...)
}

// keys returns the tags that lanes can go by, beside the threadpool.
func (p *Panel) keys() []string {
	recording := p.host.Contents().Recording
	if recording == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(recording.Info.TagKeys), func(key string) bool { return key == model.PoolKey })
}

func (p *Panel) keysMenu() *fyne.Menu {
	const maxKeys = 100
	menu, keys := fyne.NewMenu(""), p.keys()
	for _, key := range slices.Concat([]string{""}, keys[:min(len(keys), maxKeys)]) {
		menu.Items = append(menu.Items, panel.Choice(cmp.Or(key, model.PoolKey), key == p.host.State().Timeline.By, func() { p.setBy(key) }))
	}
	return menu
}

func (p *Panel) setBy(key string) {
	p.board.offset = 0
	p.host.Change(func(r *model.Request) { r.Timeline.By = key })
	panel.TakeFocus(p.board)
}
